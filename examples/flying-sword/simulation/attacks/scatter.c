/* The attack that needs no button. A sword's components say which system steers it:
 *
 *   (neither)  --its turn comes, and an enemy is in range-->  Hunting
 *   Hunting    --it strikes, or finds nothing to strike---->  Returning
 *   Returning  --it nears its place in the orbit----------->  (neither) */
#include "simulation/attacks.h"

#include "simulation/enemies.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"

enum {
    SWORDS_PER_RING = 21,
    CANDIDATES = 4, /* the nearest enemies, among which chance chooses so that the swords spread out */
};

static const float INNER_RADIUS = 1.7f;
static const float RING_SPACING = 0.35f;
static const float ORBIT_HEIGHT = 0.7f;
static const float SPIN_SPEED = 3.2f; /* metres a second */
static const float STIFFNESS = 14;    /* speed towards its place, for each metre away */

static const float LEAP_SIDEWAYS = 15; /* metres a second, as it leaves */
static const float LEAP_UPWARDS = 13;
static const float REBOUND_UPWARDS = 9; /* after a strike */
static const float LOWEST_FLIGHT = 0.5f;
static const float FIRST_AGILITY = 1.5f; /* the part of its velocity that it can change in a second */
static const float AGILITY_GROWTH = 22;  /* with each second of flight */
static const float LONGEST_HUNT_SECONDS = 2;
static const float LOOK_AHEAD = 3; /* for a second target */
static const float HOME_DISTANCE = 0.8f;

/* The turn to leave goes round the slots. In this tick it belongs to `count` of them, from `first`. */
KEEL_STATE(Turn, (int32_t, first), (int32_t, count), (float, owed));

KEEL_QUERY(Orbiting, (write, Sword, sword), (without, Reserve), (without, Hunting), (without, Returning),
           (read, Position, position), (write, Velocity, velocity));
KEEL_QUERY(Hunters, (write, Hunting, hunting), (write, Sword, sword), (read, Touching, touching),
           (read, Position, position), (write, Velocity, velocity));
KEEL_QUERY(Homecomers, (write, Returning, returning), (write, Sword, sword), (read, Position, position),
           (write, Velocity, velocity));
KEEL_QUERY(Away, (any_of, Hunting, Returning));

static vec3s place_in_orbit(const Player *player, const Arsenal *arsenal, int32_t slot)
{
    const int32_t ring = slot / SWORDS_PER_RING;
    const int32_t in_ring = least_of(arsenal->swords, SWORDS_PER_RING);
    const float radius = INNER_RADIUS + RING_SPACING * (float)ring;
    const float angle = FULL_TURN * (float)(slot % SWORDS_PER_RING) / (float)in_ring + (float)ring +
                        arsenal->seconds * SPIN_SPEED / radius;
    return add_scaled(at_height(player->position, ORBIT_HEIGHT), ground_direction(angle), radius);
}

/* The null entity if none is in range. */
static keel_entity choose_target(const keel_spatial *spatial, vec3s point, float range, keel_entity ignore,
                                 keel_random random)
{
    keel_spatial_hit near[CANDIDATES];
    size_t count = keel_nearest(spatial, near, 1, .point = point, .range = range, .layers = ELITE_ENEMIES,
                                .ignore = ignore);
    if (count == 0)
        count = keel_nearest(spatial, near, CANDIDATES, .point = point, .range = range, .ignore = ignore);
    return count > 0 ? near[keel_random_below(&random, count)].entity : KEEL_NULL_ENTITY;
}

/* The longer a sword has flown, the tighter it turns: its path starts as a wide arc, but never circles. */
static vec3s curve_towards(vec3s position, vec3s velocity, vec3s goal, float speed, float seconds, float step)
{
    const vec3s wanted = glms_vec3_scale_as(glms_vec3_sub(goal, position), speed);
    const float change = keel_minf((FIRST_AGILITY + AGILITY_GROWTH * seconds) * step, 1);
    velocity = add_scaled(velocity, glms_vec3_sub(wanted, velocity), change);
    velocity.y = keel_maxf(velocity.y, keel_minf(LOWEST_FLIGHT - position.y, 0) / step);
    return velocity;
}

KEEL_SYSTEM(reset_turn, (write, Turn, turn))
{
    *turn = (Turn){0};
}

/* A round takes as long with any number of swords, so the more there are, the faster the turn passes. */
KEEL_SYSTEM(pass_turn, (write, Turn, turn), (read, Arsenal, arsenal), (resource, Tuning, tuning),
            (read, Upgrades, upgrades), (time, time))
{
    if (arsenal->swords == 0)
        return;
    const float rounds =
        upgraded(time->step_seconds / tuning->scatter.round_seconds, upgrades, UPGRADE_HASTE);
    turn->first = (turn->first + turn->count) % arsenal->swords;
    turn->owed += keel_minf(rounds, 1) * (float)arsenal->swords;
    turn->count = keel_float_to_int32(turn->owed);
    turn->owed -= (float)turn->count;
}

KEEL_SYSTEM(circle_player, (batch, Orbiting, batch), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning))
{
    KEEL_ROWS(i, batch) {
        const vec3s position = VECTOR_AT(batch.position, i);
        const vec3s offset = glms_vec3_sub(place_in_orbit(player, arsenal, batch.sword.slot[i]), position);
        SET_VECTOR_AT(batch.velocity, i,
                      at_most(glms_vec3_scale(offset, STIFFNESS), 2 * tuning->scatter.speed));
        batch.sword.heading[i] = direction_or(ground_offset(player->position, position), player->facing);
    }
}

