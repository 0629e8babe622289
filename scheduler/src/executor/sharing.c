/* How owners and helpers find work, wait for it and wake each other. executor.h has the outline.
 *
 * An owner that is waiting for its guests helps only with work that was opened from inside its own. It has to
 * wait for that work anyway and might have run it itself, so helping cannot deadlock, even if the owner holds
 * a lock of the user's, and the stack grows no deeper than the user's own nesting. */
#include "executor/executor.h"

/* Long enough to bridge the serial gaps within a frame, short enough not to matter between frames. */
#define SPIN_NS 100000
#define RELAXES_PER_CLOCK_READ 16
#define LOCK_ATTEMPTS 200

/* Waking a sleeper costs a system call. A thread pays for this many, and those that it wakes do the same. */
#define WAKE_FAN_OUT 4

/* A thread's stay inside some work. Visits stand in for thread-local storage. */
typedef struct visit {
    struct visit *next;
    pthread_t thread;
    shared_work *work;
    uint32_t lane;
} visit;

/* The lock is held for far less time than it takes to fall asleep on it. */
void ks_lock(keel_executor *executor)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (pthread_mutex_trylock(&executor->lock) == 0)
            return;
        ks_relax();
    }
    pthread_mutex_lock(&executor->lock);
}

static bool is_called(const waiter *rest)
{
    return atomic_load_explicit(&rest->called, memory_order_relaxed);
}

static void set_called(waiter *rest, bool called)
{
    atomic_store_explicit(&rest->called, called, memory_order_relaxed);
}

static void wait_for_call(keel_executor *executor, waiter *rest, pthread_cond_t *wake)
{
    set_called(rest, false);
    pthread_mutex_unlock(&executor->lock);
    uint64_t deadline = ks_clock_ns() + SPIN_NS;
    for (unsigned spins = 1; !is_called(rest); spins++) {
        if (spins % RELAXES_PER_CLOCK_READ == 0 && ks_clock_ns() > deadline)
            break;
        ks_relax();
    }
    ks_lock(executor);
    rest->asleep = true;
    while (!is_called(rest))
        pthread_cond_wait(wake, &executor->lock);
    rest->asleep = false;
}

static void call_owner(keel_executor *executor, shared_work *work)
{
    waiter *rest = work->waiting_owner;
    if (!rest)
        return;
    work->waiting_owner = NULL;
    set_called(rest, true);
    if (rest->asleep)
        pthread_cond_broadcast(&executor->owners_wake);
}

static const visit *innermost_visit(const keel_executor *executor)
{
    pthread_t self = pthread_self();
    const visit *stay = executor->visits;
    while (stay && !pthread_equal(stay->thread, self))
        stay = stay->next;
    return stay;
}

static void take_part(keel_executor *executor, shared_work *work, uint32_t lane, bool is_owner)
{
    visit stay = {executor->visits, pthread_self(), work, lane};
    executor->visits = &stay;
    work->take_part(work, lane, is_owner);
    visit **place = &executor->visits;
    while (*place != &stay)
        place = &(*place)->next;
    *place = stay.next;
}

static bool is_inside(const shared_work *work, const shared_work *scope)
{
    while (work && work != scope)
        work = work->parent;
    return work == scope;
}

/* Helps with one open work inside `scope`, or anywhere for NULL. False if none needs help. */
static bool help_once(keel_executor *executor, const shared_work *scope, uint32_t lane)
{
    shared_work *work = executor->open;
    while (work && !(work->unclaimed > 0 && is_inside(work, scope)))
        work = work->next;
    if (!work)
        return false;

    float_mode mode = ks_float_mode_reset();
    work->guests++;
    take_part(executor, work, lane, false);
    if (--work->guests == 0 || work->reserved > 0)
        call_owner(executor, work);
    ks_float_mode_restore(mode);
    return true;
}

static void help_until_idle(helper *self)
{
    while (help_once(self->executor, NULL, self->lane))
        continue;
}

static void become_idle(helper *self)
{
    self->next_idle = self->executor->idle;
    self->executor->idle = self;
}

