/* Whole runs of the game as it ships. With SHORT_RUNS, for sanitizers, autoplay has a hurried one instead. */
#include "field.h"

#include "support/memory.h"

enum {
    MINUTE = 60 * SECOND,
    LONGEST_RUN = 15 * MINUTE,
};

#ifdef SHORT_RUNS
#define RUN_TUNING hurried_tuning()
#else
#define RUN_TUNING standard_tuning()
#endif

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

Test(runs, autoplay_uses_every_attack_and_beats_the_boss)
{
    const Tuning tuning = RUN_TUNING;
    field *field = open_field((field_desc){.tuning = &tuning, .seed = 1});
    const story story = play_run(field);
    cr_assert(story.won);
    cr_assert_eq(story.stances, 0x1f);
    cr_assert_eq(story.patterns, 0x3);
    assert_near((double)story.elapsed_ns / KEEL_SECOND, tuning.boss.arrival_seconds + 60, 60);
    close_field(field);
}

/* Only the fullest moment so far decides how much a game holds, so later runs add little. */
Test(runs, one_after_another_end_with_flat_memory)
{
    test_heap heap = {0};
    const Tuning tuning = RUN_TUNING;
    field *field =
        open_field((field_desc){.tuning = &tuning, .seed = 2, .allocator = test_heap_allocator(&heap)});
    play_run(field);
    const size_t after_one = heap.bytes;
    play_run(field);
    cr_assert_eq(state_of(field, Run)->number, 2);
    cr_assert_lt(heap.bytes, after_one + after_one / 4, "%zu bytes, then %zu", after_one, (size_t)heap.bytes);
    close_field(field);
    assert_heap_empty(&heap);
}

Test(runs, of_another_seed_end_too_and_not_early)
{
    const Tuning tuning = RUN_TUNING;
    field *field = open_field((field_desc){.tuning = &tuning, .seed = 3});
    cr_assert_gt((double)play_run(field).elapsed_ns / KEEL_SECOND, tuning.boss.arrival_seconds / 3);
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
