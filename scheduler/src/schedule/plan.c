/* Turns a stage's serial order into the graph that a shared run follows.
 *
 * Two systems that conflict need a path between them, not an edge. So a reader waits only for its key's last
 * writer, a writer for the readers since then, and an exclusive system for what came since the last one: the
 * edges grow with the declarations, not with the pairs. */
#include "schedule/scheduler.h"

typedef struct key_history {
    bool written;
    uint32_t writer;
    ARRAY(uint32_t) readers; /* since the writer */
} key_history;

typedef struct planner {
    stage_plan *plan;
    arena *scratch;
    key_history *keys;
    uint32_t barrier;      /* the last exclusive system */
    uint32_t *last_target; /* of an edge from each node. No edge leads to node 0, so zero means none */
    edge_array edges;      /* in the order of their targets */
    ARRAY(edge_reason) reasons;
} planner;

static void add_wait(planner *builder, uint32_t from, uint32_t to, edge_reason reason)
{
    if (from == to || builder->last_target[from] == to)
        return;
    builder->last_target[from] = to;
    edge added = {from, to};
    if (ARRAY_RESERVE(builder->scratch, builder->edges, 1) &&
        ARRAY_PUSH(builder->scratch, builder->reasons, reason))
        ARRAY_APPEND(builder->edges, added);
}

static void wait_for_key(planner *builder, uint32_t node, key_use use)
{
    key_history *history = &builder->keys[use.key->index];
    edge_reason reason = {.key = use.key};
    if (history->written && (!use.writes || history->readers.count == 0))
        add_wait(builder, history->writer, node, reason);
    if (!use.writes) {
        if (ARRAY_RESERVE(builder->scratch, history->readers, 1))
            ARRAY_APPEND(history->readers, node);
        return;
    }
    for (size_t i = 0; i < history->readers.count; i++)
        add_wait(builder, history->readers.items[i], node, reason);
    history->readers.count = 0;
    history->written = true;
    history->writer = node;
}

static void wait_for_everything(planner *builder, uint32_t node)
{
    for (uint32_t earlier = builder->barrier == NO_NODE ? 0 : builder->barrier + 1; earlier < node;
         earlier++) {
        if (builder->plan->nodes[earlier].system)
            add_wait(builder, earlier, node, (edge_reason){0});
    }
    builder->barrier = node;
}

static void add_conflicts(planner *builder, uint32_t node, const system_record *system)
{
    if (builder->barrier != NO_NODE)
        add_wait(builder, builder->barrier, node, (edge_reason){0});
    if (system->exclusive) {
        wait_for_everything(builder, node);
        return;
    }
    for (size_t i = 0; i < system->uses.count; i++)
        wait_for_key(builder, node, system->uses.items[i]);
}

static bool build_graph(keel_scheduler *scheduler, stage_plan *plan, arena *scratch,
                        const edge_array *constraints)
{
    planner builder = {.plan = plan, .scratch = scratch, .barrier = NO_NODE};
    builder.keys = ARENA_NEW(scratch, key_history, scheduler->key_count);
    builder.last_target = ARENA_NEW(scratch, uint32_t, plan->node_count);
    adjacency required;
    if (!builder.keys || !builder.last_target ||
        !ks_adjacency_build(&required, scratch, constraints, plan->node_count, PREDECESSORS))
        return false;

    for (uint32_t node = 0; node < plan->node_count; node++) {
        /* Constraints go first, so that an edge with two reasons keeps the one that settles an ambiguity. */
        for (size_t i = required.first[node]; i < required.first[node + 1]; i++)
            add_wait(&builder, required.nodes[i], node, (edge_reason){.constraint = true});
        if (plan->nodes[node].system)
            add_conflicts(&builder, node, plan->nodes[node].system);
    }

    arena *memory = &scheduler->plan_memory;
    plan->reasons = ks_arena_copy(memory, builder.reasons.items, builder.reasons.count, sizeof(edge_reason));
    ks_adjacency_build(&plan->successors, memory, &builder.edges, plan->node_count, SUCCESSORS);
    ks_adjacency_build(&plan->predecessors, memory, &builder.edges, plan->node_count, PREDECESSORS);
    return !scratch->exhausted && !memory->exhausted;
}

bool ks_plan_stage(keel_scheduler *scheduler, stage_plan *plan, arena *scratch, const edge_array *constraints)
{
    arena *memory = &scheduler->plan_memory;
    plan->calls = ARENA_NEW(memory, system_call, plan->call_count);
    plan->systems = ARENA_NEW(memory, system_record *, plan->call_count);
    plan->samples = ARENA_NEW(memory, sample, plan->node_count);
    plan->path_ns = ARENA_NEW(memory, uint64_t, plan->node_count);
    plan->blockers = ARENA_NEW(memory, uint32_t, plan->node_count);
    plan->ready.items = ARENA_NEW(memory, uint64_t, plan->node_count);
    plan->ready_for_caller.items = ARENA_NEW(memory, uint64_t, plan->node_count);
    if (memory->exhausted || !build_graph(scheduler, plan, scratch, constraints))
        return false;

    uint32_t position = 0;
    for (uint32_t node = 0; node < plan->node_count; node++) {
        system_record *system = plan->nodes[node].system;
        if (!system)
            continue;
        plan->systems[position] = system;
        system->call = &plan->calls[position++];
        ks_bind_call(system);
    }
    ks_pace_start(plan, scheduler->executor);
    return true;
}
