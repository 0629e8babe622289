/* Which work is shared, as seen by a host that counts the jobs it is handed. Heavy work sleeps, so it is
 * heavy on any machine. Light work can look heavy when its thread is interrupted, so only most of it must
 * stay. */
#include "support.h"

enum {
    HEAVY_MICROSECONDS = 1000,
    LIGHT_RUNS = 2000,
    MOST_SHARED_BY_MISTAKE = LIGHT_RUNS / 10,
    RUNS_TO_NOTICE = 16,
};

static fixture test;
static test_host host;
static bool heavy;
static uint64_t history;

static void set_up(void)
{
    keel_executor *executor = host_open(&host, HOST_INLINE, (keel_executor_desc){.threads = 2});
    fixture_open(&test, (keel_scheduler_desc){.executor = executor});
}

static void tear_down(void)
{
    fixture_close(&test);
    host_close(&host);
}

TestSuite(pace, .timeout = 120);

static void work(void *const *arguments, void *context)
{
    (void)arguments;
    (void)context;
    if (heavy)
        pause_for(HEAVY_MICROSECONDS);
}

static void work_range(size_t begin, size_t end, void *context)
{
    for (size_t i = begin; i < end; i++)
        work(NULL, context);
}

static void run_stage(void)
{
    keel_scheduler_run(test.scheduler, test.stage);
}

static void run_loop(void)
{
    keel_parallel_desc loop = {.count = 4, .run = work_range, .history = &history};
    keel_executor_parallel_for(host.executor, &loop);
}

static void run_loop_without_history(void)
{
    keel_executor_parallel_for(host.executor, &(keel_parallel_desc){.count = 4, .run = work_range});
}

static int count_shared(void (*run)(void), int runs)
{
    int shared = 0;
    for (int i = 0; i < runs; i++) {
        size_t before = host.submitted;
        run();
        shared += host.submitted > before;
    }
    return shared;
}

static void expect_sharing_to_follow_cost(void (*run)(void))
{
    cr_assert_lt(count_shared(run, LIGHT_RUNS), MOST_SHARED_BY_MISTAKE);
    heavy = true;
    cr_assert_gt(count_shared(run, RUNS_TO_NOTICE), 0);
    cr_assert_eq(count_shared(run, RUNS_TO_NOTICE), RUNS_TO_NOTICE);
    heavy = false;
    cr_assert_lt(count_shared(run, LIGHT_RUNS), MOST_SHARED_BY_MISTAKE);
}

static void add_independent_systems(void)
{
    ADD(&test, "a", .run = work);
    ADD(&test, "b", .run = work);
    ADD(&test, "c", .run = work);
    PREPARE(&test);
}

FIXTURE_TEST(pace, a_stage_is_shared_only_while_it_is_heavy)
{
    add_independent_systems();
    expect_sharing_to_follow_cost(run_stage);
}

FIXTURE_TEST(pace, a_profiled_stage_is_shared_only_while_it_is_heavy)
{
    add_independent_systems();
    cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.timings = true}));
    expect_sharing_to_follow_cost(run_stage);
}

FIXTURE_TEST(pace, a_loop_is_shared_only_while_it_is_heavy)
{
    expect_sharing_to_follow_cost(run_loop);
}

FIXTURE_TEST(pace, a_loop_without_history_is_shared_only_while_it_is_heavy)
{
    expect_sharing_to_follow_cost(run_loop_without_history);
}

FIXTURE_TEST(pace, heavy_work_is_shared_in_its_first_run)
{
    add_independent_systems();
    heavy = true;
    cr_assert_eq(count_shared(run_stage, 1), 1);
    cr_assert_eq(count_shared(run_loop, 1), 1);
}

static void run_stage_heavy_every_other_time(void)
{
    heavy = !heavy;
    run_stage();
}

FIXTURE_TEST(pace, a_stage_that_is_heavy_every_other_run_is_shared)
{
    add_independent_systems();
    count_shared(run_stage, LIGHT_RUNS);
    count_shared(run_stage_heavy_every_other_time, 2 * RUNS_TO_NOTICE);
    cr_assert_eq(count_shared(run_stage_heavy_every_other_time, RUNS_TO_NOTICE), RUNS_TO_NOTICE);
}

FIXTURE_TEST(pace, a_chain_is_never_shared)
{
    ADD(&test, "a", .run = work, WRITES(1, NULL));
    ADD(&test, "b", .run = work, READS(1, NULL), .sets = "middle");
    ADD(&test, "c", .run = work, .after = "middle");
    ADD(&test, "d", .run = work, .exclusive = true);
    PREPARE(&test);
    heavy = true;
    cr_assert_eq(count_shared(run_stage, RUNS_TO_NOTICE), 0);
}

FIXTURE_TEST(pace, one_heavy_system_among_light_ones_is_not_worth_sharing)
{
    enum {
        RUNS = 200
    };
    ADD(&test, "heavy", .run = work);
    ADD(&test, "light", .run = do_nothing);
    ADD(&test, "lighter", .run = do_nothing);
    PREPARE(&test);
    heavy = true;
    cr_assert_lt(count_shared(run_stage, RUNS), RUNS / 2);
}
