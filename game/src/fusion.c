/* Running neighbouring batch systems together, batch by batch, so that a large world passes through the cache
 * once instead of once for each. They must touch nothing but their own rows and what none of them writes;
 * then no system can tell. It is for one thread: with more, each system's batches are shared out instead. */
#include "system.h"

/* Whether it has no effect, and sees no component, outside its batch. */
static bool keeps_to_itself(const routine *routine)
{
    if (routine->exclusive || routine->in_order || routine->reads_world || routine->hooks.count)
        return false;
    ARRAY_EACH(claim, routine->claims)
        if (!claim->by_batch && (claim->component || claim->mode != KEEL_ACCESS_READ))
            return false;
    return true;
}

static bool writes_lists(const keel_query_type *query)
{
    for (uint32_t index = 0; query && index < query->term_count; index++) {
        const keel_term *term = &query->terms[index];
        if ((term->kind == KEEL_TERM_WRITE || term->kind == KEEL_TERM_OPTIONAL_WRITE) &&
            keel_type_has_lists(term->component))
            return true;
    }
    return false;
}

/* Errors must come in serial order. */
static bool may_report(const routine *routine)
{
    for (size_t index = 0; index < routine->function->parameter_count; index++) {
        const keel_parameter *parameter = &routine->function->parameters[index];
        if (!kg_kind_find(routine->game, parameter->kind)->passive || writes_lists(parameter->query))
            return true;
    }
    return false;
}

static bool can_fuse(const system_entry *system)
{
    bool can = system->body.batch_query && !system->on_demand && keeps_to_itself(&system->body) &&
               !may_report(&system->body);
    ARRAY_EACH(condition, system->conditions)
        can = can && keeps_to_itself(condition) && !may_report(condition);
    return can;
}

void kg_fusion_plan(keel_game *game)
{
    for (size_t index = 1; !game->threaded && index < game->systems.count; index++) {
        system_entry *earlier = game->systems.items[index - 1];
        system_entry *later = game->systems.items[index];
        if (can_fuse(earlier) && can_fuse(later) && strcmp(earlier->stage, later->stage) == 0)
            earlier->fuses_with = later;
    }
}

bool kg_fusion_pays(const keel_game *game)
{
    /* A smaller world stays in the cache from one system to the next. */
    enum {
        LEAST_ENTITIES = 16384
    };
    return keel_world_count(game->world) >= LEAST_ENTITIES && !game->tracer.after_system &&
           !keel_scheduler_profiling(game->scheduler).timings;
}

static void run_as_current(void *context)
{
    keel_call *call = context;
    call->routine->game->current = call;
    kg_call_run_batch(call);
}

void kg_fusion_run(system_entry *first)
{
    keel_game *game = first->body.game;
    keel_visit visits[KEEL_MAX_VISITS];
    size_t count = 0;
    for (system_entry *system = first; system && count < KEEL_MAX_VISITS; system = system->fuses_with) {
        bool due = system == first || (system->enabled && kg_system_is_due(system));
        system->had_turn = system != first && system->enabled;
        if (due) {
            visits[count] = routine_visit(&system->body);
            visits[count++].visit = run_as_current;
        }
    }
    keel_query_each_fused(visits, count);
    game->current = NULL;
}
