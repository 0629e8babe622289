/* Beginning, timing and restarting a run. */
#include "simulation/run.h"

#include "simulation/controls.h"
#include "simulation/motion.h"
#include "simulation/simulation.h"

KEEL_QUERY(Everything, (with, Position));

KEEL_PUBLIC_CONDITION(is_playing, (read, Run, run))
{
    return run->phase == RUN_PLAYING;
}

KEEL_CONDITION(wants_new_run, (read, Run, run), (read, Controls, controls))
{
    return run->phase == RUN_NOT_BEGUN || (run->phase == RUN_DEFEATED && controls->confirm);
}

KEEL_SYSTEM(begin_run, (write, Run, run), (query, Everything, everything), (commands, commands),
            (event_writer, RunBegan, beginnings))
{
    KEEL_BATCHES(Everything, batch, everything) {
        KEEL_ROWS(i, batch)
            keel_cmd_despawn(commands, batch.entities[i]);
    }
    *run = (Run){.phase = RUN_PLAYING, .number = run->number + 1};
    keel_send(beginnings, RunBegan, run->number);
}

KEEL_SYSTEM(time_run, (write, Run, run), (time, time))
{
    run->survived_ns += time->step_ns;
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Run);
    keel_add_system(builder, STAGE_SET_UP, begin_run, .when = KEEL_FUNCTION(wants_new_run));
    keel_add_system(builder, STAGE_SET_UP, time_run, .when = WHILE_PLAYING);
}

const keel_module run_module = {"run", install, NULL};
