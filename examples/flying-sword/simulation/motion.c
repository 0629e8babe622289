/* The two loops that every entity goes through. */
#include "simulation/motion.h"

#include "simulation/flow.h"
#include "simulation/simulation.h"

KEEL_QUERY(Placed, (read, Position, position), (write, Previous, previous));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

KEEL_SYSTEM(remember_positions, (batch, Placed, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.previous.x[i] = batch.position.x[i];
        batch.previous.y[i] = batch.position.y[i];
        batch.previous.z[i] = batch.position.z[i];
    }
}

KEEL_SYSTEM(move, (batch, Moving, batch), (time, time))
{
    const float step = time->step_seconds;
    KEEL_SIMD_ROWS(i, batch) {
        batch.position.x[i] += batch.velocity.x[i] * step;
        batch.position.y[i] += batch.velocity.y[i] * step;
        batch.position.z[i] += batch.velocity.z[i] * step;
    }
}

static void install(keel_builder *builder)
{
    /* This goes on through a pause, so that the view sees everything standing still. */
    keel_add_system(builder, STAGE_SENSE, remember_positions);
    keel_add_system(builder, STAGE_MOVE, move, .sets = WHILE_PLAYING);
}

const keel_module motion_module = {.name = "motion", .install = install, .needs = "flow"};
