/* A loop with a square root, whose assembly install.sh reads. */
#include <keel/world.h>
#include <math.h>

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z));
KEEL_COMPONENT(Velocity, (float, x), (float, y), (float, z));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

void move_one_unit(keel_query *moving)
{
    KEEL_BATCHES(Moving, batch, moving) {
        KEEL_SIMD_ROWS(i, batch) {
            float speed =
                sqrtf(batch.velocity.x[i] * batch.velocity.x[i] + batch.velocity.y[i] * batch.velocity.y[i] +
                      batch.velocity.z[i] * batch.velocity.z[i]);
            batch.position.x[i] += batch.velocity.x[i] / speed;
            batch.position.y[i] += batch.velocity.y[i] / speed;
            batch.position.z[i] += batch.velocity.z[i] / speed;
        }
    }
}
