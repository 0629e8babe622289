/* Creating and destroying executors. */
#include "executor/executor.h"

#include "base/arena.h"
#include "base/report.h"

#include <string.h>

/* A system may land on any thread, and some platforms give new threads far less stack than the first. */
#define LEAST_STACK_SIZE ((size_t)2 * 1024 * 1024)

static size_t executor_size(uint32_t threads)
{
    return sizeof(keel_executor) + (threads - 1) * sizeof(helper);
}

static void release_memory(keel_executor *executor)
{
    keel_scheduler_allocator allocator = executor->desc.allocator;
    allocator.release(executor, executor_size(executor->desc.threads), alignof(keel_executor),
                      allocator.context);
}

void ks_executor_release(keel_executor *executor)
{
    pthread_cond_destroy(&executor->owners_wake);
    pthread_mutex_destroy(&executor->lock);
    release_memory(executor);
}

/* This and the next two return 0 or an error number, and undo their own work on failure. */
static int create_lock(keel_executor *executor)
{
    int error = pthread_mutex_init(&executor->lock, NULL);
    if (error)
        return error;
    error = pthread_cond_init(&executor->owners_wake, NULL);
    if (error)
        pthread_mutex_destroy(&executor->lock);
    return error;
}

static int start_thread(helper *worker, const pthread_attr_t *attributes)
{
    int error = pthread_cond_init(&worker->wake, NULL);
    if (error)
        return error;
    error = pthread_create(&worker->thread, attributes, ks_pool_thread, worker);
    if (error)
        pthread_cond_destroy(&worker->wake);
    return error;
}

static int start_pool(keel_executor *executor)
{
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error)
        return error;
    size_t stack_size = 0;
    if (pthread_attr_getstacksize(&attributes, &stack_size) == 0 && stack_size < LEAST_STACK_SIZE)
        pthread_attr_setstacksize(&attributes, LEAST_STACK_SIZE);

    for (uint32_t i = 0; !error && i + 1 < executor->desc.threads; i++) {
        error = start_thread(&executor->helpers[i], &attributes);
        if (error)
            ks_stop_pool(executor, i);
    }
    pthread_attr_destroy(&attributes);
    return error;
}

static bool complete_desc(keel_executor_desc *desc)
{
    if (desc->threads > KEEL_MAX_THREADS)
        return ks_fail(&desc->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT,
                       "keel_executor_create: %u threads are too many; the limit is %d",
                       (unsigned)desc->threads, KEEL_MAX_THREADS);
    if (desc->threads == 0) {
        uint32_t processors = ks_processor_count();
        desc->threads = processors < KEEL_MAX_THREADS ? processors : KEEL_MAX_THREADS;
    }
    return ks_allocator_complete(&desc->allocator, &desc->on_error, "keel_executor_create");
}

static keel_executor *allocate_executor(const keel_executor_desc *desc)
{
    size_t size = executor_size(desc->threads);
    keel_executor *executor = desc->allocator.allocate(size, alignof(keel_executor), desc->allocator.context);
    if (!executor)
        return NULL;
    memset(executor, 0, size);
    executor->desc = *desc;
    for (uint32_t lane = desc->threads - 1; lane > 0; lane--) {
        helper *next = &executor->helpers[lane - 1];
        next->executor = executor;
        next->lane = lane;
        /* A pool thread joins this list itself, once it has started. */
        if (desc->submit) {
            next->next_idle = executor->idle;
            executor->idle = next;
        }
    }
    return executor;
}

keel_executor *keel_executor_create(const keel_executor_desc *desc)
{
    keel_executor_desc options = desc ? *desc : (keel_executor_desc){0};
    if (!complete_desc(&options))
        return NULL;
    keel_executor *executor = allocate_executor(&options);
    if (!executor) {
        ks_report(&options.on_error, KEEL_SCHEDULER_ERROR_MEMORY, "keel_executor_create: out of memory");
        return NULL;
    }

    int error = create_lock(executor);
    if (error) {
        release_memory(executor);
    } else if (!options.submit) {
        error = start_pool(executor);
        if (error)
            ks_executor_release(executor);
    }
    if (!error)
        return executor;
    ks_fail(&options.on_error, KEEL_SCHEDULER_ERROR_THREAD,
            "keel_executor_create: could not start %u threads (system error %d); ask for fewer",
            (unsigned)options.threads, error);
    return NULL;
}

static bool check_unused(const keel_executor *executor)
{
    if (atomic_load(&executor->loops) > 0)
        return ks_report(&executor->desc.on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                         "keel_executor_destroy: a loop is running; wait until it returns");
    if (atomic_load(&executor->schedulers) > 0)
        return ks_report(&executor->desc.on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                         "keel_executor_destroy: a scheduler still uses it; destroy that first");
    return true;
}

bool keel_executor_destroy(keel_executor *executor)
{
    if (!executor)
        return true;
    if (!check_unused(executor))
        return false;
    if (!executor->desc.submit) {
        ks_stop_pool(executor, executor->desc.threads - 1);
        ks_executor_release(executor);
        return true;
    }
    ks_lock(executor);
    executor->stopping = true;
    bool has_jobs = executor->jobs > 0;
    pthread_mutex_unlock(&executor->lock);
    if (!has_jobs)
        ks_executor_release(executor);
    return true;
}

uint32_t keel_executor_threads(const keel_executor *executor)
{
    return executor ? executor->desc.threads : 1;
}
