/* Executors decide where work runs: on the calling thread (a NULL executor), on a built-in pool, or on the
 * host's job system.
 *
 * One executor serves any number of schedulers and loops at once, from any thread, also from inside its own
 * tasks. The calling thread always works too and can finish everything alone, so nothing ever needs two tasks
 * to run at the same time. Tasks run in the default floating-point mode, and each thread gets its own mode
 * back afterwards; a task that changes the mode must change it back. Running work allocates nothing. */
#ifndef KEEL_SCHEDULER_EXECUTOR_H
#define KEEL_SCHEDULER_EXECUTOR_H

#include <keel/scheduler/base.h>

/* Of one executor. */
#define KEEL_MAX_THREADS 256

typedef struct keel_executor keel_executor;

typedef struct keel_executor_desc {
    /* Threads that may work at once, the caller included. 0: one per processor. */
    uint32_t threads;

    /* The host's job system; with it the executor starts no thread. `submit` must see that `job(data)` is
     * called once, on any thread: at once, later, or after the work that it was meant for is done. It is
     * called from any thread that is at work, and at most `threads - 1` jobs are ever outstanding. */
    void (*submit)(void (*job)(void *data), void *data, void *context);
    void *context;

    /* Shares even small work. This is slower; it is for tests that look for races. */
    bool eager;

    keel_scheduler_allocator allocator;
    keel_scheduler_error_handler on_error;
} keel_executor_desc;

/* The caller owns it. A pool starts its threads here; a NULL desc gives one with every default. */
KEEL_SCHEDULER_API keel_executor *keel_executor_create(const keel_executor_desc *desc);

/* Refused while a loop is running or a scheduler still uses it. Host jobs that have not started yet stay safe
 * to call; the last of them releases the executor's memory, so the allocator must last until then. */
KEEL_SCHEDULER_API bool keel_executor_destroy(keel_executor *executor);

/* How many threads may work at once, the caller included. 1 for NULL. */
KEEL_SCHEDULER_API uint32_t keel_executor_threads(const keel_executor *executor);

typedef struct keel_parallel_desc {
    size_t count; /* of items */
    /* Called for ranges that together cover [0, count) once, in any order and on any thread. */
    void (*run)(size_t begin, size_t end, void *context);
    void *context;
    /* The fewest items worth a call. 0: 1. */
    size_t grain;
    /* Optional: where a loop that runs again and again remembers what it cost. Start it at 0, and give
     * it to one call at a time. Without it, a loop begins on the calling thread and is shared once it proves
     * long. */
    uint64_t *history;
} keel_parallel_desc;

/* Returns when every item is done. Small loops stay on the calling thread, as all do with a NULL executor. It
 * fails only for want of a `run`. */
KEEL_SCHEDULER_API bool keel_executor_parallel_for(keel_executor *executor, const keel_parallel_desc *desc);

#endif
