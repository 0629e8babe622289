/* Stages, and the order of start, update, render, stop and destroy. */
#include "fixture.h"

GAME_TEST(stage, each_runs_at_its_time_whatever_the_order_of_adding)
{
    add_plain_speaker(KEEL_SHUTDOWN, "shutdown");
    add_plain_speaker(KEEL_RENDER, "render");
    add_plain_speaker(KEEL_UPDATE_POST, "post");
    add_plain_speaker(KEEL_UPDATE_LAST, "last");
    add_plain_speaker(KEEL_UPDATE, "update");
    add_plain_speaker(KEEL_UPDATE_FIRST, "first");
    add_plain_speaker(KEEL_STARTUP, "startup");
    cr_assert_eq(keel_game_tick(start()), 0);
    assert_notes("startup");
    tick(2);
    assert_notes("first update last post first update last post");
    cr_assert(keel_game_render(test.game) && keel_game_stop(test.game));
    cr_assert_eq(keel_game_tick(test.game), 2);
    fixture_end();
    assert_notes("render shutdown");
}

#define add_speaking_stage(name, ...) \
    cr_assert(add_plain_speaker(name, name) && keel_add_stage(builder, name, __VA_ARGS__))

GAME_TEST(stage, added_ones_keep_their_spot_and_the_order_added)
{
    add_plain_speaker(KEEL_UPDATE, "UPDATE");
    add_plain_speaker(KEEL_UPDATE_LAST, "LAST");
    add_speaking_stage("h", .before = KEEL_UPDATE_LAST);
    add_speaking_stage("d", .after = KEEL_UPDATE);
    add_speaking_stage("f", .after = "d");
    add_speaking_stage("g", .after = KEEL_UPDATE);
    add_speaking_stage("e", .before = "f");
    add_speaking_stage("a", .before = KEEL_UPDATE);
    add_speaking_stage("c", .before = KEEL_UPDATE);
    add_speaking_stage("b", .after = "a");
    start();
    tick(1);
    assert_notes("a b c UPDATE d e f g h LAST");
}

GAME_TEST(stage, an_added_one_runs_whenever_its_neighbour_does)
{
    add_speaking_stage("load", .after = KEEL_STARTUP);
    add_speaking_stage("late", .after = KEEL_UPDATE_POST);
    add_speaking_stage("clear", .before = KEEL_RENDER);
    add_speaking_stage("save", .before = KEEL_SHUTDOWN);
    start();
    assert_notes("load");
    tick(1);
    assert_notes("late");
    keel_game_render(test.game);
    assert_notes("clear");
    keel_game_stop(test.game);
    assert_notes("save");
}

GAME_TEST(stage, a_bad_one_is_refused)
{
    assert_fails(keel_builder_add_stage(builder, "a", NULL), ARGUMENT, "stage a",
                 "one of `after` and `before`");
    assert_fails(keel_add_stage(builder, "a", KEEL_UPDATE, KEEL_RENDER), ARGUMENT, "one of");
    assert_fails(keel_add_stage(builder, NULL, .after = KEEL_UPDATE), ARGUMENT, "needs a name");
    assert_fails(keel_add_stage(builder, KEEL_RENDER, .after = KEEL_UPDATE), DUPLICATE, "named render");
    assert_fails(keel_add_stage(builder, "a", .after = "b"), NOT_FOUND, "stage a", "no stage b");
}

GAME_TEST(lifecycle, calls_out_of_order_are_refused)
{
    keel_add_state(builder, Score, 5);
    keel_game *game = finish();
    assert_refused(keel_game_update(game), LIFECYCLE, "cannot update", "keel_game_start");
    assert_refused(keel_game_render(game), LIFECYCLE, "cannot render", "has not started");
    assert_refused(keel_game_stop(game), LIFECYCLE, "cannot stop", "has not started");
    start();
    cr_assert(keel_game_check_idle(game, "rest"));
    assert_refused(keel_game_start(game), LIFECYCLE, "already running");
    cr_assert(keel_game_stop(game));
    assert_refused(keel_game_start(game), LIFECYCLE, "cannot start again");
    assert_refused(keel_game_update(game), LIFECYCLE, "has stopped");
    assert_refused(keel_game_stop(game), LIFECYCLE, "has stopped");
    assert_refused(keel_game_check_idle(game, "rest"), LIFECYCLE, "cannot rest");
    cr_assert_eq(keel_state(game, Score)->points, 5);
}

KEEL_SYSTEM(reenter, (call, call))
{
    keel_game *game = keel_call_game(call);
    assert_fails(keel_game_start(game), LIFECYCLE, "cannot start", "inside a system");
    assert_fails(keel_game_update(game), LIFECYCLE, "cannot update", "inside a system");
    assert_fails(keel_game_render(game), LIFECYCLE, "cannot render", "inside a system");
    assert_fails(keel_game_stop(game), LIFECYCLE, "cannot stop", "inside a system");
    assert_fails(keel_game_enable(game, "render", false), LIFECYCLE, "cannot switch", "inside a system");
    cr_assert_not(keel_game_destroy(game));
    assert_reported(LIFECYCLE, "cannot destroy", "inside a system");
    note("%s:%d", keel_call_name(call), (int)keel_game_turn(game));
}

