/* Modes with threads, snapshots, saves, replays and failing memory. */
#include "../story/story.h"
#include "screens.h"

#include <keel/modules/replay.h>
#include <keel/modules/sync_test.h>

#include <unistd.h>

TestSuite(exact, .fini = tear_down);

enum {
    CROWD = 200,
    TICKS = 40
};

KEEL_STATE(Tally, (int32_t, runs), (int32_t, pauses), (int32_t, crowd));
KEEL_QUERY(Ageing, (write, Health, health));

KEEL_SYSTEM(populate, (commands, commands), (random, "crowd", random), (write, Tally, tally))
{
    tally->runs++;
    for (int32_t count = 0; count < tally->crowd; count++) {
        int32_t points = (int32_t)keel_random_below(random, 9);
        keel_cmd_spawn(commands, KEEL_VALUE(Health, points), KEEL_ENDS_WITH(Screen, PLAYING));
    }
}

KEEL_SYSTEM(open_menu, (commands, commands), (write, Tally, tally))
{
    tally->pauses++;
    keel_cmd_spawn(commands, KEEL_ENDS_WITH(Play, PAUSED));
}

KEEL_SYSTEM(age, (batch, Ageing, batch))
{
    KEEL_ROWS(i, batch)
        batch.health.points[i]++;
}

/* Every ten ticks: a run, a pause, a restart and a defeat. */
KEEL_SYSTEM(direct, (time, time), (modes, modes))
{
    uint64_t beat = time->tick % 10;
    if (beat == 1 || beat == 6)
        keel_restart_mode(modes, Screen, PLAYING);
    if (beat == 3)
        keel_request_mode(modes, Play, PAUSED);
    if (beat == 8)
        keel_request_mode(modes, Screen, DEFEAT);
}

static void add_story(int32_t crowd)
{
    keel_add_module(builder, keel_core_module);
    keel_add_state(builder, Tally, .crowd = crowd);
    keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), populate);
    keel_add_system(builder, KEEL_ON_ENTER(Play, PAUSED), open_menu);
    keel_add_system(builder, KEEL_UPDATE, age, .sets = KEEL_IN_MODE(Play, RUNNING));
    keel_add_system(builder, KEEL_UPDATE, direct);
}

static void start_story(uint32_t threads, int32_t crowd)
{
    build_screens(threads);
    add_story(crowd);
    start();
}

Test(exact, every_tick_is_the_same_on_one_thread_and_on_four)
{
    assert_threads_agree(start_story, 100 * CROWD, TICKS);
    cr_assert(keel_state(game, Tally)->runs == 8 && keel_state(game, Tally)->pauses == 4);
    cr_assert_eq(population(), 0);
}

Test(exact, the_sync_test_finds_nothing)
{
    build_screens(4);
    add_story(CROWD);
    keel_add_module(builder, keel_sync_test_module);
    start();
    run_ticks(TICKS);
    cr_assert_null(keel_sync_test_mismatch(game));
    cr_assert_eq(keel_sync_test_count(game), TICKS);
}

Test(exact, a_rollback_across_changes_runs_no_system_and_plays_on_exactly)
{
    build_screens(1);
    add_story(CROWD);
    note_changes(KEEL_TYPE(Screen));
    start();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    for (int tick = 0; tick <= 10; tick++) {
        keel_mode before = *keel_mode_of(game, Play);
        cr_assert(keel_game_capture(game, snapshot));
        uint64_t expected = hash_after(7);
        take_trace();
        cr_assert(keel_game_restore(game, snapshot));
        assert_trace("");
        cr_assert_arr_eq(keel_mode_of(game, Play), &before, sizeof before);
        cr_assert_eq(hash_after(7), expected);
        cr_assert(keel_game_restore(game, snapshot));
        run_ticks(1);
    }
    keel_snapshot_destroy(snapshot);
}

Test(exact, a_save_from_any_tick_plays_on_in_a_fresh_game)
{
    assert_saves_play_on(start_story, CROWD, 11, 12);
}

