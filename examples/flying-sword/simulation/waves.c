/* A repeating timer announces each wave, and another the boss. Timers take no notice of modes, so these two
 * are paused whenever play is. */
#include "simulation/waves.h"

#include "simulation/boss.h"
#include "simulation/enemies.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

KEEL_TAG(WaveDue);
KEEL_TAG(BossDue);
KEEL_STRUCT(Hold, (bool, paused));

KEEL_QUERY(Enemies, (with, Enemy));
KEEL_QUERY(Followers, (with, Enemy), (write, Position, position), (write, Previous, previous));

static int64_t nanoseconds(float seconds)
{
    return (int64_t)((double)seconds * KEEL_SECOND);
}

KEEL_SYSTEM(start_timers, (write, Waves, waves), (timers, timers), (resource, Tuning, tuning))
{
    waves->number = 0;
    waves->wave_timer =
        keel_start_timer(timers, .delay_ns = 1, .interval_ns = nanoseconds(tuning->waves.interval_seconds),
                         .event = KEEL_DEFAULT(WaveDue));
    waves->boss_timer = keel_start_timer(timers, .delay_ns = nanoseconds(tuning->boss.arrival_seconds),
                                         .event = KEEL_DEFAULT(BossDue));
}

KEEL_SYSTEM(cancel_timers, (read, Waves, waves), (timers, timers))
{
    keel_timer_cancel(timers, waves->wave_timer);
    keel_timer_cancel(timers, waves->boss_timer);
}

KEEL_SYSTEM(set_timers_paused, (read, Waves, waves), (timers, timers), (data, Hold, hold))
{
    keel_timer_set_paused(timers, waves->wave_timer, hold->paused);
    keel_timer_set_paused(timers, waves->boss_timer, hold->paused);
}

/* ENEMY_BOSS, which comes in no wave, if the threat that is left buys nothing. */
static EnemyKind choose_kind(keel_random *random, const Tuning *tuning, int32_t wave, float threat_left)
{
    float weights[ENEMY_BOSS];
    for (EnemyKind kind = 0; kind < ENEMY_BOSS; kind++) {
        const EnemyTuning *breed = enemy_tuning(tuning, kind);
        const bool available = wave >= breed->first_wave && (float)breed->threat <= threat_left;
        weights[kind] = available ? breed->frequency : 0;
    }
    return (EnemyKind)keel_random_weighted(random, weights, ENEMY_BOSS);
}

/* Evenly over the area of a ring round the player. */
static vec3s choose_arrival(keel_random *random, const WaveTuning *waves, vec3s player)
{
    /* One draw to a statement: C leaves the order of a call's arguments to the compiler. */
    const float angle = keel_random_range(random, 0, FULL_TURN);
    const float squared = keel_random_range(random, glm_pow2(waves->arrival_distance),
                                            glm_pow2(waves->arrival_distance + waves->arrival_depth));
    return add_scaled(player, ground_direction(angle), sqrtf(squared));
}

/* Returns how many enemies it has spawned. */
static int32_t spend_threat(keel_commands *commands, keel_random *random, const Tuning *tuning, int32_t wave,
                            float threat, int32_t room, vec3s player)
{
    int32_t count = 0;
    for (; count < room; count++) {
        const EnemyKind kind = choose_kind(random, tuning, wave, threat);
        if (kind == ENEMY_BOSS)
            break;
        const EnemyTuning *breed = enemy_tuning(tuning, kind);
        const vec3s place = choose_arrival(random, &tuning->waves, player);
        const float flank = keel_random_range(random, -breed->flanking, breed->flanking);
        const keel_entity enemy = spawn_enemy(commands, tuning, kind, wave, place);
        keel_cmd_set_field(commands, enemy, Enemy, flank, flank);
        threat -= (float)breed->threat;
    }
    return count;
}

KEEL_SYSTEM(send_waves, (event_reader, WaveDue, due), (write, Waves, waves), (query, Enemies, enemies),
            (read, Player, player), (read, BossFight, fight), (resource, Tuning, tuning),
            (random, "waves", random), (event_writer, Surge, surges), (commands, commands))
{
    const WaveTuning *plan = &tuning->waves;
    int32_t room = plan->most_enemies - (int32_t)keel_query_count(enemies);
    for (size_t i = 0; i < keel_event_count(due); i++) {
        float threat = plan->first_threat + plan->threat_growth * (float)waves->number;
        waves->number++;
        if (fight->boss) {
            threat *= plan->boss_threat;
        } else if (plan->surge_every > 0 && waves->number % plan->surge_every == 0) {
            threat *= plan->surge_threat;
            keel_send(surges, Surge, waves->number);
        }
        room -= spend_threat(commands, random, tuning, waves->number, threat, room, player->position);
    }
}

KEEL_SYSTEM(send_boss, (event_reader, BossDue, due), (read, Player, player), (resource, Tuning, tuning),
            (random, "waves", random), (commands, commands))
{
    if (keel_event_count(due) > 0)
        spawn_enemy(commands, tuning, ENEMY_BOSS, 1,
                    choose_arrival(random, &tuning->waves, player->position));
}

/* There is no running away: an enemy that is left far behind arrives again, ahead. */
KEEL_SYSTEM(bring_back_stragglers, (batch, Followers, batch), (read, Player, player),
            (resource, Tuning, tuning))
{
    const float limit = tuning->waves.leaving_distance;
    const vec3s centre = player->position;
    KEEL_ROWS(i, batch) {
        const vec3s onwards = ground_offset(VECTOR_AT(batch.position, i), centre);
        if (glms_vec3_norm2(onwards) <= limit * limit)
            continue;
        const vec3s ahead =
            glms_vec3_add(centre, glms_vec3_scale_as(onwards, tuning->waves.arrival_distance));
        batch.previous.x[i] = batch.position.x[i] = ahead.x;
        batch.previous.z[i] = batch.position.z[i] = ahead.z;
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Waves);
    keel_add_system(builder, ON_NEW_RUN, start_timers);
    keel_add_system(builder, KEEL_ON_EXIT(Screen, SCREEN_RUN), cancel_timers);
    keel_add_system(builder, KEEL_ON_EXIT(Phase, PHASE_PLAYING), set_timers_paused, .name = "pause_timers",
                    .data = KEEL_VALUE(Hold, true));
    keel_add_system(builder, KEEL_ON_ENTER(Phase, PHASE_PLAYING), set_timers_paused, .name = "resume_timers",
                    .data = KEEL_VALUE(Hold, false));

    keel_add_system(builder, STAGE_RESOLVE, send_waves, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, send_boss, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, bring_back_stragglers, .sets = WHILE_PLAYING);
}

const keel_module waves_module = {
    .name = "waves", .install = install, .needs = "flow, player, enemies, boss"};