KEEL_SYSTEM(leave_orbit, (batch, Orbiting, batch), (read, Turn, turn), (read, Arsenal, arsenal),
            (spatial, spatial), (resource, Tuning, tuning), (read, Upgrades, upgrades),
            (entity_random, "targets", chance), (event_writer, SwordLaunched, launches), (commands, commands))
{
    const float range = upgraded(tuning->scatter.range, upgrades, UPGRADE_REACH);
    KEEL_ROWS(i, batch) {
        if ((batch.sword.slot[i] - turn->first + arsenal->swords) % arsenal->swords >= turn->count)
            continue;
        const keel_entity sword = batch.entities[i];
        const vec3s position = VECTOR_AT(batch.position, i);
        const keel_entity target =
            choose_target(spatial, position, range, KEEL_NULL_ENTITY, keel_random_for(chance, sword));
        if (!target)
            continue;

        const int32_t pierces = batch.sword.element[i] == ELEMENT_METAL ? upgrades->ranks[UPGRADE_METAL] : 0;
        const vec3s outwards = glms_vec3_scale(batch.sword.heading[i], LEAP_SIDEWAYS);
        SET_VECTOR_AT(batch.velocity, i, at_height(outwards, LEAP_UPWARDS));
        keel_cmd_set(commands, sword, Hunting, .target = target, .cuts_left = 1 + pierces);
        keel_send(launches, SwordLaunched, sword, position);
    }
}

KEEL_SYSTEM(hunt, (batch, Hunters, batch), (lookup, Position, positions), (spatial, spatial),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (time, time),
            (entity_random, "targets", chance), (commands, commands))
{
    const float speed = upgraded(tuning->scatter.speed, upgrades, UPGRADE_HASTE);
    KEEL_ROWS(i, batch) {
        const keel_entity sword = batch.entities[i];
        const vec3s position = VECTOR_AT(batch.position, i);
        const float seconds = batch.hunting.seconds[i] += time->step_seconds;
        const bool eager = batch.hunting.cuts_left[i] > 0 && seconds < LONGEST_HUNT_SECONDS;
        if (eager && !keel_lookup_has(positions, batch.hunting.target[i])) {
            const vec3s ahead = add_scaled(position, batch.sword.heading[i], LOOK_AHEAD);
            batch.hunting.target[i] =
                choose_target(spatial, at_height(ahead, CUTTING_HEIGHT), LOOK_AHEAD,
                              batch.touching[i].enemies[0], keel_random_for(chance, sword));
        }

        vec3s prey;
        vec3s velocity = VECTOR_AT(batch.velocity, i);
        if (eager && find_position(positions, batch.hunting.target[i], &prey)) {
            velocity = curve_towards(position, velocity, prey, speed, seconds, time->step_seconds);
        } else {
            velocity.y = REBOUND_UPWARDS;
            keel_cmd_remove(commands, sword, Hunting);
            keel_cmd_add(commands, sword, Returning);
        }
        SET_VECTOR_AT(batch.velocity, i, velocity);
        batch.sword.heading[i] = direction_or(velocity, batch.sword.heading[i]);
    }
}

KEEL_SYSTEM(fly_home, (batch, Homecomers, batch), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (time, time), (commands, commands))
{
    const float speed = upgraded(tuning->scatter.speed, upgrades, UPGRADE_HASTE);
    KEEL_ROWS(i, batch) {
        const vec3s position = VECTOR_AT(batch.position, i);
        const vec3s home = place_in_orbit(player, arsenal, batch.sword.slot[i]);
        const float seconds = batch.returning.seconds[i] += time->step_seconds;
        const vec3s velocity =
            curve_towards(position, VECTOR_AT(batch.velocity, i), home, speed, seconds, time->step_seconds);
        SET_VECTOR_AT(batch.velocity, i, velocity);
        batch.sword.heading[i] = direction_or(velocity, batch.sword.heading[i]);
        if (glms_vec3_distance(position, home) < HOME_DISTANCE + speed * time->step_seconds)
            keel_cmd_remove(commands, batch.entities[i], Returning);
    }
}

KEEL_SYSTEM(call_off_hunts, (batch, Away, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_cmd_remove(commands, batch.entities[i], Hunting);
        keel_cmd_remove(commands, batch.entities[i], Returning);
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Turn);
    keel_add_system(builder, ON_NEW_RUN, reset_turn);
    keel_add_system(builder, STAGE_SENSE, pass_turn, .sets = WHILE_IN(STANCE_SCATTER));
    keel_add_system(builder, STAGE_STEER, circle_player, .sets = WHILE_IN(STANCE_SCATTER));
    keel_add_system(builder, STAGE_STEER, leave_orbit, .sets = WHILE_IN(STANCE_SCATTER));
    keel_add_system(builder, STAGE_STEER, hunt, .sets = WHILE_IN(STANCE_SCATTER));
    keel_add_system(builder, STAGE_STEER, fly_home, .sets = WHILE_IN(STANCE_SCATTER));
    keel_add_system(builder, KEEL_ON_EXIT(Stance, STANCE_SCATTER), call_off_hunts);
}

const keel_module scatter_module = {.name = "scatter", .install = install, .needs = "swords, cutting"};
