/* A value means the same wherever a module takes one, as it does in keel_entity_set. */
#include "fixture.h"

#include <keel/modules/history.h>

TestSuite(value, .fini = tear_down);

KEEL_LIST(Stops, int32_t);
KEEL_EVENT(Route, (Stops, stops), (keel_string, name));

static const Hit *const no_hit = NULL;

KEEL_SYSTEM(send_no_hit, (event_writer, Hit, hits))
{
    keel_send_from(hits, Hit, no_hit);
}

Test(value, a_null_event_is_the_default)
{
    build(keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, send_no_hit);
    start();
    keel_subscribe(game, Hit, hear_hit, NULL);
    cr_assert(keel_emit_from(game, Hit, no_hit) && keel_send_event_from(game, Hit, no_hit));
    cr_assert(keel_start_timer(keel_game_timers(game), .event = KEEL_VALUE_FROM(Hit, no_hit)));
    run_ticks(1);
    assert_trace("heard:7 heard:7 heard:7 heard:7");
}

Test(value, a_null_component_in_a_command_is_the_default)
{
    build(keel_commands_module);
    start();
    keel_entity entity = keel_spawn(keel_game_world(game), KEEL_VALUE(Hit, 1));
    cr_assert(keel_cmd_set_from(keel_game_commands(game), entity, Hit, no_hit));
    run_ticks(1);
    Hit hit;
    cr_assert(keel_get(keel_game_world(game), entity, Hit, &hit) && hit.damage == 7);
}

static void apply_hit(keel_game *applied_in, const void *payload)
{
    hear_hit(applied_in, payload, "hit");
}

static void apply_route(keel_game *applied_in, const void *payload)
{
    (void)applied_in;
    const Route *route = payload;
    note("route:%u\"%s\"", (unsigned)route->stops.count, route->name.text);
}

static void apply_ping(keel_game *applied_in, const void *payload)
{
    (void)applied_in;
    note("ping:%d", payload != NULL);
}

static bool spawn_letter(keel_game *applied_in, const void *payload, keel_entity entity,
                         const keel_edit *edits, size_t count)
{
    note("letter:%d", *((const Letter *)payload)->number);
    return keel_entity_spawn_reserved(keel_game_world(applied_in), entity, edits, count);
}

static keel_commands *start_with_commands(void)
{
    build_on(1, NULL);
    keel_add_command(builder, Hit, apply_hit);
    keel_add_command(builder, Route, apply_route);
    keel_add_command(builder, Ping, apply_ping);
    keel_add_command(builder, Letter, .spawn = spawn_letter);
    start();
    return keel_game_commands(game);
}

Test(value, a_null_or_missing_payload_is_the_default_also_after_a_restore)
{
    keel_commands *commands = start_with_commands();
    cr_assert(keel_cmd_custom_from(commands, Hit, no_hit) && keel_cmd_custom(commands, Hit));
    cr_assert(keel_cmd_custom(commands, Route) && keel_cmd_custom(commands, Ping));
    keel_entity entity = keel_commands_custom_spawn(commands, KEEL_TYPE(Letter), NULL);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, snapshot));
    for (int round = 0; round < 2; round++) {
        run_ticks(1);
        assert_trace("hit:7 hit:7 route:0\"\" ping:0 letter:0");
        cr_assert(keel_alive(keel_game_world(game), entity) && keel_game_restore(game, snapshot));
    }
    keel_snapshot_destroy(snapshot);
}

Test(value, a_default_payload_that_is_not_recorded_leaves_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        keel_commands *commands = start_with_commands();
        uint64_t before = keel_game_hash(game);
        letter_copies_until_failure = 1;
        cr_assert_not(keel_commands_custom_spawn(commands, KEEL_TYPE(Letter), NULL));
        assert_error(&errors, KEEL_ERROR_CALLBACK, "copy hook of Letter");
        cr_assert_eq(keel_game_hash(game), before);

        commands = start_with_commands();
        test_heap_fail_at(&heap, failures + 1);
        bool taken = keel_commands_custom_spawn(commands, KEEL_TYPE(Letter), NULL);
        refused = test_heap_recover(&heap);
        cr_assert(taken != refused && live_letters == taken && (keel_game_hash(game) == before) == refused);
        if (refused)
            assert_out_of_memory(&errors);
    }
    cr_assert_gt(failures, 0);
}

Test(value, a_null_correction_of_an_input_is_the_default)
{
    build(keel_history_module);
    keel_add_resource(builder, keel_history_config, .predicts = true);
    keel_add_input(builder, Hit, 1);
    start();
    run_ticks(1);
    cr_assert(keel_correct_input_from(game, 1, Hit, no_hit) && keel_history_resimulate(game, NULL));
    cr_assert_eq(keel_state(game, Hit)->damage, 7);
}

static int32_t stop;
static const Route endless = {.stops = {.items = &stop, .count = KEEL_MAX_LENGTH + 1}};

KEEL_SYSTEM(send_endless, (event_writer, Route, routes))
{
    note("%d", keel_send_from(routes, Route, &endless));
}

KEEL_SYSTEM(time_endless, (timers, timers))
{
    note("%d", keel_start_timer(timers, .event = KEEL_VALUE_FROM(Route, &endless)) != 0);
}

Test(value, an_event_with_too_long_a_list_is_refused_and_the_game_goes_on)
{
    const keel_function *const systems[] = {KEEL_FUNCTION(send_endless), KEEL_FUNCTION(time_endless)};
    for (size_t index = 0; index < 2; index++) {
        build(keel_core_module);
        keel_builder_add_system(builder, KEEL_UPDATE, systems[index], NULL);
        start();
        run_ticks(1);
        assert_trace("0");
        assert_error(&errors, KEEL_ERROR_LIMIT, systems[index]->name, "Route is longer than");
    }
    cr_assert_not(keel_emit_from(game, Route, &endless));
    assert_error(&errors, KEEL_ERROR_LIMIT, "Route is longer than");
}
