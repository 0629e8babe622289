/* What the modules allocate, and what they do when they cannot. */
#include "scene.h"

TestSuite(memory, .fini = tear_down);

static bool play_frames(int count)
{
    while (count > 0 && keel_game_update(game) && keel_game_render(game))
        count--;
    return count == 0;
}

Test(memory, a_steady_tick_allocates_nothing)
{
    build_scene(1, 1);
    start();
    cr_assert(play_frames(4 * SCENE_PERIOD));
    size_t requests = heap.requests;
    cr_assert(play_frames(50 * SCENE_PERIOD));
    cr_assert_eq(heap.requests, requests);
}

Test(memory, each_failure_while_building_or_starting_is_reported_and_leaks_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_scene(1, 1);
        test_heap_fail_at(&heap, failures + 1);
        game = keel_builder_finish(builder);
        bool started = game && keel_game_start(game);
        refused = test_heap_recover(&heap);
        cr_assert_eq(started, !refused, "at request %zu", failures + 1);
        if (refused)
            assert_out_of_memory(&errors);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}

Test(memory, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    build_scene(1, 1);
    start();
    keel_snapshot *beginning = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, beginning) && play_frames(SCENE_PERIOD));
    uint64_t expected = keel_game_hash(game);

    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_scene(1, 1);
        start();
        test_heap_fail_at(&heap, failures + 1);
        bool played = play_frames(SCENE_PERIOD);
        refused = test_heap_recover(&heap);
        cr_assert_eq(played, !refused, "at request %zu", failures + 1);
        if (refused)
            assert_out_of_memory(&errors);
        cr_assert(keel_game_restore(game, beginning) && play_frames(SCENE_PERIOD));
        cr_assert_eq(keel_game_hash(game), expected);
    }
    cr_assert_gt(failures, 0);
    keel_snapshot_destroy(beginning);
}

Test(memory, each_failure_in_a_restore_changes_nothing)
{
    build_scene(1, 1);
    start();
    keel_snapshot *later = keel_snapshot_create(NULL);
    cr_assert(play_frames(SCENE_PERIOD + 3) && keel_game_capture(game, later));

    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_scene(1, 2);
        start();
        uint64_t before = keel_game_hash(game);
        test_heap_fail_at(&heap, failures + 1);
        bool restored = keel_game_restore(game, later);
        refused = test_heap_recover(&heap);
        cr_assert_eq(keel_game_hash(game), restored ? keel_snapshot_hash(later) : before);
        if (!restored)
            assert_out_of_memory(&errors);
    }
    cr_assert_gt(failures, 0);
    keel_snapshot_destroy(later);
}

static bool start_letter_timer(const Letter *letter)
{
    return keel_start_timer(keel_game_timers(game), .event = KEEL_VALUE_FROM(Letter, letter));
}

static bool send_letter(const Letter *letter)
{
    return keel_game_send(game, KEEL_TYPE(Letter), letter);
}

static bool emit_letter(const Letter *letter)
{
    return keel_game_emit(game, KEEL_TYPE(Letter), letter);
}

KEEL_SYSTEM(read_letters, (event_reader, Letter, letters))
{
}

Test(memory, a_refused_call_of_the_hosts_changes_nothing_and_keeps_its_value)
{
    bool (*const calls[])(const Letter *) = {start_letter_timer, send_letter, emit_letter};
    for (size_t call = 0; call < sizeof calls / sizeof *calls; call++) {
        size_t failures = 0;
        for (bool refused = true; refused; failures += refused) {
            build(keel_core_module);
            keel_add_system(builder, KEEL_UPDATE, read_letters);
            keel_add_system(builder, KEEL_RENDER, read_letters, .name = "drawn");
            start();
            uint64_t before = keel_game_hash(game);
            Letter letter = {new_number(1)};
            test_heap_fail_at(&heap, failures + 1);
            bool taken = calls[call](&letter);
            refused = test_heap_recover(&heap);
            cr_assert(taken != refused && (keel_game_hash(game) == before) == refused);
            if (refused) {
                assert_error(&errors, KEEL_ERROR_MEMORY, "out of memory");
                cr_assert_eq(live_letters, 1);
                keel_value_destroy(KEEL_TYPE(Letter), &letter);
            }
            run_ticks(1);
        }
        cr_assert_gt(failures, 0);
    }
}
