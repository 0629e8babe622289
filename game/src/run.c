/* The lifecycle: start, ticks, frames, stop. */
#include "service.h"

keel_turn keel_game_turn(const keel_game *game)
{
    return game ? game->turn : KEEL_TURN_HOST;
}

bool keel_game_check_exclusive(const keel_game *game, const char *doing)
{
    if (!game)
        return FAIL(game, ARGUMENT, "cannot %s: the game is NULL", doing);
    if (game->turn == KEEL_TURN_RENDER)
        return FAIL(game, LOCKED, "cannot %s in RENDER, which must not change the simulation", doing);
    if (game->turn == KEEL_TURN_SYSTEMS)
        return FAIL(game, LOCKED,
                    "cannot %s while systems are running; declare it as a parameter, or make the "
                    "system exclusive with a `game` parameter",
                    doing);
    return true;
}

bool kg_check_host(const keel_game *game, const char *doing)
{
    if (!game)
        return FAIL(game, ARGUMENT, "cannot %s: the game is NULL", doing);
    if (game->turn != KEEL_TURN_HOST)
        return FAIL(game, LIFECYCLE, "cannot %s from inside a system or a service's callback", doing);
    if (keel_world_locked(game->world))
        return FAIL(game, LOCKED, "cannot %s while a loop over its world is open, or from inside a notice",
                    doing);
    return true;
}

bool kg_check_running(const keel_game *game, const char *doing)
{
    if (!kg_check_host(game, doing))
        return false;
    return game->phase == PHASE_RUNNING ||
           FAIL(game, LIFECYCLE, "cannot %s: the game %s", doing,
                game->phase == PHASE_STOPPED ? "has stopped" : "has not started; call keel_game_start first");
}

bool keel_game_check_idle(const keel_game *game, const char *doing)
{
    if (!kg_check_running(game, doing))
        return false;
    return !game->broken || FAIL(game, INCOMPLETE,
                                 "cannot %s: an earlier tick or flush could not finish, as when memory runs "
                                 "out; restore a snapshot",
                                 doing);
}

void keel_game_invalidate(keel_game *game)
{
    if (game)
        __atomic_store_n(&game->broken, true, __ATOMIC_RELAXED);
}

static void enter(keel_game *game)
{
    game->turn = KEEL_TURN_EXCLUSIVE;
    game->depth++;
}

static void leave(keel_game *game)
{
    game->depth--;
    game->turn = KEEL_TURN_HOST;
}

static inline void call_services(const keel_game *game, occasion occasion)
{
    for (const callback *callback = game->callbacks[occasion]; callback; callback = callback->next)
        callback->run(callback->instance);
}

static inline void call_services_until_broken(const keel_game *game, occasion occasion)
{
    for (const callback *callback = game->callbacks[occasion]; callback && !game->broken;
         callback = callback->next)
        callback->run(callback->instance);
}

/* Not under another callback, whose service would be caught halfway. */
static inline void rest(keel_game *game)
{
    if (!game->callbacks[OCCASION_AT_REST] || game->depth)
        return;
    game->depth++;
    call_services_until_broken(game, OCCASION_AT_REST);
    game->depth--;
}

bool keel_game_run_exclusive(keel_game *game, const char *doing, bool (*run)(void *context), void *context)
{
    if (!keel_game_check_exclusive(game, doing))
        return false;
    if (!run)
        return FAIL(game, ARGUMENT, "cannot %s: the function is NULL", doing);
    if (game->turn == KEEL_TURN_EXCLUSIVE)
        return run(context);

    game->turn = KEEL_TURN_EXCLUSIVE;
    keel_world_set_ticking(game->world, true);
    bool result = run(context);
    keel_world_set_ticking(game->world, false);
    game->turn = KEEL_TURN_HOST;
    return result;
}

bool keel_game_start(keel_game *game)
{
    if (!kg_check_host(game, "start the game"))
        return false;
    if (game->phase != PHASE_BUILT)
        return FAIL(game, LIFECYCLE, "cannot start the game: it %s",
                    game->phase == PHASE_RUNNING ? "is already running"
                                                 : "has stopped, and cannot start again");
    if (game->broken)
        return FAIL(game, INCOMPLETE,
                    "cannot start the game: an earlier start or flush could not finish, as when memory runs "
                    "out; build another");

    enter(game);
    if (kg_services_start(game)) {
        if (!game->broken)
            kg_stages_run(game, CADENCE_STARTUP);
        if (game->broken)
            kg_services_stop(game, game->created.count);
        /* STARTUP cannot be undone, so a game that fails there cannot try again. */
        game->phase = game->broken ? PHASE_STOPPED : PHASE_RUNNING;
    }
    game->turn = KEEL_TURN_HOST;
    ARRAY_EACH(service, game->created)
        if ((*service)->desc.after_start && game->phase == PHASE_RUNNING)
            (*service)->desc.after_start((*service)->instance);
    leave(game);
    return game->phase == PHASE_RUNNING;
}

bool keel_game_update(keel_game *game)
{
    if (!keel_game_check_idle(game, "update the game"))
        return false;

    enter(game);
    game->may_capture = true;
    call_services(game, OCCASION_BEFORE_TICK);
    game->may_capture = false;

    game->tick++;
    game->resimulating = game->tick <= game->frontier;
    game->frontier = game->resimulating ? game->frontier : game->tick;
    bool is_new = !game->resimulating;
    kg_inputs_latch(game);
    keel_world_set_ticking(game->world, true);
    call_services(game, OCCASION_BEGIN_TICK);
    keel_world_set_ticking(game->world, false);
    kg_stages_run(game, CADENCE_TICK);

    game->turn = KEEL_TURN_HOST;
    call_services_until_broken(game, OCCASION_AFTER_TICK);
    leave(game);
    if (is_new)
        rest(game);
    return !game->broken;
}

bool keel_game_render(keel_game *game)
{
    if (!kg_check_running(game, "render the game"))
        return false;
    rest(game);
    enter(game);
    kg_stages_run(game, CADENCE_RENDER);
    leave(game);
    return true;
}

static bool check_outermost(const keel_game *game, const char *doing)
{
    return kg_check_host(game, doing) &&
           (!game->depth || FAIL(game, LIFECYCLE, "cannot %s from inside a service's callback", doing));
}

bool keel_game_stop(keel_game *game)
{
    if (!check_outermost(game, "stop the game") || !kg_check_running(game, "stop the game"))
        return false;
    enter(game);
    kg_stages_run(game, CADENCE_SHUTDOWN);
    kg_services_stop(game, game->created.count);
    game->phase = PHASE_STOPPED;
    leave(game);
    return true;
}

bool keel_game_destroy(keel_game *game)
{
    if (!game)
        return true;
    if (!check_outermost(game, "destroy the game"))
        return false;
    if (game->phase == PHASE_RUNNING)
        keel_game_stop(game);
    kg_game_release(game);
    return true;
}

uint64_t keel_game_tick(const keel_game *game)
{
    return game ? game->tick : 0;
}

keel_world *keel_game_world(const keel_game *game)
{
    return game ? game->world : NULL;
}

bool keel_game_profile(keel_game *game, const keel_profile_desc *desc)
{
    return kg_check_host(game, "profile the game") && keel_scheduler_profile(game->scheduler, desc);
}

const keel_scheduler *keel_game_scheduler(const keel_game *game)
{
    return game ? game->scheduler : NULL;
}

const keel_heap *keel_game_heap(const keel_game *game)
{
    return game ? &game->heap : NULL;
}

const keel_allocator *keel_game_allocator(const keel_game *game)
{
    return game ? &game->allocator : NULL;
}
