/* The inspector's service: taking turns with the game, and keeping history only while someone looks. */
#include "inspector.h"

/* Once a turn has taken this long, it leaves the rest of the queue for the next. */
#define BUDGET_NS (2 * KEEL_MILLISECOND)
#define DEFAULT_LINGER_NS (120 * KEEL_SECOND)

enum {
    /* A history copies the whole game, tick after tick, so in a larger one it waits to be asked for. */
    MOST_ENTITIES_KEPT_UNASKED = 20000
};

static void answer(keel_inspector *inspector, request *request, int64_t deadline_ns)
{
    request->inspector = inspector;
    request->game = inspector->game;
    request->deadline_ns = deadline_ns;
    request->unfinished = false;
    if (request->route->flags & ROUTE_EDITS)
        ki_edit(request);
    else
        request->route->answer(request);
}

static void attend(keel_inspector *inspector)
{
    keel_game *game = inspector->game;
    inspector->attended = true;
    inspector->history_borrowed = ki_has_history(game);
    if (keel_world_count(keel_game_world(game)) <= MOST_ENTITIES_KEPT_UNASKED)
        keel_history_set_awake(game, true);
    inspector->history_optional = !ki_has_history(game);
    ki_timings_follow(&inspector->timings, game);
}

static void fall_idle(keel_inspector *inspector)
{
    inspector->attended = false;
    if (!inspector->history_borrowed)
        keel_history_set_awake(inspector->game, false);
    ki_timings_stop(&inspector->timings, inspector->game);
    ki_server_rest(&inspector->server);
}

__attribute__((noinline)) static void take_turn(keel_inspector *inspector)
{
    if (inspector->attended)
        ki_timings_follow(&inspector->timings, inspector->game);

    int64_t now_ns = ki_now_ns();
    int64_t deadline_ns = now_ns + BUDGET_NS;
    for (request *request; now_ns < deadline_ns && (request = ki_server_take(&inspector->server));) {
        if (!inspector->attended)
            attend(inspector);
        answer(inspector, request, deadline_ns);
        ki_server_give_back(&inspector->server, request);
        inspector->asked_ns = now_ns = ki_now_ns();
    }
    inspector->timings.sampled_tick = keel_game_tick(inspector->game); /* a seek is no tick to sample */

    if (now_ns - inspector->asked_ns > inspector->config.linger_ns && !keel_game_paused(inspector->game))
        fall_idle(inspector);
}

static void at_rest(void *service)
{
    keel_inspector *inspector = service;
    if (UNLIKELY(atomic_load_explicit(&inspector->server.wanted, memory_order_relaxed)))
        take_turn(inspector);
}

KEEL_SERVICE_INIT(keel_inspector_init, keel_inspector, inspector,
                  (optional_resource, keel_inspector_config, given), (call, call))
{
    inspector->game = keel_call_game(call);
    inspector->config = given ? *given : (keel_inspector_config){0};
    if (!inspector->config.linger_ns)
        inspector->config.linger_ns = DEFAULT_LINGER_NS;
    return inspector->config.linger_ns > 0 ||
           keel_call_fail(call, KEEL_ERROR_ARGUMENT, "keel_inspector_config has a negative linger_ns");
}

static bool start(void *service)
{
    keel_inspector *inspector = service;
    if (!ki_server_start(&inspector->server, inspector->config.port,
                         keel_game_error_handler(inspector->game)))
        return false;
    if (!inspector->config.quiet) {
        printf("inspector: %s\n", inspector->server.url);
        fflush(stdout);
    }
    return true;
}

static void stop(void *service)
{
    keel_inspector *inspector = service;
    ki_server_stop(&inspector->server);
    ki_timings_release(&inspector->timings);
    buffer_release(NULL, &inspector->rooms[0]);
    buffer_release(NULL, &inspector->rooms[1]);
}

const char *keel_inspector_url(const keel_game *game)
{
    const keel_inspector *inspector = keel_service(game, keel_inspector);
    return inspector && inspector->server.daemon ? inspector->server.url : NULL;
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_time_module);
    keel_add_module(builder, keel_standby_history_module);
    keel_add_service(builder, keel_inspector, .size = sizeof(keel_inspector),
                     .init = KEEL_FUNCTION(keel_inspector_init), .start = start, .stop = stop,
                     .at_rest = at_rest);
}

const keel_module keel_inspector_module = {.name = "keel.inspector", .install = install};
