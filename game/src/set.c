/* Telling a module which sets a system has named. */
#include "system.h"

#include <keel/game/set.h>

const char *keel_call_sets(const keel_call *call)
{
    /* A system's routines share its copy of the name, which tells it from a namesake. */
    ARRAY_EACH(system, call->routine->game->systems)
        if ((*system)->desc.name == call->routine->name && (*system)->desc.sets)
            return (*system)->desc.sets;
    return "";
}
