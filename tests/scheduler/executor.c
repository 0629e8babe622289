/* An executor's life: creation, the host's jobs, sleep, and destruction. */
#include "support.h"

#include <stdlib.h>
#include <time.h>

#ifdef __linux__
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

static error_log errors;

TestSuite(executor, .timeout = 120);

static void count_items(size_t begin, size_t end, void *total)
{
    atomic_fetch_add((atomic_size_t *)total, end - begin);
}

static size_t run_items(keel_executor *executor, size_t count)
{
    atomic_size_t total = 0;
    keel_parallel_desc loop = {.count = count, .run = count_items, .context = &total};
    return keel_executor_parallel_for(executor, &loop) ? total : 0;
}

Test(executor, has_the_threads_asked_for)
{
    cr_assert_eq(keel_executor_threads(NULL), 1);
    const uint32_t counts[] = {1, 2, 9};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        keel_executor *executor =
            keel_executor_create(&(keel_executor_desc){.threads = counts[i], .eager = true});
        cr_assert_eq(keel_executor_threads(executor), counts[i]);
        cr_assert_eq(run_items(executor, 100), 100);
        keel_executor_destroy(executor);
    }
}

#ifdef __linux__
Test(executor, by_default_has_a_thread_for_each_processor_that_it_may_use)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    CPU_SET(sched_getcpu(), &allowed);
    cr_assert_eq(sched_setaffinity(0, sizeof allowed, &allowed), 0);
    keel_executor *executor = keel_executor_create(NULL);
    cr_assert_not_null(executor);
    cr_assert_eq(keel_executor_threads(executor), 1);
    keel_executor_destroy(executor);
}
#endif

Test(executor, too_many_threads_are_refused)
{
    keel_executor_desc desc = {.threads = KEEL_MAX_THREADS + 1, .on_error = log_to(&errors)};
    cr_assert_null(keel_executor_create(&desc));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_ARGUMENT, "257 threads are too many; the limit is 256");
}

#if defined(__linux__) && defined(__GLIBC__)
#include "../support/stacks.h"

/* The process is left room for two and a half stacks, so a pool of four fails at its third worker. */
Test(executor, a_thread_that_cannot_start_is_reported_and_the_others_are_stopped)
{
    struct rlimit usual = leave_room_for_threads(2);
    counted_heap heap = {0};
    keel_executor_desc desc = {.threads = 4, .allocator = count_in(&heap), .on_error = log_to(&errors)};
    keel_executor *too_large = keel_executor_create(&desc);
    desc.threads = 3;
    keel_executor *smaller = keel_executor_create(&desc);
    setrlimit(RLIMIT_AS, &usual);

    cr_assert_null(too_large);
    expect_error(&errors, KEEL_SCHEDULER_ERROR_THREAD, "could not start 4 threads");
    cr_assert_not_null(smaller, "the first pool's stacks were not given back");
    keel_executor_destroy(smaller);
    cr_assert_eq(heap.live_bytes, 0);
}
#endif

#ifdef __linux__
typedef struct worker_clock {
    atomic_uint arrived;
    pthread_t caller;
    clockid_t clock;
} worker_clock;

static void find_worker_clock(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    worker_clock *found = context;
    if (!pthread_equal(pthread_self(), found->caller))
        pthread_getcpuclockid(pthread_self(), &found->clock);
    meet(&found->arrived, 2);
}

/* It waits for the worker's processor time to stand still, which that of a spinning thread soon would not. */
Test(executor, an_idle_worker_goes_to_sleep)
{
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = 2, .eager = true});
    worker_clock found = {.caller = pthread_self()};
    keel_parallel_desc loop = {.count = 2, .run = find_worker_clock, .context = &found};
    cr_assert(keel_executor_parallel_for(executor, &loop));
    struct timespec before = {0};
    struct timespec after = {0};
    do {
        cr_assert_eq(clock_gettime(found.clock, &before), 0);
        pause_for(200000);
        cr_assert_eq(clock_gettime(found.clock, &after), 0);
    } while (before.tv_sec != after.tv_sec || before.tv_nsec != after.tv_nsec);
    keel_executor_destroy(executor);
}
#endif

Test(executor, work_finishes_without_the_hosts_jobs_and_they_stay_few)
{
    test_host host;
    keel_executor *executor = host_open(&host, HOST_LATE, (keel_executor_desc){.threads = 4, .eager = true});
    for (int call = 0; call < 100; call++)
        cr_assert_eq(run_items(executor, 100), 100);
    cr_assert_eq(host.submitted, 3);
    run_late_jobs(&host);
    cr_assert_eq(run_items(executor, 2), 2);
    cr_assert_eq(host.submitted, 4, "a loop of two items needs one job");
    host_close(&host);
}

Test(executor, the_last_late_job_releases_a_destroyed_executor)
{
    test_host host;
    counted_heap heap = {0};
    keel_executor_desc desc = {.threads = 3, .eager = true, .allocator = count_in(&heap)};
    cr_assert_eq(run_items(host_open(&host, HOST_LATE, desc), 100), 100);
    cr_assert(keel_executor_destroy(host.executor));
    host.executor = NULL;
    cr_assert_gt(heap.live_bytes, 0);
    host_close(&host);
    cr_assert_eq(heap.live_bytes, 0);
}

static void destroy_executor(size_t begin, size_t end, void *executor)
{
    (void)begin;
    (void)end;
    cr_assert_not(keel_executor_destroy(executor));
}

Test(executor, cannot_be_destroyed_while_in_use)
{
    counted_heap heap = {0};
    keel_executor_desc desc = {.threads = 2, .allocator = count_in(&heap), .on_error = log_to(&errors)};
    keel_executor *executor = keel_executor_create(&desc);
    keel_parallel_desc loop = {.count = 1, .run = destroy_executor, .context = executor};
    cr_assert(keel_executor_parallel_for(executor, &loop));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_LIFECYCLE, "a loop is running");

    keel_scheduler *scheduler = keel_scheduler_create(&(keel_scheduler_desc){.executor = executor});
    cr_assert_not(keel_executor_destroy(executor));
    expect_error(&errors, KEEL_SCHEDULER_ERROR_LIFECYCLE, "a scheduler still uses it; destroy that first");
    cr_assert_eq(run_items(executor, 100), 100);

    keel_scheduler_destroy(scheduler);
    cr_assert(keel_executor_destroy(executor));
    expect_no_more_errors(&errors);
    cr_assert_eq(heap.live_bytes, 0);
}
