/* The scatter attack: a sword leaps out of its orbit, curves down on an enemy, strikes, and loops home. */
#include "simulation/swords.h"

#include "simulation/combat.h"
#include "simulation/grid.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/run.h"
#include "simulation/simulation.h"
#include "simulation/tuning.h"

static const float LEAP_SIDEWAYS = 17; /* metres a second, as it leaves */
static const float LEAP_UPWARDS = 14;
static const float REBOUND_UPWARDS = 9; /* after a strike */
static const float WHIM = 2.5f;         /* it may pass over an enemy for one that is this many times as far */
static const float SECOND_CHOICE_RANGE = 4;
static const float LONGEST_HUNT_SECONDS = 2;
static const float FIRST_AGILITY = 1.5f; /* the part of its velocity that it can change in a second */
static const float AGILITY_GROWTH = 16;  /* with each second of flight */
static const float HOME_DISTANCE = 2.8f;

KEEL_QUERY(Waiting, (with, Orbiting), (read, Sword, sword), (read, Position, position),
           (write, Velocity, velocity));
KEEL_QUERY(Hunters, (write, Hunting, hunting), (read, Position, position), (write, Velocity, velocity));
KEEL_QUERY(Strikers, (with, Hunting), (read, Previous, previous), (read, Position, position),
           (write, Velocity, velocity));
KEEL_QUERY(Homecomers, (write, Returning, returning), (read, Position, position),
           (write, Velocity, velocity));

/* A near enemy, but not always the nearest, so that the swords spread out. The null entity if none is in
 * range.
 */
static keel_entity choose_target(const Grid *grid, vec3s point, float range, keel_random random)
{
    keel_entity best = KEEL_NULL_ENTITY;
    float best_distance = range * WHIM;
    GridSearch search = grid_search(grid, point, range);
    for (const GridEntry *enemy; (enemy = grid_next(&search));) {
        float distance = glms_vec3_norm(ground_offset(point, enemy->position));
        if (distance > range || distance > best_distance)
            continue;
        distance *= keel_random_range(&random, 1, WHIM);
        if (distance <= best_distance) {
            best = enemy->entity;
            best_distance = distance;
        }
    }
    return best;
}

/* The longer a sword has flown, the tighter it turns: its path starts as a wide arc, but never circles. */
static vec3s curve_towards(vec3s velocity, vec3s offset, float speed, float seconds, float step)
{
    vec3s wanted = glms_vec3_scale_as(offset, speed);
    float change = keel_minf((FIRST_AGILITY + AGILITY_GROWTH * seconds) * step, 1);
    return add_scaled(velocity, glms_vec3_sub(wanted, velocity), change);
}

/* The first enemy that a ball touches on its way along a line, however long. The null entity if none. */
static keel_entity sweep(const Grid *grid, vec3s from, vec3s to, float radius)
{
    const float length = glms_vec3_distance(from, to);
    const vec3s direction = glms_vec3_normalize(glms_vec3_sub(to, from));
    keel_entity first = KEEL_NULL_ENTITY;
    float first_entry = length;

    GridSearch search = grid_search(grid, glms_vec3_center(from, to), length / 2 + radius);
    for (const GridEntry *enemy; (enemy = grid_next(&search));) {
        vec3s offset = glms_vec3_sub(enemy->position, from);
        float touching = radius + enemy->radius;
        float along = glms_vec3_dot(offset, direction);
        float half_chord_squared = touching * touching - (glms_vec3_norm2(offset) - along * along);
        if (half_chord_squared < 0)
            continue;
        float half_chord = sqrtf(half_chord_squared);
        if (along + half_chord >= 0 && along - half_chord <= first_entry) {
            first = enemy->entity;
            first_entry = along - half_chord;
        }
    }
    return first;
}

static void end_hunt(keel_commands *commands, keel_entity sword)
{
    keel_cmd_remove(commands, sword, Hunting);
    keel_cmd_add(commands, sword, Returning);
}

