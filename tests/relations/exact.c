/* Relations with threads, snapshots, saves and failing memory. */
#include "../story/story.h"
#include "family.h"

#include <keel/modules/sync_test.h>

TestSuite(exact, .fini = tear_down);

enum {
    CROWD = 40,
    TICKS = 24
};

KEEL_STATE(Tally, (uint64_t, deaths), (uint64_t, order));

/* Each of the living gains a child with a tie every tick, and in every fourth loses them all. */
KEEL_SYSTEM(grow, (batch, Living, batch), (links, keel_parent, links), (commands, commands), (time, time))
{
    KEEL_ROWS(i, batch) {
        keel_entity parent = batch.entities[i];
        const keel_sources children = keel_links_sources(links, parent);
        if ((time->tick + (uint64_t)batch.health.points[i]) % 4 == 0) {
            KEEL_SOURCES(child, links, parent)
                keel_cmd_despawn(commands, child);
            keel_cmd_link(commands, parent, Follows, children.last);
            continue;
        }
        keel_entity child = keel_cmd_spawn(commands);
        keel_commands_link(commands, child, KEEL_TYPE(keel_parent), parent, children.last);
        keel_cmd_link(commands, keel_cmd_spawn(commands), TiedTo, child);
        keel_cmd_link(commands, child, Follows, batch.entities[0]);
    }
}

/* Its commands are still pending when the tick ends. */
KEEL_SYSTEM(grow_late, (query, Living, living), (commands, commands))
{
    keel_entity first = KEEL_NULL_ENTITY;
    keel_query_entities(living, &first, 1);
    keel_cmd_set_parent(commands, keel_cmd_spawn(commands), first);
}

KEEL_SYSTEM(mourn, (notice, notice), (write, Tally, tally))
{
    tally->deaths++;
    tally->order = keel_hash_number(tally->order, notice->entity);
}

static void build_story(uint32_t threads)
{
    build_family(threads);
    keel_add_state(builder, Tally);
    keel_add_system(builder, KEEL_UPDATE, grow);
    keel_add_system(builder, KEEL_UPDATE_POST, grow_late, .after = KEEL_FLUSH);
    keel_add_observer(builder, mourn, NULL, KEEL_NOTICE_DESPAWNING);
}

static void start_story(uint32_t threads, int32_t crowd)
{
    build_story(threads);
    begin();
    spawn_living(crowd);
}

Test(exact, every_tick_is_the_same_on_one_thread_and_on_four)
{
    assert_threads_agree(start_story, 10000, 6);
    cr_assert_gt(keel_state(game, Tally)->deaths, 10000);
}

Test(exact, the_sync_test_finds_nothing)
{
    build_story(4);
    keel_add_module(builder, keel_sync_test_module);
    begin();
    spawn_living(CROWD);
    run_ticks(TICKS);
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == TICKS);
}

Test(exact, a_rollback_plays_on_exactly)
{
    assert_rollbacks_play_on(start_story, CROWD, 9, 5);
}

Test(exact, a_save_with_pending_links_plays_on_in_a_fresh_game)
{
    assert_saves_play_on(start_story, CROWD, 8, 6);
}

Test(exact, a_steady_tick_allocates_nothing)
{
    start_story(1, CROWD);
    run_ticks(TICKS);
    size_t requests = heap.requests;
    uint64_t deaths = keel_state(game, Tally)->deaths;
    run_ticks(TICKS);
    cr_assert(heap.requests == requests && keel_state(game, Tally)->deaths > deaths);
}

Test(exact, each_failure_while_building_is_reported_and_leaks_nothing)
{
    size_t nth = 0;
    do {
        build_on(1, NULL);
        test_heap_fail_at(&heap, ++nth);
        keel_add_module(builder, keel_hierarchy_module);
        keel_add_relation(builder, Follows);
        game = keel_builder_finish(builder);
        cr_assert_eq(ran_out(), !game, "at request %zu", nth);
    } while (!game);
    cr_assert_gt(nth, 1);
}

Test(exact, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    assert_restores_mend_failures(start_story, 8, 5);
}

Test(exact, a_link_that_fails_leaves_the_links_as_they_were_or_asks_for_a_restore)
{
    size_t kept = 0;
    size_t broken = 0;
    for (size_t nth = 1;; nth++) {
        start_family();
        cr_assert(keel_set_parent(game, b, a) && keel_add(world, a, Ping) && keel_add(world, c, Hit));
        cr_assert(keel_world_trim(world));
        test_heap_fail_at(&heap, nth);
        bool linked = keel_set_parent(game, b, c);
        if (!ran_out())
            break;
        if (!keel_game_update(game)) {
            assert_error(&errors, KEEL_ERROR_INCOMPLETE, "restore");
            cr_assert_not(linked);
            broken++;
            continue;
        }
        assert_sources(hierarchy, a, linked ? "" : "b");
        assert_sources(hierarchy, c, linked ? "b" : "");
        cr_assert_eq(keel_has(world, c, keel_children), linked);
        kept += !linked;
    }
    cr_assert(kept && broken);
}

Test(exact, a_despawn_that_fails_changes_nothing_or_asks_for_a_restore)
{
    size_t nth = 0;
    for (bool refused = true; refused;) {
        start_family();
        cr_assert(keel_set_parent(game, b, a) && keel_link(game, c, Follows, b) && keel_add(world, c, Ping));
        cr_assert(keel_link(game, a, Follows, d) && keel_add(world, d, Hit) && keel_world_trim(world));
        uint64_t hash = keel_game_hash(game);
        test_heap_fail_at(&heap, ++nth);
        bool despawned = keel_despawn(world, a);
        refused = ran_out();
        cr_assert(despawned || keel_game_hash(game) == hash);
        if (!keel_game_update(game))
            assert_error(&errors, KEEL_ERROR_INCOMPLETE, "restore");
        else if (despawned)
            cr_assert(!keel_has(world, c, Follows) && !keel_has(world, d, Followers));
        cr_assert(keel_despawn(world, c) && keel_despawn(world, d));
    }
    cr_assert_gt(nth, 1);
}

Test(exact, each_failure_in_a_load_changes_nothing)
{
    keel_bytes save = {0};
    start_story(1, 4);
    uint64_t saved = hash_after(2);
    cr_assert(keel_game_save_bytes(game, &save));
    uint64_t later = hash_after(1);
    size_t nth = 0;
    for (bool loaded = false; !loaded;) {
        test_heap_fail_at(&heap, ++nth);
        loaded = keel_game_load_bytes(game, save.data, save.size, NULL);
        cr_assert_eq(ran_out(), !loaded);
        cr_assert_eq(keel_game_hash(game), loaded ? saved : later);
    }
    cr_assert_gt(nth, 1);
    keel_bytes_destroy(&save);
}
