/* Simulation time, and ticks from real time. */
#include "fixture.h"

#include <float.h>

TestSuite(time, .fini = tear_down);

KEEL_SYSTEM(note_time, (time, time))
{
    note("%u@%lld+%lld", (unsigned)time->tick, (long long)time->now_ns, (long long)time->step_ns);
}

KEEL_SYSTEM(note_frame, (frame, frame))
{
    note("frame:%u,%.2f", frame->ticks, frame->fraction);
}

static void start_at_100_hertz(void)
{
    build(keel_time_module);
    keel_add_resource(builder, keel_time_config, .step_ns = 10 * KEEL_MILLISECOND, .max_ticks = 4);
    keel_add_system(builder, KEEL_RENDER, note_frame);
    start();
}

static void advance_ms(int64_t milliseconds)
{
    cr_assert(keel_game_advance(game, milliseconds * KEEL_MILLISECOND, NULL));
}

Test(time, follows_the_tick_without_drift)
{
    build(keel_time_module);
    keel_add_system(builder, KEEL_STARTUP, note_time, .name = "at_startup");
    keel_add_system(builder, KEEL_UPDATE, note_time);
    start();
    run_ticks(3);
    assert_trace("0@0+16666666 1@16666666+16666666 2@33333333+16666667 3@50000000+16666667");
    run_ticks(597);
    cr_assert_eq(keel_game_time(game)->now_ns, 10 * KEEL_SECOND);
    cr_assert_eq(keel_game_time(game)->step_seconds, 1.0f / 60);
}

Test(time, converts_between_ticks_and_moments_at_any_step)
{
    const keel_time_config configs[] = {{0},
                                        {.ticks_per_second = 7},
                                        {.ticks_per_second = 999999937},
                                        {.step_ns = 1},
                                        {.step_ns = 3600 * KEEL_SECOND}};
    test_dice dice = {1};
    for (size_t index = 0; index < sizeof configs / sizeof *configs; index++) {
        build(keel_time_module);
        keel_builder_add_resource(builder, KEEL_TYPE(keel_time_config), &configs[index]);
        start();
        const keel_time *time = keel_game_time(game);
        for (int sample = 0; sample < 1000; sample++) {
            int64_t moment = (int64_t)(dice_next(&dice) >> (1 + dice_below(&dice, 62))) | 1;
            uint64_t tick = keel_time_to_tick(time, moment);
            cr_assert(keel_time_of_tick(time, tick) >= moment && keel_time_of_tick(time, tick - 1) < moment);
        }
        cr_assert_eq(keel_time_of_tick(time, UINT64_MAX), INT64_MAX);
        cr_assert_eq(keel_time_to_tick(time, -5), 0);
    }
}

Test(time, advance_runs_the_ticks_that_are_due_and_then_renders)
{
    start_at_100_hertz();
    advance_ms(4);
    advance_ms(6);
    advance_ms(35);
    advance_ms(0);
    assert_trace("frame:0,0.40 frame:1,0.00 frame:3,0.50 frame:0,0.50");
    cr_assert_eq(keel_game_tick(game), 4);
}

Test(time, uneven_frames_lose_no_nanosecond)
{
    build(keel_time_module);
    start();
    test_dice dice = {3};
    for (int64_t left = (600 * KEEL_SECOND) - 1; left;) {
        int64_t elapsed = dice_below(&dice, 40000000);
        elapsed = elapsed < left ? elapsed : left;
        keel_game_advance(game, elapsed, NULL);
        left -= elapsed;
    }
    cr_assert_eq(keel_game_tick(game), 35999);
    keel_game_advance(game, 1, NULL);
    cr_assert_eq(keel_game_tick(game), 36000);
}

Test(time, a_long_frame_is_clamped_and_reports_what_it_dropped)
{
    start_at_100_hertz();
    advance_ms(10005);
    cr_assert_eq(keel_game_frame(game)->dropped_ns, 9960 * KEEL_MILLISECOND);
    cr_assert_eq(keel_game_frame(game)->elapsed_ns, 10005 * KEEL_MILLISECOND);
    advance_ms(5);
    cr_assert_eq(keel_game_frame(game)->dropped_ns, 0);
    assert_trace("frame:4,0.50 frame:1,0.00");

    keel_game_set_time_scale(game, DBL_MAX);
    cr_assert(keel_game_advance(game, INT64_MAX, NULL));
    cr_assert_eq(keel_game_frame(game)->ticks, 4);
}

Test(time, scale_changes_the_pace_and_keeps_fractions_of_a_nanosecond)
{
    start_at_100_hertz();
    cr_assert_eq(keel_game_time_scale(game), 1);
    keel_game_set_time_scale(game, 2);
    cr_assert_eq(keel_game_time_scale(game), 2);
    advance_ms(15);
    keel_game_set_time_scale(game, 0);
    advance_ms(1000);
    assert_trace("frame:3,0.00 frame:0,0.00");

    keel_game_set_time_scale(game, 0.25);
    keel_game_advance(game, (40 * KEEL_MILLISECOND) - 3, NULL);
    keel_game_advance(game, 2, NULL);
    cr_assert_eq(keel_game_tick(game), 3);
    keel_game_advance(game, 1, NULL);
    cr_assert_eq(keel_game_tick(game), 4);
}

