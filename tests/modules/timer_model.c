/* Timers against a naive model, which scans a plain list for the next to fire. */
#include "fixture.h"

TestSuite(timer_model, .fini = tear_down);

enum {
    MOST_TIMERS = 3000,
    TICKS = 1500,
    SEEDS = 4
};

typedef struct model_timer {
    keel_timer handle;
    int64_t left_ns;
    int64_t interval_ns;
    uint64_t repeats;
    bool paused;
    bool over;
} model_timer;

static model_timer model[MOST_TIMERS];
static int32_t model_count;
static size_t firings;

static int32_t next_due(void)
{
    int32_t first = -1;
    for (int32_t index = 0; index < model_count; index++) {
        const model_timer *timer = &model[index];
        if (!timer->over && !timer->paused && timer->left_ns <= 0 &&
            (first < 0 || timer->left_ns < model[first].left_ns))
            first = index;
    }
    return first;
}

KEEL_SYSTEM(compare_firings, (event_reader, Hit, hits), (time, time))
{
    for (int32_t index = 0; index < model_count; index++)
        model[index].left_ns -= model[index].paused ? 0 : time->step_ns;
    KEEL_EVENTS(Hit, hit, hits) {
        cr_assert_eq(hit->damage, next_due());
        model_timer *timer = &model[hit->damage];
        timer->left_ns += timer->interval_ns;
        timer->over = !timer->interval_ns || --timer->repeats == 0;
        firings++;
    }
    cr_assert_eq(next_due(), -1);
}

/* Coarse, so that many timers tie; and up to hundreds of ticks, so that many share a bucket with later
 * ones. */
static int64_t some_span(test_dice *dice)
{
    return 5 * KEEL_MILLISECOND * dice_below(dice, dice_one_in(dice, 2) ? 10 : 2000);
}

static void start_one(test_dice *dice, keel_timers *timers)
{
    keel_timer_desc desc = {.delay_ns = some_span(dice), .event = KEEL_VALUE(Hit, model_count)};
    if (dice_one_in(dice, 3))
        desc.interval_ns = some_span(dice);
    if (desc.interval_ns)
        desc.repeats = dice_below(dice, 20);
    model[model_count++] = (model_timer){
        .handle = keel_timer_start(timers, &desc),
        .left_ns = desc.delay_ns ? desc.delay_ns : desc.interval_ns,
        .interval_ns = desc.interval_ns,
        .repeats = desc.repeats,
    };
}

static void disturb_one(test_dice *dice, keel_timers *timers)
{
    model_timer *timer = &model[dice_below(dice, (uint32_t)model_count)];
    int64_t left_ns = 0;
    cr_assert_eq(keel_timer_pending(timers, timer->handle, &left_ns), !timer->over);
    cr_assert(timer->over || left_ns == timer->left_ns);
    if (dice_one_in(dice, 3)) {
        cr_assert_eq(keel_timer_cancel(timers, timer->handle), !timer->over);
        timer->over = true;
    } else {
        timer->paused = dice_one_in(dice, 3);
        cr_assert_eq(keel_timer_set_paused(timers, timer->handle, timer->paused), !timer->over);
    }
}

Test(timer_model, random_starts_pauses_and_cancels_fire_as_a_plain_list_would)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        build(keel_timer_module);
        keel_add_system(builder, KEEL_UPDATE, compare_firings);
        start();
        test_dice dice = {seed};
        model_count = 0;
        firings = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            for (int action = 0; action < MOST_TIMERS / TICKS; action++) {
                start_one(&dice, keel_game_timers(game));
                disturb_one(&dice, keel_game_timers(game));
            }
            run_ticks(1);
        }
        size_t live = 0;
        for (int32_t index = 0; index < model_count; index++)
            live += !model[index].over;
        cr_assert_eq(keel_timers_count(keel_game_timers(game)), live);
        cr_assert_gt(firings, MOST_TIMERS);
    }
}
