/* The owner's allocator: running out at every point, running without it, and how much planning takes. */
#include "support.h"

#include <stdlib.h>

static error_log errors;

TestSuite(memory, .timeout = 300);

static bool resolve(keel_resolver *resolver, const void *parameter, void **argument, void *context)
{
    *argument = context;
    return keel_resolver_access(resolver, (keel_access){strlen(parameter), true, parameter});
}

static void count_pair(const keel_ambiguity *pair, void *count)
{
    (void)pair;
    ++*(int *)count;
}

/* True if the call must be made again, because it reported a lack of memory and nothing else. */
static bool ran_out(bool succeeded)
{
    if (!succeeded)
        expect_error(&errors, KEEL_SCHEDULER_ERROR_MEMORY, "out of memory");
    if (errors.count > 0)
        expect_no_more_errors(&errors);
    return !succeeded;
}

#define UNTIL_DONE(call)  \
    while (ran_out(call)) \
    failures++

static int add_systems(keel_scheduler *scheduler)
{
    const void *parameters[] = {"x", "yy"};
    const keel_access access[] = {{1, false, "one"}, {9, true, "nine"}};
    int failures = 0;
    for (unsigned i = 0; i < 12; i++) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "system %u", i);
        keel_scheduler_system_desc desc = {
            .name = name,
            .stage = 1 + i / 10,
            .run = do_nothing,
            .parameters = parameters,
            .parameter_count = i % 3,
            .access = access,
            .access_count = i % 4 % 3,
            .sets = i % 2 ? "odd, all" : "even, all",
            .after = "absent?",
            .before = i == 5 ? "system 1" : NULL,
            .exclusive = i == 7,
        };
        UNTIL_DONE(keel_scheduler_add_system(scheduler, &desc));
    }
    return failures;
}

/* Uses every call that allocates, repeating any that fails. Returns the plan, which the caller frees. */
static char *live_a_life(counted_heap *heap, int *ambiguities)
{
    int failures = 0;
    keel_executor *executor = NULL;
    keel_scheduler *scheduler = NULL;
    keel_executor_desc pool = {.threads = 2, .allocator = count_in(heap), .on_error = log_to(&errors)};
    UNTIL_DONE((executor = keel_executor_create(&pool)) != NULL);
    keel_scheduler_desc desc = {executor, {resolve, NULL}, count_in(heap), log_to(&errors)};
    UNTIL_DONE((scheduler = keel_scheduler_create(&desc)) != NULL);
    UNTIL_DONE(keel_scheduler_add_stage(scheduler, "first") == 1);
    UNTIL_DONE(keel_scheduler_add_stage(scheduler, "second") == 2);
    UNTIL_DONE(keel_scheduler_add_set(scheduler, &(keel_scheduler_set_desc){"even", "odd", "absent?"}));
    failures += add_systems(scheduler);
    UNTIL_DONE(keel_scheduler_prepare(scheduler));
    UNTIL_DONE(keel_scheduler_profile(scheduler, &(keel_profile_desc){.trace_length = 4}));
    UNTIL_DONE(keel_scheduler_ambiguities(scheduler, count_pair, ambiguities));

    FILE *file = tmpfile();
    cr_assert(keel_scheduler_run(scheduler, 1) && keel_scheduler_print_plan(scheduler, KEEL_PLAN_TEXT, file));
    keel_scheduler_destroy(scheduler);
    keel_executor_destroy(executor);
    cr_assert_eq(failures, heap->refuse_call > 0, "allocation %zu", heap->refuse_call);
    cr_assert_eq(heap->live_bytes, 0, "allocation %zu", heap->refuse_call);
    return read_back(file);
}

Test(memory, each_allocation_can_fail_without_a_leak_or_a_change)
{
    counted_heap ample = {0};
    int expected_ambiguities = 0;
    char *expected = live_a_life(&ample, &expected_ambiguities);
    cr_assert_gt(expected_ambiguities, 0);
    for (size_t call = 1; call <= ample.calls; call++) {
        counted_heap heap = {.refuse_call = call};
        int ambiguities = 0;
        char *plan = live_a_life(&heap, &ambiguities);
        cr_expect(strcmp(plan, expected) == 0 && ambiguities == expected_ambiguities, "allocation %zu", call);
        free(plan);
    }
    free(expected);
}

