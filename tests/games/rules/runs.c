/* Whole runs of the game as it ships. With SHORT_RUNS, for sanitizers, autoplay has a hurried one instead. */
#include "field.h"

#include "support/memory.h"

enum {
    MINUTE = 60 * SECOND,
    LONGEST_RUN = 15 * MINUTE,
    SEEDS = 3,
    MOST_BYTES = 2 << 20,
};

static Tuning run_tuning(void)
{
#ifdef SHORT_RUNS
    /* Long enough for all of the autopilot's habits, and with enemies that live to mob it. */
    Tuning tuning = hurried_tuning();
    tuning.boss.arrival_seconds = 85;
    tuning.enemies.bat.health *= 20;
    return tuning;
#else
    return standard_tuning();
#endif
}

static bool is_over(const field *field)
{
    return mode_of(field, Phase) == PHASE_VICTORY || mode_of(field, Phase) == PHASE_DEFEAT;
}

typedef struct story {
    bool won;
    unsigned stances, patterns; /* a bit for each that was used */
    int64_t elapsed_ns;
} story;

static story play_run(field *field)
{
    story story = {0};
    while (is_over(field))
        play_by_itself(field, 1);
    for (int tick = 0; tick < LONGEST_RUN && !is_over(field); tick++) {
        play_by_itself(field, 1);
        story.stances |= 1u << mode_of(field, Stance);
        if (mode_of(field, Stance) == STANCE_FORMATION)
            story.patterns |= 1u << state_of(field, Formation)->pattern;
    }
    cr_assert(is_over(field), "the run never ended");
    story.won = mode_of(field, Phase) == PHASE_VICTORY;
    story.elapsed_ns = state_of(field, Run)->elapsed_ns;
    return story;
}

Test(runs, autoplay_finishes_on_several_seeds_and_wins_on_some_with_every_attack)
{
    const Tuning tuning = run_tuning();
    int wins = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        test_heap heap = {0};
        field *field = open_field(
            (field_desc){.tuning = &tuning, .seed = seed, .allocator = test_heap_allocator(&heap)});
        const story story = play_run(field);
        if (story.won) {
            wins++;
            cr_assert_eq(story.stances, 0x1f);
            cr_assert_eq(story.patterns, 0x3);
            assert_near((double)story.elapsed_ns / KEEL_SECOND, tuning.boss.arrival_seconds + 90, 90);
        }
        cr_assert_lt(heap.bytes, MOST_BYTES);
        close_field(field);
        assert_heap_empty(&heap);
    }
    cr_assert_gt(wins, 0);
}

/* What a game holds follows its fullest moment so far. Hurried runs all reach the same limit of enemies. */
Test(runs, one_after_another_leave_memory_flat)
{
    test_heap heap = {0};
    const Tuning tuning = hurried_tuning();
    field *field = open_field((field_desc){.tuning = &tuning, .allocator = test_heap_allocator(&heap)});
    size_t after_three = 0;
    for (int run = 1; run <= 9; run++) {
        play_run(field);
        if (run == 3)
            after_three = heap.bytes;
    }
    cr_assert_eq(state_of(field, Run)->number, 9);
    cr_assert_lt(heap.bytes, after_three + after_three / 10, "%zu bytes, then %zu", after_three,
                 (size_t)heap.bytes);
    close_field(field);
}

Test(runs, are_lost_within_three_minutes_by_a_player_who_only_takes_upgrades)
{
    field *field = open_field((field_desc){.seed = 1});
    keel_set_input(field->game, Controls, .choice = 1);
    play_until(field, 3 * MINUTE, mode_of(field, Phase) == PHASE_DEFEAT);
    cr_assert_gt(state_of(field, Progress)->level, 1);
    close_field(field);
}
