/* Timers. */
#include "fixture.h"

TestSuite(timer, .fini = tear_down);

#define MS KEEL_MILLISECOND

static keel_timers *timers;

KEEL_SYSTEM(note_firings, (event_reader, Hit, hits), (time, time))
{
    KEEL_EVENTS(Hit, hit, hits)
        note("%d@%u", hit->damage, (unsigned)time->tick);
}

static void build_at_100_hertz(uint32_t threads)
{
    build_on(threads, &keel_timer_module);
    keel_add_resource(builder, keel_time_config, .ticks_per_second = 100);
    keel_add_system(builder, KEEL_UPDATE_FIRST, note_firings);
}

static void start_timers(void)
{
    start();
    timers = keel_game_timers(game);
}

static void start_at_100_hertz(void)
{
    build_at_100_hertz(1);
    start_timers();
}

Test(timer, fires_once_in_the_first_tick_that_reaches_its_time)
{
    start_at_100_hertz();
    keel_start_timer(timers, .delay_ns = (20 * MS) + 1, .event = KEEL_VALUE(Hit, 1));
    keel_start_timer(timers, .delay_ns = 20 * MS, .event = KEEL_VALUE(Hit, 2));
    keel_start_timer(timers, .event = KEEL_DEFAULT(Hit));
    cr_assert_eq(keel_timers_count(timers), 3);
    run_ticks(200);
    assert_trace("7@1 2@2 1@3");
    cr_assert_eq(keel_timers_count(timers), 0);
}

Test(timer, firings_within_a_tick_go_by_time_and_then_by_start)
{
    start_at_100_hertz();
    keel_start_timer(timers, .delay_ns = 8 * MS, .event = KEEL_VALUE(Hit, 1));
    keel_start_timer(timers, .interval_ns = 4 * MS, .repeats = 4, .event = KEEL_VALUE(Hit, 2));
    keel_start_timer(timers, .delay_ns = 1 * MS, .interval_ns = 7 * MS, .repeats = 3,
                     .event = KEEL_VALUE(Hit, 3));
    run_ticks(5);
    assert_trace("3@1 2@1 1@1 2@1 3@1 2@2 3@2 2@2");
}

static void count_firing(keel_game *heard_in, const void *event, void *count)
{
    (void)heard_in;
    (void)event;
    ++*(uint64_t *)count;
}

static uint64_t firings_at_60_hertz(int64_t interval_ns, uint64_t seconds)
{
    build(keel_timer_module);
    start_timers();
    uint64_t count = 0;
    keel_subscribe(game, Ping, count_firing, &count);
    keel_timer timer = keel_start_timer(timers, .interval_ns = interval_ns, .event = KEEL_DEFAULT(Ping));
    run_ticks(seconds * 60);
    int64_t remaining_ns = 0;
    cr_assert(keel_timer_pending(timers, timer, &remaining_ns) && remaining_ns == interval_ns);
    return count;
}

Test(timer, does_not_drift_in_seven_hours)
{
    cr_assert_eq(firings_at_60_hertz(70 * MS, UINT64_C(7) * 3600), 360000);
}

/* Its 36 million ticks take minutes under a sanitizer, and reach no code that the test above does not. */
Test(timer, does_not_drift_in_a_week, .disabled = SANITIZED)
{
    cr_assert_eq(firings_at_60_hertz(70 * MS, UINT64_C(7) * 24 * 3600), 8640000);
}

Test(timer, fires_many_times_in_a_tick_if_it_is_due)
{
    cr_assert_eq(firings_at_60_hertz(MS, 100), 100000);
}

Test(timer, a_pause_keeps_the_time_that_was_left)
{
    start_at_100_hertz();
    keel_timer timer = keel_start_timer(timers, .interval_ns = 35 * MS, .event = KEEL_VALUE(Hit, 1));
    run_ticks(2);
    cr_assert(keel_timer_set_paused(timers, timer, true) && keel_timer_set_paused(timers, timer, true));
    run_ticks(100);
    int64_t remaining_ns = 0;
    cr_assert(keel_timer_pending(timers, timer, &remaining_ns) && remaining_ns == 15 * MS);
    cr_assert(keel_timer_set_paused(timers, timer, false) && keel_timer_set_paused(timers, timer, false));
    run_ticks(5);
    assert_trace("1@104 1@107");
}