void *ks_pool_thread(void *data)
{
    helper *self = data;
    keel_executor *executor = self->executor;
    ks_lock(executor);
    while (!executor->stopping) {
        help_until_idle(self);
        if (executor->stopping)
            break;
        become_idle(self);
        wait_for_call(executor, &self->rest, &self->wake);
        executor->summoned--;
    }
    pthread_mutex_unlock(&executor->lock);
    return NULL;
}

void ks_stop_pool(keel_executor *executor, uint32_t started)
{
    ks_lock(executor);
    executor->stopping = true;
    for (uint32_t i = 0; i < started; i++) {
        set_called(&executor->helpers[i].rest, true);
        pthread_cond_signal(&executor->helpers[i].wake);
    }
    pthread_mutex_unlock(&executor->lock);
    for (uint32_t i = 0; i < started; i++) {
        pthread_join(executor->helpers[i].thread, NULL);
        pthread_cond_destroy(&executor->helpers[i].wake);
    }
}

static void host_job(void *data)
{
    helper *self = data;
    keel_executor *executor = self->executor;
    ks_lock(executor);
    executor->summoned--;
    /* On a thread that is already at work, as when `submit` calls its job at once, helping would add no
     * parallelism and would run one task in the middle of another. */
    if (!innermost_visit(executor))
        help_until_idle(self);
    become_idle(self);
    bool is_last = --executor->jobs == 0 && executor->stopping;
    pthread_mutex_unlock(&executor->lock);
    if (is_last)
        ks_executor_release(executor);
}

/* Calls the waiting owners that have something to do, and counts the pieces that helpers could begin. */
static size_t call_owners(keel_executor *executor)
{
    size_t unclaimed = 0;
    for (shared_work *work = executor->open; work; work = work->next) {
        unclaimed += work->unclaimed;
        if (work->reserved > 0)
            call_owner(executor, work);
        for (shared_work *scope = work; scope && work->unclaimed > 0; scope = scope->parent)
            call_owner(executor, scope);
    }
    return unclaimed;
}

void ks_unlock_and_summon(keel_executor *executor)
{
    const keel_executor_desc *desc = &executor->desc;
    helper *to_wake[WAKE_FAN_OUT];
    size_t wake_count = 0;

    size_t unclaimed = call_owners(executor);
    while (executor->idle && executor->summoned < unclaimed && wake_count < WAKE_FAN_OUT) {
        helper *next = executor->idle;
        executor->idle = next->next_idle;
        executor->summoned++;
        if (desc->submit)
            executor->jobs++;
        if (desc->submit || next->rest.asleep)
            to_wake[wake_count++] = next;
        set_called(&next->rest, true);
    }
    pthread_mutex_unlock(&executor->lock);

    for (size_t i = 0; i < wake_count; i++) {
        if (desc->submit)
            desc->submit(host_job, to_wake[i], desc->context);
        else
            pthread_cond_signal(&to_wake[i]->wake);
    }
}

static void close_work(keel_executor *executor, const shared_work *work)
{
    shared_work **place = &executor->open;
    for (; *place != work; place = &(*place)->next) {
        /* Work outlives its parent only where a host's fibers made one thread look like two. */
        if ((*place)->parent == work)
            (*place)->parent = NULL;
    }
    *place = work->next;
}

void ks_share(keel_executor *executor, shared_work *work)
{
    waiter rest = {0};
    ks_lock(executor);
    const visit *outer = innermost_visit(executor);
    uint32_t lane = outer ? outer->lane : 0;
    work->parent = outer ? outer->work : NULL;
    work->next = executor->open;
    executor->open = work;

    while (work->unclaimed > 0 || work->reserved > 0 || work->guests > 0) {
        if (work->unclaimed > 0 || work->reserved > 0) {
            take_part(executor, work, lane, true);
        } else if (!help_once(executor, work, lane)) {
            work->waiting_owner = &rest;
            wait_for_call(executor, &rest, &executor->owners_wake);
        }
    }
    close_work(executor, work);
    pthread_mutex_unlock(&executor->lock);
}
