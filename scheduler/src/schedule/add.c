/* Adding stages, sets and systems. Each addition checks, then allocates, then commits; a name that was
 * interned before a failure means nothing, so nothing has changed. */
#include "schedule/scheduler.h"

#include <string.h>

/* `kind` is "stage", "set" or "system". */
static bool check_addition(const keel_scheduler *scheduler, const char *kind, const char *name)
{
    const char *fault = ks_name_fault(name);
    if (fault)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s '%s': its name %s", kind,
                       name ? name : "", fault);
    if (scheduler->prepared)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                       "%s '%s': the scheduler is already prepared; add everything before that", kind, name);
    return true;
}

static bool check_list(const keel_scheduler *scheduler, const char *kind, const char *name, const char *field,
                       const char *list)
{
    const char *fault = ks_list_fault(list);
    return !fault || ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT,
                             "%s '%s': its `%s` list \"%s\" %s", kind, name, field, list, fault);
}

static bool check_desc_given(const keel_scheduler *scheduler, const void *desc, const char *call)
{
    if (!desc)
        ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s: the desc is NULL", call);
    return desc != NULL;
}

static bool no_memory_for(const keel_scheduler *scheduler, const char *kind, const char *name)
{
    return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_MEMORY, "%s '%s': out of memory", kind, name);
}

static symbol *intern_name(keel_scheduler *scheduler, const char *name)
{
    return ks_symbol_intern(&scheduler->symbols, &scheduler->memory, name);
}

static bool intern_list(keel_scheduler *scheduler, const char *list, name_list *parsed)
{
    return ks_list_intern(&scheduler->symbols, &scheduler->memory, list, parsed);
}

static bool add_stage(keel_scheduler *scheduler, const char *name)
{
    if (!check_addition(scheduler, "stage", name))
        return false;
    symbol *named = intern_name(scheduler, name);
    if (named && named->names_stage)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_DUPLICATE,
                       "stage '%s': another stage has that name; rename one", name);
    if (!named || !ARRAY_PUSH(&scheduler->memory, scheduler->stages, (stage_record){.name = named->name}))
        return no_memory_for(scheduler, "stage", name);
    named->names_stage = true;
    return true;
}

keel_stage keel_scheduler_add_stage(keel_scheduler *scheduler, const char *name)
{
    if (!begin_activity(scheduler, CHANGING, __func__))
        return 0;
    keel_stage stage = add_stage(scheduler, name) ? (keel_stage)scheduler->stages.count : 0;
    end_activity(scheduler, true);
    return stage;
}

static void make_set(keel_scheduler *scheduler, symbol *named)
{
    if (named->is_set)
        return;
    named->is_set = true;
    named->set_index = (uint32_t)scheduler->sets.count;
    ARRAY_APPEND(scheduler->sets, named);
}

static bool add_set(keel_scheduler *scheduler, const keel_scheduler_set_desc *desc)
{
    if (!check_addition(scheduler, "set", desc->name) ||
        !check_list(scheduler, "set", desc->name, "after", desc->after) ||
        !check_list(scheduler, "set", desc->name, "before", desc->before))
        return false;

    arena *memory = &scheduler->memory;
    symbol *named = intern_name(scheduler, desc->name);
    set_record *set = ARENA_NEW(memory, set_record, 1);
    if (!named || !set || !intern_list(scheduler, desc->after, &set->after) ||
        !intern_list(scheduler, desc->before, &set->before) || !ARRAY_RESERVE(memory, scheduler->sets, 1) ||
        !ARRAY_PUSH(memory, scheduler->set_declarations, set))
        return no_memory_for(scheduler, "set", desc->name);

    set->symbol = named;
    if (!named->declaration)
        named->declaration = set;
    make_set(scheduler, named);
    return true;
}

bool keel_scheduler_add_set(keel_scheduler *scheduler, const keel_scheduler_set_desc *desc)
{
    return begin_activity(scheduler, CHANGING, __func__) &&
           end_activity(scheduler, check_desc_given(scheduler, desc, __func__) && add_set(scheduler, desc));
}

static const char *system_fault(const keel_scheduler *scheduler, const keel_scheduler_system_desc *desc)
{
    if (!desc->run)
        return "it has no `run` function";
    if (desc->access_count > 0 && !desc->access)
        return "it has an `access_count`, but `access` is NULL";
    if (desc->parameter_count > 0 && !desc->parameters)
        return "it has a `parameter_count`, but `parameters` is NULL";
    if (desc->parameter_count > 0 && !scheduler->provider.resolve)
        return "it has parameters, but the scheduler was created without a provider";
    if (desc->sets && strchr(desc->sets, '?'))
        return "its `sets` list must hold no '?', since naming a set makes it exist";
    return NULL;
}