Test(timer, a_handle_that_is_over_never_means_another_timer)
{
    start_at_100_hertz();
    keel_timer cancelled = keel_start_timer(timers, .event = KEEL_VALUE(Hit, 1));
    cr_assert(keel_timer_cancel(timers, cancelled));
    keel_timer next = keel_start_timer(timers, .event = KEEL_VALUE(Hit, 2));
    cr_assert(cancelled && next != cancelled);
    cr_assert_not(keel_timer_cancel(timers, cancelled) || keel_timer_set_paused(timers, cancelled, true));
    cr_assert_not(keel_timer_pending(timers, cancelled, NULL) || keel_timer_pending(timers, 0, NULL));
    cr_assert_null(keel_timer_commands(timers, cancelled));
    assert_error(&errors, KEEL_ERROR_DEAD, "timer 0v1", "over");
    run_ticks(1);
    assert_trace("2@1");
}

Test(timer, the_longest_delay_does_not_wrap)
{
    start_at_100_hertz();
    run_ticks(1);
    keel_timer timer = keel_start_timer(timers, .delay_ns = INT64_MAX, .event = KEEL_VALUE(Hit, 1));
    keel_start_timer(timers, .delay_ns = 1, .interval_ns = INT64_MAX, .event = KEEL_VALUE(Hit, 2));
    run_ticks(200);
    assert_trace("2@2");
    int64_t remaining_ns = 0;
    cr_assert(keel_timer_pending(timers, timer, &remaining_ns) &&
              remaining_ns == INT64_MAX - (2 * KEEL_SECOND));
}

Test(timer, firings_missed_while_switched_off_are_made_up)
{
    start_at_100_hertz();
    keel_start_timer(timers, .interval_ns = 900 * MS, .event = KEEL_VALUE(Hit, 1));
    keel_start_timer(timers, .delay_ns = KEEL_SECOND, .event = KEEL_VALUE(Hit, 2));
    keel_game_enable(game, KEEL_TIMERS, false);
    run_ticks(200);
    keel_game_enable(game, KEEL_TIMERS, true);
    run_ticks(70);
    assert_trace("1@201 2@201 1@201 1@270");
}

Test(timer, its_commands_apply_in_the_tick_of_each_firing)
{
    start_at_100_hertz();
    keel_timer timer = keel_start_timer(timers, .interval_ns = 20 * MS, .repeats = 2);
    keel_cmd_spawn(keel_timer_commands(timers, timer), KEEL_VALUE(Health, 5));
    for (int tick = 1; tick <= 6; tick++) {
        run_ticks(1);
        note("%zu", keel_world_count(keel_game_world(game)));
    }
    assert_trace("0 1 1 2 2 2");

    keel_timer_commands(timers, keel_timer_start(timers, NULL));
    run_ticks(1);
    cr_assert_eq(keel_world_count(keel_game_world(game)), 2);
}

Test(timer, its_commands_cannot_be_destroyed)
{
    start_at_100_hertz();
    keel_commands *list = keel_timer_commands(timers, keel_timer_start(timers, NULL));
    keel_cmd_spawn(list, KEEL_VALUE(Health, 5));
    cr_assert_not(keel_commands_destroy(list));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "they belong to a timer");
    run_ticks(1);
    cr_assert_eq(keel_world_count(keel_game_world(game)), 1);
}

KEEL_SYSTEM(note_payloads, (event_reader, Page, pages), (event_reader, Letter, letters))
{
    KEEL_EVENTS(Page, page, pages)
        note("page:%d", page->number);
    KEEL_EVENTS(Letter, letter, letters)
        note("letter:%d", *letter->number);
}

Test(timer, events_may_be_aligned_or_own_memory)
{
    build_at_100_hertz(1);
    keel_add_system(builder, KEEL_UPDATE, note_payloads);
    start_timers();
    keel_timer_cancel(timers, keel_start_timer(timers, .event = KEEL_VALUE(Letter, new_number(1))));
    cr_assert_eq(live_letters, 0);
    keel_start_timer(timers, .event = KEEL_VALUE(Page, 2));
    keel_start_timer(timers, .interval_ns = 10 * MS, .event = KEEL_VALUE(Letter, new_number(3)));
    run_ticks(2);
    assert_trace("page:2 letter:3 letter:3");
}

