/* libscheduler alone: sensor readings are loaded, analysed by two steps at once, and reported. Prints:
 *   stage analyse
 *     load
 *     average waits for load (readings)
 *     peak waits for load (readings)
 *     report [calling thread] waits for average (order), peak (order)
 *   average 499, peak 999
 */
#include <keel/scheduler.h>

enum {
    READING_COUNT = 86400,
    READINGS_KEY = 1,
};

typedef struct day {
    keel_executor *executor;
    int readings[READING_COUNT];
    int average;
    int peak;
} day;

static void load_range(size_t begin, size_t end, void *context)
{
    day *today = context;
    for (size_t second = begin; second < end; second++)
        today->readings[second] = (int)(second * 7919 % 1000);
}

static void load(void *const *arguments, void *context)
{
    (void)arguments;
    day *today = context;
    keel_parallel_desc loop = {.count = READING_COUNT, .run = load_range, .context = today};
    keel_executor_parallel_for(today->executor, &loop);
}

static void average(void *const *arguments, void *context)
{
    (void)arguments;
    day *today = context;
    long sum = 0;
    for (size_t second = 0; second < READING_COUNT; second++)
        sum += today->readings[second];
    today->average = (int)(sum / READING_COUNT);
}

static void peak(void *const *arguments, void *context)
{
    (void)arguments;
    day *today = context;
    for (size_t second = 0; second < READING_COUNT; second++) {
        if (today->readings[second] > today->peak)
            today->peak = today->readings[second];
    }
}

static void report(void *const *arguments, void *context)
{
    (void)arguments;
    const day *today = context;
    printf("average %d, peak %d\n", today->average, today->peak);
}

int main(void)
{
    static day today;
    today.executor = keel_executor_create(NULL);
    keel_scheduler *scheduler = keel_scheduler_create(&(keel_scheduler_desc){.executor = today.executor});
    keel_stage analyse = keel_scheduler_add_stage(scheduler, "analyse");

    /* Steps are ordered by what they touch, or by name. Two that only read may overlap. */
    keel_access writes = {.key = READINGS_KEY, .writes = true, .name = "readings"};
    keel_access reads = {.key = READINGS_KEY};
    keel_scheduler_system_desc steps[] = {
        {.name = "load", .run = load, .access = &writes, .access_count = 1},
        {.name = "average", .run = average, .access = &reads, .access_count = 1},
        {.name = "peak", .run = peak, .access = &reads, .access_count = 1},
        {.name = "report", .run = report, .after = "average, peak", .calling_thread = true},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof steps / sizeof steps[0]; i++) {
        steps[i].stage = analyse;
        steps[i].context = &today;
        ok = keel_scheduler_add_system(scheduler, &steps[i]);
    }

    ok = ok && keel_scheduler_prepare(scheduler) &&
         keel_scheduler_print_plan(scheduler, KEEL_PLAN_TEXT, stdout) &&
         keel_scheduler_run(scheduler, analyse);

    keel_scheduler_destroy(scheduler);
    keel_executor_destroy(today.executor);
    return ok ? 0 : 1;
}
