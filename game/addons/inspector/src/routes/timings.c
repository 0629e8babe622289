/* Where the time goes: sampling the scheduler's profile, and serving it. */
#include "inspector.h"

#include <keel/scheduler/inspect.h>

#include <stdlib.h>

enum {
    SAMPLES = 240,
    TRACE_LENGTH = 8192,
};

static size_t sample_size(const timings *timings)
{
    return 1 + timings->system_count;
}

static uint64_t *sample_at(const timings *timings, uint64_t number)
{
    return timings->ring.items + (number % SAMPLES * sample_size(timings));
}

/* Moves the totals on, and gives what each has gained, unless `gains` is NULL. */
static void read_totals(timings *timings, const keel_scheduler *scheduler, uint64_t *gains)
{
    keel_system_info system;
    for (size_t index = 0; keel_scheduler_system_at(scheduler, index, &system); index++) {
        uint64_t *total = &timings->totals.items[index];
        if (gains) /* a total that fell has been started afresh by the game */
            gains[index] = system.total_ns >= *total ? system.total_ns - *total : system.total_ns;
        *total = system.total_ns;
    }
}

static bool make_room(timings *timings, const keel_scheduler *scheduler)
{
    for (keel_system_info system; keel_scheduler_system_at(scheduler, timings->system_count, &system);)
        timings->system_count++;
    return array_reserve(NULL, &timings->totals, sample_size(timings)) &&
           array_reserve(NULL, &timings->ring, SAMPLES * sample_size(timings));
}

/* A profile that the game has started is read as it is, and left alone. */
void ki_timings_follow(timings *timings, keel_game *game)
{
    const keel_scheduler *scheduler = keel_game_scheduler(game);
    bool had_room = timings->ring.items != NULL;
    bool was_on = keel_scheduler_profiling(scheduler).timings;
    if (!had_room && !make_room(timings, scheduler))
        return;
    if (!was_on)
        timings->profiling = keel_game_profile(game, &(keel_profile_desc){.trace_length = TRACE_LENGTH});

    uint64_t tick = keel_game_tick(game);
    if (had_room && was_on && tick == timings->sampled_tick + 1) {
        uint64_t *sample = sample_at(timings, timings->sample_count++);
        sample[0] = tick;
        read_totals(timings, scheduler, sample + 1);
    } else if (!had_room || !was_on || tick != timings->sampled_tick || keel_game_paused(game)) {
        read_totals(timings, scheduler, NULL); /* a pause's frames belong to no tick */
    }
    timings->sampled_tick = tick;
}

void ki_timings_release(timings *timings)
{
    array_release(NULL, &timings->totals);
    array_release(NULL, &timings->ring);
    *timings = (struct timings){0};
}

void ki_timings_stop(timings *timings, keel_game *game)
{
    if (timings->profiling &&
        keel_scheduler_profiling(keel_game_scheduler(game)).trace_length == TRACE_LENGTH)
        keel_game_profile(game, NULL);
    ki_timings_release(timings);
}

bool ki_get_timings(request *request)
{
    const timings *timings = &request->inspector->timings;
    uint64_t since = 0;
    if (!ki_optional_number(request, "since", UINT64_MAX, &since))
        return false;
    uint64_t oldest = timings->sample_count > SAMPLES ? timings->sample_count - SAMPLES : 0;
    since = since >= oldest && since <= timings->sample_count ? since : oldest;

    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "next", timings->sample_count);
    ki_open(out, "samples", '[');
    for (uint64_t number = since; number < timings->sample_count; number++) {
        const uint64_t *sample = sample_at(timings, number);
        ki_open(out, NULL, '{');
        ki_unsigned(out, "tick", sample[0]);
        ki_open(out, "ns", '[');
        for (size_t index = 1; index < sample_size(timings); index++)
            ki_unsigned(out, NULL, sample[index]);
        ki_close(out, ']');
        ki_close(out, '}');
    }
    ki_close(out, ']');
    ki_open(out, "disabled", '[');
    keel_system_info system;
    for (size_t index = 0; keel_scheduler_system_at(keel_game_scheduler(request->game), index, &system);
         index++)
        if (!system.enabled)
            ki_text(out, NULL, system.name);
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}

bool ki_get_trace(request *request)
{
    const keel_scheduler *scheduler = keel_game_scheduler(request->game);
    if (!keel_scheduler_profiling(scheduler).trace_length)
        return REFUSE(request, CONFLICT,
                      "the game is timing its systems itself, and keeps no trace meanwhile");
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && keel_scheduler_print_trace(scheduler, stream);
    written = stream && fclose(stream) == 0 && written;
    if (written) {
        ki_attach(request, "trace.json");
        ki_put(&request->out, text, size);
    }
    free(text);
    return written || OUT_OF_MEMORY(request);
}
