/* A state machine in a component. While it stalks, a golem moves as any enemy does; in its other steps this
 * overrules that velocity. */
#include "simulation/enemies.h"

#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

KEEL_QUERY(Golems, (write, Charge, charge), (read, Position, position), (write, Velocity, velocity));

KEEL_SYSTEM(define_golem, (game, game))
{
    keel_add(keel_game_world(game), keel_prefab_find(game, enemy_prefab(ENEMY_GOLEM)), Charge);
}

/* The step that follows one whose time is up. */
static Charge next_step(Charge charge, const ChargeTuning *tuning, vec3s to_player)
{
    switch (charge.step) {
    case CHARGE_STALKING:
        if (glms_vec3_norm(to_player) > tuning->range)
            return (Charge){CHARGE_STALKING, 0, charge.direction};
        return (Charge){CHARGE_WINDING_UP, tuning->wind_up_seconds, glms_vec3_normalize(to_player)};
    case CHARGE_WINDING_UP:
        return (Charge){CHARGE_RUSHING, tuning->seconds, charge.direction};
    case CHARGE_RUSHING:
        return (Charge){CHARGE_RESTING, tuning->rest_seconds, charge.direction};
    default:
        return (Charge){CHARGE_STALKING, tuning->rest_seconds, charge.direction};
    }
}

KEEL_SYSTEM(charge, (batch, Golems, batch), (read, Player, player), (resource, Tuning, tuning), (time, time),
            (event_writer, ChargeStepped, steps))
{
    KEEL_ROWS(i, batch) {
        Charge *charge = &batch.charge[i];
        charge->seconds -= time->step_seconds;
        if (charge->seconds <= 0) {
            const vec3s position = VECTOR_AT(batch.position, i);
            const ChargeStep before = charge->step;
            *charge = next_step(*charge, &tuning->charge, ground_offset(position, player->position));
            if (charge->step != before)
                keel_send(steps, ChargeStepped, batch.entities[i], charge->step, position, charge->direction);
        }

        const float speed = charge->step == CHARGE_RUSHING ? tuning->charge.speed : 0;
        if (charge->step != CHARGE_STALKING)
            SET_VECTOR_AT(batch.velocity, i, glms_vec3_scale(charge->direction, speed));
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_STARTUP, define_golem, .after = "define_enemies");
    keel_add_system(builder, STAGE_STEER, charge, .after = "keep_apart", .sets = WHILE_PLAYING);
}

const keel_module golem_module = {.name = "golem", .install = install, .needs = "enemies"};
