/* A system and a condition for other files to add. */
#include "fixture.h"

KEEL_PUBLIC_SYSTEM(say, (data, Word, word))
{
    note("%s", word->text);
}

KEEL_PUBLIC_CONDITION(above, (read, Score, score), (resource, Config, config))
{
    return score->points > config->speed;
}
