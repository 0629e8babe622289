/* Running a tick's systems one at a time, with a tracer looking on. */
#include "system.h"

bool keel_game_set_tracer(keel_game *game, const keel_tracer *tracer)
{
    if (!game)
        return FAIL(game, ARGUMENT, "cannot set a tracer: the game is NULL");
    if (game->phase != PHASE_BUILDING && !kg_check_host(game, "set a tracer"))
        return false;
    if (tracer && game->tracer.after_system)
        return FAIL(game, DUPLICATE, "cannot set a tracer: the game has one already; remove that first");
    game->tracer = tracer ? *tracer : (keel_tracer){0};
    return true;
}

void kg_tracer_call(keel_game *game, const char *system)
{
    game->may_capture = true;
    game->turn = KEEL_TURN_EXCLUSIVE;
    keel_world_unlock(game->world);
    game->tracer.after_system(game, system, game->tracer.context);
    keel_world_lock(game->world);
    game->turn = KEEL_TURN_SYSTEMS;
    game->may_capture = false;
}

static void run_traced(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    system_entry *system = context;
    if (!kg_system_is_due(system))
        return;
    kg_system_run(system);
    kg_tracer_call(system->body.game, system->desc.name);
}

void kg_systems_trace(keel_game *game, const stage *stage)
{
    /* A loop of one item on no executor runs here, in the floating-point mode that the scheduler would
     * set. */
    ARRAY_EACH(system, game->systems)
        if ((*system)->enabled && strcmp((*system)->stage, stage->name) == 0)
            keel_executor_parallel_for(
                NULL, &(keel_parallel_desc){.count = 1, .run = run_traced, .context = *system});
}
