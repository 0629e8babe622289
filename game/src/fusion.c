/* Running neighbouring batch systems together, chunk by chunk, so that a large world passes through the cache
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

/* Errors must come in serial order, and these are how a system would report some. */
static bool may_report(const keel_function *function)
{
    static const char *const silent[] = {"batch", "resource", "optional_resource", "read", "data",
                                         "time",  "mode"};
    for (size_t index = 0; index < function->parameter_count; index++) {
        size_t kind = 0;
        while (kind < sizeof silent / sizeof silent[0] &&
               strcmp(function->parameters[index].kind, silent[kind]) != 0)
            kind++;
        if (kind == sizeof silent / sizeof silent[0])
            return true;
    }
    return false;
}

static bool can_fuse(const system_entry *system)
{
    bool can = system->body.batch_query && !system->on_demand && keeps_to_itself(&system->body) &&
               !may_report(system->body.function);
    ARRAY_EACH(condition, system->conditions)
        can = can && keeps_to_itself(condition);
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
    return keel_world_count(game->world) >= LEAST_ENTITIES && !game->profiling && !game->tracer.after_system;
}

void kg_fusion_run(system_entry *first)
{
    keel_visit visits[KEEL_MAX_VISITS];
    size_t count = 0;
    for (system_entry *system = first; system && count < KEEL_MAX_VISITS; system = system->fuses_with) {
        if (system != first && !(system->enabled && kg_system_is_due(system)))
            continue;
        system->has_run = system != first;
        visits[count++] = routine_visit(&system->body);
    }
    keel_queries_each(visits, count);
}
