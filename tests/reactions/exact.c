/* Reactions with threads, snapshots, saves and failing memory. */
#include "../story/story.h"

#include <keel/modules/reaction.h>
#include <keel/modules/sync_test.h>

TestSuite(exact, .fini = tear_down);

enum {
    CROWD = 60,
    TICKS = 30
};

KEEL_STATE(Tally, (uint64_t, runs), (uint64_t, order));
KEEL_TAG(Bar);
KEEL_QUERY(Ageing, (write, Health, health));

/* Each changes in every other tick, and dies at a multiple of five. */
KEEL_SYSTEM(age, (batch, Ageing, batch), (commands, commands), (time, time))
{
    KEEL_ROWS(i, batch)
        if ((time->tick + i) % 2 && ++batch.health.points[i] % 5 == 0)
            keel_cmd_despawn(commands, batch.entities[i]);
}

static void count(Tally *tally, keel_entity entity, uint64_t kind)
{
    tally->runs++;
    tally->order = keel_hash_number(tally->order, entity ^ kind << 56);
}

KEEL_SYSTEM(replace, (notice, notice), (commands, commands), (random, "births", random),
            (write, Tally, tally))
{
    count(tally, notice->entity, 0);
    keel_cmd_spawn(commands, KEEL_VALUE(Health, (int32_t)keel_random_below(random, 5)));
}

KEEL_SYSTEM(show, (change, change), (commands, commands), (local, Tally, own))
{
    count(own, change->entity, change->kind);
    keel_cmd_add(commands, change->entity, Bar);
}

KEEL_SYSTEM(hide, (change, change), (write, Tally, tally))
{
    count(tally, change->entity, change->kind);
}

static void add_story(void)
{
    keel_add_module(builder, keel_core_module);
    keel_add_state(builder, Tally);
    keel_register_component(builder, Bar);
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health), .cleanup = KEEL_FUNCTION(hide));
    keel_add_system(builder, KEEL_UPDATE, age);
    keel_add_observer(builder, replace, KEEL_TYPE(Health), KEEL_NOTICE_DESPAWNING);
}

static void start_story(uint32_t threads, int32_t crowd)
{
    build_on(threads, NULL);
    add_story();
    start();
    spawn_living(crowd);
}

Test(exact, every_tick_is_the_same_on_one_thread_and_on_four)
{
    assert_threads_agree(start_story, 20000, 10);
    cr_assert_gt(keel_state(game, Tally)->runs, 20000);
}

Test(exact, the_sync_test_finds_nothing)
{
    build_on(4, &keel_sync_test_module);
    add_story();
    start();
    spawn_living(CROWD);
    run_ticks(TICKS);
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == TICKS);
}

Test(exact, a_rollback_plays_on_exactly)
{
    assert_rollbacks_play_on(start_story, CROWD, 6, 5);
}

Test(exact, a_save_with_changes_that_are_due_plays_on_in_a_fresh_game)
{
    assert_saves_play_on(start_story, CROWD, 6, 6);
}

Test(exact, a_steady_tick_allocates_nothing)
{
    start_story(1, CROWD);
    run_ticks(TICKS);
    size_t requests = heap.requests;
    run_ticks(TICKS);
    cr_assert_eq(heap.requests, requests);
}

Test(exact, each_failure_while_building_is_reported_and_leaks_nothing)
{
    size_t nth = 0;
    do {
        build_on(1, NULL);
        test_heap_fail_at(&heap, ++nth);
        add_story();
        game = keel_builder_finish(builder);
        cr_assert_eq(ran_out(), !game, "at request %zu", nth);
    } while (!game);
    cr_assert_gt(nth, 1);
}

Test(exact, after_each_failure_in_a_tick_a_restore_plays_on_exactly)
{
    assert_restores_mend_failures(start_story, CROWD, 5);
}