Test(time, a_pause_renders_runs_only_single_steps_and_changes_no_hash)
{
    start_at_100_hertz();
    advance_ms(15);
    uint64_t hash = keel_game_hash(game);
    keel_game_set_paused(game, true);
    cr_assert(keel_game_paused(game));
    advance_ms(3600000);
    cr_assert_eq(keel_game_hash(game), hash);
    keel_game_single_step(game);
    keel_game_single_step(game);
    advance_ms(1);
    keel_game_single_step(game);
    keel_game_set_paused(game, false);
    advance_ms(5);
    assert_trace("frame:1,0.50 frame:0,0.50 frame:2,0.50 frame:1,0.00");
}

static bool allow_some(keel_game *asked, void *allowed)
{
    note("ask@%u", (unsigned)keel_game_tick(asked));
    return (*(int *)allowed)-- > 0;
}

Test(time, the_host_is_asked_before_each_tick_and_a_stall_keeps_its_time)
{
    start_at_100_hertz();
    int allowed = 1;
    cr_assert(keel_game_advance(game, 30 * KEEL_MILLISECOND, &(keel_advance_desc){allow_some, &allowed}));
    advance_ms(0);
    assert_trace("ask@0 ask@1 frame:1,1.00 frame:2,0.00");
}

static bool pause_and_advance(keel_game *asked, void *context)
{
    (void)context;
    cr_assert_not(keel_game_advance(asked, KEEL_SECOND, NULL));
    return keel_game_set_paused(asked, true);
}

Test(time, the_hosts_callback_can_pause_but_not_advance)
{
    start_at_100_hertz();
    cr_assert(keel_game_advance(game, 30 * KEEL_MILLISECOND,
                                &(keel_advance_desc){.before_tick = pause_and_advance}));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "from inside keel_game_advance");
    cr_assert_eq(keel_game_tick(game), 0);
}

KEEL_SYSTEM(pause_game, (call, call))
{
    note("%d", keel_game_set_paused(keel_call_game(call), true));
}

Test(time, render_may_pause_and_a_tick_may_not)
{
    build(keel_time_module);
    keel_add_system(builder, KEEL_UPDATE, pause_game);
    keel_add_system(builder, KEEL_RENDER, pause_game, .name = "menu");
    start();
    advance_ms(20);
    assert_trace("0 1");
    assert_error(&errors, KEEL_ERROR_LOCKED, "pause_game", "host and RENDER only");
}

KEEL_SYSTEM(watch_the_frame, (call, call))
{
    note("%d", keel_game_frame(keel_call_game(call)) != NULL);
}

KEEL_SYSTEM(watch_the_scale, (call, call))
{
    note("%g", keel_game_time_scale(keel_call_game(call)));
}

Test(time, render_may_see_the_frame_and_the_scale_and_a_tick_may_not)
{
    const keel_function *watchers[] = {KEEL_FUNCTION(watch_the_frame), KEEL_FUNCTION(watch_the_scale)};
    for (size_t index = 0; index < 2; index++) {
        build(keel_time_module);
        keel_builder_add_system(builder, KEEL_UPDATE, watchers[index], NULL);
        keel_builder_add_system(builder, KEEL_RENDER, watchers[index], &(keel_system_desc){.name = "view"});
        start();
        advance_ms(20);
        assert_trace("0 1");
        assert_error(&errors, KEEL_ERROR_LOCKED, watchers[index]->name, "host and RENDER only");
    }
}

Test(time, bad_arguments_are_refused)
{
    start_at_100_hertz();
    cr_assert_not(keel_game_advance(game, -1, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "negative time");
    cr_assert_not(keel_game_set_time_scale(game, NAN));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "finite and not negative");
    cr_assert_not(keel_game_single_step(game));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "not paused");
    keel_game_stop(game);
    cr_assert_not(keel_game_advance(game, 1, NULL));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "advance", "stopped");

    build_on(1, NULL);
    start();
    cr_assert_null(keel_game_time(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_time_module");
}

Test(time, bad_settings_fail_the_build)
{
    build(keel_time_module);
    keel_add_resource(builder, keel_time_config, .ticks_per_second = 30, .step_ns = 5);
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "both ticks_per_second and step_ns");

    build(keel_time_module);
    keel_add_resource(builder, keel_time_config, .step_ns = -5);
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "less than a nanosecond");
    error_log_clear(&errors);

    build(keel_time_module);
    keel_add_system(builder, KEEL_UPDATE, note_frame);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ACCESS, "note_frame", "only RENDER");
}
