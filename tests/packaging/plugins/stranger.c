/* A plugin whose Position has other fields, in the same number of bytes. */
#include "plugin.h"

KEEL_COMPONENT(Position, (int32_t, column), (int32_t, row));

void plugin_run(keel_world *world)
{
    keel_spawn(world, KEEL_VALUE(Position, 5, 6));
}
