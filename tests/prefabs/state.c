/* A fleet that is forever rebuilt, through threads, snapshots, saves and lack of memory. */
#include "../modules/with_snapshot.h"
#include "../story/story.h"
#include "fleet.h"

#include <keel/modules/history.h>
#include <keel/modules/sync_test.h>

TestSuite(state, .init = set_up, .fini = clean_up);

enum {
    TICKS = 8,
    LIFE = 4
};

KEEL_QUERY(Ageing, (write, Health, health), (with, Position));

KEEL_SYSTEM(age, (batch, Ageing, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        if (--batch.health.points[i] > 0)
            continue;
        if (keel_index(batch.entities[i]) % 2)
            keel_cmd_instantiate(commands, "ship", KEEL_WITH_FIELD(Health, points, LIFE));
        else
            keel_cmd_clone_tree(commands, batch.entities[i], KEEL_VALUE(Health, LIFE));
        keel_cmd_despawn(commands, batch.entities[i]);
    }
}

/* The prefab "ship" is another entity after every third tick. */
KEEL_SYSTEM(refit, (game, own), (time, time))
{
    if (time->tick % 3)
        return;
    keel_despawn(keel_game_world(own), keel_prefab_find(own, "ship"));
    keel_define_variant(own, "ship", "original", KEEL_WITH_FIELD(Position, x, time->tick));
}

static void build_navy(uint32_t threads)
{
    build_fleet(threads);
    keel_add_system(builder, KEEL_UPDATE_FIRST, refit);
    keel_add_system(builder, KEEL_UPDATE, age);
}

static void start_navy(int count)
{
    start_fleet();
    define_ship(keel_spawn(world));
    keel_define_variant(game, "original", "ship");
    for (int index = 0; index < count; index++)
        keel_instantiate(game, "ship", KEEL_VALUE(Health, 1 + index % LIFE));
    keel_timers *timers = keel_game_timers(game);
    keel_cmd_instantiate(keel_timer_commands(timers, keel_start_timer(timers, .delay_ns = KEEL_SECOND / 10)),
                         "original");
    keel_cmd_instantiate(keel_game_commands(game), "original",
                         KEEL_WITH_FIELD(Crew, motto, KEEL_STRING("late")));
}

static uint64_t play(void)
{
    uint64_t hash = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        run_ticks(1);
        hash = keel_hash_number(hash, keel_game_hash(game));
    }
    cr_assert_eq(keel_game_skipped_commands(game), 0);
    return hash;
}

Test(state, one_thread_and_four_agree)
{
    build_navy(1);
    start_navy(3000);
    uint64_t expected = play();
    cr_assert_eq(keel_world_count(world), 1 + 4 * 3002);
    build_navy(4);
    start_navy(3000);
    cr_assert_eq(play(), expected);
}

Test(state, the_sync_test_finds_nothing)
{
    build_navy(2);
    keel_add_module(builder, keel_sync_test_module);
    start_navy(40);
    play();
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == TICKS);
}

Test(state, a_rollback_brings_back_the_prefabs_of_that_tick)
{
    build_navy(1);
    keel_add_module(builder, keel_history_module);
    start_navy(40);
    run_ticks(1);
    keel_entity ship = keel_prefab_find(game, "ship");
    uint64_t expected = play();
    keel_define_prefab(game, "later");
    cr_assert(keel_prefab_find(game, "ship") != ship && keel_history_seek(game, 1));
    cr_assert(keel_prefab_find(game, "ship") == ship && !keel_prefab_find(game, "later"));
    cr_assert_eq(play(), expected);
}

Test(state, a_root_that_was_made_visible_is_a_prefab_after_a_restore_too)
{
    open_fleet();
    keel_entity root = keel_define_prefab(game, "preview");
    keel_remove(world, root, keel_hidden);
    cr_assert_eq(keel_prefab_find(game, "preview"), root);
    cr_assert(keel_game_capture(game, snapshot) && keel_game_restore(game, snapshot));
    cr_assert_eq(keel_prefab_find(game, "preview"), root);
}

Test(state, they_are_found_after_the_world_alone_is_restored_or_loaded)
{
    open_fleet();
    keel_entity root = keel_define_prefab(game, "raft");
    keel_bytes bytes = {0};
    cr_assert(keel_world_capture(world, snapshot) && keel_world_save_bytes(world, &bytes));
    cr_assert(keel_world_clear(world) && keel_define_prefab(game, "raft") != root);
    cr_assert(keel_world_restore(world, snapshot) && keel_prefab_find(game, "raft") == root);

    open_fleet();
    cr_assert(keel_world_load_bytes(world, bytes.data, bytes.size, NULL) &&
              keel_prefab_find(game, "raft") == root);
    keel_bytes_destroy(&bytes);
}

