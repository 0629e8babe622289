/* The modules' stores, through capture and restore. */
#include "scene.h"
#include "with_snapshot.h"

TestSuite(snapshot, .init = set_up, .fini = clean_up);

enum {
    REPLAY_TICKS = 30
};

static void record_hashes(uint64_t *hashes)
{
    for (int tick = 0; tick < REPLAY_TICKS; tick++) {
        hashes[tick] = keel_game_hash(game);
        run_ticks(1);
    }
}

static void expect_replay(const uint64_t *expected)
{
    uint64_t hashes[REPLAY_TICKS];
    cr_assert(error_log_explain(&errors, keel_game_restore(game, snapshot)));
    record_hashes(hashes);
    cr_assert_arr_eq(hashes, expected, sizeof hashes);
}

Test(snapshot, every_store_plays_on_exactly_here_and_in_another_game)
{
    for (uint64_t tick = 0; tick <= SCENE_PERIOD; tick++) {
        build_scene(1, 1);
        start();
        run_ticks(tick);
        uint64_t expected[REPLAY_TICKS];
        cr_assert(keel_game_capture(game, snapshot));
        record_hashes(expected);
        cr_assert_eq(keel_snapshot_hash(snapshot), expected[0]);
        expect_replay(expected);
        keel_game_render(game);
        expect_replay(expected);

        /* With another seed, and with more timers than the snapshot knows. */
        build_scene(3, 2);
        start();
        for (int extra = 0; extra < 200; extra++)
            keel_timer_start(keel_game_timers(game), NULL);
        expect_replay(expected);
    }
}

Test(snapshot, rolling_back_allocates_nothing_once_warm)
{
    build_scene(1, 1);
    start();
    run_ticks(UINT64_C(4) * SCENE_PERIOD);
    cr_assert(keel_game_capture(game, snapshot));
    size_t requests = 0;
    for (int round = 0; round < 6; round++) {
        requests = round == 3 ? heap.requests : requests;
        run_ticks(SCENE_PERIOD);
        cr_assert(keel_game_restore(game, snapshot));
    }
    cr_assert_eq(heap.requests, requests);
}

Test(snapshot, time_and_streams_go_back_in_place)
{
    build(keel_core_module);
    start();
    run_ticks(3);
    const keel_time *time = keel_game_time(game);
    keel_random *early = keel_game_random(game, "early");
    keel_random_bits(early);
    cr_assert(keel_game_capture(game, snapshot));

    keel_random *late = keel_game_random(game, "late");
    const uint64_t draws[] = {keel_random_bits(early), keel_random_bits(late)};
    run_ticks(3);
    cr_assert(keel_game_restore(game, snapshot));
    cr_assert(time->tick == 3 && time->now_ns == 50 * KEEL_MILLISECOND);
    cr_assert(keel_random_bits(early) == draws[0] && keel_random_bits(late) == draws[1]);
}

Test(snapshot, real_time_is_neither_hashed_nor_rewound)
{
    build(keel_time_module);
    keel_add_resource(builder, keel_time_config, .step_ns = 10 * KEEL_MILLISECOND);
    start();
    cr_assert(keel_game_capture(game, snapshot));
    cr_assert(keel_game_set_time_scale(game, 2) && keel_game_advance(game, 3 * KEEL_MILLISECOND, NULL));
    cr_assert(keel_game_set_paused(game, true));
    cr_assert_eq(keel_game_hash(game), keel_snapshot_hash(snapshot));

    cr_assert(keel_game_restore(game, snapshot));
    cr_assert(keel_game_paused(game) && keel_game_time_scale(game) == 2);
    cr_assert(keel_game_set_paused(game, false) && keel_game_advance(game, 2 * KEEL_MILLISECOND, NULL));
    cr_assert_eq(keel_game_tick(game), 1);
}

KEEL_SYSTEM(draw_sparks, (random, "sparks", random), (call, call))
{
    *(uint64_t *)keel_call_context(call) = keel_random_bits(random);
}

static uint64_t second_draw_of_render(bool restoring)
{
    static uint64_t drawn;
    build(keel_random_module);
    keel_add_system(builder, KEEL_RENDER, draw_sparks, .context = &drawn);
    start();
    cr_assert(keel_game_capture(game, snapshot) && keel_game_render(game));
    uint64_t first = drawn;
    cr_assert(!restoring || keel_game_restore(game, snapshot));
    cr_assert(keel_game_render(game) && drawn != first);
    return drawn;
}

Test(snapshot, a_stream_of_render_goes_on_across_a_restore)
{
    uint64_t undisturbed = second_draw_of_render(false);
    cr_assert_eq(second_draw_of_render(true), undisturbed);
}

KEEL_SYSTEM(announce_tick, (event_writer, Hit, hits), (time, time))
{
    keel_send(hits, Hit, (int32_t)time->tick);
}

static void start_announcing(void)
{
    build(keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, announce_tick);
    keel_add_system(builder, KEEL_RENDER, note_hits);
    start();
    run_ticks(1);
    cr_assert(keel_game_capture(game, snapshot));
    run_ticks(1);
    keel_game_render(game);
    run_ticks(1);
    cr_assert(keel_game_restore(game, snapshot));
}

Test(snapshot, render_hears_no_tick_twice_but_listeners_and_the_host_are_not_muted)
{
    start_announcing();
    keel_subscribe(game, Hit, hear_hit, NULL);
    run_ticks(2);
    keel_emit(game, Hit, 9);
    run_ticks(1);
    keel_game_render(game);
    assert_trace("hits:1,2 heard:2 heard:3 heard:9 heard:4 hits:3,9,4");
}

Test(snapshot, render_hears_the_ticks_of_a_new_branch)
{
    start_announcing();
    cr_assert(keel_game_branch(game));
    run_ticks(1);
    keel_game_render(game);
    assert_trace("hits:1,2 hits:3,2");
}

static void expect_difference(const char *fragment)
{
    keel_snapshot *other = keel_snapshot_create(NULL);
    keel_difference difference;
    cr_assert(keel_game_capture(game, other) && keel_snapshot_diff(snapshot, other, &difference));
    cr_assert(strstr(difference.text, fragment), "%s", difference.text);
    keel_snapshot_destroy(other);
    cr_assert(keel_game_restore(game, snapshot));
}

Test(snapshot, a_diff_names_the_stream_or_the_event)
{
    build(keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    start();
    cr_assert(keel_game_capture(game, snapshot));
    keel_random_bits(keel_game_random(game, "weather"));
    expect_difference("weather");
    keel_emit(game, Hit, 1);
    expect_difference("unread Hit");
}

Test(snapshot, events_that_wait_for_an_unknown_reader_are_refused)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "score");
    start();
    keel_emit(game, Hit, 1);
    cr_assert(keel_game_capture(game, snapshot));

    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    start();
    keel_emit(game, Hit, 2);
    cr_assert_not(keel_game_restore(game, snapshot));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "reader score.hits of Hit");
    run_ticks(1);
    assert_trace("hits:2");
}