GAME_TEST(lifecycle, calls_from_inside_any_stage_are_refused)
{
    const char *stages[] = {KEEL_STARTUP, KEEL_UPDATE, KEEL_RENDER, KEEL_SHUTDOWN};
    for (size_t index = 0; index < LENGTH(stages); index++)
        keel_add_system(builder, stages[index], reenter, .name = stages[index]);
    start();
    tick(1);
    cr_assert_eq(keel_game_turn(test.game), KEEL_TURN_HOST);
    cr_assert(keel_game_render(test.game) && keel_game_stop(test.game));
    assert_notes("startup:2 update:2 render:3 shutdown:2");
}

GAME_TEST(lifecycle, calls_inside_the_hosts_own_loop_are_refused)
{
    start();
    keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_query *query = keel_query_create(test.world, KEEL_TYPE(Healths));
    KEEL_BATCHES(Healths, batch, query) {
        assert_refused(keel_game_update(test.game), LOCKED, "cannot update", "a loop");
        cr_assert_not(keel_game_destroy(test.game));
        assert_reported(LOCKED, "cannot destroy", "a loop");
    }
    tick(1);
}

KEEL_SYSTEM(complain, (call, call), (read, Pad, pad))
{
    if (pad->stick)
        cr_assert_not(keel_call_fail(call, (keel_error_code)pad->stick, "code %d", (int)pad->stick));
}

GAME_TEST(lifecycle, of_the_errors_of_systems_only_lack_of_memory_fails_the_tick_until_a_restore)
{
    keel_add_input(builder, Pad);
    keel_add_system(builder, KEEL_UPDATE, complain);
    add_plain_speaker(KEEL_RENDER, "render");
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(start(), snapshot));

    keel_set_input(test.game, Pad, KEEL_ERROR_LIMIT);
    tick(1);
    assert_reported(LIMIT, "system complain: code 7");
    keel_set_input(test.game, Pad, KEEL_ERROR_MEMORY);
    assert_fails(keel_game_update(test.game), MEMORY, "system complain");
    assert_refused(keel_game_update(test.game), INCOMPLETE, "restore a snapshot");
    cr_assert(keel_game_render(test.game));
    assert_notes("render");

    cr_assert(keel_game_restore(test.game, snapshot));
    tick(1);
    keel_game_invalidate(test.game);
    assert_refused(keel_game_update(test.game), INCOMPLETE, "restore a snapshot");
    keel_snapshot_destroy(snapshot);
}

KEEL_SERVICE(Motor);

static void note_stop(void *service)
{
    (void)service;
    note("stop");
}

GAME_TEST(lifecycle, running_out_of_memory_in_startup_stops_the_services)
{
    keel_add_input(builder, Pad, KEEL_ERROR_MEMORY);
    keel_add_service(builder, Motor, .size = 1, .stop = note_stop);
    keel_add_system(builder, KEEL_STARTUP, complain);
    assert_fails(keel_game_start(finish()), MEMORY, "system complain");
    assert_refused(keel_game_start(test.game), LIFECYCLE, "has stopped");
    fixture_end();
    assert_notes("stop");
}

KEEL_SYSTEM(tidy_up_too_much, (query, Healths, healths), (watch, Health, watch))
{
    keel_query_destroy(healths);
    assert_reported(LIFECYCLE, "destroy the query", "belongs to the game");
    assert_fails(keel_watch_destroy(watch), LIFECYCLE, "destroy the watch", "belongs to the game");
    cr_assert_eq(keel_query_count(healths), 1);
}

GAME_TEST(lifecycle, what_the_game_owns_cannot_be_destroyed)
{
    keel_add_system(builder, KEEL_UPDATE, tidy_up_too_much);
    start();
    keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_world_destroy(test.world);
    assert_reported(LIFECYCLE, "destroy the world", "belongs to the game");
    tick(2);
}

static keel_entity victim;

KEEL_SYSTEM(reach_around)
{
    assert_fails(keel_set(test.world, victim, Shield, 5), LOCKED, "reach", "set Shield",
                 "systems are running");
    assert_fails(keel_set_field(test.world, victim, Shield, strength, 5), LOCKED, "set a field of Shield");
    assert_fails(keel_set_many(test.world, &victim, 1, KEEL_VALUE(Shield, 5)), LOCKED, "set Shield");
    assert_fails(keel_enable(test.world, victim, Shield, false), LOCKED, "switch Shield");
    assert_fails(keel_entity_set_name(test.world, victim, "x"), LOCKED, "name entity");
}

GAME_TEST(lifecycle, a_system_cannot_change_the_world_through_a_pointer_that_it_kept)
{
    keel_add_system(builder, KEEL_UPDATE, reach_around);
    keel_add_system(builder, KEEL_RENDER, reach_around, .name = "reach_in_render");
    start();
    victim = keel_spawn(test.world, KEEL_VALUE(Shield, 1));
    uint64_t hash = keel_world_hash(test.world);
    tick(1);
    cr_assert(keel_game_render(test.game) && keel_world_hash(test.world) == hash);
}

GAME_TEST(lifecycle, its_systems_can_be_timed)
{
    keel_system_info flush;
    keel_add_module(builder, keel_commands_module);
    cr_assert(keel_game_profile(start(), &(keel_profile_desc){.timings = true}));
    tick(3);
    cr_assert(keel_scheduler_system_at(keel_game_scheduler(test.game), 0, &flush) && flush.runs == 3);
}

GAME_TEST(lifecycle, a_save_with_nowhere_to_go_names_its_argument)
{
    start();
    assert_refused(keel_game_save_bytes(test.game, NULL), ARGUMENT, "`bytes` is NULL");
}
