/* A loop over six columns, whose assembly install.sh reads. */
#include <keel/world.h>

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z));
KEEL_COMPONENT(Velocity, (float, x), (float, y), (float, z));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

void move(keel_query *moving, float seconds)
{
    KEEL_BATCHES(Moving, batch, moving) {
        KEEL_SIMD_ROWS(i, batch) {
            batch.position.x[i] += batch.velocity.x[i] * seconds;
            batch.position.y[i] += batch.velocity.y[i] * seconds;
            batch.position.z[i] += batch.velocity.z[i] * seconds;
        }
    }
}