Test(state, a_fresh_game_goes_on_from_a_save)
{
    for (uint64_t ticks = 0; ticks <= 4; ticks += 4) {
        build_navy(1);
        start_navy(40);
        run_ticks(ticks);
        keel_bytes bytes = {0};
        cr_assert(keel_game_save_bytes(game, &bytes));
        uint64_t expected = play();
        build_navy(3);
        start_fleet();
        cr_assert(error_log_explain(&errors, keel_game_load_bytes(game, bytes.data, bytes.size, NULL)));
        cr_assert_eq(play(), expected);
        keel_bytes_destroy(&bytes);
    }
}

KEEL_QUERY(Sparks, (with, Ping));

KEEL_SYSTEM(sparkle, (batch, Sparks, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_cmd_instantiate(commands, "spark", KEEL_WITH_FIELD(Position, x, i));
        keel_cmd_despawn(commands, batch.entities[i]);
    }
}

Test(state, steady_ticks_allocate_nothing_without_names_or_lists)
{
    build_fleet(1);
    keel_add_system(builder, KEEL_UPDATE, sparkle);
    start_fleet();
    keel_entity spark = keel_define_prefab(game, "spark", KEEL_DEFAULT(Ping), KEEL_DEFAULT(Position));
    keel_link(game, keel_define_child(game, spark, NULL, KEEL_VALUE(Aim, spark)), Guards, spark);
    keel_instantiate_many(game, "spark", NULL, 50);
    run_ticks(4);
    size_t requests = heap.requests;
    run_ticks(20);
    cr_assert(heap.requests == requests && keel_world_count(world) == 100);
}

enum {
    CALLS = 8
};

static bool make_call(int call, keel_entity instance, int *number)
{
    switch (call) {
    case 0:
        return keel_define_prefab(game, "new", KEEL_VALUE(Letter, number),
                                  KEEL_VALUE(Crew, KEEL_STRING("hi")));
    case 1:
        return keel_define_child(game, part(keel_prefab_find(game, "ship"), "engine"), "fan",
                                 KEEL_VALUE(Letter, number));
    case 2:
        return keel_define_variant(game, "new", "ship", KEEL_VALUE(Letter, number));
    case 3:
        return keel_instantiate(game, "ship", KEEL_VALUE(Letter, number));
    case 4:
        return keel_instantiate_many(game, "ship", NULL, 3, KEEL_VALUE(Letter, number));
    case 5:
        return keel_instantiate_many(game, "lone", NULL, 3, KEEL_VALUE(Letter, number));
    case 6:
        return keel_clone_tree(game, part(instance, "turret"), KEEL_VALUE(Letter, number));
    default:
        return keel_prefab_adopt(game, "new", instance);
    }
}

KEEL_QUERY(Everything, (optional_read, keel_hidden, hidden));

Test(state, each_failure_in_a_call_leaves_the_entities_as_they_were)
{
    for (int call = 0; call < CALLS; call++) {
        size_t failures = 0;
        for (bool refused = true; refused; failures += refused) {
            open_fleet();
            keel_entity base = keel_spawn(world);
            keel_entity ship = define_ship(base);
            keel_define_prefab(game, "lone", KEEL_VALUE(Crew, KEEL_STRING("alone")));
            keel_entity instance = keel_instantiate(game, "ship");
            keel_query *everything = keel_query_create(world, KEEL_TYPE(Everything));
            Letter letter = {new_number(1)};

            test_heap_fail_at(&heap, failures + 1);
            bool done = make_call(call, instance, letter.number);
            refused = test_heap_recover(&heap);
            cr_assert(done || refused);
            if (!done || call == CALLS - 1)
                keel_value_destroy(KEEL_TYPE(Letter), &letter);
            if (errors.count || !done)
                assert_out_of_memory(&errors);
            if (done)
                continue;
            cr_assert_eq(keel_query_count(everything), 10, "call %d, request %zu", call, failures + 1);
            cr_assert(!keel_prefab_find(game, "new") && live_letters == 0 &&
                      keel_links_sources(guards, base).count == 2);
            assert_ship(ship, base, true);
            assert_ship(instance, base, false);
            run_ticks(1);
        }
        cr_assert_gt(failures, 0);
    }
}

static void start_story(uint32_t threads, int32_t crowd)
{
    build_navy(threads);
    start_navy(crowd);
}

Test(state, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    assert_restores_mend_failures(start_story, 6, 3);
}

Test(state, each_failure_in_building_or_restoring_is_reported)
{
    build_navy(1);
    start_navy(2);
    cr_assert(keel_game_capture(game, snapshot));
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        build_navy(1);
        test_heap_fail_at(&heap, failures + 1);
        game = keel_builder_finish(builder);
        bool restored = game && keel_game_start(game) && keel_game_restore(game, snapshot);
        refused = test_heap_recover(&heap);
        cr_assert(restored ? keel_prefab_find(game, "ship") != KEEL_NULL_ENTITY : refused);
        if (!restored)
            assert_out_of_memory(&errors);
        tear_down();
    }
    cr_assert_gt(failures, 0);
}
