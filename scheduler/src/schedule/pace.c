/* Decides whether a stage is worth sharing.
 *
 * However many threads there are, a stage takes as long as its longest path, and as long as its
 * calling-thread systems together. Sharing pays if what it saves beyond that exceeds its own cost. Knowing
 * the longest path takes the time of each system, so that is measured only once the total shows that the
 * answer could be yes. */
#include "executor/cost.h"
#include "executor/executor.h"
#include "schedule/scheduler.h"

/* Handing out one node: the lock, the queue, and their cache lines changing processors. */
#define HANDOVER_NS 250

/* A stage of unknown cost has proved long once it has run for this many times the cost of sharing it. */
#define PATIENCE 4

typedef struct stage_shape {
    uint64_t work_ns;
    uint64_t serial_ns; /* the least that it could take on unlimited threads */
} stage_shape;

static uint64_t sharing_cost_ns(const stage_plan *plan)
{
    return WAKE_NS + (uint64_t)plan->node_count * HANDOVER_NS;
}

/* Also renews `path_ns`, by which a shared run chooses among ready systems. */
static stage_shape measure_shape(stage_plan *plan)
{
    const adjacency *successors = &plan->successors;
    uint64_t work_ns = 0;
    uint64_t caller_ns = 0;
    uint64_t longest_ns = 0;
    for (uint32_t node = plan->node_count; node-- > 0;) {
        const system_record *system = plan->nodes[node].system;
        uint64_t own_ns = plan->samples[node].duration_ns;
        uint64_t rest_ns = 0;
        for (size_t i = successors->first[node]; i < successors->first[node + 1]; i++)
            rest_ns = larger(rest_ns, plan->path_ns[successors->nodes[i]]);
        plan->path_ns[node] = own_ns + rest_ns;
        longest_ns = larger(longest_ns, own_ns + rest_ns);
        work_ns += own_ns;
        caller_ns += system && system->calling_thread ? own_ns : 0;
    }
    return (stage_shape){work_ns, larger(longest_ns, caller_ns)};
}

void ks_pace_start(stage_plan *plan, const keel_executor *executor)
{
    /* With equal costs, the shape shows whether any two systems could ever overlap. */
    for (uint32_t node = 0; node < plan->node_count; node++)
        plan->samples[node].duration_ns = plan->nodes[node].system ? 1 : 0;
    stage_shape shape = measure_shape(plan);
    if (keel_executor_threads(executor) == 1 || shape.serial_ns == shape.work_ns)
        plan->pace.mode = PACE_FIXED_SERIAL;
    else
        plan->pace.mode = executor->desc.eager ? PACE_FIXED_SHARED : PACE_UNKNOWN;
}

/* Whether the stage would be worth sharing if its work divided perfectly. */
static bool is_heavy(const stage_plan *plan, uint32_t threads)
{
    return plan->pace.work_ns - plan->pace.work_ns / threads > sharing_cost_ns(plan);
}

void ks_pace_learn_total(stage_plan *plan, uint32_t threads, uint64_t work_ns)
{
    stage_pace *pace = &plan->pace;
    pace->work_ns = remember(pace->work_ns, work_ns);
    pace->mode = is_heavy(plan, threads) ? PACE_UNKNOWN : PACE_LIGHT;
    pace->countdown = runs_to_skip(pace->work_ns, 2);
}

void ks_pace_learn_samples(stage_plan *plan, uint32_t threads)
{
    stage_pace *pace = &plan->pace;
    stage_shape shape = measure_shape(plan);
    pace->work_ns = remember(pace->work_ns, shape.work_ns);
    pace->gain_ns = remember(pace->gain_ns, shape.work_ns - larger(shape.serial_ns, shape.work_ns / threads));
    if (!is_heavy(plan, threads)) {
        *pace = (stage_pace){.mode = PACE_LIGHT, .work_ns = pace->work_ns};
        return;
    }
    pace->mode = pace->gain_ns > sharing_cost_ns(plan) ? PACE_SHARED : PACE_LOPSIDED;
    pace->countdown = runs_to_skip(pace->work_ns, (uint64_t)2 * plan->call_count);
}

uint64_t ks_pace_patience_ns(const stage_plan *plan)
{
    return plan->pace.mode == PACE_UNKNOWN ? PATIENCE * sharing_cost_ns(plan) : UINT64_MAX;
}
