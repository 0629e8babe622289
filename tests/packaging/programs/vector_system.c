/* A batch system over six columns, whose assembly install.sh reads. */
#include <keel/game.h>

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z));
KEEL_COMPONENT(Velocity, (float, x), (float, y), (float, z));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

KEEL_PUBLIC_SYSTEM(move, (batch, Moving, batch), (time, time))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.position.x[i] += batch.velocity.x[i] * time->step_seconds;
        batch.position.y[i] += batch.velocity.y[i] * time->step_seconds;
        batch.position.z[i] += batch.velocity.z[i] * time->step_seconds;
    }
}
