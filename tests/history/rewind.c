/* Holding ticks and going back to them, within the limits. */
#include "fixture.h"

TestSuite(rewind, .fini = tear_down);

Test(rewind, goes_back_to_each_tick_and_forward_again)
{
    start_history(0);
    uint64_t hashes[] = {play(""), play("1"), play("2"), play("0"), play("3")};
    assert_range(0, 4, 4);
    for (const char *digit = "20413"; *digit; digit++) {
        uint64_t tick = (uint64_t)(*digit - '0');
        cr_assert(keel_history_seek(game, tick));
        cr_assert_eq(keel_game_tick(game), tick);
        cr_assert_eq(keel_game_hash(game), hashes[tick]);
        cr_assert_eq(keel_snapshot_hash(keel_history_snapshot(game, tick)), hashes[tick]);
    }
    assert_range(0, 4, 4);
}

Test(rewind, a_new_tick_takes_the_place_of_later_ones_and_is_not_resimulated)
{
    start_history(0);
    play("12345");
    cr_assert(keel_history_seek(game, 2));
    cr_assert_eq(play("9"), straight_hash("129"));
    cr_assert_not(keel_game_resimulating(game));
    assert_range(0, 3, 3);
    cr_assert_null(keel_history_snapshot(game, 4));
}

Test(rewind, remembers_the_inputs)
{
    start_history(.ticks = 2);
    play("4567");
    Stick stick = {0};
    cr_assert(keel_past_input(game, 3, Stick, &stick));
    cr_assert_eq(stick.push, 6);
    cr_assert_not(keel_past_input(game, 1, Stick, &stick));
    cr_assert_not(keel_past_input(game, 5, Stick, &stick));
}

Test(rewind, the_oldest_ticks_go)
{
    start_history(.ticks = 3);
    play("12345678");
    assert_range(5, 8, 8);
    cr_assert_not(keel_history_seek(game, 4));
    assert_error(&errors, KEEL_ERROR_ABSENT, "tick 4", "holds ticks 5 to 8");
    cr_assert(keel_history_seek(game, 5));
    cr_assert_eq(keel_game_hash(game), straight_hash("12345"));
}

static void spawn_crowd(int32_t count)
{
    for (int32_t x = 0; x < count; x++)
        keel_spawn(keel_game_world(game), KEEL_VALUE(Body, x, INT32_MIN));
}

Test(rewind, keeps_to_its_bytes_as_the_game_grows)
{
    size_t budget = 2 << 20;
    start_history(.ticks = UINT32_MAX, .bytes = budget);
    for (int tick = 0; tick < 150; tick++) {
        spawn_crowd(50);
        play("1");
        cr_assert_leq(keel_history_describe(game).bytes, budget);
    }
    keel_history_info span = keel_history_describe(game);
    cr_assert(span.oldest > 100 && span.oldest < 149 && span.bytes > budget / 2);
    size_t sum = 0;
    for (uint64_t tick = span.oldest; tick <= span.newest; tick++)
        sum += keel_snapshot_size(keel_history_snapshot(game, tick));
    cr_assert_leq(sum, span.bytes);
    cr_assert(keel_history_seek(game, span.oldest));
    cr_assert_leq(keel_history_describe(game).bytes, budget);
}

Test(rewind, says_once_that_a_single_tick_is_too_large)
{
    start_history(.bytes = 1);
    play("123");
    assert_error(&errors, KEEL_ERROR_LIMIT, "one tick takes", "`bytes`");
    assert_range(3, 3, 3);
}

Test(rewind, a_steady_tick_allocates_nothing_under_either_limit)
{
    keel_history_config configs[] = {{.ticks = 7}, {.bytes = 1 << 20}};
    for (size_t index = 0; index < 2; index++) {
        start_history_with(configs[index]);
        spawn_crowd(2000);
        for (int tick = 0; tick < 100; tick++)
            play("1");
        size_t requests = heap.requests;
        for (int tick = 0; tick < 100; tick++)
            play("1");
        cr_assert_eq(heap.requests, requests);
        cr_assert_lt(keel_history_describe(game).oldest, 199);
    }
}

Test(rewind, the_hosts_changes_are_undone_unless_captured)
{
    start_history(0);
    uint64_t unchanged = play("12");
    keel_edit_state(game, Tally)->pushes = 50;
    cr_assert(keel_history_seek(game, 2));
    cr_assert_eq(keel_game_hash(game), unchanged);

    keel_edit_state(game, Tally)->pushes = 50;
    cr_assert(keel_history_capture(game));
    play("3");
    cr_assert(keel_history_seek(game, 2));
    cr_assert_eq(keel_state(game, Tally)->pushes, 50);

    cr_assert(keel_history_capture(game));
    assert_range(0, 2, 2);
}

Test(rewind, goes_on_after_the_host_restores_a_state_that_it_holds)
{
    start_history(0);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    play("12");
    cr_assert(keel_game_capture(game, snapshot));
    play("34");
    cr_assert(keel_game_restore(game, snapshot));
    play("7");
    assert_range(0, 3, 3);
    cr_assert_eq(keel_snapshot_hash(keel_history_snapshot(game, 3)), straight_hash("127"));
    keel_snapshot_destroy(snapshot);
}

