/* Recording, and what rewinding, loading and editing do to it. */
#include "fixture.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

#include <signal.h>
#include <sys/resource.h>

TestSuite(recording, .init = make_scratch_file, .fini = remove_scratch_file);

static keel_game *start_recording(const keel_module *extra)
{
    keel_game *game = start_game((game_options){.seed = 5, .extra = extra});
    cr_assert(keel_recording_start(game, path, &(keel_recording_desc){.keyframe_interval = 8}));
    return game;
}

/* Ends the game, and checks that its recording spans these ticks and arrives at the same state. */
static void assert_recorded(keel_game *game, uint64_t first_tick, uint64_t last_tick)
{
    uint64_t hash = keel_game_hash(game);
    cr_assert(keel_recording_stop(game) && !keel_recording_active(game));
    keel_game_destroy(game);
    keel_replay *replay = open_replay();
    cr_assert(keel_replay_describe(replay).complete);
    cr_assert_eq(keel_replay_describe(replay).first_tick, first_tick);
    keel_replay_destroy(replay);
    assert_plays_to(last_tick, hash);
}

Test(recording, it_can_start_in_mid_game)
{
    keel_game *game = start_game((game_options){0});
    play(game, 10, 0);
    cr_assert(keel_recording_start(game, path, NULL) && keel_recording_active(game));
    play(game, 10, 0);
    cr_assert_eq(keel_recording_first_tick(game), 10);
    assert_recorded(game, 10, 20);
}

Test(recording, rewinding_truncates_it)
{
    keel_game *game = start_recording(&keel_history_module);
    play(game, 30, 0);
    cr_assert(keel_history_seek(game, 11));
    play(game, 4, 1);
    assert_recorded(game, 0, 15);
}

Test(recording, stopping_after_a_rewind_truncates_it)
{
    keel_game *game = start_recording(&keel_history_module);
    play(game, 30, 0);
    cr_assert(keel_history_seek(game, 11));
    assert_recorded(game, 0, 11);
}

Test(recording, going_back_and_forward_again_loses_nothing)
{
    keel_game *game = start_recording(&keel_history_module);
    play(game, 30, 0);
    cr_assert(keel_history_seek(game, 3) && keel_history_seek(game, 30));
    play(game, 2, 0);
    assert_recorded(game, 0, 32);
}

static void install_predictions(keel_builder *builder)
{
    keel_add_module(builder, keel_history_module);
    keel_add_resource(builder, keel_history_config, .predicts = true);
}

Test(recording, a_corrected_input_replaces_the_predicted_one)
{
    keel_game *game = start_recording(&(keel_module){.name = "predictions", .install = install_predictions});
    play(game, 20, 0);
    Pad corrected = scripted(14, 4);
    cr_assert(keel_correct_input_from(game, 14, Pad, &corrected) && keel_history_resimulate(game, NULL));
    assert_recorded(game, 0, 20);
}

Test(recording, the_sync_test_leaves_it_as_it_would_be)
{
    size_t size = 0;
    size_t tested_size = 0;
    record(20, (keel_recording_desc){.keyframe_interval = 8});
    unsigned char *plain = read_scratch(&size);

    keel_game *game = start_recording(&keel_sync_test_module);
    play(game, 20, 0);
    assert_recorded(game, 0, 20);
    unsigned char *tested = read_scratch(&tested_size);
    cr_assert(size == tested_size && memcmp(plain, tested, size) == 0);
    free(plain);
    free(tested);
}

Test(recording, loading_restarts_it)
{
    keel_bytes save = {0};
    keel_game *game = start_recording(NULL);
    play(game, 6, 0);
    cr_assert(keel_game_save_bytes(game, &save));
    play(game, 20, 0);
    cr_assert(keel_game_load_bytes(game, save.data, save.size, NULL));
    play(game, 3, 2);
    assert_recorded(game, 6, 9);
    keel_bytes_destroy(&save);
}

Test(recording, a_restore_from_another_timeline_becomes_a_jump)
{
    keel_snapshot *elsewhere = keel_snapshot_create(NULL);
    keel_game *other = start_game((game_options){.seed = 8});
    play(other, 5, 3);
    cr_assert(keel_game_capture(other, elsewhere));
    keel_game_destroy(other);

    keel_game *game = start_game((game_options){.seed = 5});
    cr_assert(keel_recording_start(game, path, &(keel_recording_desc){.hash_interval = 4}));
    play(game, 12, 0);
    cr_assert(keel_game_restore(game, elsewhere));
    play(game, 5, 0);
    assert_recorded(game, 0, 10);
    keel_snapshot_destroy(elsewhere);
}

Test(recording, a_noted_edit_is_played_back)
{
    keel_game *game = start_recording(&keel_sync_test_module);
    for (int edit = 0; edit < 3; edit++) {
        play(game, 4, 0);
        if (edit == 1)
            keel_cmd_spawn(keel_game_commands(game), KEEL_VALUE(Shot, 3));
        else
            keel_edit_state(game, Tally)->total = 1000;
        cr_assert(keel_recording_note_edit(game));
    }
    assert_recorded(game, 0, 12);
}

Test(recording, misuse_is_refused)
{
    keel_game *game = start_game((game_options){0});
    cr_assert(!keel_recording_stop(game));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "not being recorded");
    cr_assert(!keel_recording_start(game, NULL, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "needs a path");
    cr_assert(!keel_recording_start(game, "/no/such/folder/run", NULL) && !keel_recording_active(game));
    assert_error(&errors, KEEL_ERROR_FILE, "/no/such/folder/run", "No such file");
    cr_assert(keel_recording_start(game, path, NULL) && !keel_recording_start(game, path, NULL));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "already", path);
    keel_game_destroy(game);

    game =
        keel_builder_finish(keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&errors)}));
    cr_assert(keel_game_start(game) && !keel_recording_start(game, path, NULL));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_replay_module");
    keel_game_destroy(game);
}

Test(recording, a_full_disk_stops_it_and_not_the_game)
{
    size_t size = 0;
    keel_game *game = start_game((game_options){.seed = 5});
    cr_assert(keel_recording_start(game, path, NULL));
    play(game, 5, 0);
    uint64_t hash = keel_game_hash(game);
    free(read_scratch(&size));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){size + 10, usual.rlim_max});
    play(game, 5, 0);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_error(&errors, KEEL_ERROR_FILE, path, "too large");
    cr_assert(!keel_recording_active(game) && keel_game_tick(game) == 10);
    keel_game_destroy(game);
    assert_plays_to(5, hash);
}

Test(recording, each_allocation_may_fail)
{
    for (size_t nth = 1, refused = 1; refused; nth++) {
        test_heap heap = {0};
        keel_game *game = start_game((game_options){.allocator = test_heap_allocator(&heap)});
        uint64_t hash = keel_game_hash(game);
        test_heap_fail_at(&heap, nth);
        bool started = keel_recording_start(game, path, &(keel_recording_desc){.note = "note"});
        refused = test_heap_recover(&heap);
        cr_assert(started != refused && started == keel_recording_active(game));
        cr_assert_eq(keel_game_hash(game), hash);
        play(game, 2, 0);
        keel_game_destroy(game);
        assert_heap_empty(&heap);
    }
}
