/* What the sync test finds, and what it leaves alone. */
#include "fixture.h"

TestSuite(sync_test, .fini = tear_down);

/* Each test has a process, and so a counter, of its own. */
static int32_t counter;

static const keel_difference *expect_mismatch(uint64_t tick, const char *system)
{
    const keel_mismatch *mismatch = keel_sync_test_mismatch(game);
    cr_assert_not_null(mismatch);
    cr_assert_eq(mismatch->tick, tick, "at tick %d", (int)mismatch->tick);
    cr_assert_str_eq(mismatch->system, system, "in %s", mismatch->system);
    assert_error(&errors, KEEL_ERROR_DESYNC, system, mismatch->difference.text);
    return &mismatch->difference;
}

Test(sync_test, passes_a_pure_game_and_leaves_its_hash_alone)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        assemble_on(threads, &keel_sync_test_module, &rules);
        start();
        cr_assert_eq(play("1203405006"), straight_hash("1203405006"));
        cr_assert_null(keel_sync_test_mismatch(game));
        cr_assert_eq(keel_sync_test_count(game), 10);
    }
}

KEEL_SYSTEM(drift, (query, Bodies, bodies))
{
    KEEL_BATCHES(Bodies, batch, bodies)
        KEEL_ROWS(i, batch)
            batch.body.x[i] = ++counter;
}

KEEL_SYSTEM(smear, (query, Bodies, bodies))
{
    KEEL_BATCHES(Bodies, batch, bodies)
        KEEL_ROWS(i, batch)
            batch.body.x[i] *= 100;
}

Test(sync_test, names_a_system_with_a_static_counter_and_the_field_right_after_it)
{
    assemble_on(2, &keel_sync_test_module, &rules);
    keel_add_system(builder, KEEL_UPDATE, drift);
    keel_add_system(builder, KEEL_UPDATE, smear);
    start();
    play("00");
    keel_entity body = keel_spawn(keel_game_world(game), KEEL_VALUE(Body, 0));
    play("0");

    const keel_difference *difference = expect_mismatch(3, "drift");
    cr_assert_eq(difference->entity, body);
    cr_assert_str_eq(difference->component, "Body");
    cr_assert_str_eq(difference->field, "x");
    cr_assert(strstr(difference->text, "is 1 in the first and 2 in the second"), "%s", difference->text);

    Body kept;
    cr_assert(keel_get(keel_game_world(game), body, Body, &kept) && kept.x == 100);
    play("000");
    cr_assert_eq(keel_sync_test_mismatch(game)->tick, 3);
    cr_assert_eq(counter, 5);
}

KEEL_SYSTEM(slip, (write, Tally, tally), (time, time), (data, int32_t, run))
{
    if (time->tick == 4 && ++counter == *run)
        tally->pushes = -1;
}

KEEL_SYSTEM(cover_up, (write, Tally, tally))
{
    tally->pushes = 0;
}

Test(sync_test, names_a_state_that_differs_in_one_run_only_and_is_then_overwritten)
{
    for (int32_t run = 1; run <= 2; run++) {
        counter = 0;
        assemble(&rules, &keel_sync_test_module);
        keel_add_system(builder, KEEL_UPDATE, slip, .data = KEEL_VALUE_FROM(int32_t, &run));
        keel_add_system(builder, KEEL_UPDATE, cover_up);
        start();
        play("123456");
        const keel_difference *difference = expect_mismatch(4, "slip");
        cr_assert_str_eq(difference->section, "state Tally");
        cr_assert_str_eq(difference->field, "pushes");
    }
}

typedef struct Ledger {
    int32_t total;
} Ledger;
KEEL_SERVICE(Ledger);

static void write_ledger(const void *service, keel_section *section)
{
    keel_write_record(section, "total", int32_t, &((const Ledger *)service)->total, 1);
}

static bool read_ledger(void *service, keel_section *section)
{
    const int32_t *total = keel_read_record(section, "total", int32_t, NULL);
    if (total)
        ((Ledger *)service)->total = *total;
    return total;
}

KEEL_SYSTEM(forge, (service_write, Ledger, ledger))
{
    ledger->total += ++counter;
}

Test(sync_test, names_a_store)
{
    assemble(&keel_sync_test_module, &rules);
    keel_add_service(builder, Ledger, .size = sizeof(Ledger), .store = {write_ledger, read_ledger});
    keel_add_system(builder, KEEL_UPDATE, forge);
    start();
    play("1");
    cr_assert_str_eq(expect_mismatch(1, "forge")->section, "store Ledger");
}

KEEL_SYSTEM(deposit, (service_write, Ledger, ledger))
{
    ledger->total++;
}

KEEL_SYSTEM(audit, (service, Ledger, ledger), (write, Tally, tally))
{
    tally->pushes = ledger->total;
}

