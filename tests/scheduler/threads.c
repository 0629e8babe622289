/* What really overlaps, and sharing one executor. Tasks prove that they overlap by waiting for each other, so
 * a failure here is a test that runs into its time limit. */
#include "support.h"

enum {
    RUNS = 50,
    ITEMS = 16,
};

static fixture test;

TestSuite(threads, .timeout = 120);

typedef struct meeting {
    atomic_uint arrived;
    unsigned party;
    keel_executor *executor;
} meeting;

static void attend(void *const *arguments, void *context)
{
    (void)arguments;
    meeting *place = context;
    meet(&place->arrived, place->party);
}

static void open_eager(test_host *host, executor_kind kind, uint32_t threads)
{
    keel_executor *executor = host_open(host, kind, (keel_executor_desc){.threads = threads, .eager = true});
    fixture_open(&test, (keel_scheduler_desc){.executor = executor});
}

/* Some runs find the helpers spinning, and others find them asleep. */
static void run_and_close(test_host *host)
{
    PREPARE(&test);
    for (int run = 0; run < RUNS; run++) {
        cr_assert(keel_scheduler_run(test.scheduler, test.stage));
        if (run % 5 == 0)
            pause_for(1000);
    }
    fixture_close(&test);
    host_close(host);
}

Test(threads, readers_of_one_key_overlap_between_its_writers)
{
    for (executor_kind kind = POOL; kind <= HOST_THREAD; kind++) {
        test_host host;
        meeting place = {.party = 2};
        open_eager(&host, kind, 2);
        ADD(&test, "fill", WRITES(1, NULL), .run = do_nothing);
        ADD(&test, "a", READS(1, NULL), .run = attend, .context = &place);
        ADD(&test, "b", READS(1, NULL), .run = attend, .context = &place);
        ADD(&test, "clear", WRITES(1, NULL), .run = do_nothing);
        run_and_close(&host);
        cr_assert_eq(place.arrived, 2 * RUNS);
    }
}

Test(threads, members_of_a_set_occupy_every_thread_of_a_large_pool)
{
    enum {
        THREADS = 12
    };
    test_host host;
    meeting place = {.party = THREADS};
    open_eager(&host, POOL, THREADS);
    ADD(&test, "first", .before = "crowd", .run = do_nothing);
    for (uint64_t i = 0; i < THREADS; i++) {
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "member %u", (unsigned)i);
        ADD(&test, name, WRITES(i, NULL), .sets = "crowd", .run = attend, .context = &place);
    }
    run_and_close(&host);
    cr_assert_eq(place.arrived, THREADS * RUNS);
}

static void dawdle(void *const *arguments, void *context)
{
    (void)arguments;
    (void)context;
    pause_for(300);
}

Test(threads, a_sleeping_caller_is_woken_for_its_own_system)
{
    test_host host;
    meeting start = {.party = 2};
    meeting end = {.party = 2};
    open_eager(&host, POOL, 2);
    ADD(&test, "mine", .calling_thread = true, .run = attend, .context = &start);
    ADD(&test, "theirs", .run = attend, .context = &start);
    ADD(&test, "slow", .after = "theirs", .run = dawdle);
    ADD(&test, "mine again", .after = "slow", .calling_thread = true, .run = attend, .context = &end);
    ADD(&test, "theirs again", .after = "slow", .run = attend, .context = &end);
    run_and_close(&host);
    cr_assert_eq(end.arrived, 2 * RUNS);
}

static void attend_range(size_t begin, size_t end, void *context)
{
    for (size_t i = begin; i < end; i++)
        attend(NULL, context);
}

static void meet_then_loop(void *const *arguments, void *context)
{
    meeting *place = context;
    attend(arguments, place);
    dawdle(arguments, NULL);
    keel_executor_parallel_for(place->executor,
                               &(keel_parallel_desc){.count = 2, .run = attend_range, .context = place});
}

Test(threads, a_caller_that_waits_for_a_stage_helps_with_its_loops)
{
    test_host host;
    open_eager(&host, POOL, 2);
    meeting place = {.party = 2, .executor = host.executor};
    ADD(&test, "on the caller", .calling_thread = true, .run = attend, .context = &place);
    ADD(&test, "on the worker", .run = meet_then_loop, .context = &place);
    run_and_close(&host);
    cr_assert_eq(place.arrived, 4 * RUNS);
}

/* A scheduler whose two systems each run a loop of loops, and which can itself be run from a system. */
typedef struct tenant {
    keel_scheduler *scheduler;
    struct tally {
        keel_executor *executor;
        int counts[ITEMS][ITEMS];
    } tallies[2];
} tenant;

