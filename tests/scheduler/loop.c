/* The parallel-for's ranges. */
#include "support.h"

enum {
    MOST_ITEMS = 1000
};

typedef struct coverage {
    size_t least_length;
    long pause_microseconds;
    atomic_bool too_short;
    int visits[MOST_ITEMS];
} coverage;

TestSuite(loop, .timeout = 120);

static void visit(size_t begin, size_t end, void *context)
{
    coverage *items = context;
    if (end - begin < items->least_length)
        items->too_short = true;
    if (begin == 0 && items->pause_microseconds > 0)
        pause_for(items->pause_microseconds);
    for (size_t i = begin; i < end; i++)
        items->visits[i]++;
}

static bool covers_once(keel_executor *executor, keel_parallel_desc loop, long pause_microseconds)
{
    size_t grain = loop.grain > 0 ? loop.grain : 1;
    coverage items = {.least_length = loop.count > 0 && loop.count < grain ? loop.count : grain,
                      .pause_microseconds = pause_microseconds};
    loop.run = visit;
    loop.context = &items;
    bool correct = keel_executor_parallel_for(executor, &loop) && !items.too_short;
    for (size_t i = 0; i < MOST_ITEMS; i++)
        correct &= items.visits[i] == (i < loop.count);
    return correct;
}

static void try_every_shape(keel_executor *executor, long pause_microseconds)
{
    const size_t counts[] = {0, 1, 2, 3, 7, 64, 257, MOST_ITEMS};
    const size_t grains[] = {0, 1, 3, 100, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(counts) * COUNT_OF(grains); i++) {
        keel_parallel_desc loop = {.count = counts[i / COUNT_OF(grains)],
                                   .grain = grains[i % COUNT_OF(grains)]};
        bool correct = covers_once(executor, loop, pause_microseconds);
        uint64_t history = 0;
        loop.history = &history;
        for (int call = 0; call < 3; call++)
            correct &= covers_once(executor, loop, pause_microseconds);
        cr_assert(correct, "count %zu, grain %zu", loop.count, loop.grain);
    }
}

Test(loop, ranges_cover_every_item_once_and_respect_the_grain)
{
    for (executor_kind kind = SERIAL; kind < EXECUTOR_KINDS; kind++) {
        for (int eager = 0; eager < 2; eager++) {
            test_host host;
            host_open(&host, kind, (keel_executor_desc){.threads = 3, .eager = eager});
            try_every_shape(host.executor, 0);
            try_every_shape(host.executor, 50);
            host_close(&host);
        }
    }
}

static void add_length(size_t begin, size_t end, void *total)
{
    atomic_fetch_add((atomic_size_t *)total, end - begin);
}

Test(loop, the_largest_count_does_not_overflow)
{
    const size_t grains[] = {1, SIZE_MAX / 3, SIZE_MAX / 2};
    for (int eager = 0; eager < 2; eager++) {
        keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = 2, .eager = eager});
        uint64_t history = 0;
        for (size_t i = 0; i < 2 * COUNT_OF(grains); i++) {
            atomic_size_t total = 0;
            keel_parallel_desc loop = {SIZE_MAX, add_length, &total, grains[i / 2], i % 2 ? &history : NULL};
            cr_assert(keel_executor_parallel_for(executor, &loop));
            cr_assert_eq(total, SIZE_MAX);
        }
        keel_executor_destroy(executor);
    }
}

Test(loop, a_missing_function_is_refused)
{
    static error_log errors;
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.on_error = log_to(&errors)});
    cr_assert_not(keel_executor_parallel_for(executor, &(keel_parallel_desc){.count = 1}));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_ARGUMENT, "it needs a desc with a `run` function");
    keel_executor_destroy(executor);
}
