/* Each of these systems writes only its own rows, commands and events, so its batches run in parallel. */
#include "simulation/enemies.h"

#include "simulation/combat.h"
#include "simulation/grid.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/run.h"
#include "simulation/simulation.h"

static const float BRAKING_DISTANCE = 0.25f; /* inside the player's body, over which a chase comes to rest */
static const float SHOVE_PER_METRE = 14;     /* of overlap, in metres a second */
static const float HARDEST_SHOVE = 6;
static const float TINY = 1e-3f;

KEEL_QUERY(Chasing, (read, Enemy, enemy), (read, Position, position), (write, Velocity, velocity));
KEEL_QUERY(Standing, (read, Enemy, enemy), (read, Position, position));

keel_entity spawn_enemy(keel_commands *commands, const Tuning *tuning, EnemyKind kind, int32_t wave,
                        vec3s point)
{
    const EnemyTuning *breed = &tuning->enemies[kind];
    float waves_before = (float)(wave - 1);
    float health = (float)breed->health * (1 + tuning->waves.health_growth * waves_before);
    float speed = breed->speed * (1 + tuning->waves.speed_growth * waves_before);
    point.y = breed->height;
    return keel_cmd_spawn(commands, STANDING_AT(point), KEEL_VALUE(Enemy, kind, speed, breed->radius),
                          KEEL_VALUE(Health, .left = keel_float_to_int32(health)));
}

KEEL_SYSTEM(chase, (batch, Chasing, batch), (read, Player, player), (resource, Tuning, tuning))
{
    const vec3s goal = player->position;
    const float player_radius = tuning->player.radius;
    KEEL_SIMD_ROWS(i, batch) {
        float x = goal.x - batch.position.x[i];
        float z = goal.z - batch.position.z[i];
        float distance = sqrtf(x * x + z * z) + TINY;
        float gap = distance - batch.enemy.radius[i] - player_radius;
        float speed = batch.enemy.speed[i] * keel_clampf(1 + gap / BRAKING_DISTANCE, -1, 1);
        batch.velocity.x[i] = x / distance * speed;
        batch.velocity.z[i] = z / distance * speed;
    }
}

static vec3s shove_from_neighbours(const Grid *grid, keel_entity self, vec3s position, float radius)
{
    vec3s shove = glms_vec3_zero();
    GridSearch search = grid_search(grid, position, radius);
    for (const GridEntry *other; (other = grid_next(&search));) {
        vec3s away = ground_offset(other->position, position);
        float touching = radius + other->radius;
        if (glms_vec3_norm2(away) >= touching * touching || other->entity == self)
            continue;

        /* Two on the same spot have no direction to part in, so their handles choose one. */
        if (glms_vec3_norm2(away) < TINY * TINY)
            away.x = self < other->entity ? -TINY : TINY;
        float distance = glms_vec3_norm(away);
        float share = 2 * other->radius / touching; /* the smaller gives way */
        shove = add_scaled(shove, away, (touching - distance) * share * SHOVE_PER_METRE / distance);
    }
    return at_most(shove, HARDEST_SHOVE);
}

KEEL_SYSTEM(keep_apart, (batch, Chasing, batch), (service, Grid, grid))
{
    KEEL_ROWS(i, batch) {
        vec3s shove = shove_from_neighbours(grid, batch.entities[i], VECTOR_AT(batch.position, i),
                                            batch.enemy.radius[i]);
        batch.velocity.x[i] += shove.x;
        batch.velocity.z[i] += shove.z;
    }
}

KEEL_SYSTEM(touch_player, (batch, Standing, batch), (read, Player, player), (resource, Tuning, tuning),
            (event_writer, Hit, hits))
{
    KEEL_ROWS(i, batch) {
        vec3s offset = ground_offset(VECTOR_AT(batch.position, i), player->position);
        float touching = batch.enemy.radius[i] + tuning->player.radius;
        if (glms_vec3_norm2(offset) < touching * touching)
            keel_send(hits, Hit, player->entity, tuning->enemies[batch.enemy.kind[i]].damage);
    }
}

static void install(keel_builder *builder)
{
    keel_add_component(builder, Enemy);
    keel_add_system(builder, STAGE_STEER, chase, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, keep_apart, .after = "chase", .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, touch_player, .when = WHILE_PLAYING);
}

const keel_module enemies_module = {"enemies", install, "run, motion, player, grid, combat"};
