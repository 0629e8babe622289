/* Playing and seeking. */
#include "fixture.h"

TestSuite(playback, .init = make_scratch_file, .fini = remove_scratch_file);

Test(playback, a_replay_plays_on_another_seed_and_thread_count)
{
    assert_plays_to(50, record(50, (keel_recording_desc){0}));
}

Test(playback, a_replay_describes_itself_and_gives_its_inputs_without_a_game)
{
    uint64_t last =
        record(25, (keel_recording_desc){.note = "level 3", .hash_interval = 5, .keyframe_interval = 10});
    keel_replay *replay = open_replay();
    keel_replay_info info = keel_replay_describe(replay);
    cr_assert_str_eq(info.note, "level 3");
    cr_assert(info.version == 1 && info.first_tick == 0 && info.last_tick == 25 && info.complete);
    cr_assert(info.input_count == 1 && info.keyframe_count == 3);
    cr_assert_str_eq(keel_replay_input_at(replay, 0), "Pad");
    cr_assert_null(keel_replay_input_at(replay, 1));

    uint64_t hash = 0;
    cr_assert(!keel_replay_get_hash(replay, 24, &hash) && !keel_replay_get_hash(replay, 26, &hash));
    cr_assert(keel_replay_get_hash(replay, 25, &hash) && hash == last);

    Pad pad;
    Pad expected = scripted(7, 0);
    cr_assert(keel_replay_get_input(replay, 7, KEEL_TYPE(Pad), &pad));
    cr_assert(pad.push == expected.push && pad.fire == expected.fire && pad.word[0] == expected.word[0]);
    cr_assert(pad.aims[0].x == expected.aims[0].x && pad.aims[1].y == expected.aims[1].y);
    cr_assert_eq(pad.scratch, 0, "a transient field is not recorded");
    cr_assert(!keel_replay_get_input(replay, 0, KEEL_TYPE(Pad), &pad));

    keel_keyframe keyframe;
    cr_assert(keel_replay_keyframe_at(replay, 2, &keyframe) && keyframe.tick == 20 && !keyframe.is_edit);
    cr_assert(!keel_replay_keyframe_at(replay, 3, &keyframe));
    assert_no_error(&errors);
    keel_replay_destroy(replay);
}

Test(playback, seeking_reaches_any_tick_in_any_order)
{
    enum {
        TICKS = 35
    };
    uint64_t hashes[TICKS + 1];
    keel_game *game = start_game((game_options){.seed = 5});
    for (int tick = 0; tick <= TICKS; tick++, play(game, 1, 0))
        hashes[tick] = keel_game_hash(game);

    record(TICKS, (keel_recording_desc){.keyframe_interval = 10});
    keel_replay *replay = open_replay();
    for (uint64_t step = 0; step <= TICKS; step++) {
        uint64_t tick = step * 17 % (TICKS + 1);
        cr_assert(keel_replay_seek(replay, game, tick, NULL));
        cr_assert(keel_game_tick(game) == tick && keel_game_hash(game) == hashes[tick]);
    }
    cr_assert(!keel_replay_seek(replay, game, TICKS + 1, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "tick 36", "from 0 to 35");
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

Test(playback, seeking_starts_from_the_nearest_keyframe)
{
    record(35, (keel_recording_desc){.keyframe_interval = 10});
    keel_replay *replay = open_replay();
    keel_game *game = start_game((game_options){.faulty_tick = 15});
    cr_assert(keel_replay_seek(replay, game, 25, NULL), "the faulty tick lies before the keyframe");
    cr_assert(!keel_replay_seek(replay, game, 17, NULL));
    assert_error(&errors, KEEL_ERROR_DESYNC, "at tick 15");
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

static void assert_differs(uint32_t hash_interval, uint64_t tick, const char *where)
{
    record(30, (keel_recording_desc){.hash_interval = hash_interval});
    keel_replay *replay = open_replay();
    keel_game *game = start_game((game_options){.faulty_tick = 12});
    play_back(replay, game);
    assert_error(&errors, KEEL_ERROR_DESYNC, path, where);
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_DIFFERS);
    cr_assert_eq(keel_game_tick(game), tick);
    cr_assert(!keel_replay_feed(replay, game));
    assert_no_error(&errors);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

Test(playback, the_first_tick_that_differs_is_reported_once)
{
    assert_differs(0, 12, "at tick 12:");
    assert_differs(60, 30, "at tick 30 (it last agreed at tick 0)");
    assert_differs(5, 15, "at tick 15 (it last agreed at tick 10)");
}

static bool feed(keel_game *game, void *replay)
{
    return keel_replay_feed(replay, game);
}

Test(playback, feed_drives_advance)
{
    uint64_t hash = record(20, (keel_recording_desc){0});
    keel_replay *replay = open_replay();
    keel_game *game = start_game((game_options){0});
    cr_assert(keel_replay_seek(replay, game, 0, NULL));
    for (int frame = 0; frame < 12; frame++)
        cr_assert(keel_game_advance(game, 50 * KEEL_MILLISECOND, &(keel_advance_desc){feed, replay}));
    cr_assert(keel_replay_playback(replay) == KEEL_PLAYBACK_ENDED && keel_game_hash(game) == hash);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

Test(playback, feeding_needs_a_seek_first)
{
    record(3, (keel_recording_desc){0});
    keel_replay *replay = open_replay();
    keel_game *game = start_game((game_options){0});
    cr_assert(!keel_replay_feed(replay, game));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "keel_replay_seek");
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_FAILED);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

KEEL_STATE(OtherPad, named("Pad"), (int16_t, push));
KEEL_STATE(Wheel, (float, turn));

static void assert_refused_by_game_with(const keel_type *input, keel_error_code code, const char *cause)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&errors)});
    if (input)
        keel_builder_add_input(builder, input, NULL);
    keel_game *game = keel_builder_finish(builder);
    cr_assert(keel_game_start(game));
    uint64_t hash = keel_game_hash(game);

    keel_replay *replay = open_replay();
    cr_assert(!keel_replay_seek(replay, game, 0, NULL));
    assert_error(&errors, code, path, cause);
    cr_assert_eq(keel_game_hash(game), hash);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}

Test(playback, a_game_with_other_inputs_is_refused_and_left_alone)
{
    record(3, (keel_recording_desc){0});
    assert_refused_by_game_with(KEEL_TYPE(OtherPad), KEEL_ERROR_TYPE,
                                "{push:int8,fire:bool,aims:{x:float,y:double}[2],word:text[4]}");
    assert_refused_by_game_with(KEEL_TYPE(Wheel), KEEL_ERROR_NOT_FOUND, "no input Wheel");
    assert_refused_by_game_with(NULL, KEEL_ERROR_NOT_FOUND, "another game");
}

Test(playback, a_replay_of_format_version_1_still_plays)
{
    uint64_t hash = record(12, (keel_recording_desc){.note = "sample", .keyframe_interval = 8});
    keel_replay *replay = keel_replay_load(SAMPLE_REPLAY, NULL);
    keel_game *game = start_game((game_options){0});
    play_back(replay, game);
    cr_assert(keel_replay_playback(replay) == KEEL_PLAYBACK_ENDED && keel_game_hash(game) == hash);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
}
