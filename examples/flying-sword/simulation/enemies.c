/* What all enemies do. The two systems that visit every one of them write only their own rows, so their
 * batches run in parallel. */
#include "simulation/enemies.h"

#include "simulation/elements.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"

enum {
    MOST_NEIGHBOURS = 12, /* that one enemy gives way to */
    MOST_TOUCHING = 16,   /* the player */
};

static const float BRAKING_DISTANCE = 0.25f; /* inside the player's body, over which a chase comes to rest */
static const float FLANKING_DISTANCE = 10;   /* within which it aims more and more at the player */
static const float SHOVE_PER_METRE = 10;     /* of overlap, in metres a second */
static const float HARDEST_SHOVE = 5;
static const float BLOCKING_DEPTH = 0.12f; /* of overlap with those in front, at which it stops pressing on */

/* The velocity that its neighbours give it, and the part of its own that it holds back. */
KEEL_COMPONENT(Jostle, (float, x), (float, z), (float, patience));

KEEL_QUERY(Chasing, (read, Enemy, enemy), (read, keel_collider, body), (read, Position, position),
           (write, Velocity, velocity), (optional_read, Chilled, chilled),
           (optional_read, Empowered, empowered));
KEEL_QUERY(Crowding, (write, Jostle, jostle), (read, keel_collider, body), (read, Position, position),
           (write, Velocity, velocity));

const char *enemy_prefab(EnemyKind kind)
{
    return KEEL_TYPE(EnemiesTuning)->fields[kind].name;
}

/* A template is an entity, so the modules of the special kinds add to theirs as they would to any other. */
KEEL_SYSTEM(define_enemies, (game, game), (resource, Tuning, tuning))
{
    for (EnemyKind kind = 0; kind < ENEMY_KINDS; kind++) {
        const EnemyTuning *breed = enemy_tuning(tuning, kind);
        keel_define_prefab(game, enemy_prefab(kind), KEEL_VALUE(Enemy, .kind = kind, .speed = breed->speed),
                           KEEL_VALUE(Health, .left = breed->health, .full = breed->health),
                           KEEL_VALUE(keel_collider, .radius = breed->radius,
                                      .layers = breed->elite ? ELITE_ENEMIES : COMMON_ENEMIES),
                           KEEL_DEFAULT(Jostle), MOVABLE, ENDS_WITH_RUN);
    }
}

keel_entity spawn_enemy(keel_commands *commands, const Tuning *tuning, EnemyKind kind, int32_t wave,
                        vec3s point)
{
    const EnemyTuning *breed = enemy_tuning(tuning, kind);
    const float waves_before = (float)most_of(wave - 1, 0);
    const int32_t health =
        keel_float_to_int32((float)breed->health * (1 + tuning->waves.health_growth * waves_before));
    const float speed = breed->speed * (1 + tuning->waves.speed_growth * waves_before);
    point.y = breed->height;
    return keel_cmd_instantiate(commands, enemy_prefab(kind), PLACED_AT(point),
                                KEEL_WITH_FIELD(Enemy, speed, speed),
                                KEEL_VALUE(Health, .left = health, .full = health));
}

/* Either all of a batch have a component or none has, so frost and auras cost nothing inside the loop. */
KEEL_SYSTEM(chase, (batch, Chasing, batch), (read, Player, player), (resource, Tuning, tuning),
            (read, Upgrades, upgrades))
{
    float pace = batch.empowered.seconds ? tuning->aura.speed : 1;
    if (batch.chilled.seconds)
        pace /= 1 + tuning->frost.slowing * upgrades->bonuses[UPGRADE_FROST];

    const vec3s goal = player->position;
    const float player_radius = tuning->player.radius;
    KEEL_SIMD_ROWS(i, batch) {
        const float x = goal.x - batch.position.x[i];
        const float z = goal.z - batch.position.z[i];
        const float distance = sqrtf(x * x + z * z);
        const float gap = distance - batch.body.radius[i] - player_radius;
        const float aside = batch.enemy.flank[i] * keel_minf(distance / FLANKING_DISTANCE, 1);
        const float speed = batch.enemy.speed[i] * pace * keel_clampf(1 + gap / BRAKING_DISTANCE, -1, 1);
        const float scale = speed / (distance * sqrtf(1 + aside * aside) + TINY);
        batch.velocity.x[i] = (x - z * aside) * scale;
        batch.velocity.z[i] = (z + x * aside) * scale;
    }
}

