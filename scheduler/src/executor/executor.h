/* The inside of an executor, and how stages and loops share their work through it.
 *
 * A thread with work to share, its *owner*, opens it, takes part in it, and closes it once nothing is left
 * and nobody else is inside. *Helpers*, which are pool threads or host jobs, are called for while any open
 * work has unclaimed pieces. The owner never waits for a helper to arrive, only for one that is already at
 * work; that is why a helper may come late or never. One lock guards all of this. */
#ifndef KS_EXECUTOR_H
#define KS_EXECUTOR_H

#include "base/platform.h"

#include <keel/scheduler/executor.h>

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

/* Where a thread with nothing to do spins, and then sleeps. */
typedef struct waiter {
    atomic_bool called;
    bool asleep;
} waiter;

typedef struct shared_work {
    /* Does every piece that this thread can claim. It is entered and left with the lock held, and calls
     * ks_unlock_and_summon before it works. A lane numbers a thread, for traces. */
    void (*take_part)(struct shared_work *work, uint32_t lane, bool is_owner);
    size_t unclaimed; /* pieces that any thread may begin now */
    size_t reserved;  /* pieces that only the owner may */

    struct shared_work *next;
    struct shared_work *parent; /* the work that the owner was inside when it opened this */
    waiter *waiting_owner;
    uint32_t guests; /* threads inside, besides the owner */
} shared_work;

typedef struct helper {
    alignas(CACHE_LINE) waiter rest;
    struct helper *next_idle;
    keel_executor *executor;
    uint32_t lane;
    pthread_t thread; /* these two are for a pool only */
    pthread_cond_t wake;
} helper;

struct keel_executor {
    keel_executor_desc desc; /* with its defaults filled in */

    /* What keel_executor_destroy must not pull away. */
    alignas(CACHE_LINE) atomic_size_t schedulers;
    atomic_size_t loops;

    alignas(CACHE_LINE) pthread_mutex_t lock;
    shared_work *open; /* newest first */
    helper *idle;      /* most recently busy first, since that one may still be spinning */
    struct visit *visits;
    uint32_t summoned; /* helpers that were called for and have not arrived */
    uint32_t jobs;     /* host jobs that were submitted and have not returned */
    bool stopping;
    pthread_cond_t owners_wake;

    helper helpers[]; /* one fewer than the threads */
};

/* Returns when all of the work is done. Its first three fields must be set, and the others zero. */
void ks_share(keel_executor *executor, shared_work *work);

void ks_lock(keel_executor *executor);
void ks_unlock_and_summon(keel_executor *executor);

/* A pool thread's whole life, and the call that ends it. */
void *ks_pool_thread(void *data);
void ks_stop_pool(keel_executor *executor, uint32_t started);

/* Releases an executor that has no threads and no jobs left. */
void ks_executor_release(keel_executor *executor);

#endif
