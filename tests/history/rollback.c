/* Correcting inputs, re-simulating and confirming. */
#include "fixture.h"

TestSuite(rollback, .fini = tear_down);

static uint32_t resimulate(void)
{
    uint32_t ticks = UINT32_MAX;
    cr_assert(error_log_explain(&errors, keel_history_resimulate(game, &ticks)));
    return ticks;
}

Test(rollback, ends_as_if_the_inputs_had_been_right)
{
    start_history(.predicts = true);
    uint64_t predicted = play("11111");
    correct(4, 0);
    correct(1, 7);
    cr_assert_eq(keel_game_hash(game), predicted);
    cr_assert_eq(resimulate(), 5);
    cr_assert_eq(keel_game_hash(game), straight_hash("71101"));
    cr_assert_eq(keel_snapshot_hash(keel_history_snapshot(game, 3)), straight_hash("711"));
    assert_range(0, 5, 0);
    cr_assert_eq(resimulate(), 0);
}

Test(rollback, runs_nothing_for_an_input_that_is_the_same)
{
    start_history(.predicts = true);
    play("123");
    Stick padded;
    memset(&padded, UINT8_MAX, sizeof padded);
    padded.push = 1;
    padded.spare = 0;
    cr_assert(keel_correct_input_from(game, 1, Stick, &padded));
    correct(2, 9);
    correct(2, 2);
    cr_assert_eq(resimulate(), 0);
    correct(3, 9);
    cr_assert_eq(resimulate(), 1);
}

Test(rollback, keeps_the_input_that_is_set_for_the_next_tick)
{
    start_history(.predicts = true);
    play("12");
    keel_set_input(game, Stick, 8);
    correct(1, 5);
    resimulate();
    cr_assert(keel_game_update(game));
    cr_assert_eq(keel_game_hash(game), straight_hash("528"));
}

Test(rollback, a_correction_can_wait_while_ticks_run)
{
    start_history(.predicts = true);
    play("12");
    correct(2, 5);
    play("34");
    Stick stick;
    cr_assert(keel_past_input(game, 2, Stick, &stick) && stick.push == 5);
    cr_assert_eq(resimulate(), 3);
    cr_assert_eq(keel_game_hash(game), straight_hash("1534"));
}

Test(rollback, undoes_the_hosts_changes_since_the_corrected_tick)
{
    start_history(.predicts = true);
    play("12");
    keel_edit_state(game, Tally)->pushes = 50;
    play("3");
    correct(2, 5);
    resimulate();
    cr_assert_eq(keel_game_hash(game), straight_hash("153"));
}

static int repeats;

KEEL_SYSTEM(count_repeats, (resimulating, resimulating))
{
    repeats += *resimulating;
}

Test(rollback, systems_can_tell)
{
    assemble(&rules, &keel_history_module);
    keel_add_resource(builder, keel_history_config, .predicts = true);
    keel_add_system(builder, KEEL_UPDATE, count_repeats);
    start();
    play("1234");
    correct(3, 0);
    resimulate();
    play("5");
    cr_assert_eq(repeats, 2);
}

Test(rollback, confirmed_ticks_are_final)
{
    start_history(.predicts = true);
    play("1234");
    cr_assert(keel_history_confirm(game, 2) && keel_history_confirm(game, 1));
    assert_range(0, 4, 2);
    cr_assert_not(keel_correct_input(game, 2, Stick, 0));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "tick 2", "confirmed");

    correct(4, 0);
    cr_assert_not(keel_history_confirm(game, 4));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "tick 4", "keel_history_resimulate");
    cr_assert(keel_history_confirm(game, 3));
    cr_assert_not(keel_history_confirm(game, 5));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "tick 5", "only at tick 4");
}

Test(rollback, a_branch_before_the_confirmed_tick_is_a_prediction)
{
    start_history(.predicts = true);
    play("1234");
    cr_assert(keel_history_confirm(game, 4) && keel_history_seek(game, 1));
    play("5");
    assert_range(0, 2, 1);
}

Test(rollback, refuses_bad_corrections)
{
    start_history(0);
    play("12");
    cr_assert_not(keel_correct_input(game, 2, Stick, 0));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "`predicts`");
    cr_assert_not(keel_correct_input(game, 3, Stick, 0));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "only at tick 2");
    cr_assert_not(keel_correct_input(game, 2, Tally, 0));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Tally", "as an input");
    cr_assert_not(keel_history_get_input(game, 2, KEEL_TYPE(Stick), NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "Stick", "NULL");
}

Test(rollback, warns_before_it_loses_a_prediction_and_reports_when_it_does)
{
    start_history(.ticks = 3, .predicts = true);
    play("12");
    cr_assert_not(keel_history_describe(game).full);
    play("3");
    cr_assert(keel_history_describe(game).full);
    cr_assert(keel_history_confirm(game, 1));
    cr_assert_not(keel_history_describe(game).full);
    play("4");
    assert_no_error(&errors);
    play("5");
    assert_error(&errors, KEEL_ERROR_LIMIT, "tick 2 was not confirmed");
    assert_range(2, 5, 2);
}

Test(rollback, warns_of_the_bytes_in_time_to_roll_back_and_reports_a_prediction_lost_to_them)
{
    start_history(.bytes = 1 << 19, .predicts = true);
    while (!keel_history_describe(game).full)
        play("1");
    cr_assert_lt(keel_game_tick(game), 100);
    correct(1, 2);
    cr_assert_eq(resimulate(), keel_game_tick(game));
    assert_no_error(&errors);

    while (!keel_history_describe(game).confirmed)
        play("1");
    assert_error_among(&errors, KEEL_ERROR_LIMIT, "tick 1 was not confirmed", "524288 bytes");
    cr_assert_eq(errors.count, keel_history_describe(game).confirmed);
    error_log_clear(&errors);
}

