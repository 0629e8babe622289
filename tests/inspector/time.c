/* Pausing, stepping, going back, and reading the past. */
#include "fixture.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

TestSuite(timeline, .init = set_up, .fini = tear_down, .timeout = 300);

static uint64_t tick_after_a_frame(void)
{
    cr_assert(keel_game_advance(game, 17 * KEEL_MILLISECOND, NULL));
    return keel_game_tick(game);
}

Test(timeline, a_pause_holds_the_game_and_a_step_runs_one_tick)
{
    expect("POST pause", NULL);
    assert_at("/paused", "true");
    cr_assert_eq(tick_after_a_frame(), 0);
    expect("POST step", NULL);
    tick_after_a_frame();
    cr_assert_eq(tick_after_a_frame(), 1);
    expect("POST resume", NULL);
    cr_assert_eq(tick_after_a_frame(), 2);
}

Test(timeline, seeking_goes_both_ways_until_the_game_resumes)
{
    watch_ticks(3);
    uint64_t third = keel_game_hash(game);
    run_ticks(5);
    uint64_t eighth = keel_game_hash(game);
    expect("POST seek?tick=3", NULL);
    assert_at("/newest", "8");
    cr_assert(keel_game_hash(game) == third && tick_after_a_frame() == 3);
    expect("POST seek?tick=8", NULL);
    cr_assert_eq(keel_game_hash(game), eighth);

    expect("POST seek?tick=3", NULL);
    expect("POST resume", NULL);
    cr_assert_eq(tick_after_a_frame(), 4);
    cr_assert_eq(keel_history_describe(game).newest, 4);
    run_ticks(4);
    cr_assert_eq(keel_game_hash(game), eighth);
}

Test(timeline, an_edit_belongs_to_its_tick_and_replaces_the_later_ones)
{
    watch_ticks(5);
    expect("POST seek?tick=3", NULL);
    expect("PUT field?entity=0v1&component=Cargo&path=crates", "99");
    assert_at("/newest", "3");
    expect("POST seek?tick=2", NULL);
    cr_assert_eq(cargo().crates, 7);
    expect("POST seek?tick=3", NULL);
    cr_assert_eq(cargo().crates, 99);
}

Test(timeline, a_field_is_plotted_with_gaps_where_it_was_absent)
{
    watch_ticks(2);
    keel_set(world, ship, Shield, 8);
    keel_despawn(world, buoy);
    run_ticks(1);
    expect("GET plot?entity=0v1&component=Position&path=x", NULL);
    assert_at("/values", "[0,1,2,3]");
    expect("GET plot?entity=0v1&component=Shield&path=points", NULL);
    assert_at("/values", "[null,null,null,8]");
    expect("GET plot?state=Score&path=points", NULL);
    assert_at("/values", "[0,10,20,30]");
    expect("GET plot", NULL);
    assert_at("/values", "[3,3,3,2]");
    expect("GET entity?entity=2v1&tick=2", NULL);
    assert_each("/values", "type", "Handle Position");
}

Test(timeline, changes_name_each_entity_component_and_field)
{
    watch_ticks(1);
    keel_despawn(world, buoy);
    keel_spawn(world, KEEL_DEFAULT(Shield));
    keel_enable(world, ship, Lit, false);
    keel_add(world, ship, Shield);
    keel_set_field(world, ship, Cargo, stops, KEEL_ITEMS(Stops, {4, 0}));
    keel_remove(world, turret, Position);
    run_ticks(2);

    expect("GET changes?from=1&to=3", NULL);
    assert_at("/data/0/fields", "[{\"path\":\"points\",\"from\":10,\"to\":30}]");
    assert_each("/entities", "entity", "0v1 2v2 1v1 2v1");
    assert_each("/entities", "change", "changed spawned changed despawned");
    assert_each("/entities/0/changes", "name", "Cargo Lit Position Shield");
    assert_each("/entities/0/changes", "change", "changed disabled changed added");
    assert_each("/entities/0/changes/0/fields", "path", "stops stops[0].port");
    assert_each("/entities/0/changes/0/fields", "to", "1 4");
    assert_each("/entities/2/changes", "change", "removed");

    expect("GET changes?from=1&to=3&component=Lit", NULL);
    assert_each("/entities/0/changes", "name", "Lit");
    assert_at("/total", "1");
    expect("GET changes?from=1&to=3&change=changed&offset=1", NULL);
    assert_each("/entities", "entity", "1v1");
}

