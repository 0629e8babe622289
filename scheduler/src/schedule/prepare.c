/* keel_scheduler_prepare: checks the names, then resolves, orders and plans. Each check goes on after a
 * fault, so that one attempt reports them all. */
#include "schedule/scheduler.h"

/* A system or a set, as the source of constraints. */
typedef struct subject {
    const char *kind;
    const char *name;
    const keel_stage *stages;
    size_t stage_count;
} subject;

/* A set without members belongs to no stage in particular, and orders its neighbours in any. */
static bool can_meet(const subject *source, const symbol *target)
{
    for (size_t i = 0; i < source->stage_count; i++) {
        if (ks_symbol_in_stage(target, source->stages[i]))
            return true;
    }
    return source->stage_count == 0 || target->stages.count == 0;
}

static bool check_target(const keel_scheduler *scheduler, const subject *source, const char *relation,
                         reference to)
{
    const symbol *target = to.target;
    if (!target->system && !target->is_set)
        return to.optional ||
               ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                       "%s '%s' is %s '%s', but no system or set has that name; write '%s?' if it may be "
                       "absent",
                       source->kind, source->name, relation, target->name, target->name);
    return can_meet(source, target) ||
           ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "%s '%s' in stage '%s' is %s '%s', which is in stage '%s'; order holds only within a "
                   "stage, so move one or drop the constraint",
                   source->kind, source->name, stage_name(scheduler, source->stages[0]), relation,
                   target->name, stage_name(scheduler, target->stages.items[0]));
}

static bool check_targets(const keel_scheduler *scheduler, const subject *source, const name_list *after,
                          const name_list *before)
{
    bool valid = true;
    for (size_t i = 0; i < after->count; i++)
        valid &= check_target(scheduler, source, "after", after->items[i]);
    for (size_t i = 0; i < before->count; i++)
        valid &= check_target(scheduler, source, "before", before->items[i]);
    return valid;
}

static bool report_duplicate(const keel_scheduler *scheduler, const subject *source, const char *other)
{
    return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_DUPLICATE,
                   "%s '%s': %s has that name; rename one", source->kind, source->name, other);
}

static bool check_system_names(const keel_scheduler *scheduler, const system_record *system)
{
    const symbol *named = system->symbol;
    subject source = {"system", named->name, &system->stage, 1};
    bool unique = named->system == system && !named->is_set;
    if (!unique)
        report_duplicate(scheduler, &source, named->system == system ? "a set" : "another system");
    return check_targets(scheduler, &source, &system->after, &system->before) && unique;
}

static bool check_set_names(const keel_scheduler *scheduler, const set_record *set)
{
    const symbol *named = set->symbol;
    subject source = {"set", named->name, named->stages.items, named->stages.count};
    bool unique = named->declaration == set;
    if (!unique)
        report_duplicate(scheduler, &source, "another set");
    return check_targets(scheduler, &source, &set->after, &set->before) && unique;
}

static bool check_names(const keel_scheduler *scheduler)
{
    bool valid = true;
    for (size_t i = 0; i < scheduler->set_declarations.count; i++)
        valid &= check_set_names(scheduler, scheduler->set_declarations.items[i]);
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        const stage_record *record = &scheduler->stages.items[stage];
        for (size_t i = 0; i < record->systems.count; i++)
            valid &= check_system_names(scheduler, record->systems.items[i]);
    }
    return valid;
}

static bool prepare(keel_scheduler *scheduler)
{
    if (scheduler->prepared)
        return ks_report(&scheduler->on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                         "keel_scheduler_prepare: the scheduler is already prepared");

    arena scratch = {.allocator = scheduler->memory.allocator};
    bool valid = check_names(scheduler);
    valid &= ks_resolve(scheduler, &scratch);
    for (keel_stage stage = 1; stage <= scheduler->stages.count; stage++) {
        stage_record *record = &scheduler->stages.items[stage - 1];
        record->plan = (stage_plan){0};
        if (record->systems.count == 0 || scratch.exhausted || scheduler->plan_memory.exhausted)
            continue;
        ks_arena_clear(&scratch);
        edge_array constraints = {0};
        valid &= ks_order_stage(scheduler, stage, &scratch, &constraints);
        valid = valid && ks_plan_stage(scheduler, &record->plan, &scratch, &constraints);
    }

    if (scratch.exhausted || scheduler->plan_memory.exhausted)
        valid = ks_out_of_memory(scheduler, "keel_scheduler_prepare");
    ks_arena_clear(&scratch);
    if (!valid)
        ks_arena_clear(&scheduler->plan_memory);
    scheduler->prepared = valid;
    return valid;
}

bool keel_scheduler_prepare(keel_scheduler *scheduler)
{
    return begin_activity(scheduler, PREPARING, __func__) && end_activity(scheduler, prepare(scheduler));
}
