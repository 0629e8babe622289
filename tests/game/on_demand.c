/* Stages that run on demand, conditions on sets, and what installers can keep. */
#include "fixture.h"

#define LATER "later"

static keel_builder *with_stage(keel_builder *builder)
{
    cr_assert(keel_add_stage(builder, LATER, .on_demand = true));
    return builder;
}

static bool run_later(void)
{
    return keel_game_run_stage(test.game, LATER);
}

KEEL_SYSTEM(demand, (game, game))
{
    keel_game_run_stage(game, LATER);
}

KEEL_SYSTEM(intrude)
{
    run_later();
}

GAME_TEST(on_demand, a_stage_runs_only_when_asked_and_in_serial_order)
{
    with_stage(builder);
    add_speaker(LATER, "second", .after = "first");
    add_plain_speaker(LATER, "first");
    add_plain_speaker(KEEL_UPDATE, "tick");
    keel_add_system(builder, KEEL_UPDATE, demand, .disabled = true);
    start();
    tick(1);
    cr_assert(keel_game_render(test.game));
    assert_notes("tick");
    cr_assert(run_later() && keel_game_enable(test.game, "demand", true));
    tick(1);
    assert_notes("first second tick first second");
}

GAME_TEST(on_demand, disabled_systems_and_false_conditions_are_passed_over)
{
    keel_add_state(with_stage(builder), Score);
    keel_add_resource(builder, Config);
    add_speaker(LATER, "off", .disabled = true);
    add_speaker(LATER, "high", .when = KEEL_FUNCTION(above));
    start();
    cr_assert(run_later());
    assert_notes("");
    keel_edit_state(test.game, Score)->points = 9;
    cr_assert(keel_game_enable(test.game, "off", true) && run_later());
    assert_notes("off high");
}

KEEL_SYSTEM(count_runs, (local, Pad, runs))
{
    note("%d", ++runs->stick);
}

KEEL_CONDITION(counting, (call, call))
{
    ++*(int *)keel_call_context(call);
    return true;
}

GAME_TEST(on_demand, locals_and_switches_are_in_snapshots)
{
    keel_add_system(with_stage(builder), LATER, count_runs);
    start();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(run_later() && keel_game_capture(test.game, snapshot) && run_later());
    cr_assert(keel_game_enable(test.game, "count_runs", false) && run_later());
    cr_assert(keel_game_restore(test.game, snapshot) && run_later());
    assert_notes("1 2 2");
    keel_snapshot_destroy(snapshot);
}

KEEL_SYSTEM(breed, (batch, Healing, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_entity young = keel_cmd_spawn(commands, KEEL_VALUE(Health, ++batch.health.points[i]));
        keel_cmd_set(commands, batch.entities[i], Target, young);
    }
}

Test(on_demand, batch_systems_and_their_commands_are_the_same_on_any_threads)
{
    uint64_t hashes[2];
    for (size_t index = 0; index < 2; index++) {
        keel_builder *builder = with_stage(builder_on(index ? 4 : 1));
        keel_add_module(builder, keel_commands_module);
        keel_add_system(builder, LATER, breed);
        keel_add_system(builder, KEEL_UPDATE, demand);
        start();
        keel_entity spawned[8];
        spawn_batches(LENGTH(spawned), spawned);
        tick(3);
        cr_assert_eq(keel_world_count(test.world), 64);
        hashes[index] = keel_game_hash(test.game);
    }
    cr_assert_eq(hashes[0], hashes[1]);
    fixture_end();
}

KEEL_SYSTEM(complain, (call, call))
{
    keel_call_fail(call, KEEL_ERROR_CALLBACK, "no");
}

KEEL_SYSTEM(trespass)
{
    keel_spawn(test.world, KEEL_DEFAULT(Health));
}

Test(on_demand, errors_come_in_the_order_run_and_under_their_systems_names)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        keel_builder *builder = with_stage(builder_on(threads));
        keel_add_system(builder, KEEL_UPDATE, complain, .name = "before");
        keel_add_system(builder, KEEL_UPDATE, demand);
        keel_add_system(builder, KEEL_UPDATE, complain, .name = "after");
        keel_add_system(builder, LATER, trespass);
        start();
        cr_assert(keel_game_update(test.game));
        const char *const expected[] = {"system before: no", "system trespass: cannot spawn",
                                        "system after: no"};
        for (size_t index = 0; index < LENGTH(expected); index++)
            cr_assert(strstr(test.errors.items[index].message, expected[index]), "on %u threads: %s",
                      (unsigned)threads, test.errors.items[index].message);
        assert_error_count(LENGTH(expected));
        cr_assert_eq(keel_world_count(test.world), 0);
    }
    fixture_end();
}

