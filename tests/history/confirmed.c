/* What RENDER hears of ticks that are predicted, corrected and confirmed. */
#include "fixture.h"

TestSuite(confirmed, .fini = tear_down);

enum {
    HEARD_CAPACITY = 256
};

/* "3=5 " for a push of 5 in tick 3, and "+2 " for two events dropped. */
static char predicted[HEARD_CAPACITY];
static char confirmed[HEARD_CAPACITY];

static void append_heard(char *heard, const keel_event_reader *reader)
{
    if (keel_event_dropped(reader))
        (void)snprintf(heard, HEARD_CAPACITY, "+%d ", (int)keel_event_dropped(reader));
    KEEL_EVENTS(Pushed, event, reader)
        (void)snprintf(heard + strlen(heard), HEARD_CAPACITY - strlen(heard), "%d=%d ", (int)event->tick,
                       event->push);
}

KEEL_SYSTEM(hear, (event_reader, Pushed, at_once), (confirmed_reader, Pushed, once_sure))
{
    append_heard(predicted, at_once);
    append_heard(confirmed, once_sure);
}

static void render(void)
{
    predicted[0] = confirmed[0] = '\0';
    cr_assert(keel_game_render(game));
}

#define assert_heard(at_once, once_sure)                                                      \
    do {                                                                                      \
        render();                                                                             \
        cr_assert(strcmp(predicted, at_once) == 0 && strcmp(confirmed, once_sure) == 0,       \
                  "heard \"%s\" as predicted and \"%s\" as confirmed", predicted, confirmed); \
    } while (0)

static void start_hearing(keel_history_config config)
{
    keel_add_module(builder, keel_history_module);
    keel_builder_add_resource(builder, KEEL_TYPE(keel_history_config), &config);
    keel_add_system(builder, KEEL_RENDER, hear);
    start();
}

Test(confirmed, events_come_once_from_the_final_run_with_or_without_the_sync_test)
{
    for (int checked = 0; checked < 2; checked++) {
        assemble(checked ? &keel_sync_test_module : &rules, &rules);
        start_hearing((keel_history_config){.predicts = true});
        play("1230");
        assert_heard("1=1 2=2 3=3 ", "");
        cr_assert(keel_history_confirm(game, 1));
        assert_heard("", "1=1 ");

        correct(2, 0);
        correct(3, 8);
        correct(4, 9);
        cr_assert(keel_history_resimulate(game, NULL) && keel_history_confirm(game, 3));
        assert_heard("", "3=8 ");
        correct(4, 7);
        cr_assert(keel_history_resimulate(game, NULL));
        cr_assert_eq(play("5"), straight_hash("10875"));
        cr_assert(keel_history_confirm(game, 5));
        assert_heard("5=5 ", "4=7 5=5 ");
        assert_heard("", "");
    }
}

Test(confirmed, without_predictions_each_tick_is_heard_at_once_and_not_again)
{
    assemble(&keel_sync_test_module, &rules);
    start_hearing((keel_history_config){0});
    play("12");
    assert_heard("1=1 2=2 ", "1=1 2=2 ");
}

Test(confirmed, going_back_and_forward_keeps_events_and_a_branch_replaces_them)
{
    assemble(&rules);
    start_hearing((keel_history_config){.predicts = true});
    play("123");
    cr_assert(keel_history_seek(game, 0) && keel_history_seek(game, 2) && keel_history_confirm(game, 2));
    assert_heard("1=1 2=2 3=3 ", "1=1 2=2 ");
    cr_assert(keel_history_seek(game, 1));
    play("60");
    assert_heard("2=6 ", "");
    cr_assert(keel_history_confirm(game, 3));
    assert_heard("", "2=6 ");
}

Test(confirmed, another_story_voids_the_predictions)
{
    assemble(&rules);
    start_hearing((keel_history_config){.predicts = true});
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    play("000");
    cr_assert(keel_game_capture(game, snapshot) && keel_history_seek(game, 0));
    play("12");
    cr_assert(keel_game_restore(game, snapshot));
    play("4");
    cr_assert(keel_history_confirm(game, 4));
    assert_heard("1=1 2=2 4=4 ", "4=4 ");
    keel_snapshot_destroy(snapshot);
}

Test(confirmed, a_prediction_that_the_history_loses_is_heard_as_it_stands)
{
    assemble(&rules);
    start_hearing((keel_history_config){.ticks = 2, .predicts = true});
    play("123");
    assert_error(&errors, KEEL_ERROR_LIMIT, "tick 1 was not confirmed");
    assert_heard("1=1 2=2 3=3 ", "1=1 ");
}

Test(confirmed, the_hosts_events_count_as_the_latest_ticks)
{
    assemble(&rules);
    start_hearing((keel_history_config){.predicts = true});
    keel_emit(game, Pushed, 0, 8);
    play("1");
    keel_emit(game, Pushed, 0, 9);
    assert_heard("0=8 1=1 0=9 ", "0=8 ");
    cr_assert(keel_history_confirm(game, 1));
    assert_heard("", "1=1 0=9 ");
}

Test(confirmed, the_capacity_bounds_what_waits_and_drops_are_counted)
{
    assemble(&rules);
    keel_add_event(builder, Pushed, .capacity = 2);
    start_hearing((keel_history_config){.predicts = true});
    play("12345");
    correct(5, 0);
    cr_assert(keel_history_resimulate(game, NULL) && keel_history_confirm(game, 2));
    assert_heard("+3 4=4 5=5 ", "+2 ");
    cr_assert(keel_history_confirm(game, 5));
    assert_heard("", "+1 4=4 ");
}

Test(confirmed, steady_rollback_allocates_nothing)
{
    assemble(&rules);
    start_hearing((keel_history_config){.ticks = 8, .predicts = true});
    play("111");
    size_t requests = 0;
    for (uint64_t tick = 1; tick <= 300; tick++) {
        requests = tick == 100 ? heap.requests : requests;
        play("1");
        correct(tick, 2);
        cr_assert(keel_history_resimulate(game, NULL) && keel_history_confirm(game, tick));
        render();
    }
    cr_assert_str_eq(confirmed, "300=2 ");
    cr_assert_eq(heap.requests, requests);
}

Test(confirmed, the_simulation_cannot_have_such_a_reader)
{
    assemble(&rules);
    keel_add_system(builder, KEEL_UPDATE, hear);
    cr_assert_null(keel_builder_finish(builder));
    assert_error(&errors, KEEL_ERROR_ACCESS, "hear", "once_sure", "only RENDER");
}
