/* Handing systems to the scheduler: what each reads and writes, and the function that gives it its turn. */
#include "system.h"

typedef ARRAY(keel_access) access_list;

/* Errors from the world are put down to the call: as the only one running or, among threads, by its thread.
 */
static inline void enter(keel_game *game, keel_call *call)
{
    if (game->deferring)
        call_enter(call);
    else
        game->current = call;
}

static inline void leave(keel_game *game, keel_call *call)
{
    if (game->deferring)
        call_leave(call);
    else
        game->current = NULL;
}

static inline bool run_routine(routine *routine)
{
    enter(routine->game, routine->lanes[0]);
    bool result = kg_routine_run(routine);
    leave(routine->game, routine->lanes[0]);
    return result;
}

bool kg_system_is_due(void *system)
{
    if (((system_entry *)system)->had_turn)
        return true;
    ARRAY_EACH(condition, ((system_entry *)system)->conditions)
        if (!run_routine(condition))
            return false;
    return true;
}

static void run_shared(void *const *arguments, void *context)
{
    (void)arguments;
    system_entry *system = context;
    if (UNLIKELY(system->had_turn))
        system->had_turn = false;
    else if (UNLIKELY(system->body.game->fusing) && system->fuses_with)
        kg_fusion_run(system);
    else
        run_routine(&system->body);
}

/* For a batch system whose parameters need no more than to be passed. A small game's tick is
 * mostly these. */
static void run_plain_batches(void *const *arguments, void *context)
{
    routine *body = &((system_entry *)context)->body;
    keel_game *game = body->game;
    if (UNLIKELY(game->fusing || (body->batch_list && !body->was_one_batch))) {
        run_shared(arguments, context);
        return;
    }
    const keel_visit visit = routine_visit(body);
    enter(game, visit.context);
    keel_query_each(visit.query, visit.batch, visit.visit, visit.context);
    leave(game, visit.context);
    body->was_one_batch = body->lanes[0]->batch_index + 1 <= 1;
}

static void run_exclusive(void *const *arguments, void *system)
{
    (void)arguments;
    routine *body = &((system_entry *)system)->body;
    keel_game *game = body->game;
    game->turn = KEEL_TURN_EXCLUSIVE;
    game->current = body->lanes[0];
    keel_world_unlock(game->world);
    keel_world_set_ticking(game->world, true);
    kg_routine_run(body);
    keel_world_set_ticking(game->world, false);
    keel_world_lock(game->world);
    game->current = NULL;
    game->turn = KEEL_TURN_SYSTEMS;
}

void kg_system_run(system_entry *system)
{
    (system->body.exclusive ? run_exclusive : run_shared)(NULL, system);
}

static bool append_access(keel_game *game, access_list *list, const claim *claim, bool writes)
{
    if (!RESERVE(game, list))
        return false;
    array_append(list, ((keel_access){claim->key, writes, claim->name}));
    return true;
}

static bool list_access(keel_game *game, const system_entry *system, access_list *list)
{
    bool ok = true;
    list->count = 0;
    ARRAY_EACH(claim, system->body.claims)
        ok = ok && append_access(game, list, claim, claim->mode != KEEL_ACCESS_READ);
    bool reads_world = system->body.reads_world;
    ARRAY_EACH(condition, system->conditions) {
        reads_world |= condition->reads_world;
        ARRAY_EACH(claim, condition->claims)
            ok = ok && append_access(game, list, claim, false);
    }

    /* Reading the whole world is reading every component that some system writes. */
    if (reads_world)
        ARRAY_EACH(other, game->systems)
            ARRAY_EACH(claim, (*other)->body.claims)
                if (claim->component && claim->mode != KEEL_ACCESS_READ &&
                    strcmp((*other)->stage, system->stage) == 0)
                    ok = ok && append_access(game, list, claim, false);
    return ok;
}

static void schedule(keel_game *game, system_entry *system, access_list *access)
{
    stage *stage = kg_stage_find(game, system->stage);
    if (!stage || !stage->id || !list_access(game, system, access))
        return;
    stage->system_count++;
    const keel_system_desc *desc = &system->desc;
    const routine *body = &system->body;
    bool plain = body->batch_query && !body->hooks.count && !body->reserves;
    keel_scheduler_add_system(game->scheduler,
                              &(keel_scheduler_system_desc){
                                  .name = desc->name,
                                  .stage = stage->id,
                                  .run = body->exclusive ? run_exclusive
                                         : plain         ? run_plain_batches
                                                         : run_shared,
                                  .context = system,
                                  .access = access->items,
                                  .access_count = access->count,
                                  .sets = desc->sets,
                                  .after = desc->after,
                                  .before = desc->before,
                                  .condition = {system->conditions.count ? kg_system_is_due : NULL, system},
                                  .disabled = desc->disabled,
                                  .exclusive = system->body.exclusive,
                                  .calling_thread = desc->calling_thread || system->body.renders,
                              });
}

void kg_systems_schedule(keel_game *game)
{
    access_list access = {0};
    ARRAY_EACH(system, game->systems)
        schedule(game, *system, &access);
    array_release(&game->allocator, &access);
}
