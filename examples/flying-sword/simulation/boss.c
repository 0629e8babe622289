/* One system keeps the boss's rhythm and announces each attack, and another carries them out. */
#include "simulation/boss.h"

#include "simulation/combat.h"
#include "simulation/enemies.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/simulation.h"
#include "simulation/waves.h"

#include <keel/modules/reaction.h>

static const float SUMMONING_DISTANCE = 1.5f; /* beyond its body */
static const float BOLT_SECONDS = 5;
static const EnemyKind RETINUE[] = {ENEMY_PUPPET, ENEMY_BAT, ENEMY_PUPPET, ENEMY_BAT, ENEMY_GOLEM, ENEMY_BAT};

KEEL_QUERY(Bosses, (write, Boss, boss), (read, Health, health), (read, Position, position),
           (write, Velocity, velocity));
KEEL_QUERY(Bolts, (write, Bolt, bolt), (read, Position, position));
KEEL_QUERY(Enemies, (with, Enemy));

KEEL_SYSTEM(define_boss, (game, game), (resource, Tuning, tuning))
{
    keel_set(keel_game_world(game), keel_prefab_find(game, enemy_prefab(ENEMY_BOSS)), Boss,
             .seconds = tuning->boss.rest_seconds);
    keel_define_prefab(game, "bolt", KEEL_VALUE(Bolt, BOLT_SECONDS), MOVABLE);
}

/* An observer, which hears of the boss whoever has spawned or despawned it. */
KEEL_SYSTEM(follow_boss, (notice, notice), (write, BossFight, fight), (lookup, Position, positions),
            (event_writer, BossArrived, arrivals))
{
    vec3s position;
    fight->boss = notice->kind == KEEL_NOTICE_ADDED ? notice->entity : KEEL_NULL_ENTITY;
    if (find_position(positions, fight->boss, &position))
        keel_send(arrivals, BossArrived, fight->boss, position);
}

KEEL_SYSTEM(pace_attacks, (batch, Bosses, batch), (read, Player, player), (resource, Tuning, tuning),
            (time, time), (event_writer, BossWoundUp, wind_ups), (event_writer, BossAttacked, attacks))
{
    KEEL_ROWS(i, batch) {
        if (batch.boss.winding_up[i])
            SET_VECTOR_AT(batch.velocity, i, glms_vec3_zero());
        batch.boss.seconds[i] -= time->step_seconds;
        if (batch.boss.seconds[i] > 0)
            continue;

        const BossAttack attack = batch.boss.attack[i];
        const vec3s position = VECTOR_AT(batch.position, i);
        batch.boss.winding_up[i] = !batch.boss.winding_up[i];
        if (batch.boss.winding_up[i]) {
            batch.boss.seconds[i] = tuning->boss.wind_up_seconds;
            batch.boss.aim[i] = at_height(player->position, 0);
            keel_send(wind_ups, BossWoundUp, attack, position, batch.boss.aim[i]);
        } else {
            const bool enraged = is_enraged(batch.health.left[i], batch.health.full[i]);
            batch.boss.seconds[i] = tuning->boss.rest_seconds / (enraged ? 2.0f : 1.0f);
            batch.boss.attack[i] = (BossAttack)((attack + 1) % BOSS_ATTACKS);
            keel_send(attacks, BossAttacked, attack, position, batch.boss.aim[i]);
        }
    }
}

vec3s boss_spoke(vec3s position, vec3s aim, int32_t nth, int32_t count)
{
    const vec3s to_aim = ground_offset(position, aim);
    return ground_direction(keel_atan2f(to_aim.z, to_aim.x) + FULL_TURN * (float)nth / (float)count);
}

