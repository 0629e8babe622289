/* A repeating timer announces each wave, for as long as a run lasts. */
#include "simulation/waves.h"

#include "simulation/enemies.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/run.h"
#include "simulation/simulation.h"

static const float ARRIVAL_DEPTH = 4; /* of the ring in which enemies appear */

KEEL_TAG(WaveDue);

KEEL_QUERY(Enemies, (with, Enemy), (read, Position, position));

KEEL_SYSTEM(start_waves, (event_reader, RunBegan, beginnings), (write, Waves, waves), (timers, timers),
            (resource, Tuning, tuning))
{
    KEEL_EVENTS(RunBegan, beginning, beginnings) {
        waves->number = 0;
        waves->timer = keel_start_timer(timers, .delay_ns = 1, .interval_ns = tuning->waves.interval_ns,
                                        .event = KEEL_DEFAULT(WaveDue));
    }
}

KEEL_SYSTEM(stop_waves, (event_reader, RunEnded, endings), (read, Waves, waves), (timers, timers))
{
    KEEL_EVENTS(RunEnded, ending, endings)
        keel_timer_cancel(timers, waves->timer);
}

/* ENEMY_KINDS if the wave can afford none. */
static size_t choose_kind(keel_random *random, const Tuning *tuning, int32_t wave, float threat_left)
{
    float weights[ENEMY_KINDS];
    for (size_t kind = 0; kind < ENEMY_KINDS; kind++) {
        const EnemyTuning *breed = &tuning->enemies[kind];
        bool available = wave >= breed->first_wave && (float)breed->threat <= threat_left;
        weights[kind] = available ? breed->frequency : 0;
    }
    return keel_random_weighted(random, weights, ENEMY_KINDS);
}

static vec3s choose_arrival(keel_random *random, const Tuning *tuning, vec3s player)
{
    /* One draw to a statement: C leaves the order of a call's arguments to the compiler. */
    float angle = keel_random_range(random, 0, FULL_TURN);
    float distance = tuning->waves.arrival_distance + keel_random_range(random, 0, ARRIVAL_DEPTH);
    return add_scaled(player, ground_direction(angle), distance);
}

KEEL_SYSTEM(send_waves, (event_reader, WaveDue, due), (write, Waves, waves), (query, Enemies, enemies),
            (read, Player, player), (resource, Tuning, tuning), (random, "waves", random),
            (commands, commands))
{
    size_t alive = keel_query_count(enemies);
    for (size_t i = 0; i < keel_event_count(due); i++) {
        float threat = tuning->waves.first_threat + tuning->waves.threat_growth * (float)waves->number;
        waves->number++;
        for (; alive < (size_t)tuning->waves.most_enemies; alive++) {
            size_t kind = choose_kind(random, tuning, waves->number, threat);
            if (kind == ENEMY_KINDS)
                break;
            spawn_enemy(commands, tuning, (EnemyKind)kind, waves->number,
                        choose_arrival(random, tuning, player->position));
            threat -= (float)tuning->enemies[kind].threat;
        }
    }
}

/* Otherwise a player who only ran would fill the limit with enemies that can never catch up. */
KEEL_SYSTEM(dismiss_stragglers, (batch, Enemies, batch), (read, Player, player), (resource, Tuning, tuning),
            (commands, commands))
{
    const float limit = tuning->waves.leaving_distance;
    KEEL_ROWS(i, batch) {
        if (glms_vec3_distance2(VECTOR_AT(batch.position, i), player->position) > limit * limit)
            keel_cmd_despawn(commands, batch.entities[i]);
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Waves);
    keel_add_system(builder, STAGE_SET_UP, start_waves, .after = "begin_run");
    keel_add_system(builder, STAGE_RESOLVE, send_waves);
    keel_add_system(builder, STAGE_RESOLVE, dismiss_stragglers);
    keel_add_system(builder, STAGE_RESOLVE, stop_waves, .after = "lose_run");
}

const keel_module waves_module = {"waves", install, "run, player, enemies"};