Test(timeline, a_change_to_a_hidden_field_does_not_show)
{
    keel_game_enable(game, "sail", false);
    watch_ticks(1);
    keel_set_field(world, ship, Cargo, secret, 1);
    run_ticks(1);
    expect("GET changes?from=1&to=2", NULL);
    assert_at("/total", "0");
    cr_assert_null(strstr(got.body, "cheat"));
}

Test(timeline, a_save_is_of_the_tick_on_show)
{
    watch_ticks(4);
    expect("POST seek?tick=2", NULL);
    uint64_t hash = keel_game_hash(game);
    expect("GET save", NULL);
    cr_assert(strstr(got.head, "attachment; filename=tick-2.save"));

    build_rules();
    start();
    cr_assert(keel_game_load_bytes(game, got.body, got.size, NULL));
    cr_assert_eq(keel_game_hash(game), hash);
}

Test(timeline, the_sync_test_finds_no_fault_with_an_edit)
{
    build(.port = 0);
    keel_add_module(builder, keel_sync_test_module);
    start();
    watch_ticks(2);
    expect("PUT field?state=Score&path=points", "1");
    run_ticks(2);
    expect("POST seek?tick=3", NULL);
    run_ticks(1);
    cr_assert_null(keel_sync_test_mismatch(game));
    cr_assert_eq(keel_state(game, Score)->points, 21);
}

static bool is_kept(void)
{
    bool timed = keel_scheduler_profiling(keel_game_scheduler(game)).timings;
    cr_assert_eq(timed, keel_history_describe(game).bytes > 0);
    return timed;
}

Test(timeline, history_and_timings_are_kept_only_while_someone_looks)
{
    build(.linger_ns = 1);
    start();
    run_ticks(2);
    cr_assert_not(is_kept());
    expect("POST pause", NULL);
    run_ticks(2);
    cr_assert(is_kept(), "a pause outlasts the lingering");
    expect("POST resume", NULL);
    while (is_kept())
        run_ticks(1);
    expect("POST pause", NULL);
    cr_assert_eq(keel_history_describe(game).oldest, keel_game_tick(game));
}

Test(timeline, a_games_own_history_reaches_back_before_the_first_look)
{
    build(.linger_ns = 1);
    keel_add_module(builder, keel_history_module);
    start();
    run_ticks(3);
    expect("GET status", NULL);
    run_ticks(3);
    expect("POST seek?tick=1", NULL);
    assert_refused("PUT history", "false", 409, "the game's own");
}

Test(timeline, a_standby_history_that_the_game_woke_is_left_awake)
{
    build(.linger_ns = 1);
    start();
    cr_assert(keel_history_set_awake(game, true));
    expect("GET status", NULL);
    while (keel_scheduler_profiling(keel_game_scheduler(game)).timings)
        run_ticks(1);
    cr_assert_not_null(keel_history_snapshot(game, keel_game_tick(game)));
}

Test(timeline, a_large_game_has_no_history_until_it_is_asked_for)
{
    for (int count = 0; count < 20000; count++)
        keel_spawn(world, KEEL_DEFAULT(Position));
    watch_ticks(2);
    expect("PUT field?state=Score&path=points", "1");
    assert_at("/history_bytes", "0");
    assert_at("/history_optional", "true");
    assert_at("/oldest", "2");
    assert_at("/newest", "2");
    assert_refused("POST seek?tick=2", NULL, 410, "no history");

    expect("PUT history", "true");
    run_ticks(1);
    expect("POST seek?tick=2", NULL);
    cr_assert_eq(keel_state(game, Score)->points, 1);
    expect("PUT history", "false");
    assert_at("/history_bytes", "0");
}

Test(timeline, a_game_that_cannot_be_copied_hears_so_once_and_can_still_be_edited)
{
    handles_refuse_copies = true;
    expect("GET status", NULL);
    assert_error_among(&errors, KEEL_ERROR_CALLBACK, "Handle");
    error_log_clear(&errors);
    run_ticks(2);
    expect("PUT field?state=Score&path=points", "1");
    assert_at("/history_bytes", "0");
}

Test(timeline, a_changed_input_is_told_from_a_state)
{
    expect("GET status", NULL);
    keel_set_input(game, Stick, 4);
    run_ticks(1);
    expect("GET changes?from=0&to=1", NULL);
    assert_each("/data", "name", "Score Stick");
    assert_each("/data", "role", "state input");
}
