/* Timings and the trace. During a run each thread writes only the samples of the systems that it ran; the
 * calling thread adds them up afterwards, so nothing here is shared. */
#include "base/platform.h"
#include "schedule/scheduler.h"

#include <keel/scheduler/inspect.h>

#include <inttypes.h>

#define NS_PER_MICROSECOND 1000

typedef struct trace_event {
    const system_record *system;
    sample turn;
} trace_event;

static void forget_timings(keel_scheduler *scheduler)
{
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        const stage_record *record = &scheduler->stages.items[stage];
        for (size_t i = 0; i < record->systems.count; i++)
            record->systems.items[i]->timing = (system_timing){0};
    }
}

static bool set_profile(keel_scheduler *scheduler, const keel_profile_desc *desc)
{
    if (!desc || (!desc->timings && desc->trace_length == 0)) {
        scheduler->profile.on = false;
        return true;
    }
    profiler fresh = {
        .on = true,
        .memory = {.allocator = scheduler->memory.allocator},
        .trace_length = desc->trace_length,
        .origin_ns = ks_clock_ns(),
    };
    if (desc->trace_length > 0) {
        fresh.trace = ARENA_NEW(&fresh.memory, trace_event, desc->trace_length);
        if (!fresh.trace)
            return ks_out_of_memory(scheduler, "keel_scheduler_profile");
    }
    ks_arena_clear(&scheduler->profile.memory);
    scheduler->profile = fresh;
    forget_timings(scheduler);
    return true;
}

bool keel_scheduler_profile(keel_scheduler *scheduler, const keel_profile_desc *desc)
{
    return begin_activity(scheduler, CHANGING, __func__) &&
           end_activity(scheduler, set_profile(scheduler, desc));
}

keel_profile_desc keel_scheduler_profiling(const keel_scheduler *scheduler)
{
    bool on = scheduler && scheduler->profile.on;
    return (keel_profile_desc){on, on ? scheduler->profile.trace_length : 0};
}

void ks_profile_record(keel_scheduler *scheduler, const stage_plan *plan)
{
    profiler *profile = &scheduler->profile;
    for (uint32_t node = 0; node < plan->node_count; node++) {
        sample turn = plan->samples[node];
        if (!turn.ran)
            continue;
        system_record *system = plan->nodes[node].system;
        system->timing.runs++;
        system->timing.last_ns = turn.duration_ns;
        system->timing.total_ns += turn.duration_ns;
        if (profile->trace_length > 0)
            profile->trace[profile->traced++ % profile->trace_length] = (trace_event){system, turn};
    }
}

/* By hand, because "%f" follows the locale and JSON does not. */
static void print_microseconds(FILE *file, const char *field, uint64_t ns)
{
    fprintf(file, ",\"%s\":%" PRIu64 ".%03" PRIu64, field, ns / NS_PER_MICROSECOND, ns % NS_PER_MICROSECOND);
}

static void print_event(FILE *file, const keel_scheduler *scheduler, const trace_event *event)
{
    fputs("\n{\"name\":\"", file);
    ks_print_escaped(file, event->system->symbol->name, true);
    fputs("\",\"cat\":\"", file);
    ks_print_escaped(file, stage_name(scheduler, event->system->stage), true);
    fprintf(file, "\",\"ph\":\"X\",\"pid\":1,\"tid\":%" PRIu32, event->turn.lane + 1);
    print_microseconds(file, "ts", event->turn.start_ns - scheduler->profile.origin_ns);
    print_microseconds(file, "dur", event->turn.duration_ns);
    fputc('}', file);
}

bool keel_scheduler_print_trace(const keel_scheduler *scheduler, FILE *file)
{
    if (!ks_check_file(scheduler, file, __func__))
        return false;
    const profiler *profile = &scheduler->profile;
    if (profile->trace_length == 0)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                       "%s: no trace is kept; give keel_scheduler_profile a `trace_length` first", __func__);

    uint64_t oldest = profile->traced > profile->trace_length ? profile->traced - profile->trace_length : 0;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", file);
    for (uint64_t i = oldest; i < profile->traced; i++) {
        if (i > oldest)
            fputc(',', file);
        print_event(file, scheduler, &profile->trace[i % profile->trace_length]);
    }
    fputs("\n]}\n", file);
    return ks_check_written(scheduler, file, __func__);
}