static void count_columns(size_t begin, size_t end, void *row)
{
    for (size_t i = begin; i < end; i++)
        ((int *)row)[i]++;
}

static void count_rows(size_t begin, size_t end, void *context)
{
    struct tally *tally = context;
    for (size_t i = begin; i < end; i++) {
        keel_parallel_desc loop = {.count = ITEMS, .run = count_columns, .context = tally->counts[i]};
        keel_executor_parallel_for(tally->executor, &loop);
    }
}

static void count_all(void *const *arguments, void *context)
{
    (void)arguments;
    struct tally *tally = context;
    keel_executor_parallel_for(tally->executor,
                               &(keel_parallel_desc){.count = ITEMS, .run = count_rows, .context = tally});
}

static void tenant_open(tenant *guest, keel_executor *executor)
{
    *guest = (tenant){.scheduler = keel_scheduler_create(&(keel_scheduler_desc){.executor = executor})};
    keel_stage stage = keel_scheduler_add_stage(guest->scheduler, "count");
    for (int i = 0; i < 2; i++) {
        guest->tallies[i].executor = executor;
        keel_scheduler_system_desc desc = {.name = i == 0 ? "left" : "right",
                                           .stage = stage,
                                           .run = count_all,
                                           .context = &guest->tallies[i],
                                           .calling_thread = i == 0};
        cr_assert(keel_scheduler_add_system(guest->scheduler, &desc));
    }
    cr_assert(keel_scheduler_prepare(guest->scheduler));
}

static void tenant_close(tenant *guest)
{
    int correct = 0;
    for (int i = 0; i < 2 * ITEMS * ITEMS; i++)
        correct += guest->tallies[i % 2].counts[i / 2 / ITEMS][i / 2 % ITEMS] == RUNS;
    cr_assert_eq(correct, 2 * ITEMS * ITEMS);
    keel_scheduler_destroy(guest->scheduler);
}

static void run_tenant(void *const *arguments, void *guest)
{
    (void)arguments;
    keel_scheduler_run(((tenant *)guest)->scheduler, 1);
}

static void *run_tenant_often(void *guest)
{
    for (int run = 0; run < RUNS; run++)
        run_tenant(NULL, guest);
    return NULL;
}

Test(threads, one_executor_serves_schedulers_on_many_threads_and_inside_systems)
{
    const char *names[] = {"a", "b", "c"};
    for (executor_kind kind = SERIAL; kind < EXECUTOR_KINDS; kind++) {
        test_host host;
        tenant nested[COUNT_OF(names)];
        tenant beside[COUNT_OF(names)];
        pthread_t threads[COUNT_OF(names)];
        open_eager(&host, kind, 3);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            tenant_open(&nested[i], host.executor);
            tenant_open(&beside[i], host.executor);
            ADD(&test, names[i], .run = run_tenant, .context = &nested[i]);
        }
        PREPARE(&test);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            cr_assert_eq(pthread_create(&threads[i], NULL, run_tenant_often, &beside[i]), 0);
        for (int run = 0; run < RUNS; run++)
            keel_scheduler_run(test.scheduler, test.stage);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            pthread_join(threads[i], NULL);
            tenant_close(&nested[i]);
            tenant_close(&beside[i]);
        }
        fixture_close(&test);
        host_close(&host);
    }
}

typedef struct guarded {
    keel_executor *executor;
    pthread_mutex_t lock;
    int entries;
} guarded;

static void dawdle_range(size_t begin, size_t end, void *context)
{
    (void)context;
    pause_for(20 * (long)(end - begin));
}

static void loop_under_lock(void *const *arguments, void *context)
{
    (void)arguments;
    guarded *shared = context;
    pthread_mutex_lock(&shared->lock);
    shared->entries++;
    keel_executor_parallel_for(shared->executor, &(keel_parallel_desc){.count = 4, .run = dawdle_range});
    pthread_mutex_unlock(&shared->lock);
}

Test(threads, a_system_inside_a_loop_is_never_interrupted_by_another_system)
{
    const char *names[] = {"a", "b", "c", "d"};
    for (executor_kind kind = POOL; kind < EXECUTOR_KINDS; kind++) {
        test_host host;
        open_eager(&host, kind, 8);
        guarded shared = {.executor = host.executor};
        pthread_mutex_init(&shared.lock, NULL);
        for (size_t i = 0; i < COUNT_OF(names); i++)
            ADD(&test, names[i], .run = loop_under_lock, .context = &shared);
        run_and_close(&host);
        cr_assert_eq(shared.entries, 4 * RUNS);
        pthread_mutex_destroy(&shared.lock);
    }
}