Test(rollback, reports_predictions_that_it_had_no_memory_for)
{
    start_history(.predicts = true);
    play("00");
    test_heap_fail_at(&heap, 1);
    play("0");
    assert_error(&errors, KEEL_ERROR_MEMORY, "out of memory");
    play("0");
    assert_error(&errors, KEEL_ERROR_LIMIT, "up to 4 can no longer be corrected");
    assert_range(4, 4, 4);
}

Test(rollback, loses_nothing_when_any_allocation_fails)
{
    size_t nth = 1;
    for (bool refused = true; refused; nth++) {
        start_history(.predicts = true);
        uint64_t predicted = play("0000");
        correct(2, 3);
        test_heap_fail_at(&heap, nth);
        bool ok = keel_history_resimulate(game, NULL);
        refused = test_heap_recover(&heap);
        cr_assert(ok || (refused && errors.count && keel_game_hash(game) == predicted));
        error_log_clear(&errors);
        resimulate();
        cr_assert_eq(keel_game_hash(game), straight_hash("0300"));
    }
    cr_assert_gt(nth, 10);
}

Test(rollback, catches_up_with_a_tick_that_it_had_no_memory_for)
{
    start_history(.predicts = true);
    play("00");
    test_heap_fail_from(&heap, 1);
    play("0");
    test_heap_recover(&heap);
    assert_error(&errors, KEEL_ERROR_MEMORY, "out of memory");
    correct(3, 4);
    resimulate();
    cr_assert_eq(keel_game_hash(game), straight_hash("004"));
    assert_range(0, 3, 0);
}

enum {
    WINDOW = 8,
    STEPS = 300
};

static void take_a_step(test_dice *dice, char *pushes)
{
    uint64_t present = keel_game_tick(game);
    keel_history_info span = keel_history_describe(game);
    uint64_t open = present > span.confirmed ? 1 + dice_below(dice, (uint32_t)(present - span.confirmed)) : 0;
    char push = (char)('0' + dice_below(dice, 3));
    if (open && dice_one_in(dice, 3)) {
        pushes[span.confirmed + open - 1] = push;
        correct(span.confirmed + open, (int8_t)(push - '0'));
    } else if (open && (span.full || dice_one_in(dice, 4))) {
        resimulate();
        cr_assert(keel_history_confirm(game, span.confirmed + open));
    } else if (dice_one_in(dice, 20)) {
        resimulate();
        present = span.oldest + dice_below(dice, (uint32_t)(present - span.oldest + 1));
        cr_assert(keel_history_seek(game, present));
        pushes[present] = '\0';
    } else {
        memcpy(pushes + present, (char[]){push, '\0'}, 2);
        play(pushes + present);
    }
}

Test(rollback, random_play_matches_a_straight_run_with_the_sync_test_before_or_after)
{
    for (uint32_t seed = 0; seed < 9; seed++) {
        const keel_module *first = seed % 3 == 1 ? &keel_sync_test_module : &rules;
        const keel_module *last = seed % 3 == 2 ? &keel_sync_test_module : &rules;
        assemble_on(1 + (seed / 3), first, &rules, &keel_history_module, last);
        keel_add_resource(builder, keel_history_config, .ticks = WINDOW, .predicts = true);
        start();

        test_dice dice = {seed};
        char pushes[STEPS + 1] = "";
        for (int step = 0; step < STEPS; step++)
            take_a_step(&dice, pushes);
        resimulate();
        assert_no_error(&errors);
        cr_assert_eq(keel_game_hash(game), straight_hash(pushes), "seed %u", seed);
        cr_assert(seed % 3 == 0 || keel_sync_test_count(game) > STEPS / 3);
    }
}

typedef struct Repeater {
    keel_snapshot *previous;
    bool has_previous;
    bool busy;
} Repeater;
KEEL_SERVICE(Repeater);

/* Runs each tick a second time, as a user's own module might. */
static void repeat_tick(void *service)
{
    Repeater *repeater = service;
    if (repeater->busy)
        return;
    repeater->busy = true;
    Stick stick = *keel_state(game, Stick);
    if (repeater->has_previous)
        cr_assert(keel_game_restore(game, repeater->previous) && keel_set_input_from(game, Stick, &stick) &&
                  keel_game_update(game));
    repeater->has_previous = keel_game_capture(game, repeater->previous);
    repeater->busy = false;
}

Test(rollback, follows_a_service_that_nests_ticks_before_or_after_it)
{
    for (int history_first = 0; history_first < 2; history_first++) {
        Repeater repeater = {.previous = keel_snapshot_create(NULL)};
        assemble(&rules, history_first ? &keel_history_module : &rules);
        keel_add_service(builder, Repeater, .instance = &repeater, .after_tick = repeat_tick);
        keel_add_module(builder, keel_history_module);
        keel_add_resource(builder, keel_history_config, .predicts = true);
        start();
        play("1234");
        assert_range(0, 4, 0);
        cr_assert_eq(keel_snapshot_hash(keel_history_snapshot(game, 3)), straight_hash("123"));
        keel_snapshot_destroy(repeater.previous);
    }
}