GAME_TEST(on_demand, only_a_known_on_demand_stage_of_a_running_game_can_be_run)
{
    add_plain_speaker(LATER, "ran");
    with_stage(builder);
    finish();
    assert_refused(run_later(), LIFECYCLE, "later", "has not started");
    start();
    assert_refused(keel_game_run_stage(test.game, "never"), NOT_FOUND, "never");
    assert_refused(keel_game_run_stage(test.game, NULL), NOT_FOUND, "NULL");
    assert_refused(keel_game_run_stage(test.game, KEEL_UPDATE), ARGUMENT, "update", ".on_demand = true");
    cr_assert(keel_game_stop(test.game));
    assert_refused(run_later(), LIFECYCLE, "later", "has stopped");
    assert_notes("");
}

GAME_TEST(on_demand, ordinary_systems_and_render_cannot_run_a_stage)
{
    keel_add_system(with_stage(builder), KEEL_UPDATE, intrude);
    keel_add_system(builder, KEEL_RENDER, intrude, .name = "draw");
    add_plain_speaker(LATER, "ran");
    start();
    cr_assert(keel_game_update(test.game));
    assert_reported(LOCKED, "system intrude", "run a stage", "exclusive");
    cr_assert(keel_game_render(test.game));
    assert_reported(LOCKED, "system draw", "run a stage in RENDER");
    assert_notes("");
}

GAME_TEST(on_demand, a_stage_that_cannot_run_whole_does_not_begin)
{
    with_stage(builder);
    add_plain_speaker(LATER, "once");
    keel_add_system(builder, LATER, demand);
    start();
    cr_assert(run_later());
    assert_reported(LIFECYCLE, "demand from inside itself");
    assert_notes("once");

    keel_world_lock(test.world);
    assert_fails(run_later(), LOCKED, "exclusive system demand inside a loop");
    keel_world_unlock(test.world);
    assert_notes("");
}

KEEL_SYSTEM(overreach, (game, game))
{
    keel_spawn(keel_game_world(game), KEEL_DEFAULT(Health));
    keel_game_update(game);
}

GAME_TEST(on_demand, an_exclusive_system_can_change_the_world_but_not_tick)
{
    keel_add_system(with_stage(builder), LATER, overreach);
    start();
    cr_assert(run_later());
    assert_reported(LIFECYCLE, "system overreach", "update the game");
    cr_assert(keel_world_count(test.world) == 1 && keel_game_tick(test.game) == 0);
}

GAME_TEST(on_demand, such_a_stage_has_no_place_in_the_order)
{
    with_stage(builder);
    assert_fails(keel_add_stage(builder, "next", .after = LATER), ARGUMENT, "next", "only on demand");
    assert_fails(keel_add_stage(builder, "both", .after = KEEL_UPDATE, .on_demand = true), ARGUMENT, "both");
    assert_fails(keel_add_stage(builder, LATER, .on_demand = true), DUPLICATE, "later");
}

KEEL_SYSTEM(leave_call, (call, call))
{
    *(keel_call **)keel_call_context(call) = call;
    note("%s[%s]", keel_call_name(call), keel_call_sets(call));
}

static void run_call(const keel_notice *notice, void *call)
{
    (void)notice;
    keel_call_run(call);
}

GAME_TEST(on_demand, one_system_can_be_run_by_its_call_even_from_a_notice)
{
    keel_call *demanded = NULL;
    keel_call *scheduled = NULL;
    keel_add_system(with_stage(builder), LATER, leave_call, .name = "a", .sets = "x,y",
                    .context = (void *)&demanded);
    keel_add_system(builder, KEEL_STARTUP, leave_call, .name = "b", .context = (void *)&scheduled);
    start();
    cr_assert(run_later() && keel_call_run(demanded));
    assert_notes("b[] a[x,y] a[x,y]");
    assert_refused(keel_call_run(scheduled), ARGUMENT, "cannot run b", "on-demand stage");

    keel_listener_create(
        test.world, &(keel_listener_desc){.on = KEEL_NOTICE_ADDED, .notice = run_call, .context = demanded});
    cr_assert(keel_spawn(test.world, KEEL_DEFAULT(Health)));
    assert_notes("a[x,y]");
}

