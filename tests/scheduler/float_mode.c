/* Tasks run in the default floating-point mode, whatever mode their thread was in. */
#include "support.h"

#include <fenv.h>
#include <float.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static fixture test;

typedef struct witness {
    atomic_uint arrived;
    unsigned party;
    atomic_uint in_default_mode;
} witness;

TestSuite(float_mode, .timeout = 120);

static bool rounds_to_nearest(void)
{
    volatile float one = 1;
    volatile float nudge = FLT_EPSILON / 4;
    volatile float sum = one + nudge;
    return sum == one && fegetround() == FE_TONEAREST;
}

static bool keeps_subnormals(void)
{
    volatile float least_normal = FLT_MIN;
    volatile float half = least_normal / 2;
    return half > 0;
}

static void enter_odd_mode(void)
{
    cr_assert_eq(fesetround(FE_UPWARD), 0);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
}

static void expect_odd_mode(void)
{
    cr_assert_eq(fegetround(), FE_UPWARD);
#ifdef __x86_64__
    cr_assert_not(keeps_subnormals());
#endif
}

static void observe(void *const *arguments, void *context)
{
    (void)arguments;
    witness *seen = context;
    meet(&seen->arrived, seen->party);
    seen->in_default_mode += rounds_to_nearest() && keeps_subnormals();
}

static void observe_range(size_t begin, size_t end, void *context)
{
    for (size_t i = begin; i < end; i++)
        observe(NULL, context);
}

/* New threads inherit the odd mode, and the meeting makes sure that one of them takes part. */
Test(float_mode, tasks_get_the_default_and_the_caller_gets_its_own_back)
{
    enter_odd_mode();
    for (executor_kind kind = SERIAL; kind < EXECUTOR_KINDS; kind++) {
        test_host host;
        witness seen = {.party = kind == POOL || kind == HOST_THREAD ? 2 : 1};
        keel_executor *executor = host_open(&host, kind, (keel_executor_desc){.threads = 2, .eager = true});
        fixture_open(&test, (keel_scheduler_desc){.executor = executor});
        ADD(&test, "a", .run = observe, .context = &seen);
        ADD(&test, "b", .run = observe, .context = &seen);
        PREPARE(&test);
        cr_assert(keel_scheduler_run(test.scheduler, test.stage));
        expect_odd_mode();
        keel_parallel_desc loop = {.count = 2, .run = observe_range, .context = &seen};
        cr_assert(keel_executor_parallel_for(executor, &loop));
        expect_odd_mode();
        cr_assert_eq(seen.in_default_mode, 4);
        fixture_close(&test);
        host_close(&host);
    }
}

typedef struct job_thread {
    pthread_t thread;
    host_job job;
    int rounding_afterwards;
} job_thread;

static void *run_job_rounding_down(void *context)
{
    job_thread *host = context;
    fesetround(FE_DOWNWARD);
    host->job.run(host->job.data);
    host->rounding_afterwards = fegetround();
    return NULL;
}

static void submit_to_new_thread(void (*job)(void *data), void *data, void *context)
{
    job_thread *host = context;
    host->job = (host_job){job, data};
    pthread_create(&host->thread, NULL, run_job_rounding_down, host);
}

Test(float_mode, a_hosts_thread_gets_its_own_back)
{
    job_thread host = {0};
    keel_executor_desc desc = {.threads = 2, .submit = submit_to_new_thread, .context = &host, .eager = true};
    keel_executor *executor = keel_executor_create(&desc);
    witness seen = {.party = 2};
    keel_parallel_desc loop = {.count = 2, .run = observe_range, .context = &seen};
    cr_assert(keel_executor_parallel_for(executor, &loop));
    pthread_join(host.thread, NULL);
    cr_assert_eq(seen.in_default_mode, 2);
    cr_assert_eq(host.rounding_afterwards, FE_DOWNWARD);
    keel_executor_destroy(executor);
}
