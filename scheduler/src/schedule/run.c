/* Running a stage: in a plain loop, or shared among threads along the plan's graph. */
#include "executor/cost.h"
#include "executor/executor.h"
#include "schedule/scheduler.h"

#define NODE_BITS 32

typedef struct shared_run {
    shared_work work;
    keel_executor *executor;
    stage_plan *plan;
    bool sampled;
} shared_run;

static bool take_turn(const system_record *system)
{
    const keel_scheduler_condition *condition = &system->condition;
    if (!system->enabled || (condition->holds && !condition->holds(condition->context)))
        return false;
    system->run(system->arguments, system->context);
    return true;
}

static void run_if_due(void *const *arguments, void *context)
{
    (void)arguments;
    take_turn(context);
}

void ks_bind_call(system_record *system)
{
    if (system->enabled && !system->condition.holds)
        *system->call = (system_call){system->run, system->arguments, system->context};
    else
        *system->call = (system_call){run_if_due, NULL, system};
}

static sample take_sampled_turn(const system_record *system, uint32_t lane)
{
    uint64_t start_ns = ks_clock_ns();
    bool ran = take_turn(system);
    return (sample){start_ns, ks_clock_ns() - start_ns, lane, ran};
}

static void run_serial(const stage_plan *plan)
{
    const system_call *end = plan->calls + plan->call_count;
    for (const system_call *call = plan->calls; call != end; call++)
        call->run(call->arguments, call->context);
}

/* Stops early once it has run for `patience_ns`. Returns the first node that it did not reach. */
static uint32_t run_serial_sampled(stage_plan *plan, uint64_t patience_ns)
{
    uint64_t elapsed_ns = 0;
    uint32_t node = 0;
    for (; node < plan->node_count && elapsed_ns < patience_ns; node++) {
        if (!plan->nodes[node].system)
            continue;
        plan->samples[node] = take_sampled_turn(plan->nodes[node].system, 0);
        elapsed_ns += plan->samples[node].duration_ns;
    }
    return node;
}

/* The node with the longest path ahead of it goes first, and among equals the earliest. */
static void make_ready(stage_plan *plan, uint32_t node)
{
    const system_record *system = plan->nodes[node].system;
    heap *queue = system && system->calling_thread ? &plan->ready_for_caller : &plan->ready;
    ks_heap_push(queue, smaller(plan->path_ns[node], UINT32_MAX) << NODE_BITS | (UINT32_MAX - node));
}

static uint32_t take_ready(heap *queue)
{
    return UINT32_MAX - (uint32_t)ks_heap_pop(queue);
}

static void publish_counts(shared_run *run)
{
    run->work.unclaimed = run->plan->ready.count;
    run->work.reserved = run->plan->ready_for_caller.count;
}

static void run_unlocked(shared_run *run, uint32_t node, uint32_t lane)
{
    stage_plan *plan = run->plan;
    bool sampled = run->sampled;
    publish_counts(run);
    ks_unlock_and_summon(run->executor);
    if (sampled)
        plan->samples[node] = take_sampled_turn(plan->nodes[node].system, lane);
    else
        take_turn(plan->nodes[node].system);
    ks_lock(run->executor);
}

static void take_nodes(shared_work *work, uint32_t lane, bool is_owner)
{
    shared_run *run = (shared_run *)work;
    stage_plan *plan = run->plan;
    const adjacency *successors = &plan->successors;
    for (;;) {
        heap *queue = is_owner && plan->ready_for_caller.count > 0 ? &plan->ready_for_caller : &plan->ready;
        if (queue->count == 0)
            break;
        uint32_t node = take_ready(queue);
        if (plan->nodes[node].system)
            run_unlocked(run, node, lane);
        for (size_t i = successors->first[node]; i < successors->first[node + 1]; i++) {
            if (--plan->blockers[successors->nodes[i]] == 0)
                make_ready(plan, successors->nodes[i]);
        }
    }
    publish_counts(run);
}

/* The nodes before `first_node` have already run. */
static void run_shared(keel_executor *executor, stage_plan *plan, uint32_t first_node, bool sampled)
{
    for (uint32_t node = first_node; node < plan->node_count; node++)
        plan->blockers[node] = neighbour_count(&plan->predecessors, node);
    for (size_t i = 0; i < plan->successors.first[first_node]; i++)
        plan->blockers[plan->successors.nodes[i]]--;
    for (uint32_t node = first_node; node < plan->node_count; node++) {
        if (plan->blockers[node] == 0)
            make_ready(plan, node);
    }
    shared_run run = {{.take_part = take_nodes}, executor, plan, sampled};
    publish_counts(&run);
    ks_share(executor, &run.work);
}

static bool measurement_is_due(stage_pace *pace)
{
    if (pace->mode == PACE_FIXED_SERIAL || pace->mode == PACE_FIXED_SHARED)
        return false;
    if (pace->countdown == 0)
        return true;
    pace->countdown--;
    return false;
}

static void run_plan(keel_scheduler *scheduler, stage_plan *plan)
{
    keel_executor *executor = scheduler->executor;
    pace_mode mode = plan->pace.mode;
    bool measured = measurement_is_due(&plan->pace);
    bool sampled = scheduler->profile.on || (measured && mode != PACE_LIGHT);

    if (mode == PACE_SHARED || mode == PACE_FIXED_SHARED) {
        run_shared(executor, plan, 0, sampled);
    } else if (sampled) {
        uint32_t reached = run_serial_sampled(plan, ks_pace_patience_ns(plan));
        if (reached < plan->node_count)
            run_shared(executor, plan, reached, true);
    } else if (measured) {
        uint64_t start_ns = ks_clock_ns();
        run_serial(plan);
        ks_pace_learn_total(plan, executor->desc.threads, ks_clock_ns() - start_ns);
    } else {
        run_serial(plan);
    }

    if (measured && sampled)
        ks_pace_learn_samples(plan, executor->desc.threads);
    if (scheduler->profile.on)
        ks_profile_record(scheduler, plan);
}

static bool run_stages(keel_scheduler *scheduler, keel_stage first, keel_stage last, const char *call)
{
    if (!scheduler->prepared)
        return ks_check_prepared(scheduler, call);
    if (first == 0 || first > last || last > scheduler->stages.count)
        return ks_fail(&scheduler->on_error, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                       "%s: there is no stage %u%s; use one from keel_scheduler_add_stage", call,
                       (unsigned)(first ? last : first), first > last ? " after the first" : "");
    float_mode mode = ks_float_mode_reset();
    for (keel_stage stage = first; stage <= last; stage++)
        if (scheduler->stages.items[stage - 1].plan.call_count > 0)
            run_plan(scheduler, &scheduler->stages.items[stage - 1].plan);
    ks_float_mode_restore(mode);
    return true;
}

bool keel_scheduler_run(keel_scheduler *scheduler, keel_stage stage)
{
    return begin_activity(scheduler, RUNNING, __func__) &&
           end_activity(scheduler, run_stages(scheduler, stage, stage, __func__));
}

bool keel_scheduler_run_stages(keel_scheduler *scheduler, keel_stage first, keel_stage last)
{
    return begin_activity(scheduler, RUNNING, __func__) &&
           end_activity(scheduler, run_stages(scheduler, first, last, __func__));
}
