/* The smallest attack, and the pattern of the others: a system that asks for the stance, one that runs on
 * entering it, one that steers the swords, and one that ends it. */
#include "simulation/attacks.h"

#include "simulation/controls.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

enum {
    SWORDS_PER_ARC = 15
};

static const float INNER_RADIUS = 1.5f;
static const float ARC_SPACING = 0.35f;
static const float ARC_STEP = 0.17f; /* radians from one sword to the next */
static const float SPEED = 40;

KEEL_SYSTEM(await_recall, (read, Controls, controls), (modes, modes))
{
    if (controls->recall)
        keel_request_mode(modes, Stance, STANCE_RECALL);
}

KEEL_SYSTEM(begin_recall, (write, Arsenal, arsenal), (resource, Tuning, tuning))
{
    arsenal->might = tuning->recall.might;
}

KEEL_SYSTEM(fan_out, (batch, Fighting, batch), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning), (time, time))
{
    const float step = time->step_seconds;
    const vec3s centre = at_height(player->position, CUTTING_HEIGHT);
    const float behind = keel_atan2f(-player->facing.z, -player->facing.x);
    KEEL_ROWS(i, batch) {
        const int32_t arc = batch.sword.slot[i] / SWORDS_PER_ARC;
        const vec3s outwards =
            ground_direction(behind + ARC_STEP * from_the_middle(batch.sword.slot[i] % SWORDS_PER_ARC));
        const vec3s place = add_scaled(centre, outwards, INNER_RADIUS + ARC_SPACING * (float)arc);

        SET_VECTOR_AT(batch.velocity, i, velocity_to(VECTOR_AT(batch.position, i), place, SPEED, step));
        batch.sword.heading[i] = outwards;
        batch.sword.spirit[i] =
            keel_minf(batch.sword.spirit[i] + tuning->recall.spirit_recovery * step, arsenal->full_spirit);
    }
}

KEEL_SYSTEM(end_recall, (read, Arsenal, arsenal), (resource, Tuning, tuning), (modes, modes))
{
    if (arsenal->seconds >= tuning->recall.seconds)
        keel_request_mode(modes, Stance, STANCE_SCATTER);
}

static void install(keel_builder *builder)
{
    /* The last request wins, so every stance ends in an earlier stage than any begins. */
    keel_add_system(builder, STAGE_SENSE, end_recall, .sets = WHILE_IN(STANCE_RECALL));
    keel_add_system(builder, STAGE_STEER, await_recall, .sets = WHILE_IN(STANCE_SCATTER, STANCE_FORMATION));
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_RECALL), begin_recall);
    keel_add_system(builder, STAGE_STEER, fan_out, .sets = WHILE_IN(STANCE_RECALL));
}

const keel_module recall_module = {.name = "recall", .install = install, .needs = "swords, cutting"};
