/* The same bits, whatever runs the game. */
#include "colony.h"

#include <pthread.h>

enum {
    POPULATION = 2400,
    TICKS = 12,
    GAMES = 3,
    MOST_JOBS = 4096,
};

typedef struct session {
    keel_game_desc desc;
    uint64_t hash;
} session;

static void *play(void *argument)
{
    session *played = argument;
    keel_builder *builder = keel_builder_create(&played->desc);
    add_colony(builder, (Colony){POPULATION, true});
    keel_game *game = keel_builder_finish(builder);
    played->hash = keel_game_start(game) ? play_colony(game, TICKS) : 0;
    if (played->hash && keel_state(game, Census)->births < TICKS)
        played->hash = 0;
    keel_game_destroy(game);
    return NULL;
}

static uint64_t hash_with(keel_game_desc desc)
{
    session played = {desc, 0};
    play(&played);
    cr_assert_neq(played.hash, 0);
    return played.hash;
}

static uint64_t hash_on(keel_executor_desc desc)
{
    keel_executor *executor = keel_executor_create(&desc);
    uint64_t hash = hash_with((keel_game_desc){.executor = executor});
    keel_executor_destroy(executor);
    return hash;
}

Test(threads, any_number_gives_the_same_result)
{
    uint64_t serial = hash_with((keel_game_desc){0});
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        cr_assert_eq(hash_with((keel_game_desc){.threads = threads}), serial);
        cr_assert_eq(hash_on((keel_executor_desc){.threads = threads, .eager = true}), serial);
    }
}

typedef struct host_job {
    void (*run)(void *data);
    void *data;
    pthread_t thread;
} host_job;

static host_job jobs[MOST_JOBS];
static size_t job_count;
static pthread_mutex_t jobs_lock = PTHREAD_MUTEX_INITIALIZER;

static void *run_job(void *argument)
{
    host_job *job = argument;
    job->run(job->data);
    return NULL;
}

static void submit_to_a_new_thread(void (*run)(void *data), void *data, void *context)
{
    (void)context;
    pthread_mutex_lock(&jobs_lock);
    if (job_count == MOST_JOBS)
        abort();
    host_job *job = &jobs[job_count++];
    *job = (host_job){.run = run, .data = data};
    if (pthread_create(&job->thread, NULL, run_job, job) != 0)
        abort();
    pthread_mutex_unlock(&jobs_lock);
}

static void submit_by_running(void (*run)(void *data), void *data, void *context)
{
    (void)context;
    run(data);
}

Test(threads, the_hosts_job_system_gives_the_same_result)
{
    uint64_t serial = hash_with((keel_game_desc){0});
    cr_assert_eq(hash_on((keel_executor_desc){.threads = 4, .submit = submit_by_running, .eager = true}),
                 serial);
    cr_assert_eq(hash_on((keel_executor_desc){.threads = 4, .submit = submit_to_a_new_thread, .eager = true}),
                 serial);
    pthread_mutex_lock(&jobs_lock);
    size_t submitted = job_count;
    pthread_mutex_unlock(&jobs_lock);
    cr_assert_gt(submitted, 0);
    for (size_t index = 0; index < submitted; index++)
        pthread_join(jobs[index].thread, NULL);
}

static void play_range(size_t begin, size_t end, void *sessions)
{
    for (size_t index = begin; index < end; index++)
        play((session *)sessions + index);
}

Test(threads, games_can_share_an_executor_and_a_pool_from_threads_and_from_its_own_tasks)
{
    uint64_t serial = hash_with((keel_game_desc){0});
    keel_game_desc shared = {.executor =
                                 keel_executor_create(&(keel_executor_desc){.threads = 4, .eager = true}),
                             .chunk_pool = keel_chunk_pool_create(NULL)};
    session sessions[2 * GAMES];
    pthread_t threads[GAMES];
    for (size_t index = 0; index < LENGTH(sessions); index++)
        sessions[index] = (session){shared, 0};

    for (size_t index = 0; index < GAMES; index++)
        cr_assert_eq(pthread_create(&threads[index], NULL, play, &sessions[GAMES + index]), 0);
    cr_assert(keel_executor_parallel_for(
        shared.executor, &(keel_parallel_desc){.count = GAMES, .run = play_range, .context = sessions}));
    for (size_t index = 0; index < GAMES; index++)
        pthread_join(threads[index], NULL);

    for (size_t index = 0; index < LENGTH(sessions); index++)
        cr_assert_eq(sessions[index].hash, serial);
    keel_executor_destroy(shared.executor);
    keel_chunk_pool_destroy(shared.chunk_pool);
}
