/* The routes that change the game. */
#include "fixture.h"

#include <keel/modules/replay.h>

#include <unistd.h>

TestSuite(editing, .init = set_up, .fini = tear_down, .timeout = 300);

#define CARGO "entity=0v1&component=Cargo&path="

Test(editing, each_kind_of_field_takes_a_value_and_the_rest_stay)
{
    expect("PUT field?" CARGO "crates", "255");
    expect("PUT field?" CARGO "serial", "18446744073709551613");
    expect("PUT field?" CARGO "sealed", "true");
    expect("PUT field?" CARGO "mood", "\"ANGRY\"");
    expect("PUT field?" CARGO "owner", "\"2v1\"");
    expect("PUT field?" CARGO "heading[1]", " -2.5\r\n");
    expect("PUT field?" CARGO "code", "\"xyz\"");
    expect("PUT field?" CARGO "label", "\"<b>silk</b> and spices\"");
    expect("PUT field?" CARGO "stops[1].port", "-9");
    expect("PUT field?" CARGO "key", "\"00ff\"");
    expect("PUT field?" CARGO "cached", "\"inf\"");

    Cargo value = cargo();
    cr_assert(value.crates == 255 && value.serial == UINT64_MAX - 2 && value.sealed && value.mood == ANGRY);
    cr_assert(value.owner == buoy && value.heading.x == 0 && value.heading.y == -2.5f &&
              value.heading.z == 0);
    cr_assert_str_eq(value.code, "xyz");
    cr_assert_str_eq(value.label.text, "<b>silk</b> and spices");
    cr_assert(value.stops.items[0].port == 1 && value.stops.items[1].port == -9);
    cr_assert(value.key[0] == 0 && value.key[1] == 0xff && isinf(value.cached));
    cr_assert(value.secret == 5553 && value.stops.items[1].bribe == 5552);
}

Test(editing, a_state_is_edited_as_a_component_is)
{
    expect("PUT field?state=Score&path=leader", "\"Grace\"");
    expect("PUT field?state=Score&path=points&at=0", "5");
    run_ticks(1);
    cr_assert_eq(keel_state(game, Score)->points, 15);
    cr_assert_str_eq(keel_state(game, Score)->leader.text, "Grace");
}

Test(editing, a_list_gains_and_loses_items)
{
    expect("POST item?" CARGO "stops", NULL);
    expect("DELETE item?index=0&" CARGO "stops", NULL);
    Stops stops = cargo().stops;
    cr_assert(stops.count == 2 && stops.items[0].bribe == 5552 && stops.items[1].port == 0);
}

Test(editing, components_are_added_switched_and_removed)
{
    Shield shield;
    expect("PUT component?entity=0v1&component=Shield", NULL);
    cr_assert(keel_get(world, ship, Shield, &shield) && shield.points == 40);
    expect("PUT enabled?entity=0v1&component=Lit", "false");
    cr_assert(keel_has(world, ship, Lit) && !keel_enabled(world, ship, Lit));
    expect("DELETE component?entity=0v1&component=Cargo", NULL);
    cr_assert_not(keel_has(world, ship, Cargo));
}

Test(editing, a_link_goes_through_its_relation)
{
    const keel_links *hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    expect("PUT field?entity=1v1&component=keel.parent&path=target", "\"2v1\"");
    cr_assert(keel_links_sources(hierarchy, buoy).first == turret && !keel_has(world, ship, keel_children));
    assert_refused("PUT field?entity=1v1&component=keel.parent&path=target", "\"1v1\"", 409,
                   "cannot link 1v1 to 1v1");
    expect("DELETE component?entity=1v1&component=keel.parent", NULL);
    cr_assert_eq(keel_links_sources(hierarchy, buoy).count, 0);
}

Test(editing, a_system_is_switched_off_and_on)
{
    expect("PUT enabled?system=score", "false");
    run_ticks(2);
    expect("GET timings", NULL);
    assert_at("/disabled", "[\"score\"]");
    expect("PUT enabled?system=score", "true");
    run_ticks(1);
    cr_assert_eq(keel_state(game, Score)->points, 10);
}

Test(editing, a_recording_plays_back_with_its_edits_and_rewinds)
{
    char path[] = "/tmp/keel-inspector-XXXXXX";
    close(mkstemp(path));
    build(.port = 0);
    keel_add_module(builder, keel_replay_module);
    start();
    cr_assert(keel_recording_start(game, path, NULL));
    watch_ticks(3);
    expect("PUT field?entity=0v1&component=Position&path=x", "500");
    assert_at("/recording", "true");
    run_ticks(4);
    expect("POST seek?tick=5", NULL);
    expect("PUT component?entity=0v1&component=Shield", NULL);
    expect("PUT enabled?system=score", "false");
    run_ticks(3);
    uint64_t recorded = keel_game_hash(game);

    build_rules();
    start();
    keel_replay *replay = keel_replay_load(path, NULL);
    unlink(path);
    cr_assert(replay && keel_replay_seek(replay, game, 0, NULL));
    while (keel_replay_feed(replay, game))
        run_ticks(1);
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_ENDED);
    cr_assert(keel_game_tick(game) == 8 && keel_game_hash(game) == recorded);
    keel_replay_destroy(replay);
}

Test(editing, scrubbing_stops_where_the_recording_starts)
{
    char path[] = "/tmp/keel-inspector-XXXXXX";
    close(mkstemp(path));
    build(.port = 0);
    keel_add_module(builder, keel_replay_module);
    start();
    watch_ticks(3);
    cr_assert(keel_recording_start(game, path, NULL));
    unlink(path);
    run_ticks(3);
    assert_refused("POST seek?tick=2", NULL, 409, "would erase the recording, which starts at tick 3");
    expect("POST seek?tick=3", NULL);
    cr_assert(keel_recording_stop(game));
    expect("POST seek?tick=2", NULL);
}

Test(editing, a_read_only_inspector_refuses_every_edit_but_moves_in_time)
{
    static const char *const edits[][2] = {
        {"PUT field?" CARGO "crates", "1"},
        {"POST item?" CARGO "stops", NULL},
        {"DELETE item?index=0&" CARGO "stops", NULL},
        {"PUT component?entity=0v1&component=Shield", NULL},
        {"DELETE component?entity=0v1&component=Lit", NULL},
        {"PUT enabled?entity=0v1&component=Lit", "false"},
        {"PUT enabled?system=sail", "false"},
    };
    build(.read_only = true);
    start();
    watch_ticks(2);
    for (size_t index = 0; index < sizeof edits / sizeof *edits; index++)
        assert_refused(edits[index][0], edits[index][1], 403, "read-only");
    expect("POST seek?tick=1", NULL);
}
