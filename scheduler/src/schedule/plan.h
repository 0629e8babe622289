/* A prepared stage: its systems in serial order, and the graph of what must wait for what.
 *
 * Nodes are numbered in serial order, so every edge leads to a higher number and one pass in either direction
 * visits the graph topologically. Besides systems, the start and the end of a set are nodes, where something
 * is ordered by them: that turns m x n edges between two sets into m + n. */
#ifndef KS_PLAN_H
#define KS_PLAN_H

#include "base/collections.h"

#include <keel/scheduler/schedule.h>

#define NO_NODE UINT32_MAX

/* A condition or a switch is folded into the function called, so a serial run has nothing to test. */
typedef struct system_call {
    void (*run)(void *const *arguments, void *context);
    void *const *arguments;
    void *context;
} system_call;

typedef struct plan_node {
    struct system_record *system; /* NULL for the start or end of a set */
    const struct symbol *symbol;
    bool ends_set;
} plan_node;

/* Why an edge exists: an `after` or `before`, else a conflict on `key`, else an exclusive system. */
typedef struct edge_reason {
    bool constraint;
    const struct key_record *key;
} edge_reason;

/* How a system's turn went in the latest run that was sampled. */
typedef struct sample {
    uint64_t start_ns;
    uint64_t duration_ns;
    uint32_t lane;
    bool ran;
} sample;

typedef enum pace_mode {
    PACE_FIXED_SERIAL, /* there is one thread, or no two systems could overlap */
    PACE_FIXED_SHARED, /* the executor is eager */
    PACE_UNKNOWN,      /* it may be heavy: time each system, and share the rest if it proves long */
    PACE_LIGHT,        /* too short to share, whatever its shape: time only the whole */
    PACE_LOPSIDED,     /* heavy, but too little of it can overlap */
    PACE_SHARED,
} pace_mode;

/* What a stage remembers of its cost. */
typedef struct stage_pace {
    pace_mode mode;
    uint32_t countdown; /* runs until the next measurement */
    uint64_t work_ns;   /* on one thread */
    uint64_t gain_ns;   /* what sharing would save if it were free */
} stage_pace;

typedef struct stage_plan {
    system_call *calls; /* the systems alone, in serial order */
    uint32_t call_count;
    uint32_t node_count;
    stage_pace pace;
    struct system_record **systems; /* beside `calls` */

    plan_node *nodes;
    adjacency successors;
    adjacency predecessors;
    edge_reason *reasons; /* beside `predecessors.nodes` */

    /* Room for runs to work in, with an entry for each node. */
    sample *samples;
    uint64_t *path_ns; /* the longest path from the node to the end of the stage */
    uint32_t *blockers;
    heap ready;
    heap ready_for_caller;
} stage_plan;

/* The steps of `prepare`. Each reports what is wrong with the schedule; a lack of memory only marks an arena
 * as exhausted. */

/* resolver.c: fills in every system's arguments and uses. */
bool ks_resolve(keel_scheduler *scheduler, arena *scratch);

/* order.c: fills in the plan's nodes, and gives the edges that `after` and `before` demand. */
bool ks_order_stage(keel_scheduler *scheduler, keel_stage stage, arena *scratch, edge_array *constraints);

/* plan.c: fills in the rest. */
bool ks_plan_stage(keel_scheduler *scheduler, stage_plan *plan, arena *scratch,
                   const edge_array *constraints);

/* pace.c */
void ks_pace_start(stage_plan *plan, const keel_executor *executor);
void ks_pace_learn_total(stage_plan *plan, uint32_t threads, uint64_t work_ns);
void ks_pace_learn_samples(stage_plan *plan, uint32_t threads);
uint64_t ks_pace_patience_ns(const stage_plan *plan);

/* run.c: brings a system's call up to date with its switch. */
void ks_bind_call(struct system_record *system);

/* profile.c: adds the samples of the run just ended to the timings and the trace. */
void ks_profile_record(keel_scheduler *scheduler, const stage_plan *plan);

#endif
