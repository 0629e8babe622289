/* Dropping orbs, and drawing them in. */
#include "simulation/orbs.h"

#include "simulation/combat.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"

static const float HEIGHT = 0.3f;
static const float HEALTH_ASIDE = 0.6f; /* so that one orb does not hide the other */
static const float ACCELERATION = 40;
static const float GRASP = 0.5f;

KEEL_QUERY(Orbs, (write, Orb, orb), (read, Position, position), (write, Velocity, velocity));

KEEL_SYSTEM(define_orb, (game, game))
{
    keel_define_prefab(game, "orb", KEEL_DEFAULT(Orb), MOVABLE, ENDS_WITH_RUN);
}

static void drop(keel_commands *commands, const Tuning *tuning, OrbKind kind, int32_t points, vec3s place)
{
    if (points > 0)
        keel_cmd_instantiate(
            commands, "orb", PLACED_AT(place),
            KEEL_VALUE(Orb, .kind = kind, .points = points, .seconds = tuning->orbs.seconds));
}

KEEL_SYSTEM(drop_orbs, (event_reader, Death, deaths), (resource, Tuning, tuning), (commands, commands))
{
    KEEL_EVENTS(Death, death, deaths) {
        const EnemyTuning *breed = enemy_tuning(tuning, death->kind);
        vec3s place = at_height(death->position, HEIGHT);
        drop(commands, tuning, ORB_EXPERIENCE, breed->experience, place);
        place.x += HEALTH_ASIDE;
        drop(commands, tuning, ORB_HEALTH, breed->healing, place);
    }
}

KEEL_SYSTEM(gather_orbs, (batch, Orbs, batch), (read, Player, player), (resource, Tuning, tuning),
            (read, Upgrades, upgrades), (time, time), (event_writer, PickedUp, pick_ups),
            (event_writer, Healing, healings), (commands, commands))
{
    const float attraction = upgraded(tuning->orbs.attraction, upgrades, UPGRADE_LODESTONE);
    const float step = time->step_seconds;
    KEEL_ROWS(i, batch) {
        const vec3s position = VECTOR_AT(batch.position, i);
        const float distance = glms_vec3_norm(ground_offset(position, player->position));
        if (distance <= GRASP) {
            keel_send(pick_ups, PickedUp, batch.orb.kind[i], batch.orb.points[i], position);
            if (batch.orb.kind[i] == ORB_HEALTH)
                keel_send(healings, Healing, batch.orb.points[i]);
            keel_cmd_despawn(commands, batch.entities[i]);
        } else if (distance <= attraction || batch.orb.speed[i] > 0) {
            batch.orb.speed[i] += ACCELERATION * step;
            SET_VECTOR_AT(batch.velocity, i,
                          velocity_to(position, player->position, batch.orb.speed[i], step));
        } else {
            batch.orb.seconds[i] -= step;
            if (batch.orb.seconds[i] <= 0)
                keel_cmd_despawn(commands, batch.entities[i]);
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_STARTUP, define_orb);
    keel_add_system(builder, STAGE_STEER, gather_orbs, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, drop_orbs, .after = "wound_enemies", .sets = WHILE_PLAYING);
}

const keel_module orbs_module = {.name = "orbs", .install = install, .needs = "flow, motion, player, combat"};
