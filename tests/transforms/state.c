/* A mobile whose future hangs on its poses, through threads, snapshots, saves and lack of memory. */
#include "../modules/with_snapshot.h"
#include "../story/story.h"
#include "scene.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

TestSuite(state, .init = set_up, .fini = clean_up);

enum {
    TICKS = 12,
    SMALL = 40,
    LARGE = 8000
};

/* Two roots that an entity goes back and forth between. */
KEEL_COMPONENT(Perches, (keel_entity, even), (keel_entity, odd));
KEEL_QUERY(Flat, (write, keel_transform2, transform), (read, keel_pose2, pose), (with, Ping));
KEEL_QUERY(Deep, (write, keel_transform3, transform), (read, keel_pose3, pose), (with, Ping));
KEEL_QUERY(Hopping, (read, Perches, perches));

/* These rest for half of the time, so that a restore also meets poses that have settled. */
KEEL_SYSTEM(turn, (batch, Flat, batch), (time, time))
{
    for (size_t i = 0; time->tick % 6 < 3 && i < batch.count; i++)
        batch.transform.rotation[i] += batch.pose.previous[i].position.x / 16;
}

KEEL_SYSTEM(sway, (batch, Deep, batch), (time, time))
{
    for (size_t i = 0; time->tick % 6 < 3 && i < batch.count; i++)
        batch.transform.position[i].z += batch.pose.previous[i].y.x;
}

KEEL_SYSTEM(hop, (batch, Hopping, batch), (time, time), (commands, commands))
{
    for (size_t i = 0; time->tick % 6 == 2 && i < batch.count; i++)
        keel_commands_reparent_in_place(commands, batch.entities[i],
                                        time->tick / 6 % 2 ? batch.perches.odd[i] : batch.perches.even[i]);
}

static void build_mobile(uint32_t threads)
{
    build_scene(threads);
    keel_add_module(builder, keel_time_module);
    keel_add_system(builder, KEEL_UPDATE, turn);
    keel_add_system(builder, KEEL_UPDATE, sway);
    keel_add_system(builder, KEEL_UPDATE, hop);
}

static keel_entity pieces[LARGE];

static void start_mobile(uint32_t count)
{
    start_scene();
    test_dice dice = {5};
    for (uint32_t index = 0; index < count; index++) {
        keel_entity piece = pieces[index] = keel_spawn(world);
        scramble(&dice, piece, false, EVEN_SCALE);
        scramble(&dice, piece, true, EVEN_SCALE);
        if (index % 3 == 0)
            keel_add(world, piece, Ping);
        if (index >= 2 && index % 7)
            keel_set_parent(game, piece, pieces[dice_below(&dice, index)]);
        if (index % 5 == 4)
            keel_set(world, piece, Perches, pieces[0], index % 2 ? pieces[1] : KEEL_NULL_ENTITY);
    }
}

static uint64_t play(void)
{
    uint64_t hash = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        run_ticks(1);
        hash = keel_hash_number(hash, keel_game_hash(game));
    }
    return hash;
}

Test(state, poses_have_the_same_bits_on_every_platform)
{
    build_mobile(1);
    start_mobile(SMALL);
    run_ticks(TICKS + 1);
    uint64_t hash = 0;
    for (int index = 0; index < SMALL; index++) {
        keel_pose2 flat;
        keel_pose3 full;
        cr_assert(keel_get(world, pieces[index], keel_pose2, &flat) &&
                  keel_get(world, pieces[index], keel_pose3, &full));
        assert_near(current_of(pieces[index], index % 2), reference(pieces[index], index % 2));
        hash = keel_hash_values(keel_hash_values(hash, KEEL_TYPE(keel_pose2), &flat, 1),
                                KEEL_TYPE(keel_pose3), &full, 1);
    }
    cr_assert_eq(hash, UINT64_C(0xcfeb317063e2ba5a), "the hash is %#llx", (unsigned long long)hash);
}

Test(state, one_thread_and_four_agree)
{
    build_mobile(1);
    start_mobile(LARGE);
    uint64_t expected = play();
    build_mobile(4);
    start_mobile(LARGE);
    cr_assert_eq(play(), expected);
}

Test(state, the_sync_test_finds_nothing)
{
    build_mobile(2);
    keel_add_module(builder, keel_sync_test_module);
    start_mobile(SMALL);
    play();
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == TICKS);
}

Test(state, a_rollback_to_any_tick_plays_on_exactly)
{
    for (uint64_t tick = 1; tick <= 7; tick++) {
        build_mobile(1);
        keel_add_module(builder, keel_history_module);
        start_mobile(SMALL);
        run_ticks(tick);
        uint64_t expected = play();
        cr_assert(keel_history_seek(game, tick));
        cr_assert_eq(play(), expected);
    }
}

Test(state, a_fresh_game_goes_on_from_a_save)
{
    for (uint64_t ticks = 0; ticks <= 6; ticks++) {
        build_mobile(1);
        start_mobile(SMALL);
        run_ticks(ticks);
        keel_commands_reparent_in_place(keel_game_commands(game), pieces[3], KEEL_NULL_ENTITY);
        keel_bytes bytes = {0};
        cr_assert(keel_game_save_bytes(game, &bytes));
        uint64_t expected = play();
        build_mobile(3);
        start_scene();
        cr_assert(error_log_explain(&errors, keel_game_load_bytes(game, bytes.data, bytes.size, NULL)));
        cr_assert_eq(play(), expected);
        keel_bytes_destroy(&bytes);
    }
}

Test(state, steady_ticks_and_rollbacks_allocate_nothing)
{
    build_mobile(1);
    start_mobile(600);
    run_ticks(TICKS);
    cr_assert(keel_game_capture(game, snapshot));
    size_t requests = 0;
    for (int round = 0; round < 4; round++) {
        requests = round == 2 ? heap.requests : requests;
        run_ticks(TICKS);
        cr_assert(keel_game_restore(game, snapshot));
    }
    cr_assert_eq(heap.requests, requests);
}

Test(state, each_failure_while_building_is_reported_and_leaks_nothing)
{
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_on(1, NULL);
        test_heap_fail_at(&heap, failures + 1);
        keel_add_module(builder, keel_transform_module);
        game = keel_builder_finish(builder);
        refused = ran_out();
        cr_assert_eq(!game, refused, "at request %zu", failures + 1);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}

static void start_story(uint32_t threads, int32_t crowd)
{
    build_mobile(threads);
    start_mobile((uint32_t)crowd);
}

Test(state, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    assert_restores_mend_failures(start_story, 12, 2);
}