GAME_TEST(set, a_member_needs_its_sets_conditions_and_then_its_own)
{
    int asked = 0;
    keel_add_state(builder, Score);
    keel_add_resource(builder, Config);
    add_speaker(KEEL_UPDATE, "member", .sets = "other , high", .when = KEEL_FUNCTION(counting),
                .context = &asked);
    add_speaker(KEEL_UPDATE, "outsider", .sets = "higher");
    add_speaker(KEEL_RENDER, "drawn", .sets = "high");
    keel_add_set(builder, "high", .when = KEEL_FUNCTION(above));
    start();
    tick(1);
    cr_assert(keel_game_render(test.game) && asked == 0);
    assert_notes("outsider");
    keel_edit_state(test.game, Score)->points = 9;
    tick(1);
    cr_assert(keel_game_render(test.game) && asked == 1);
    assert_notes("member outsider drawn");
}

KEEL_CONDITION(every_other, (local, Pad, asked))
{
    return ++asked->stick % 2;
}

GAME_TEST(set, a_condition_has_the_sets_context_and_locals_for_each_member)
{
    int asked = 0;
    keel_add_set(builder, "counted", .when = KEEL_FUNCTION(counting), .context = &asked);
    keel_add_set(builder, "slow", .when = KEEL_FUNCTION(every_other));
    add_speaker(KEEL_UPDATE, "a", .sets = "slow, counted");
    add_speaker(KEEL_UPDATE, "b", .sets = "slow, counted", .when = KEEL_FUNCTION(every_other));
    start();
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(test.game, snapshot));
    tick(3);
    assert_notes("a b a");
    cr_assert_eq(asked, 6);
    cr_assert(keel_game_restore(test.game, snapshot));
    tick(1);
    assert_notes("a b");
    keel_snapshot_destroy(snapshot);
}

KEEL_SYSTEM(score, (write, Score, score))
{
    score->points = keel_game_tick(test.game) % 2 ? 9 : 0;
}

Test(set, what_a_condition_reads_orders_its_members)
{
    keel_builder *builder = builder_on(4);
    keel_add_state(builder, Score);
    keel_add_resource(builder, Config);
    keel_add_set(builder, "high", .when = KEEL_FUNCTION(above));
    keel_add_system(builder, KEEL_UPDATE, score);
    add_speaker(KEEL_UPDATE, "high!", .sets = "high");
    start();
    for (int round = 0; round < 200; round++) {
        tick(1);
        assert_notes(round % 2 ? "" : "high!");
    }
    fixture_end();
}

KEEL_CONDITION(meddling, (write, Score, score))
{
    return true;
}

GAME_TEST(set, its_condition_must_be_one_and_may_only_read)
{
    assert_fails(keel_add_set(builder, "odd", .when = KEEL_FUNCTION(say)), TYPE, "say", "KEEL_CONDITION");
    keel_add_state(builder, Score);
    keel_add_set(builder, "greedy", .when = KEEL_FUNCTION(meddling));
    add_speaker(KEEL_UPDATE, "member", .sets = "greedy");
    assert_fails(try_finish(), ACCESS, "system member", "meddling", "may only read");
}

GAME_TEST(installer, its_memory_and_text_last_as_long_as_the_game)
{
    const unsigned char *memory = keel_builder_allocate(builder, 100);
    const char *text = keel_builder_text(builder, "%s %d", "level", 2);
    cr_assert(keel_builder_allocate(builder, 0));
    start();
    cr_assert_eq((uintptr_t)memory % 64, 0);
    cr_assert_arr_eq(memory, (unsigned char[100]){0}, 100);
    cr_assert_str_eq(text, "level 2");
    assert_fails(keel_builder_allocate(builder, 1), LIFECYCLE, "consumed the builder");
    assert_fails(keel_builder_text(builder, "late"), LIFECYCLE, "consumed the builder");
}

GAME_TEST(installer, running_out_of_memory_fails_the_builder)
{
    test_heap_fail_from(&test.heap, 1);
    assert_fails(keel_builder_allocate(builder, 1), MEMORY, "out of memory");
    assert_fails(keel_builder_text(builder, "text"), MEMORY, "out of memory");
    test_heap_recover(&test.heap);
    cr_assert_null(try_finish());
}
