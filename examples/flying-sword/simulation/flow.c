/* Menus are systems like any others: they read the Controls and ask for a mode. So replays, rewinding and
 * saves cover them with no further work. */
#include "simulation/flow.h"

#include "simulation/controls.h"
#include "simulation/simulation.h"

KEEL_SYSTEM(begin_run, (write, Run, run))
{
    *run = (Run){.number = run->number + 1};
}

KEEL_SYSTEM(time_run, (write, Run, run), (time, time))
{
    run->ticks++;
    run->elapsed_ns = keel_time_of_tick(time, run->ticks);
}

KEEL_SYSTEM(await_start, (read, Controls, controls), (modes, modes))
{
    if (controls->confirm)
        keel_restart_mode(modes, Screen, SCREEN_RUN);
}

KEEL_SYSTEM(await_pause, (read, Controls, controls), (modes, modes))
{
    if (controls->pause)
        keel_request_mode(modes, Phase, PHASE_PAUSED);
}

KEEL_SYSTEM(await_resuming, (read, Controls, controls), (modes, modes))
{
    if (controls->pause || controls->confirm)
        keel_request_mode(modes, Phase, PHASE_PLAYING);
}

KEEL_SYSTEM(await_leaving, (read, Controls, controls), (modes, modes))
{
    if (controls->leave)
        keel_request_mode(modes, Screen, SCREEN_TITLE);
}

static void install(keel_builder *builder)
{
    keel_add_mode(builder, Screen, SCREEN_TITLE);
    keel_add_mode(builder, Phase, PHASE_PLAYING, .within = KEEL_IN_MODE(Screen, SCREEN_RUN));
    keel_add_state(builder, Run);

    keel_add_system(builder, ON_NEW_RUN, begin_run);
    keel_add_system(builder, STAGE_SENSE, time_run, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, await_start,
                    .sets = KEEL_NOT_IN_MODE(Phase, PHASE_PLAYING, PHASE_PAUSED, PHASE_CHOOSING));
    keel_add_system(builder, STAGE_SENSE, await_pause, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, await_resuming, .sets = KEEL_IN_MODE(Phase, PHASE_PAUSED));
    keel_add_system(builder, STAGE_SENSE, await_leaving,
                    .sets = KEEL_IN_MODE(Phase, PHASE_PAUSED, PHASE_VICTORY, PHASE_DEFEAT));
}

const keel_module flow_module = {.name = "flow", .install = install};