Test(memory, running_out_while_reporting_a_cycle_is_reported)
{
    static fixture test;
    counted_heap heap = {0};
    fixture_open(&test, (keel_scheduler_desc){.allocator = count_in(&heap)});
    ADD(&test, "a", .after = "a");
    size_t bytes = heap.live_bytes;
    heap.calls = 0;
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_CYCLE, "a -> a");
    for (size_t call = heap.calls; call > 0; call--) {
        heap.calls = 0;
        heap.refuse_call = call;
        cr_assert_not(keel_scheduler_prepare(test.scheduler));
        expect_error(&test.errors, KEEL_SCHEDULER_ERROR_MEMORY, "keel_scheduler_prepare: out of memory");
        cr_assert_eq(heap.live_bytes, bytes);
    }
    fixture_close(&test);
}

static void skip_range(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    (void)context;
}

static void run_loop(void *const *arguments, void *executor)
{
    (void)arguments;
    keel_executor_parallel_for(executor, &(keel_parallel_desc){.count = 100, .run = skip_range});
}

Test(memory, running_allocates_nothing)
{
    static fixture test;
    for (executor_kind kind = SERIAL; kind < EXECUTOR_KINDS; kind++) {
        test_host host;
        counted_heap heap = {0};
        host_open(&host, kind,
                  (keel_executor_desc){.threads = 3, .eager = true, .allocator = count_in(&heap)});
        fixture_open(&test, (keel_scheduler_desc){.executor = host.executor, .allocator = count_in(&heap)});
        ADD(&test, "a", .run = run_loop, .context = host.executor);
        ADD(&test, "b", .run = run_loop, .context = host.executor);
        PREPARE(&test);
        cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.trace_length = 5}));
        size_t calls = heap.calls;
        for (int run = 0; run < 20; run++) {
            cr_assert(keel_scheduler_enable(test.scheduler, "a", run % 2));
            cr_assert(keel_scheduler_run(test.scheduler, test.stage));
        }
        cr_assert_eq(heap.calls, calls);
        fixture_close(&test);
        host_close(&host);
        cr_assert_eq(heap.live_bytes, 0);
    }
}

/* Every system conflicts with most others, and every member of one set follows every member of the other. */
static size_t bytes_for_dense_plan(unsigned systems)
{
    static fixture test;
    counted_heap heap = {0};
    fixture_open(&test, (keel_scheduler_desc){.allocator = count_in(&heap)});
    ADD_SET(&test, "even", .after = "odd");
    bool added = true;
    for (unsigned i = 0; i < systems; i++) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "%u", i);
        keel_access access = {1, i % 3 == 0, NULL};
        added &= TRY_ADD(&test, name, .run = do_nothing, .sets = i % 2 ? "odd" : "even", .access = &access,
                         .access_count = 1, .exclusive = i % 50 == 0);
    }
    cr_assert(added);
    size_t before = heap.live_bytes;
    PREPARE(&test);
    size_t bytes = heap.live_bytes - before;
    fixture_close(&test);
    return bytes;
}

Test(memory, a_plan_grows_with_the_systems_and_not_with_their_pairs)
{
    cr_assert_lt(bytes_for_dense_plan(2000), 11 * bytes_for_dense_plan(200));
}

Test(memory, half_an_allocator_is_refused)
{
    counted_heap heap = {0};
    keel_scheduler_allocator half = count_in(&heap);
    half.allocate = NULL;
    cr_assert_null(
        keel_scheduler_create(&(keel_scheduler_desc){.allocator = half, .on_error = log_to(&errors)}));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_ARGUMENT,
                 "keel_scheduler_create: the allocator has `release` but");
    cr_assert_null(
        keel_executor_create(&(keel_executor_desc){.allocator = half, .on_error = log_to(&errors)}));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_ARGUMENT,
                 "keel_executor_create: the allocator has `release` but");
}
