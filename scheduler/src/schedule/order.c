/* Finds a stage's serial order, or the cycles that prevent one.
 *
 * The order is built from its end: of the nodes that nothing unplaced waits for, the one added last is placed
 * next. That puts the first system as early as its constraints allow, then the second, and so on; sorting
 * from the front would instead push a constrained system behind everything that was added after it.
 *
 * Here the stage's systems are numbered as added, and after them come a start and an end for every set. Their
 * higher numbers get those placed as soon as possible, so they never hold a system back. */
#include "schedule/scheduler.h"

#include <string.h>

typedef struct node_state {
    uint32_t unplaced_successors;
    uint32_t depth; /* 1 + its place on the path, while looking for a cycle */
    uint32_t position;
    bool placed;
    bool precedes_system;
    bool follows_system;
} node_state;

typedef struct sorter {
    keel_scheduler *scheduler;
    arena *scratch;
    keel_stage stage;
    system_record *const *systems;
    uint32_t system_count;
    uint32_t node_count;

    edge_array edges;
    adjacency successors;
    adjacency predecessors;
    node_state *states;
    heap placeable;
    uint32_t *order;
    uint32_t unplaced; /* `order` is filled from here up */
} sorter;

/* The nodes that stand for a system or a set at its two ends. */
typedef struct extent {
    uint32_t start;
    uint32_t end;
} extent;

static extent set_extent(const sorter *sort, const symbol *set)
{
    uint32_t start = sort->system_count + 2 * set->set_index;
    return (extent){start, start + 1};
}

static extent extent_of(const sorter *sort, const symbol *named)
{
    if (named->is_set)
        return set_extent(sort, named);
    if (named->system && named->system->stage == sort->stage)
        return (extent){named->system->index, named->system->index};
    return (extent){NO_NODE, NO_NODE};
}

static plan_node describe(const sorter *sort, uint32_t node)
{
    if (node < sort->system_count)
        return (plan_node){sort->systems[node], sort->systems[node]->symbol, false};
    uint32_t offset = node - sort->system_count;
    return (plan_node){NULL, sort->scheduler->sets.items[offset / 2], offset % 2 == 1};
}

static void add_edge(sorter *sort, uint32_t from, uint32_t to)
{
    edge added = {from, to};
    if (from != NO_NODE && to != NO_NODE && ARRAY_RESERVE(sort->scratch, sort->edges, 1))
        ARRAY_APPEND(sort->edges, added);
}

static void add_constraints(sorter *sort, extent own, const name_list *after, const name_list *before)
{
    for (size_t i = 0; i < after->count; i++)
        add_edge(sort, extent_of(sort, after->items[i].target).end, own.start);
    for (size_t i = 0; i < before->count; i++)
        add_edge(sort, own.end, extent_of(sort, before->items[i].target).start);
}

static void collect_edges(sorter *sort)
{
    for (uint32_t node = 0; node < sort->system_count; node++) {
        const system_record *system = sort->systems[node];
        add_constraints(sort, (extent){node, node}, &system->after, &system->before);
        for (size_t i = 0; i < system->sets.count; i++) {
            extent set = set_extent(sort, system->sets.items[i].target);
            add_edge(sort, set.start, node);
            add_edge(sort, node, set.end);
        }
    }
    for (size_t i = 0; i < sort->scheduler->sets.count; i++) {
        const symbol *set = sort->scheduler->sets.items[i];
        extent own = set_extent(sort, set);
        if (set->declaration)
            add_constraints(sort, own, &set->declaration->after, &set->declaration->before);
        if (!ks_symbol_in_stage(set, sort->stage))
            add_edge(sort, own.start, own.end);
    }
}

static void place(sorter *sort, uint32_t node)
{
    node_state *state = &sort->states[node];
    if (state->placed)
        return;
    state->placed = true;
    sort->order[--sort->unplaced] = node;
    for (size_t i = sort->predecessors.first[node]; i < sort->predecessors.first[node + 1]; i++) {
        uint32_t earlier = sort->predecessors.nodes[i];
        sort->states[earlier].precedes_system |= node < sort->system_count || state->precedes_system;
        if (--sort->states[earlier].unplaced_successors == 0)
            ks_heap_push(&sort->placeable, earlier);
    }
}

static void place_all_possible(sorter *sort)
{
    while (sort->placeable.count > 0)
        place(sort, (uint32_t)ks_heap_pop(&sort->placeable));
}

/* With NULL for `text`, only measures. */
static size_t append(char *text, size_t length, const char *addition)
{
    size_t added = strlen(addition);
    if (text)
        memcpy(text + length, addition, added + 1);
    return length + added;
}

static size_t write_cycle(const sorter *sort, const uint32_t *cycle, uint32_t count, char *text)
{
    size_t length = append(text, 0, "stage '");
    length = append(text, length, stage_name(sort->scheduler, sort->stage));
    length = append(text, length, "' has a cycle, in which each must come before the next: ");
    for (uint32_t i = 0; i <= count; i++) {
        plan_node node = describe(sort, cycle[i < count ? i : 0]);
        if (!node.system)
            length = append(text, length, node.ends_set ? "end of " : "start of ");
        length = append(text, length, node.symbol->name);
        length = append(text, length, i < count ? " -> " : "; drop one `after` or `before`");
    }
    return length;
}