Test(sync_test, names_the_system_that_brings_a_storeless_services_data_into_the_game)
{
    assemble(&keel_sync_test_module, &rules);
    keel_add_service(builder, Ledger, .size = sizeof(Ledger));
    keel_add_system(builder, KEEL_UPDATE, deposit);
    keel_add_system(builder, KEEL_UPDATE, audit);
    start();
    play("1");
    cr_assert_str_eq(expect_mismatch(1, "audit")->field, "pushes");
}

static void set_pushes(void *service)
{
    keel_edit_state(game, Tally)->pushes = ++((Ledger *)service)->total;
}

Test(sync_test, names_the_opening_when_a_services_begin_tick_differs)
{
    /* The timers' stage, which the rules add, is the tick's first. */
    assemble(&rules, &keel_sync_test_module);
    keel_add_service(builder, Ledger, .size = sizeof(Ledger), .begin_tick = set_pushes);
    start();
    play("1");
    cr_assert_str_eq(expect_mismatch(1, KEEL_BEGIN_TICK)->field, "pushes");
}

KEEL_CONDITION(every_other_time)
{
    return ++counter % 2;
}

KEEL_SYSTEM(bump, (write, Tally, tally))
{
    tally->pushes++;
}

Test(sync_test, names_a_system_that_runs_in_only_one_of_the_two)
{
    for (int trial = 0; trial < 4; trial++) {
        counter = trial % 2;
        assemble(&keel_sync_test_module, &rules);
        keel_add_stage(builder, "last", .after = KEEL_UPDATE_POST);
        keel_add_system(builder, trial < 2 ? KEEL_UPDATE : "last", bump,
                        .when = KEEL_FUNCTION(every_other_time));
        start();
        play("1");
        cr_assert_str_eq(expect_mismatch(1, "bump")->field, "pushes");
    }
}

KEEL_CONDITION(is_new, (resimulating, resimulating))
{
    return !*resimulating;
}

KEEL_SYSTEM(send_packet)
{
    counter++;
}

Test(sync_test, allows_a_side_effect_to_be_left_out_of_the_second_run)
{
    assemble(&keel_sync_test_module, &rules);
    keel_add_system(builder, KEEL_UPDATE_FIRST, send_packet, .when = KEEL_FUNCTION(is_new));
    start();
    play("123");
    cr_assert_eq(counter, 3);
    cr_assert_eq(keel_sync_test_count(game), 3);
}

static uint64_t play_with_edits(void)
{
    for (int edit = 0; edit < 5; edit++) {
        play("12");
        if (edit == 0)
            keel_spawn(keel_game_world(game), KEEL_VALUE(Body, 1));
        if (edit == 1)
            keel_edit_state(game, Tally)->pushes += 5;
        if (edit == 2)
            keel_emit(game, Pushed, 1, 1);
        if (edit == 3)
            keel_cmd_spawn(keel_game_commands(game), KEEL_VALUE(Body, 2));
        if (edit == 4)
            keel_game_enable(game, "move", false);
    }
    return play("12");
}

Test(sync_test, the_hosts_changes_raise_no_alarm_and_are_kept)
{
    assemble(&rules);
    start();
    uint64_t expected = play_with_edits();
    assemble(&keel_history_module, &keel_sync_test_module, &rules);
    start();
    cr_assert_eq(play_with_edits(), expected);
    cr_assert_eq(keel_sync_test_count(game), 12);
    assert_range(0, 12, 12);
    cr_assert_eq(keel_snapshot_hash(keel_history_snapshot(game, 12)), expected);
}

static void add_a_push(void *service)
{
    (void)service;
    keel_edit_state(game, Tally)->pushes++;
}

Test(sync_test, another_services_after_tick_counts_once)
{
    assemble(&keel_sync_test_module, &rules);
    keel_add_service(builder, Ledger, .size = sizeof(Ledger), .after_tick = add_a_push);
    start();
    play("000");
    cr_assert_eq(keel_state(game, Tally)->pushes, 3);
}

Test(sync_test, raises_no_alarm_when_any_allocation_fails)
{
    size_t nth = 1;
    for (bool refused = true; refused; nth += 1 + (nth / 20)) {
        assemble(&keel_sync_test_module, &rules);
        start();
        keel_set_input(game, Stick, 1);
        test_heap_fail_at(&heap, nth);
        bool ok = keel_game_update(game);
        refused = test_heap_recover(&heap);
        cr_assert_null(keel_sync_test_mismatch(game));
        cr_assert(ok ? keel_game_hash(game) == straight_hash("1") : errors.count > 0);
        error_log_clear(&errors);
    }
    cr_assert_gt(nth, 10);
}

Test(sync_test, needs_its_module)
{
    assemble(&rules);
    start();
    cr_assert_not(keel_sync_test_checking(game));
    cr_assert_null(keel_sync_test_mismatch(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_sync_test_module");
}
