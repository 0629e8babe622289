/* Player and swords move as one drill. The dash turns towards the movement controls or, without them, towards
 * the cursor. */
#include "simulation/attacks.h"

#include "simulation/controls.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

static const float TIP_AHEAD = 3;
static const float CONE_LENGTH = 3;
static const float CONE_WIDTH = 1.6f; /* from its axis, at the base */
static const float CONE_HEIGHT = 0.7f;
static const float GOLDEN_ANGLE = 2.39996f; /* spreads any number of swords evenly round an axis */
static const float SPIN_SPEED = 14;         /* radians a second */
static const float CATCHING_UP = 60;        /* metres a second, beyond the dash's own */

KEEL_STRUCT(Button, (bool, was_held));

static vec3s wanted_direction(const Controls *controls, const Player *player)
{
    const vec3s to_cursor = direction_or(ground_offset(player->position, controls->cursor), player->facing);
    return direction_or(at_height(controls->move, 0), to_cursor);
}

KEEL_SYSTEM(await_fusion, (read, Controls, controls), (read, Player, player), (resource, Tuning, tuning),
            (local, Button, button), (event_writer, StanceRefused, refusals), (modes, modes))
{
    if (controls->fusion && player->stamina >= tuning->fusion.least_stamina)
        keel_request_mode(modes, Stance, STANCE_FUSION);
    else if (controls->fusion && !button->was_held)
        keel_send(refusals, StanceRefused, STANCE_FUSION);
    button->was_held = controls->fusion;
}

KEEL_SYSTEM(begin_fusion, (write, Arsenal, arsenal), (write, Player, player), (read, Controls, controls),
            (resource, Tuning, tuning))
{
    arsenal->might = tuning->fusion.might;
    player->facing = wanted_direction(controls, player);
    player->has_destination = false;
}

KEEL_SYSTEM(sustain_fusion, (write, Player, player), (read, Controls, controls), (resource, Tuning, tuning),
            (time, time), (modes, modes))
{
    player->stamina = keel_maxf(player->stamina - tuning->fusion.stamina_drain * time->step_seconds, 0);
    if (player->stamina == 0 || !controls->fusion)
        keel_request_mode(modes, Stance, STANCE_SCATTER);
}

KEEL_SYSTEM(dash, (write, Player, player), (lookup_write, Velocity, velocities), (read, Controls, controls),
            (resource, Tuning, tuning), (time, time))
{
    const vec3s wanted = wanted_direction(controls, player);
    const vec3s side = sideways(player->facing);
    const float sharpest = tuning->fusion.turn_speed * time->step_seconds;
    const float turn = keel_clampf(
        keel_atan2f(glms_vec3_dot(wanted, side), glms_vec3_dot(wanted, player->facing)), -sharpest, sharpest);
    player->facing = glms_vec3_normalize(
        add_scaled(glms_vec3_scale(player->facing, keel_cosf(turn)), side, keel_sinf(turn)));

    const vec3s velocity = glms_vec3_scale(player->facing, tuning->fusion.speed);
    keel_write(velocities, player->entity, Velocity, velocity.x, 0, velocity.z);
}

KEEL_SYSTEM(spin_cone, (batch, Fighting, batch), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning), (time, time))
{
    const float step = time->step_seconds;
    const vec3s tip = add_scaled(at_height(player->position, CUTTING_HEIGHT), player->facing,
                                 TIP_AHEAD + tuning->fusion.speed * step);
    KEEL_ROWS(i, batch) {
        const float slot = (float)batch.sword.slot[i];
        const float depth = sqrtf((slot + 1) / (float)arsenal->swords);
        const float angle = slot * GOLDEN_ANGLE + arsenal->seconds * SPIN_SPEED;
        vec3s slope = glms_vec3_scale(player->facing, -CONE_LENGTH);
        slope = add_scaled(slope, sideways(player->facing), CONE_WIDTH * keel_cosf(angle));
        slope.y = CONE_HEIGHT * keel_sinf(angle);

        SET_VECTOR_AT(batch.velocity, i,
                      velocity_to(VECTOR_AT(batch.position, i), add_scaled(tip, slope, depth),
                                  tuning->fusion.speed + CATCHING_UP, step));
        batch.sword.heading[i] = glms_vec3_normalize(glms_vec3_negate(slope));
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, STAGE_SENSE, sustain_fusion, .sets = WHILE_IN(STANCE_FUSION));
    keel_add_system(builder, STAGE_STEER, await_fusion,
                    .sets = WHILE_PLAYING ", " KEEL_NOT_IN_MODE(Stance, STANCE_FUSION));
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FUSION), begin_fusion);
    keel_add_system(builder, STAGE_STEER, dash, .sets = WHILE_IN(STANCE_FUSION));
    keel_add_system(builder, STAGE_STEER, spin_cone, .sets = WHILE_IN(STANCE_FUSION));
}

const keel_module fusion_module = {.name = "fusion", .install = install, .needs = "swords, cutting"};
