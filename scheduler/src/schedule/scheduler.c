/* A scheduler's lifetime, the calls that it refuses, and switching its systems. */
#include "schedule/scheduler.h"

#include "executor/executor.h"

bool ks_refuse(const keel_scheduler *scheduler, activity current, const char *call)
{
    if (!scheduler)
        return ks_fail(NULL, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s: the scheduler is NULL", call);
    const char *busy_with = current == RUNNING     ? "a stage is running"
                            : current == PREPARING ? "the scheduler is being prepared"
                            : current == LISTING   ? "ambiguities or constraints are being listed"
                                                   : "another call is changing the scheduler";
    return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                   "%s: refused while %s; wait until that returns", call, busy_with);
}

bool ks_check_prepared(const keel_scheduler *scheduler, const char *call)
{
    return scheduler->prepared ||
           ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                   "%s: the scheduler is not prepared; call keel_scheduler_prepare first", call);
}

bool ks_out_of_memory(const keel_scheduler *scheduler, const char *call)
{
    return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_MEMORY, "%s: out of memory", call);
}

keel_scheduler *keel_scheduler_create(const keel_scheduler_desc *desc)
{
    keel_scheduler_desc options = desc ? *desc : (keel_scheduler_desc){0};
    if (!ks_allocator_complete(&options.allocator, &options.on_error, __func__))
        return NULL;
    arena memory = {.allocator = options.allocator};
    keel_scheduler *scheduler = ARENA_NEW(&memory, keel_scheduler, 1);
    if (!scheduler) {
        ks_fail(&options.on_error, KEEL_SCHEDULER_ERROR_MEMORY, "%s: out of memory", __func__);
        return NULL;
    }
    scheduler->executor = options.executor;
    scheduler->provider = options.provider;
    scheduler->on_error = options.on_error;
    scheduler->memory = memory;
    scheduler->plan_memory.allocator = options.allocator;
    scheduler->profile.memory.allocator = options.allocator;
    if (options.executor)
        atomic_fetch_add(&options.executor->schedulers, 1);
    return scheduler;
}

bool keel_scheduler_destroy(keel_scheduler *scheduler)
{
    if (!scheduler)
        return true;
    if (!begin_activity(scheduler, CHANGING, __func__))
        return false;
    if (scheduler->executor)
        atomic_fetch_sub(&scheduler->executor->schedulers, 1);
    ks_arena_clear(&scheduler->profile.memory);
    ks_arena_clear(&scheduler->plan_memory);
    arena memory = scheduler->memory;
    ks_arena_clear(&memory);
    return true;
}

static void switch_system(const keel_scheduler *scheduler, system_record *system, bool enabled)
{
    system->enabled = enabled;
    if (scheduler->prepared)
        ks_bind_call(system);
}

static bool enable(keel_scheduler *scheduler, const char *name, bool enabled)
{
    if (!name)
        return ks_report(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT,
                         "keel_scheduler_enable: the name is NULL");
    const symbol *named = ks_symbol_find(&scheduler->symbols, name);
    if (!named || (!named->system && !named->is_set))
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                       "keel_scheduler_enable: no system or set is named '%s'", name);
    if (named->system)
        switch_system(scheduler, named->system, enabled);
    for (size_t i = 0; i < named->members.count; i++)
        switch_system(scheduler, named->members.items[i], enabled);
    return true;
}

bool keel_scheduler_enable(keel_scheduler *scheduler, const char *name, bool enabled)
{
    return begin_activity(scheduler, CHANGING, __func__) &&
           end_activity(scheduler, enable(scheduler, name, enabled));
}

uint32_t keel_scheduler_version(void)
{
    return KEEL_SCHEDULER_VERSION;
}
