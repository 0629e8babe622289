/* A plugin that declares Position, and spawns two entities with it. */
#include "plugin.h"

KEEL_COMPONENT(Position, (float, x), (float, y), defaults(7, 8));

void plugin_run(keel_world *world)
{
    keel_spawn(world, KEEL_VALUE(Position, 1, 2));
    keel_spawn(world, KEEL_VALUE(Position, 3, 4));
}