KEEL_SYSTEM(leave_orbit, (batch, Waiting, batch), (read, Orbit, orbit), (read, Player, player),
            (service, Grid, grid), (resource, Tuning, tuning), (entity_random, "targets", chance),
            (commands, commands))
{
    KEEL_ROWS(i, batch) {
        if ((batch.sword.slot[i] - orbit->turn + orbit->swords) % orbit->swords >= orbit->turns)
            continue;
        keel_entity sword = batch.entities[i];
        keel_entity target =
            choose_target(grid, player->position, tuning->swords.range, keel_random_for(chance, sword));
        if (!target)
            continue;

        vec3s outwards = ground_offset(player->position, VECTOR_AT(batch.position, i));
        vec3s leap = glms_vec3_scale_as(outwards, LEAP_SIDEWAYS);
        leap.y = LEAP_UPWARDS;
        SET_VECTOR_AT(batch.velocity, i, leap);
        keel_cmd_remove(commands, sword, Orbiting);
        keel_cmd_set(commands, sword, Hunting, .target = target);
    }
}

KEEL_SYSTEM(hunt, (batch, Hunters, batch), (lookup, Position, positions), (service, Grid, grid),
            (resource, Tuning, tuning), (time, time), (entity_random, "targets", chance),
            (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_entity sword = batch.entities[i];
        vec3s position = VECTOR_AT(batch.position, i);
        if (!keel_lookup_has(positions, batch.hunting.target[i]))
            batch.hunting.target[i] =
                choose_target(grid, position, SECOND_CHOICE_RANGE, keel_random_for(chance, sword));

        Position prey;
        float seconds = batch.hunting.seconds[i] += time->step_seconds;
        if (seconds > LONGEST_HUNT_SECONDS ||
            !keel_read(positions, batch.hunting.target[i], Position, &prey)) {
            end_hunt(commands, sword);
            continue;
        }
        vec3s offset = glms_vec3_sub((vec3s){{prey.x, prey.y, prey.z}}, position);
        SET_VECTOR_AT(batch.velocity, i,
                      curve_towards(VECTOR_AT(batch.velocity, i), offset, tuning->swords.speed, seconds,
                                    time->step_seconds));
    }
}

KEEL_SYSTEM(strike, (batch, Strikers, batch), (service, Grid, grid), (resource, Tuning, tuning),
            (entity_random, "damage", chance), (event_writer, Hit, hits), (commands, commands))
{
    const SwordTuning *swords = &tuning->swords;
    KEEL_ROWS(i, batch) {
        keel_entity victim =
            sweep(grid, VECTOR_AT(batch.previous, i), VECTOR_AT(batch.position, i), swords->radius);
        if (!victim)
            continue;
        keel_random random = keel_random_for(chance, batch.entities[i]);
        int32_t damage = (int32_t)keel_random_between(&random, swords->least_damage, swords->most_damage);
        keel_send(hits, Hit, victim, damage);
        batch.velocity.y[i] = REBOUND_UPWARDS;
        end_hunt(commands, batch.entities[i]);
    }
}

KEEL_SYSTEM(fly_home, (batch, Homecomers, batch), (read, Player, player), (resource, Tuning, tuning),
            (time, time), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        vec3s offset = glms_vec3_sub(player->position, VECTOR_AT(batch.position, i));
        float seconds = batch.returning.seconds[i] += time->step_seconds;
        SET_VECTOR_AT(batch.velocity, i,
                      curve_towards(VECTOR_AT(batch.velocity, i), offset, tuning->swords.speed, seconds,
                                    time->step_seconds));
        if (glms_vec3_norm(offset) < HOME_DISTANCE) {
            keel_cmd_remove(commands, batch.entities[i], Returning);
            keel_cmd_add(commands, batch.entities[i], Orbiting);
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, STAGE_STEER, leave_orbit, .after = "circle_player", .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, hunt, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, fly_home, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, strike, .when = WHILE_PLAYING);
}

const keel_module scatter_module = {"scatter", install, "swords, grid, combat"};
