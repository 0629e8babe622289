/* Running a system outside the schedule, from code that has the game to itself. */
#include "system.h"

static void run_system(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    system_entry *system = context;
    keel_game *game = system->body.game;
    keel_call *caller = game->current;

    game->turn = KEEL_TURN_SYSTEMS;
    keel_world_lock(game->world);
    bool due = kg_system_is_due(system);
    game->current = system->body.lanes[0];
    if (due && !system->body.exclusive)
        kg_routine_run(&system->body);
    keel_world_unlock(game->world);
    game->turn = KEEL_TURN_EXCLUSIVE;
    if (due && system->body.exclusive)
        kg_routine_run(&system->body);
    game->current = caller;
}

static bool check_runnable(const system_entry *system)
{
    keel_game *game = system->body.game;
    if (system->running)
        return FAIL(game, LIFECYCLE, "cannot run the system %s from inside itself", system->desc.name);
    if (system->enabled && system->body.exclusive && keel_world_locked(game->world))
        return FAIL(game, LOCKED, "cannot run the exclusive system %s inside a loop or a notice",
                    system->desc.name);
    return true;
}

static bool run_once(void *context)
{
    system_entry *system = context;
    keel_game *game = system->body.game;
    if (!check_runnable(system))
        return false;

    /* Logs are delivered in the order of the schedule, where this system has no place. Nothing else is
     * running, so the errors that wait can go now, and its own as they come. */
    bool deferring = game->deferring;
    game->deferring = false;
    if (game->logged)
        kg_errors_deliver(game);

    /* A loop of one item on no executor runs here, in the floating-point mode that a stage would have. */
    system->running = true;
    if (system->enabled)
        keel_executor_parallel_for(NULL,
                                   &(keel_parallel_desc){.count = 1, .run = run_system, .context = system});
    system->running = false;
    game->deferring = deferring;
    return true;
}

static bool check_built(const keel_game *game, const char *name)
{
    /* A build that has failed despawns what its services made, and that needs no second message. */
    return game->phase != PHASE_BUILDING ||
           (!game->failed &&
            FAIL(game, LIFECYCLE,
                 "cannot run %s before the builder has finished; wait for the service's start", name));
}

bool keel_call_run(keel_call *call)
{
    if (!call)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot run a system: the call is NULL");
    const routine *routine = call->routine;
    if (!routine->system || routine != &routine->system->body || !routine->system->on_demand)
        return FAIL(routine->game, ARGUMENT, "cannot run %s: it is not a system of an on-demand stage",
                    routine->name);
    return check_built(routine->game, routine->name) &&
           keel_game_run_exclusive(routine->game, "run a system", run_once, routine->system);
}

static bool is_in(const system_entry *system, const stage *stage)
{
    return system->on_demand && strcmp(system->stage, stage->name) == 0;
}

bool keel_game_run_stage(keel_game *game, const char *name)
{
    if (!keel_game_check_exclusive(game, "run a stage"))
        return false;
    const stage *stage = kg_stage_find(game, name);
    if (!stage)
        return FAIL(game, NOT_FOUND, "cannot run the stage %s: there is none of that name",
                    name ? name : "NULL");
    if (stage->cadence != CADENCE_ON_DEMAND)
        return FAIL(game, ARGUMENT, "cannot run the stage %s: it was not added with .on_demand = true", name);

    if (!check_built(game, name))
        return false;
    if (game->turn == KEEL_TURN_HOST && game->phase != PHASE_RUNNING)
        return FAIL(game, LIFECYCLE, "cannot run the stage %s: the game %s", name,
                    game->phase == PHASE_STOPPED ? "has stopped"
                                                 : "has not started; call keel_game_start first");
    ARRAY_EACH(system, game->systems)
        if (is_in(*system, stage) && !check_runnable(*system))
            return false;

    bool ok = true;
    ARRAY_EACH(system, game->systems)
        if (ok && is_in(*system, stage))
            ok = keel_call_run((*system)->body.lanes[0]);
    return ok;
}
