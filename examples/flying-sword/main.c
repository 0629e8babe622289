/* The flying-sword program. The game begins in flying_sword.c. */
#include "flying_sword.h"

int main(int count, char **arguments)
{
    return kit_main(&flying_sword, count, arguments);
}
