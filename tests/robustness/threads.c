/* The town's hash after every tick, whatever the order and timing of its tasks. Under ThreadSanitizer these
 * look for races too, so the jostling uses only relaxed atomics, which order nothing. */
#include "fixture.h"

#include <pthread.h>
#include <sched.h>
#include <time.h>

enum {
    TICKS = 2 * LIFESPAN,
    ROUNDS = 3,
    MOST_ROUNDS = 200,
    HOST_THREADS = 3,
    MOST_JOBS = 16,
    LONGEST_NAP_NS = 200000,
};

TestSuite(threads, .fini = tear_down, .timeout = 300);

typedef struct jostler {
    _Atomic uint64_t draws;
    _Atomic uint64_t arrivals;
    _Atomic uint64_t order;  /* a digest of which system arrived in which place */
    atomic_size_t elsewhere; /* tasks that ran on another thread than the test's */
    pthread_t home;
} jostler;

static test_dice next_dice(jostler *jostler)
{
    return (test_dice){atomic_fetch_add_explicit(&jostler->draws, 1, memory_order_relaxed)};
}

static void dawdle(test_dice *dice)
{
    if (dice_one_in(dice, 4))
        nanosleep(&(struct timespec){.tv_nsec = dice_below(dice, LONGEST_NAP_NS)}, NULL);
    else if (dice_one_in(dice, 8))
        sched_yield();
}

static void jostle(const char *system, void *context)
{
    jostler *jostler = context;
    test_dice dice = next_dice(jostler);
    dawdle(&dice);
    uint64_t place = atomic_fetch_add_explicit(&jostler->arrivals, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&jostler->order, keel_hash_text(place, system), memory_order_relaxed);
    atomic_fetch_add_explicit(&jostler->elsewhere, !pthread_equal(pthread_self(), jostler->home),
                              memory_order_relaxed);
}

/* Returns the digest of the order, or 0 if no other thread took part. */
static uint64_t play_jostled(keel_executor *executor, uint64_t seed, const uint64_t *expected)
{
    jostler jostler = {.draws = seed << 32, .home = pthread_self()};
    start_town_on(executor,
                  (town_plan){.population = 24, .owning = true, .jostle = jostle, .context = &jostler});
    for (size_t tick = 0; tick < TICKS; tick++)
        cr_assert(play_town(game, 1) && keel_game_hash(game) == expected[tick], "at tick %zu", tick + 1);
    tear_down();
    return jostler.elsewhere ? jostler.order : 0;
}

/* A round counts only if it was shared, and in another order than the one before. */
static void check_executor(keel_executor_desc desc)
{
    uint64_t expected[TICKS];
    start_town((town_plan){.population = 24, .owning = true});
    for (size_t tick = 0; tick < TICKS; tick++)
        expected[tick] = play_town(game, 1) ? keel_game_hash(game) : 0;

    keel_executor *executor = keel_executor_create(&desc);
    uint64_t previous = 0;
    for (uint64_t seed = 1, rounds = 0; rounds < ROUNDS; seed++) {
        cr_assert_lt(seed, MOST_ROUNDS, "the tasks keep coming in one order");
        uint64_t order = play_jostled(executor, seed, expected);
        rounds += order && order != previous;
        previous = order;
    }
    keel_executor_destroy(executor);
}

Test(threads, a_pool_gives_the_serial_hashes_in_any_order_of_tasks)
{
    check_executor((keel_executor_desc){.threads = 2, .eager = true});
    check_executor((keel_executor_desc){.threads = 7, .eager = true});
}

Test(threads, so_does_one_that_decides_by_the_clock_what_to_share)
{
    check_executor((keel_executor_desc){.threads = 4});
}

/* ---- A job system that runs its jobs in no order: at once, soon, or long after they were of use ---- */

typedef struct job {
    void (*run)(void *data);
    void *data;
} job;

typedef struct host {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    job jobs[MOST_JOBS];
    uint32_t count;
    bool closing;
    jostler jostler;
} host;

static void submit(void (*run)(void *data), void *data, void *context)
{
    host *host = context;
    test_dice dice = next_dice(&host->jostler);
    if (dice_one_in(&dice, 6)) {
        run(data);
        return;
    }
    pthread_mutex_lock(&host->lock);
    AUDIT(host->count < MOST_JOBS);
    host->jobs[host->count++] = (job){run, data};
    pthread_cond_signal(&host->changed);
    pthread_mutex_unlock(&host->lock);
}

static bool take_any_job(host *host, test_dice *dice, job *taken)
{
    pthread_mutex_lock(&host->lock);
    while (!host->count && !host->closing)
        pthread_cond_wait(&host->changed, &host->lock);
    bool any = host->count > 0;
    if (any) {
        job *chosen = &host->jobs[dice_below(dice, host->count)];
        *taken = *chosen;
        *chosen = host->jobs[--host->count];
    }
    pthread_mutex_unlock(&host->lock);
    return any;
}

static void *work(void *context)
{
    host *host = context;
    test_dice dice = next_dice(&host->jostler);
    for (job taken; take_any_job(host, &dice, &taken);) {
        dawdle(&dice);
        taken.run(taken.data);
    }
    return NULL;
}

Test(threads, so_does_a_hosts_job_system_that_shuffles_and_delays_its_jobs)
{
    static host host = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t threads[HOST_THREADS];
    for (size_t index = 0; index < HOST_THREADS; index++)
        cr_assert_eq(pthread_create(&threads[index], NULL, work, &host), 0);

    check_executor((keel_executor_desc){.threads = 3, .submit = submit, .context = &host, .eager = true});
    check_executor((keel_executor_desc){.threads = 8, .submit = submit, .context = &host, .eager = true});

    pthread_mutex_lock(&host.lock);
    host.closing = true;
    pthread_cond_broadcast(&host.changed);
    pthread_mutex_unlock(&host.lock);
    for (size_t index = 0; index < HOST_THREADS; index++)
        pthread_join(threads[index], NULL);
}

/* ---- Threads that cannot be had ---- */

#if defined(__linux__) && defined(__GLIBC__)
#include "../support/stacks.h"

Test(threads, a_game_whose_first_middle_or_last_worker_cannot_start_says_so_and_leaks_nothing)
{
    keel_game_desc desc = watched_desc();
    desc.threads = 4;
    for (uint32_t workers = 0; workers < desc.threads; workers++) {
        struct rlimit usual = leave_room_for_threads(workers);
        game = open_town(desc, (town_plan){.population = 4});
        cr_assert_eq(setrlimit(RLIMIT_AS, &usual), 0);
        if (workers + 1 < desc.threads) {
            cr_assert_null(game);
            assert_error(&errors, KEEL_ERROR_THREAD, "could not start 4 threads");
        } else {
            cr_assert(game && play_town(game, 2));
        }
        tear_down();
    }
}
#endif