KEEL_SYSTEM(spawn_with_fuses, (batch, Living, batch), (commands, commands), (timers, fuses), (time, time))
{
    KEEL_ROWS(i, batch) {
        if (time->tick > 1 || batch.health.points[i] % 20000)
            continue;
        keel_entity bomb = keel_cmd_spawn(commands, KEEL_VALUE(Health, -1));
        keel_timer fuse = keel_start_timer(fuses, .event = KEEL_VALUE(Hit, 1, bomb));
        keel_cmd_despawn(keel_timer_commands(fuses, fuse), bomb);
    }
}

static void hear_target(keel_game *heard_in, const void *event, void *context)
{
    (void)context;
    note("%d", keel_has(keel_game_world(heard_in), ((const Hit *)event)->target, Health));
}

Test(timer, a_batch_systems_placeholders_become_real_in_events_and_commands)
{
    build_at_100_hertz(4);
    keel_add_system(builder, KEEL_UPDATE, spawn_with_fuses);
    start_timers();
    spawn_living(60000);
    keel_subscribe(game, Hit, hear_target, NULL);
    run_ticks(1);
    cr_assert_eq(keel_world_count(keel_game_world(game)), 60003);
    run_ticks(1);
    assert_trace("1@2 1@2 1@2 1 1 1");
    cr_assert_eq(keel_world_count(keel_game_world(game)), 60000);
}

static keel_timers *kept_timers;

KEEL_SYSTEM(keep_timers, (timers, own))
{
    kept_timers = own;
    keel_start_timer(own, .delay_ns = -1);
}

KEEL_SYSTEM(draw_timers, (timers_read, shown))
{
    note("%zu", keel_timers_count(shown));
    keel_timer_start(timers, NULL);
}

Test(timer, misuse_is_named)
{
    build_at_100_hertz(1);
    keel_add_system(builder, KEEL_STARTUP, keep_timers);
    keel_add_system(builder, KEEL_RENDER, draw_timers);
    start_timers();
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "keep_timers", "negative delay_ns");
    cr_assert_eq(keel_timer_start(kept_timers, NULL), 0);
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "keep_timers, which has returned");
    cr_assert_eq(keel_start_timer(timers, .repeats = 2), 0);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "repeats but no interval_ns");
    cr_assert_eq(keel_start_timer(timers, .event.data = &timers), 0);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "no type");
    keel_timer_start(timers, NULL);
    keel_game_render(game);
    assert_trace("1");
    assert_error(&errors, KEEL_ERROR_LOCKED, "start a timer", "RENDER");

    build(keel_timer_module);
    keel_add_system(builder, KEEL_RENDER, keep_timers);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ACCESS, "keep_timers", "writes timers");

    build(keel_time_module);
    start();
    cr_assert_null(keel_game_timers(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_timer_module");
}

Test(timer, tools_can_list_those_that_are_pending)
{
    start_at_100_hertz();
    keel_timer cancelled = keel_timer_start(timers, NULL);
    keel_timer repeating =
        keel_start_timer(timers, .interval_ns = 30 * MS, .repeats = 4, .event = KEEL_VALUE(Hit, 1));
    keel_timer paused = keel_start_timer(timers, .delay_ns = 50 * MS);
    keel_timer_cancel(timers, cancelled);
    keel_timer_set_paused(timers, paused, true);
    run_ticks(1);

    keel_timer_info info;
    cr_assert(keel_game_next_timer(game, 0, &info) && info.timer == repeating && !info.paused);
    cr_assert(info.remaining_ns == 20 * MS && info.interval_ns == 30 * MS && info.repeats == 4);
    cr_assert_str_eq(info.event->name, "Hit");
    cr_assert(keel_game_next_timer(game, repeating, &info) && info.timer == paused && info.paused);
    cr_assert(info.remaining_ns == 50 * MS && !info.event);
    cr_assert_not(keel_game_next_timer(game, paused, &info));
}
