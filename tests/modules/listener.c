/* Listeners: subscribing, emitting and the dispatch. */
#include "fixture.h"

TestSuite(listener, .fini = tear_down);

static void start_events(void)
{
    build(keel_event_module);
    start();
}

static void hear_ping(keel_game *heard_in, const void *event, void *context)
{
    (void)heard_in;
    (void)context;
    note(event ? "ping with a value" : "ping");
}

Test(listener, an_emit_is_heard_at_once_in_order_of_subscription_and_not_again)
{
    start_events();
    keel_subscribe(game, Hit, hear_hit, "first");
    keel_subscribe(game, Hit, hear_hit, "second");
    keel_subscribe(game, Ping, hear_ping, NULL);
    keel_emit(game, Hit, 3);
    keel_emit(game, Ping);
    assert_trace("first:3 second:3 ping");
    run_ticks(1);
    assert_trace("");
}

KEEL_SYSTEM(send_mixed, (event_writer, Hit, hits), (event_writer, Ping, pings))
{
    keel_send(hits, Hit, 1);
    keel_send(pings, Ping);
    keel_send(hits, Hit, 2);
    note("sent");
}

Test(listener, sent_events_of_all_types_are_heard_in_order_in_update_post)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_STARTUP, send_mixed, .name = "at_startup");
    keel_add_system(builder, KEEL_UPDATE_LAST, send_mixed);
    start();
    keel_send_event(game, Hit);
    keel_subscribe(game, Ping, hear_ping, NULL);
    keel_subscribe(game, Hit, hear_hit, NULL);
    run_ticks(1);
    assert_trace("sent sent heard:1 ping heard:2 heard:7 heard:1 ping heard:2");
}

static void spawn_on_ping(keel_game *heard_in, const void *event, void *context)
{
    (void)event;
    *(keel_entity *)context = keel_cmd_spawn(keel_game_commands(heard_in), KEEL_VALUE(Health, 1));
}

Test(listener, its_commands_apply_in_the_same_tick)
{
    build(keel_core_module);
    start();
    keel_entity spawned = KEEL_NULL_ENTITY;
    keel_subscribe(game, Ping, spawn_on_ping, &spawned);
    keel_send_event(game, Ping);
    run_ticks(1);
    cr_assert(keel_has(keel_game_world(game), spawned, Health));
}

static void rearrange(keel_game *heard_in, const void *event, void *context)
{
    (void)event;
    const keel_subscription *doomed = context;
    cr_assert(keel_game_unsubscribe(heard_in, doomed[0]) && keel_game_unsubscribe(heard_in, doomed[1]));
    cr_assert_not(keel_game_unsubscribe(heard_in, doomed[0]));
    for (int added = 0; added < 3; added++)
        keel_subscribe(heard_in, Hit, hear_hit, "new");
}

Test(listener, subscriptions_can_change_during_a_dispatch)
{
    start_events();
    keel_subscription doomed[2];
    doomed[0] = keel_subscribe(game, Hit, rearrange, doomed);
    doomed[1] = keel_subscribe(game, Hit, hear_hit, "gone");
    keel_subscription stays = keel_subscribe(game, Hit, hear_hit, "stays");
    keel_send_event(game, Hit, .damage = 1);
    keel_send_event(game, Hit, .damage = 2);
    run_ticks(1);
    assert_trace("stays:1 stays:2 new:2 new:2 new:2");

    cr_assert(keel_game_unsubscribe(game, stays));
    cr_assert_not(keel_game_unsubscribe(game, stays) || keel_game_unsubscribe(game, 0));
    keel_emit(game, Hit, 3);
    assert_trace("new:3 new:3 new:3");
}

static void emit_again(keel_game *heard_in, const void *event, void *deepest)
{
    int32_t damage = ((const Hit *)event)->damage;
    *(int32_t *)deepest = damage;
    keel_emit(heard_in, Hit, damage + 1);
    cr_assert_eq(((const Hit *)event)->damage, damage);
}

Test(listener, endless_emitting_stops_at_the_stated_depth)
{
    start_events();
    int32_t deepest = 0;
    keel_subscribe(game, Hit, emit_again, &deepest);
    cr_assert(keel_emit(game, Hit, 1));
    cr_assert_eq(deepest, KEEL_MAX_EVENT_DEPTH);
    assert_error(&errors, KEEL_ERROR_LIMIT, "emit Hit", "nested 64 deep");
}

static void send_again(keel_game *heard_in, const void *event, void *latest)
{
    *(int32_t *)latest = ((const Hit *)event)->damage;
    keel_send_event(heard_in, Hit, .damage = *(int32_t *)latest + 1);
}

Test(listener, endless_sending_is_cut_off_and_goes_on_in_the_next_tick)
{
    start_events();
    int32_t latest = 0;
    keel_subscribe(game, Hit, send_again, &latest);
    keel_send_event(game, Hit, .damage = 1);
    for (int32_t tick = 1; tick <= 2; tick++) {
        run_ticks(1);
        cr_assert_eq(latest, tick * KEEL_MAX_EVENT_DEPTH);
        assert_error(&errors, KEEL_ERROR_LIMIT, "still sending Hit");
    }
}

Test(listener, the_host_cannot_queue_without_bound)
{
    start_events();
    size_t accepted = 0;
    while (accepted <= KEEL_DEFAULT_EVENT_CAPACITY && keel_send_event(game, Hit))
        accepted++;
    cr_assert_eq(accepted, KEEL_DEFAULT_EVENT_CAPACITY);
    assert_error(&errors, KEEL_ERROR_LIMIT, "send Hit", "waiting for a tick");
    run_ticks(1);
    cr_assert(keel_send_event(game, Hit));
}

KEEL_SYSTEM(emit_unannounced, (call, call))
{
    keel_emit(keel_call_game(call), Hit, 1);
}

Test(listener, misuse_is_named)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, emit_unannounced);
    keel_add_system(builder, KEEL_RENDER, emit_unannounced, .name = "drawn");
    start();
    keel_subscribe(game, Hit, hear_hit, NULL);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_LOCKED, "emit_unannounced", "emit an event");
    keel_game_render(game);
    assert_error(&errors, KEEL_ERROR_LOCKED, "drawn", "RENDER");
    assert_trace("");
    cr_assert_eq(keel_subscribe(game, Hit, NULL, NULL), 0);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "Hit", "listener is NULL");
    cr_assert_not(keel_game_emit(game, NULL, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "type is NULL");

    build_on(1, NULL);
    start();
    cr_assert_not(keel_emit(game, Ping));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_event_module");
}

KEEL_SYSTEM(pass_on, (event_writer, Hit, hits))
{
    keel_send_from(hits, Hit, &(Hit){.damage = 3});
}

Test(listener, an_event_can_come_from_a_pointer)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, pass_on);
    start();
    keel_subscribe(game, Hit, hear_hit, NULL);
    cr_assert(keel_send_event_from(game, Hit, &(Hit){.damage = 2}));
    cr_assert(keel_emit_from(game, Hit, &(Hit){.damage = 1}));
    run_ticks(1);
    assert_trace("heard:1 heard:2 heard:3");
}
