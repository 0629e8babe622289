/* A plugin that declares Position too, adds an entity, and moves all that have it. It is built as C++. */
#include "plugin.h"

KEEL_COMPONENT(Position, (float, x), (float, y), defaults(7, 8));
KEEL_QUERY(Placed, (write, Position, position));

void plugin_run(keel_world *world)
{
    keel_spawn(world, KEEL_DEFAULT(Position));
    KEEL_BATCHES(Placed, batch, keel_query_create(world, KEEL_TYPE(Placed))) {
        KEEL_ROWS(i, batch)
            batch.position.x[i] += 10;
    }
}
