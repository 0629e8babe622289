/* The one place where the view notices that time has jumped. */
#include "view/clock.h"

#include "simulation/flow.h"

KEEL_SYSTEM(keep_time, (service_write, Clock, clock), (read, Run, run), (mode, Phase, phase), (time, time),
            (frame, frame), (call, call))
{
    const uint64_t load_count = keel_game_load_count(keel_call_game(call));
    if (!clock->now.story || time->tick < clock->tick || load_count != clock->load_count ||
        run->number != clock->run)
        clock->now.story++;
    clock->tick = time->tick;
    clock->load_count = load_count;
    clock->run = run->number;

    clock->still = phase->current != PHASE_PLAYING;
    clock->fraction = clock->still ? 1 : frame->fraction;
    clock->now.seconds = ((float)run->ticks + clock->fraction) * time->step_seconds;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Clock, .size = sizeof(Clock));
    keel_add_system(builder, KEEL_RENDER, keep_time);
}

const keel_module clock_module = {.name = "clock", .install = install, .needs = "flow"};