/* Neighbours shove each other apart. That alone would let a large crowd crush its middle, so each also waits
 * for those in front of it. */
static Jostle give_way(const keel_spatial *spatial, keel_entity self, vec3s position, float radius,
                       vec3s wish)
{
    keel_spatial_hit others[MOST_NEIGHBOURS];
    const size_t count =
        keel_overlap(spatial, others, MOST_NEIGHBOURS, .centre = position, .radius = radius, .ignore = self);

    vec3s push = glms_vec3_zero();
    float hindrance = 0; /* depth of overlap, times the speed at which it wishes to go deeper */
    for (const keel_spatial_hit *other = others; other < others + count; other++) {
        vec3s away = glms_vec3_sub(position, other->centre);
        away.x += self < other->entity ? -TINY : TINY; /* two on one spot have no other way to part in */

        const float distance = glms_vec3_norm(away) + TINY;
        const float touching = radius + other->radius;
        const float weight = 2 * other->radius * (touching - distance); /* the smaller gives way */
        away = glms_vec3_scale(at_height(away, 0), weight / (touching * distance));
        push = glms_vec3_add(push, away);
        hindrance += keel_maxf(-glms_vec3_dot(away, wish), 0);
    }
    const float patience = keel_minf(hindrance / (BLOCKING_DEPTH * glms_vec3_norm(wish) + TINY), 1);
    const vec3s shove = at_most(glms_vec3_scale(push, SHOVE_PER_METRE), HARDEST_SHOVE);
    return (Jostle){shove.x, shove.z, patience};
}

/* Looking round is most of what a crowd costs, and neighbours change slowly. So odd and even rows take turns
 * to look, and each goes by what it last saw. */
KEEL_SYSTEM(keep_apart, (batch, Crowding, batch), (spatial, spatial), (read, Run, run))
{
    for (size_t i = run->ticks % 2; i < batch.count; i += 2) {
        const Jostle jostle = give_way(spatial, batch.entities[i], VECTOR_AT(batch.position, i),
                                       batch.body.radius[i], VECTOR_AT(batch.velocity, i));
        batch.jostle.x[i] = jostle.x;
        batch.jostle.z[i] = jostle.z;
        batch.jostle.patience[i] = jostle.patience;
    }
    KEEL_SIMD_ROWS(i, batch) {
        batch.velocity.x[i] = batch.velocity.x[i] * (1 - batch.jostle.patience[i]) + batch.jostle.x[i];
        batch.velocity.z[i] = batch.velocity.z[i] * (1 - batch.jostle.patience[i]) + batch.jostle.z[i];
    }
}

/* The player is a pillar, so that it is in reach of enemies at any height. */
KEEL_SYSTEM(touch_player, (spatial, spatial), (lookup, Enemy, enemies), (lookup, Empowered, empowered),
            (read, Player, player), (resource, Tuning, tuning), (event_writer, Hit, hits))
{
    keel_spatial_hit touching[MOST_TOUCHING];
    const size_t count = keel_overlap(spatial, touching, MOST_TOUCHING, .centre = player->position,
                                      .radius = tuning->player.radius, .half_size = {{0, INFINITY, 0}});
    for (size_t i = 0; i < count; i++) {
        Enemy enemy;
        if (!keel_read(enemies, touching[i].entity, Enemy, &enemy))
            continue;
        const float fury = keel_lookup_has(empowered, touching[i].entity) ? tuning->aura.damage : 1;
        keel_send(hits, Hit, .victim = player->entity,
                  .damage = (float)enemy_tuning(tuning, enemy.kind)->damage * fury, .cause = CAUSE_ENEMY);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_STARTUP, define_enemies);
    keel_add_system(builder, STAGE_STEER, chase, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, keep_apart, .after = "chase", .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, touch_player, .sets = WHILE_PLAYING);
}

const keel_module enemies_module = {
    .name = "enemies", .install = install, .needs = "flow, motion, player, combat, keel.spatial"};