/* As an older program had it: Screen in another order and under another name, and no Play. */
static void save_from_an_older_program(keel_bytes *save, const char *name)
{
    static const keel_enumerator modes[] = {{"PLAYING", 0}, {"DEFEAT", 1}, {"TITLE", 2}};
    keel_type old = *KEEL_TYPE(Screen);
    old.name = name;
    old.enumerators = modes;
    old.key = NULL;
    build_on(1, NULL);
    keel_builder_add_mode(builder, &old, 0, NULL);
    const char *component = keel_builder_text(builder, "EndsWith.%s", name);
    begin();
    keel_world *world = keel_game_world(game);
    cr_assert(
        keel_spawn(world, ((keel_value){keel_world_find_component(world, component), &modes[0].value, 0})));
    cr_assert(keel_modes_request(keel_game_modes(game), &old, 1, false));
    cr_assert(keel_game_save_bytes(game, save));
}

Test(exact, a_save_survives_reordering_and_renaming_an_enum_and_adding_another)
{
    static const keel_rename renames[] = {{"Scene", "Screen"}, {"EndsWith.Scene", "EndsWith.Screen"}};
    for (size_t renamed = 0; renamed < 2; renamed++) {
        keel_bytes save = {0};
        save_from_an_older_program(&save, renamed ? "Scene" : "Screen");
        build_screens(1);
        note_changes(KEEL_TYPE(Screen));
        start();
        keel_load_desc desc = {.renames = renames, .rename_count = 2 * renamed};
        keel_game_load_bytes(game, save.data, save.size, &desc);
        assert_no_error(&errors);
        cr_assert(keel_mode_of(game, Screen)->current == PLAYING && population() == 1);
        run_ticks(1);
        assert_trace("-PLAYING +DEFEAT");
        cr_assert_eq(population(), 0);
        keel_bytes_destroy(&save);
    }
}

Test(exact, a_snapshot_with_modes_that_the_game_lacks_is_refused)
{
    build_screens(1);
    keel_add_mode(builder, Weather, RAIN);
    begin();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, snapshot));
    build_screens(1);
    start();
    ask(Screen, PLAYING);
    uint64_t hash = hash_after(1);
    cr_assert_not(keel_game_restore(game, snapshot));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "\"current Weather\" is not a mode");
    cr_assert_eq(keel_game_hash(game), hash);
    keel_snapshot_destroy(snapshot);
}

Test(exact, a_hosts_request_is_kept_in_a_replay)
{
    char path[] = "modes-XXXXXX";
    int file = mkstemp(path);
    cr_assert(file >= 0 && close(file) == 0);
    build_screens(1);
    keel_add_module(builder, keel_replay_module);
    start();
    cr_assert(keel_recording_start(game, path, NULL));
    for (int tick = 0; tick < 6; tick++) {
        run_ticks(1);
        ask(Screen, DEFEAT);
    }
    keel_world_lock(keel_game_world(game));
    cr_assert_not(keel_request_mode(keel_game_modes(game), Screen, TITLE));
    assert_error(&errors, KEEL_ERROR_LOCKED, "during a recording", "loop");
    keel_world_unlock(keel_game_world(game));
    uint64_t expected = hash_after(1);
    cr_assert(keel_recording_stop(game));
    keel_replay *replay = keel_replay_load(path, NULL);
    cr_assert(replay && remove(path) == 0);
    cr_assert_eq(keel_replay_describe(replay).keyframe_count, 2, "only one request was news");

    build_screens(1);
    start();
    cr_assert(keel_replay_seek(replay, game, 0, NULL));
    while (keel_replay_feed(replay, game))
        run_ticks(1);
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_ENDED);
    cr_assert(keel_game_hash(game) == expected && keel_mode_of(game, Screen)->current == DEFEAT);
    keel_replay_destroy(replay);
}

Test(exact, steady_changes_allocate_nothing)
{
    start_story(1, CROWD);
    run_ticks(TICKS);
    size_t requests = heap.requests;
    run_ticks(TICKS);
    cr_assert_eq(heap.requests, requests);
}

Test(exact, each_failure_while_building_is_reported_and_leaks_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_on(1, NULL);
        test_heap_fail_at(&heap, failures + 1);
        keel_add_mode(builder, Screen, TITLE);
        keel_add_mode(builder, Play, RUNNING, .within = KEEL_IN_MODE(Screen, PLAYING));
        add_story(CROWD);
        game = keel_builder_finish(builder);
        refused = ran_out();
        cr_assert_eq(!game, refused, "at request %zu", failures + 1);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}

Test(exact, after_each_failure_in_a_change_a_restore_plays_on_exactly)
{
    assert_restores_mend_failures(start_story, CROWD, 10);
}