static bool check_system(const keel_scheduler *scheduler, const keel_scheduler_system_desc *desc)
{
    if (!check_addition(scheduler, "system", desc->name))
        return false;
    const char *fault = system_fault(scheduler, desc);
    if (fault)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT, "system '%s': %s", desc->name,
                       fault);
    if (desc->stage == 0 || desc->stage > scheduler->stages.count)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                       "system '%s': there is no stage %u; use one from keel_scheduler_add_stage", desc->name,
                       (unsigned)desc->stage);
    return check_list(scheduler, "system", desc->name, "sets", desc->sets) &&
           check_list(scheduler, "system", desc->name, "after", desc->after) &&
           check_list(scheduler, "system", desc->name, "before", desc->before);
}

static keel_access *copy_access(arena *memory, const keel_access *access, size_t count)
{
    keel_access *copy = ks_arena_copy(memory, access, count, sizeof *access);
    for (size_t i = 0; copy && i < count; i++) {
        if (!access[i].name)
            continue;
        copy[i].name = ks_arena_text(memory, access[i].name, strlen(access[i].name));
        if (!copy[i].name)
            return NULL;
    }
    return copy;
}

static system_record *copy_system(keel_scheduler *scheduler, const keel_scheduler_system_desc *desc)
{
    arena *memory = &scheduler->memory;
    system_record *system = ARENA_NEW(memory, system_record, 1);
    if (!system)
        return NULL;
    *system = (system_record){
        .run = desc->run,
        .context = desc->context,
        .condition = desc->condition,
        .enabled = !desc->disabled,
        .exclusive = desc->exclusive,
        .calling_thread = desc->calling_thread || desc->exclusive,
        .stage = desc->stage,
        .parameter_count = desc->parameter_count,
        .access_count = desc->access_count,
    };
    system->symbol = intern_name(scheduler, desc->name);
    system->arguments = ARENA_NEW(memory, void *, desc->parameter_count);
    system->parameters = ks_arena_copy(memory, desc->parameters, desc->parameter_count, sizeof(void *));
    system->access = copy_access(memory, desc->access, desc->access_count);
    bool copied = system->symbol && system->arguments && system->parameters && system->access &&
                  intern_list(scheduler, desc->sets, &system->sets) &&
                  intern_list(scheduler, desc->after, &system->after) &&
                  intern_list(scheduler, desc->before, &system->before);
    return copied ? system : NULL;
}

static bool reserve_membership(keel_scheduler *scheduler, const system_record *system)
{
    arena *memory = &scheduler->memory;
    for (size_t i = 0; i < system->sets.count; i++) {
        symbol *set = system->sets.items[i].target;
        if (!ARRAY_RESERVE(memory, set->members, 1) || !ARRAY_RESERVE(memory, set->stages, 1))
            return false;
    }
    return ARRAY_RESERVE(memory, scheduler->sets, system->sets.count);
}

static void note_stage(symbol *named, keel_stage stage)
{
    if (!ks_symbol_in_stage(named, stage))
        ARRAY_APPEND(named->stages, stage);
}

static void join_set(keel_scheduler *scheduler, system_record *system, symbol *set)
{
    bool named_twice = set->members.count > 0 && set->members.items[set->members.count - 1] == system;
    if (named_twice)
        return;
    make_set(scheduler, set);
    note_stage(set, system->stage);
    ARRAY_APPEND(set->members, system);
}

static bool add_system(keel_scheduler *scheduler, const keel_scheduler_system_desc *desc)
{
    if (!check_system(scheduler, desc))
        return false;

    stage_record *stage = &scheduler->stages.items[desc->stage - 1];
    system_record *system = copy_system(scheduler, desc);
    if (!system || !reserve_membership(scheduler, system) ||
        !ARRAY_RESERVE(&scheduler->memory, system->symbol->stages, 1) ||
        !ARRAY_PUSH(&scheduler->memory, stage->systems, system))
        return no_memory_for(scheduler, "system", desc->name);

    system->index = (uint32_t)stage->systems.count - 1;
    if (!system->symbol->system)
        system->symbol->system = system;
    note_stage(system->symbol, system->stage);
    for (size_t i = 0; i < system->sets.count; i++)
        join_set(scheduler, system, system->sets.items[i].target);
    return true;
}

bool keel_scheduler_add_system(keel_scheduler *scheduler, const keel_scheduler_system_desc *desc)
{
    return begin_activity(scheduler, CHANGING, __func__) &&
           end_activity(scheduler,
                        check_desc_given(scheduler, desc, __func__) && add_system(scheduler, desc));
}