static void report_cycle(const sorter *sort, const uint32_t *cycle, uint32_t count)
{
    char *message = ARENA_NEW(sort->scratch, char, write_cycle(sort, cycle, count, NULL) + 1);
    if (!message)
        return;
    write_cycle(sort, cycle, count, message);
    ks_report(&sort->scheduler->on_error, KEEL_SCHEDULER_ERROR_CYCLE, message);
}

static uint32_t unplaced_successor(const sorter *sort, uint32_t node)
{
    const uint32_t *successor = &sort->successors.nodes[sort->successors.first[node]];
    while (sort->states[*successor].placed)
        successor++;
    return *successor;
}

/* Every node that could not be placed has a successor that could not, so a walk among them must meet itself.
 * Placing that cycle by force frees the nodes that only led to it, and leaves the other cycles to be
 * found. */
static void report_cycles(sorter *sort)
{
    uint32_t *path = ARENA_NEW(sort->scratch, uint32_t, sort->node_count);
    uint32_t depth = 0;
    uint32_t first_unplaced = 0;
    while (path && sort->unplaced > 0) {
        while (depth > 0 && sort->states[path[depth - 1]].placed)
            depth--;
        while (sort->states[first_unplaced].placed)
            first_unplaced++;
        uint32_t next = depth > 0 ? unplaced_successor(sort, path[depth - 1]) : first_unplaced;
        if (sort->states[next].depth == 0) {
            path[depth++] = next;
            sort->states[next].depth = depth;
            continue;
        }
        uint32_t start = sort->states[next].depth - 1;
        report_cycle(sort, path + start, depth - start);
        for (uint32_t i = start; i < depth; i++)
            place(sort, path[i]);
        place_all_possible(sort);
    }
}

/* Numbers the nodes in serial order, leaving out the ends of sets that do not lie between two systems. */
static uint32_t assign_positions(sorter *sort)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sort->node_count; i++) {
        uint32_t node = sort->order[i];
        node_state *state = &sort->states[node];
        bool keep = node < sort->system_count || (state->follows_system && state->precedes_system);
        state->position = keep ? kept++ : NO_NODE;
        for (size_t j = sort->successors.first[node]; keep && j < sort->successors.first[node + 1]; j++)
            sort->states[sort->successors.nodes[j]].follows_system = true;
    }
    return kept;
}

static bool write_result(sorter *sort, stage_plan *plan, edge_array *constraints)
{
    plan->call_count = sort->system_count;
    plan->node_count = assign_positions(sort);
    plan->nodes = ARENA_NEW(&sort->scheduler->plan_memory, plan_node, plan->node_count);
    if (!plan->nodes || !ARRAY_RESERVE(sort->scratch, *constraints, sort->edges.count))
        return false;
    for (uint32_t node = 0; node < sort->node_count; node++) {
        if (sort->states[node].position != NO_NODE)
            plan->nodes[sort->states[node].position] = describe(sort, node);
    }
    for (size_t i = 0; i < sort->edges.count; i++) {
        edge original = sort->edges.items[i];
        edge moved = {sort->states[original.from].position, sort->states[original.to].position};
        if (moved.from != NO_NODE && moved.to != NO_NODE)
            ARRAY_APPEND(*constraints, moved);
    }
    return true;
}

bool ks_order_stage(keel_scheduler *scheduler, keel_stage stage, arena *scratch, edge_array *constraints)
{
    stage_record *record = &scheduler->stages.items[stage - 1];
    uint32_t node_count = (uint32_t)(record->systems.count + 2 * scheduler->sets.count);
    sorter sort = {
        .scheduler = scheduler,
        .scratch = scratch,
        .stage = stage,
        .systems = record->systems.items,
        .system_count = (uint32_t)record->systems.count,
        .node_count = node_count,
        .unplaced = node_count,
    };
    collect_edges(&sort);
    const edge_array edges = sort.edges;
    sort.states = ARENA_NEW(scratch, node_state, node_count);
    sort.placeable.items = ARENA_NEW(scratch, uint64_t, node_count);
    sort.order = ARENA_NEW(scratch, uint32_t, node_count);
    if (scratch->exhausted ||
        !ks_adjacency_build(&sort.successors, scratch, &edges, node_count, SUCCESSORS) ||
        !ks_adjacency_build(&sort.predecessors, scratch, &edges, node_count, PREDECESSORS))
        return false;

    for (uint32_t node = 0; node < node_count; node++) {
        sort.states[node].unplaced_successors = neighbour_count(&sort.successors, node);
        if (sort.states[node].unplaced_successors == 0)
            ks_heap_push(&sort.placeable, node);
    }
    place_all_possible(&sort);
    if (sort.unplaced > 0) {
        report_cycles(&sort);
        return false;
    }
    return write_result(&sort, &record->plan, constraints);
}
