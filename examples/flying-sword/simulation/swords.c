/* Swords at rest: forging them, circling the player, and waiting for a turn to leave. */
#include "simulation/swords.h"

#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/progress.h"
#include "simulation/run.h"
#include "simulation/simulation.h"
#include "simulation/tuning.h"

static const float SWORDS_PER_RING = 21;
static const float INNER_RADIUS = 2;
static const float RING_SPACING = 0.4f;
static const float HEIGHT = 0.6f;
static const float SPIN_SPEED = 1.8f; /* radians a second */
static const float STIFFNESS = 12;    /* speed towards its place, for each metre away */

KEEL_TAG(TurnDue);

KEEL_QUERY(Circling, (with, Orbiting), (read, Sword, sword), (read, Position, position),
           (write, Velocity, velocity));

KEEL_SYSTEM(reset_orbit, (event_reader, RunBegan, beginnings), (write, Orbit, orbit))
{
    KEEL_EVENTS(RunBegan, beginning, beginnings)
        *orbit = (Orbit){0};
}

KEEL_CONDITION(has_earned_swords, (read, Run, run), (read, Orbit, orbit), (read, Progress, progress))
{
    return run->phase == RUN_PLAYING && orbit->swords < progress->swords;
}

KEEL_SYSTEM(forge_swords, (write, Orbit, orbit), (read, Progress, progress), (read, Player, player),
            (resource, Tuning, tuning), (commands, commands), (timers, timers))
{
    for (; orbit->swords < progress->swords; orbit->swords++)
        keel_cmd_spawn(commands, STANDING_AT(player->position), KEEL_VALUE(Sword, orbit->swords),
                       KEEL_DEFAULT(Orbiting));

    /* A round takes as long with any number of swords, so the turn must now pass faster. */
    keel_timer_cancel(timers, orbit->timer);
    orbit->timer = keel_start_timer(timers, .interval_ns = tuning->swords.round_ns / orbit->swords,
                                    .event = KEEL_DEFAULT(TurnDue));
}

KEEL_SYSTEM(stop_turns, (event_reader, RunEnded, endings), (read, Orbit, orbit), (timers, timers))
{
    KEEL_EVENTS(RunEnded, ending, endings)
        keel_timer_cancel(timers, orbit->timer);
}

KEEL_SYSTEM(turn_orbit, (event_reader, TurnDue, due), (write, Orbit, orbit), (time, time))
{
    orbit->spin = fmodf(orbit->spin + SPIN_SPEED * time->step_seconds, FULL_TURN);
    orbit->turn = orbit->swords ? (orbit->turn + orbit->turns) % orbit->swords : 0;
    orbit->turns = (int32_t)keel_event_count(due);
}

KEEL_SYSTEM(circle_player, (batch, Circling, batch), (read, Orbit, orbit), (read, Player, player))
{
    const vec3s centre = player->position;
    const float spin = orbit->spin;
    const float spacing = FULL_TURN / keel_minf((float)orbit->swords, SWORDS_PER_RING);
    KEEL_SIMD_ROWS(i, batch) {
        float slot = (float)batch.sword.slot[i];
        float ring = (float)(int32_t)(slot / SWORDS_PER_RING);
        float angle = spin + spacing * (slot + ring / 2);
        float radius = INNER_RADIUS + ring * RING_SPACING;
        batch.velocity.x[i] = (centre.x + radius * keel_cosf(angle) - batch.position.x[i]) * STIFFNESS;
        batch.velocity.y[i] = (HEIGHT - batch.position.y[i]) * STIFFNESS;
        batch.velocity.z[i] = (centre.z + radius * keel_sinf(angle) - batch.position.z[i]) * STIFFNESS;
    }
}

static void install(keel_builder *builder)
{
    keel_add_component(builder, Sword);
    keel_add_component(builder, Orbiting);
    keel_add_component(builder, Hunting);
    keel_add_component(builder, Returning);
    keel_add_state(builder, Orbit);
    keel_add_system(builder, STAGE_SET_UP, reset_orbit, .after = "begin_run");
    keel_add_system(builder, STAGE_SET_UP, forge_swords, .after = "reset_orbit, reset_progress, spawn_player",
                    .when = KEEL_FUNCTION(has_earned_swords));
    keel_add_system(builder, STAGE_SENSE, turn_orbit, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, circle_player, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, stop_turns, .after = "lose_run");
    keel_add_module(builder, scatter_module);
}

const keel_module swords_module = {"swords", install, "run, motion, player, progress"};