Test(rewind, starts_afresh_after_the_host_restores_another_state)
{
    start_history(0);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    play("99");
    cr_assert(keel_game_capture(game, snapshot) && keel_history_seek(game, 0));
    play("1234");
    cr_assert(keel_game_restore(game, snapshot));
    assert_range(2, 2, 2);
    play("5");
    cr_assert(keel_history_seek(game, 2));
    cr_assert_eq(keel_game_hash(game), straight_hash("99"));
    keel_snapshot_destroy(snapshot);
}

Test(rewind, starts_afresh_after_a_load_even_of_a_tick_that_it_holds)
{
    start_history(.predicts = true);
    keel_bytes save = {0};
    play("12");
    cr_assert(keel_game_save_bytes(game, &save));
    play("3");
    correct(1, 9);
    cr_assert(keel_game_load_bytes(game, save.data, save.size, NULL));
    keel_bytes_destroy(&save);
    play("4");
    assert_range(2, 3, 2);
    correct(3, 5);
    cr_assert(keel_history_resimulate(game, NULL));
    cr_assert_eq(keel_game_hash(game), straight_hash("125"));
}

Test(rewind, revives_a_game_that_ran_out_of_memory)
{
    start_history(0);
    play("00");
    keel_set_input(game, Stick, 1);
    test_heap_fail_from(&heap, 1);
    cr_assert_not(keel_game_update(game));
    test_heap_recover(&heap);
    error_log_clear(&errors);
    cr_assert(keel_history_seek(game, 2));
    cr_assert_eq(play("1"), straight_hash("001"));
    assert_range(0, 3, 3);
}

Test(rewind, needs_its_module_and_a_running_game)
{
    assemble(&rules);
    start();
    cr_assert_not(keel_history_seek(game, 0));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_history_module");

    assemble(&rules, &keel_history_module);
    game = keel_builder_finish(builder);
    cr_assert_eq(keel_history_describe(game).bytes, 0);
    cr_assert_not(keel_history_seek(game, 0));
    assert_error(&errors, KEEL_ERROR_ABSENT, "holds nothing");
    cr_assert_not(keel_history_capture(game));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "has not started");
}

KEEL_SYSTEM(go_back, (game, own))
{
    cr_assert_not(keel_history_seek(own, 0));
}

Test(rewind, a_system_cannot_go_back)
{
    assemble(&rules, &keel_history_module);
    keel_add_system(builder, KEEL_UPDATE, go_back);
    start();
    cr_assert_eq(play("1"), straight_hash("1"));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "go_back", "inside a system");
    assert_range(0, 1, 1);
}

Test(rewind, a_standby_history_holds_ticks_only_while_it_is_awake)
{
    assemble(&rules, &keel_standby_history_module);
    start();
    play("12");
    assert_range(2, 2, 2);
    cr_assert_eq(keel_history_describe(game).bytes, 0);
    cr_assert_not(keel_history_capture(game));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "on standby");

    cr_assert(keel_history_set_awake(game, true));
    uint64_t third = play("3");
    play("4");
    assert_range(2, 4, 4);
    cr_assert(keel_history_seek(game, 3));
    cr_assert_eq(keel_game_hash(game), third);

    cr_assert(keel_history_set_awake(game, false));
    play("5");
    cr_assert_null(keel_history_snapshot(game, 3));
    cr_assert_eq(keel_history_describe(game).bytes, 0);
    cr_assert(keel_history_set_awake(game, true));
    assert_range(4, 4, 4);
}

Test(rewind, the_history_module_keeps_a_standby_history_awake)
{
    assemble(&rules, &keel_standby_history_module, &keel_history_module);
    start();
    play("1");
    cr_assert(keel_history_set_awake(game, false));
    play("2");
    assert_range(0, 2, 2);
}

Test(rewind, a_standby_history_cannot_predict)
{
    assemble(&rules, &keel_standby_history_module);
    keel_add_resource(builder, keel_history_config, .predicts = true);
    cr_assert_null(keel_builder_finish(builder));
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "cannot predict");
    error_log_clear(&errors);
}

typedef struct onlooker {
    int rests;
    uint64_t newest_held;
} onlooker;
KEEL_SERVICE(onlooker);

static void look_on(void *service)
{
    onlooker *seen = service;
    seen->rests++;
    seen->newest_held = keel_history_describe(game).newest;
    cr_assert(keel_game_check_idle(game, "look on"));
}

Test(rewind, a_game_rests_after_new_ticks_and_before_frames)
{
    onlooker seen = {0};
    assemble(&rules);
    keel_add_service(builder, onlooker, .instance = &seen, .at_rest = look_on);
    keel_add_module(builder, keel_history_module);
    keel_add_module(builder, keel_sync_test_module);
    keel_add_resource(builder, keel_history_config, .predicts = true);
    start();
    keel_game_render(game);
    cr_assert_eq(seen.rests, 1);
    play("1");
    cr_assert_eq(seen.rests, 2, "the sync test's second run is no rest, and does not hide the first");
    cr_assert_eq(seen.newest_held, 1, "the history has had its after_tick");

    correct(1, 5);
    cr_assert(keel_history_resimulate(game, NULL));
    cr_assert_eq(seen.rests, 2);
}
