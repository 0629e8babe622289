/* Listing a prepared scheduler's systems, their access and constraints, and the pairs that only the order of
 * adding separates. */
#include "schedule/scheduler.h"

#include <keel/scheduler/inspect.h>

bool ks_check_inspectable(const keel_scheduler *scheduler, const char *call)
{
    activity current = scheduler ? atomic_load(&scheduler->activity) : IDLE;
    if (!scheduler || (current != IDLE && current != LISTING))
        return ks_refuse(scheduler, current, call);
    return ks_check_prepared(scheduler, call);
}

static const system_record *system_at(const keel_scheduler *scheduler, size_t index)
{
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        const stage_plan *plan = &scheduler->stages.items[stage].plan;
        if (index < plan->call_count)
            return plan->systems[index];
        index -= plan->call_count;
    }
    return NULL;
}

static bool check_given(const keel_scheduler *scheduler, bool given, const char *name, const char *call)
{
    if (!ks_check_inspectable(scheduler, call))
        return false;
    if (!given)
        ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_ARGUMENT, "%s: `%s` is NULL", call, name);
    return given;
}

bool keel_scheduler_system_at(const keel_scheduler *scheduler, size_t index, keel_system_info *info)
{
    const system_record *system =
        check_given(scheduler, info, "info", __func__) ? system_at(scheduler, index) : NULL;
    if (!system)
        return false;
    *info = (keel_system_info){
        .name = system->symbol->name,
        .stage_name = stage_name(scheduler, system->stage),
        .stage = system->stage,
        .context = system->context,
        .enabled = system->enabled,
        .runs = system->timing.runs,
        .last_ns = system->timing.last_ns,
        .total_ns = system->timing.total_ns,
        .exclusive = system->exclusive,
        .calling_thread = system->calling_thread,
        .conditional = system->condition.holds != NULL,
    };
    return true;
}

bool keel_scheduler_access_at(const keel_scheduler *scheduler, size_t system, size_t index,
                              keel_access *access)
{
    const system_record *record =
        check_given(scheduler, access, "access", __func__) ? system_at(scheduler, system) : NULL;
    if (!record || index >= record->uses.count)
        return false;
    key_use use = record->uses.items[index];
    *access = (keel_access){use.key->key, use.writes, use.key->name};
    return true;
}

/* Each system in turn is the *first* of a pair, and marks its keys and the nodes that are constrained to
 * follow it. A mark is the address of that system, so none needs clearing. */
typedef struct key_marks {
    const system_record *user;
    const system_record *writer;
} key_marks;

typedef struct search {
    key_marks *keys;
    const system_record **follows;
    void (*from)(const struct search *marks, const stage_plan *plan, uint32_t first_node);
    void (*visit)(const keel_ambiguity *pair, void *context);
    void (*visit_constraint)(const keel_constraint *pair, void *context);
    void *context;
} search;

static bool is_constrained_to_follow(const search *marks, const stage_plan *plan, uint32_t node,
                                     const system_record *first)
{
    for (size_t i = plan->predecessors.first[node]; i < plan->predecessors.first[node + 1]; i++) {
        if (plan->reasons[i].constraint && marks->follows[plan->predecessors.nodes[i]] == first)
            return true;
    }
    return false;
}

static void visit_if_conflicting(const search *marks, const system_record *first, const system_record *second)
{
    keel_ambiguity pair = {first->symbol->name, second->symbol->name, NULL};
    bool exclusive = first->exclusive || second->exclusive;
    bool conflicts = exclusive;
    for (size_t i = 0; i < second->uses.count && !exclusive && !pair.key; i++) {
        key_use use = second->uses.items[i];
        const key_marks *key = &marks->keys[use.key->index];
        if ((use.writes ? key->user : key->writer) == first) {
            conflicts = true;
            pair.key = use.key->name;
        }
    }
    if (conflicts)
        marks->visit(&pair, marks->context);
}

static void find_ambiguities(const search *marks, const stage_plan *plan, uint32_t first_node)
{
    const system_record *first = plan->nodes[first_node].system;
    for (size_t i = 0; i < first->uses.count; i++) {
        key_marks *key = &marks->keys[first->uses.items[i].key->index];
        key->user = first;
        if (first->uses.items[i].writes)
            key->writer = first;
    }
    marks->follows[first_node] = first;
    for (uint32_t node = first_node + 1; node < plan->node_count; node++) {
        if (is_constrained_to_follow(marks, plan, node, first))
            marks->follows[node] = first;
        else if (plan->nodes[node].system)
            visit_if_conflicting(marks, first, plan->nodes[node].system);
    }
}

/* Marks pass through the ends of sets, and stop at systems. */
static void find_constraints(const search *marks, const stage_plan *plan, uint32_t first_node)
{
    const system_record *first = plan->nodes[first_node].system;
    marks->follows[first_node] = first;
    for (uint32_t node = first_node + 1; node < plan->node_count; node++) {
        if (!is_constrained_to_follow(marks, plan, node, first))
            continue;
        if (plan->nodes[node].system)
            marks->visit_constraint(&(keel_constraint){first->symbol->name, plan->nodes[node].symbol->name},
                                    marks->context);
        else
            marks->follows[node] = first;
    }
}

static void search_stages(const keel_scheduler *scheduler, const search *marks)
{
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        const stage_plan *plan = &scheduler->stages.items[stage].plan;
        for (uint32_t node = 0; node < plan->node_count; node++) {
            if (plan->nodes[node].system)
                marks->from(marks, plan, node);
        }
    }
}

static uint32_t most_nodes(const keel_scheduler *scheduler)
{
    uint32_t most = 0;
    for (size_t stage = 0; stage < scheduler->stages.count; stage++) {
        if (scheduler->stages.items[stage].plan.node_count > most)
            most = scheduler->stages.items[stage].plan.node_count;
    }
    return most;
}

static bool run_search(const keel_scheduler *scheduler, search marks, const char *call)
{
    arena scratch = {.allocator = scheduler->memory.allocator};
    marks.keys = ARENA_NEW(&scratch, key_marks, scheduler->key_count);
    marks.follows = ARENA_NEW(&scratch, const system_record *, most_nodes(scheduler));
    bool has_memory = marks.keys && marks.follows;
    if (has_memory) {
        /* The visitor may hold a pointer that is not const, and must not destroy what is being walked. */
        _Atomic(activity) *state = &((keel_scheduler *)scheduler)->activity;
        activity previous = atomic_exchange(state, LISTING);
        search_stages(scheduler, &marks);
        atomic_store(state, previous);
    }
    ks_arena_clear(&scratch);
    return has_memory || ks_out_of_memory(scheduler, call);
}

bool keel_scheduler_ambiguities(const keel_scheduler *scheduler,
                                void (*visit)(const keel_ambiguity *pair, void *context), void *context)
{
    return check_given(scheduler, visit, "visit", __func__) &&
           run_search(scheduler, (search){.from = find_ambiguities, .visit = visit, .context = context},
                      __func__);
}

bool keel_scheduler_constraints(const keel_scheduler *scheduler,
                                void (*visit)(const keel_constraint *pair, void *context), void *context)
{
    return check_given(scheduler, visit, "visit", __func__) &&
           run_search(scheduler,
                      (search){.from = find_constraints, .visit_constraint = visit, .context = context},
                      __func__);
}