KEEL_SYSTEM(summon, (event_reader, BossAttacked, attacks), (read, BossFight, fight), (read, Waves, waves),
            (query, Enemies, enemies), (resource, Tuning, tuning), (event_writer, Summoned, summonings),
            (commands, commands))
{
    KEEL_EVENTS(BossAttacked, attack, attacks) {
        if (attack->attack != BOSS_SUMMON)
            continue;
        const int32_t room = tuning->waves.most_enemies - (int32_t)keel_query_count(enemies);
        const int32_t count = least_of(tuning->boss.summons, room);
        for (int32_t i = 0; i < count; i++) {
            const EnemyKind kind = RETINUE[(size_t)i % (sizeof RETINUE / sizeof RETINUE[0])];
            const vec3s spoke = boss_spoke(attack->position, attack->aim, i, count);
            const vec3s place = add_scaled(at_height(attack->position, 0), spoke,
                                           tuning->enemies.boss.radius + SUMMONING_DISTANCE);
            const keel_entity servant = spawn_enemy(commands, tuning, kind, waves->number, place);
            keel_cmd_link(commands, servant, SummonedBy, fight->boss);
            keel_send(summonings, Summoned, place);
        }
    }
}

KEEL_SYSTEM(loose_volley, (event_reader, BossAttacked, attacks), (read, BossFight, fight),
            (resource, Tuning, tuning), (commands, commands))
{
    KEEL_EVENTS(BossAttacked, attack, attacks) {
        if (attack->attack != BOSS_VOLLEY)
            continue;
        const vec3s start = at_height(attack->position, tuning->player.height);
        for (int32_t i = 0; i < tuning->boss.bolts; i++) {
            const vec3s spoke = boss_spoke(attack->position, attack->aim, i, tuning->boss.bolts);
            const vec3s velocity = glms_vec3_scale(spoke, tuning->boss.bolt_speed);
            const keel_entity bolt = keel_cmd_instantiate(commands, "bolt", PLACED_AT(start),
                                                          KEEL_VALUE(Velocity, velocity.x, 0, velocity.z));
            keel_cmd_link(commands, bolt, SummonedBy, fight->boss);
        }
    }
}

KEEL_SYSTEM(slam, (event_reader, BossAttacked, attacks), (read, Player, player), (resource, Tuning, tuning),
            (event_writer, Hit, hits))
{
    KEEL_EVENTS(BossAttacked, attack, attacks) {
        const float distance = glms_vec3_norm(ground_offset(attack->aim, player->position));
        if (attack->attack == BOSS_SLAM && distance <= tuning->boss.slam_radius)
            keel_send(hits, Hit, .victim = player->entity, .damage = (float)tuning->boss.slam_damage,
                      .cause = CAUSE_ENEMY);
    }
}

KEEL_SYSTEM(fly_bolts, (batch, Bolts, batch), (read, Player, player), (resource, Tuning, tuning),
            (time, time), (event_writer, Hit, hits), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        const bool struck = glms_vec3_distance(VECTOR_AT(batch.position, i), player->position) <=
                            tuning->boss.bolt_radius + tuning->player.radius;
        if (struck)
            keel_send(hits, Hit, .victim = player->entity, .damage = (float)tuning->boss.bolt_damage,
                      .cause = CAUSE_ENEMY);
        batch.bolt.seconds[i] -= time->step_seconds;
        if (struck || batch.bolt.seconds[i] <= 0)
            keel_cmd_despawn(commands, batch.entities[i]);
    }
}

KEEL_SYSTEM(win_run, (event_reader, Death, deaths), (modes, modes))
{
    KEEL_EVENTS(Death, death, deaths) {
        if (death->kind == ENEMY_BOSS)
            keel_request_mode(modes, Phase, PHASE_VICTORY);
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, BossFight);
    keel_add_relation(builder, SummonedBy, .despawn_sources = true);
    keel_add_observer(builder, follow_boss, KEEL_TYPE(Boss), KEEL_NOTICE_ADDED | KEEL_NOTICE_REMOVING);

    keel_add_system(builder, KEEL_STARTUP, define_boss, .after = "define_enemies");
    keel_add_system(builder, STAGE_STEER, pace_attacks, .after = "keep_apart", .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, summon, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, loose_volley, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, slam, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STRIKE, fly_bolts, .sets = WHILE_PLAYING);

    /* To fall together with the boss is still to win. */
    keel_add_system(builder, STAGE_RESOLVE, win_run, .after = "lose_run", .sets = WHILE_PLAYING);
}

const keel_module boss_module = {.name = "boss", .install = install, .needs = "enemies, waves"};
