/* --record, --replay and --sync-test, headless. */
#include "kit/fixtures/program.h"

#include "flying_sword.h"
#include "simulation/progression.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    ODD_TICK = 50
};

/* The sync test hashes the game after every system, which a sanitizer makes very slow. */
#ifdef SHORT_RUNS
#define SYNC_TICKS "100"
#else
#define SYNC_TICKS "600"
#endif

TestSuite(replays, .init = enter_folder, .fini = leave_folder);

static summary record(void)
{
    return run_well("--headless --ticks 900 --seed 7 --threads 1 --record run.replay");
}

static void assert_same(summary one, summary other)
{
    cr_assert_eq(one.ticks, other.ticks);
    cr_assert_eq(one.score, other.score);
    cr_assert_eq(one.hash, other.hash);
}

Test(replays, end_as_the_recording_did_with_no_other_flag_and_on_any_threads)
{
    summary recorded = record();
    cr_assert_gt(recorded.score, 0);
    assert_same(run_well("--headless --ticks 900 --seed 7"), recorded);
    assert_same(run_well("--headless --replay run.replay"), recorded);
    assert_same(run_well("--headless --replay run.replay --threads 4 --screenshot shot.png"), recorded);
    assert_same(run_well("--headless --replay run.replay --threads 3 --ticks 5000"), recorded);
}

Test(replays, of_over_a_minute_play_to_their_end)
{
    summary recorded = run_well("--headless --ticks 3700 --record run.replay");
    cr_assert_eq(recorded.ticks, 3700);
    assert_same(run_well("--headless --replay run.replay"), recorded);
}

Test(replays, can_be_stopped_early_and_recorded_again)
{
    record();
    summary part = run_well("--headless --replay run.replay --ticks 200 --record part.replay");
    assert_same(part, run_well("--headless --ticks 200 --seed 7"));
    assert_same(part, run_well("--headless --replay part.replay"));
}

Test(replays, are_never_recorded_over_while_they_play)
{
    summary recorded = record();
    cr_assert_eq(symlink("run.replay", "link.replay"), 0);
    assert_outcome(run("--headless --replay run.replay --record ./run.replay"), USAGE_STATUS,
                   "the same file");
    assert_outcome(run("--headless --replay run.replay --record link.replay"), USAGE_STATUS, "the same file");
    assert_same(run_well("--headless --replay run.replay"), recorded);
}

Test(replays, that_were_cut_short_say_so_and_play_to_their_last_whole_tick)
{
    record();
    cr_assert_eq(truncate("run.replay", size_of_file("run.replay") - 1000), 0);
    outcome result = run("--headless --replay run.replay");
    summary played = summary_of(result);
    cr_assert(played.ticks > 800 && played.ticks < 900);

    char text[TEXT_CAPACITY];
    snprintf(text, sizeof text, "cut short; playing to its last whole tick, %" PRIu64 "\n", played.ticks);
    assert_outcome(result, 0, text);
    snprintf(text, sizeof text, "--headless --seed 7 --ticks %" PRIu64, played.ticks);
    assert_same(played, run_well(text));
}

static void assert_refused(const char *cause)
{
    outcome result = run("--headless --replay run.replay");
    assert_outcome(result, 1, cause);
    cr_assert(strstr(result.text, "run.replay") && !strstr(result.text, "hash="), "%s", result.text);
}

Test(replays, that_are_missing_empty_or_foreign_are_refused_with_the_cause)
{
    assert_refused("No such file");
    write_text("run.replay", "");
    assert_refused("it is empty");
    write_text("run.replay", "Dear diary, today I played a game.");
    assert_refused("it is not a Keel replay");
}

Test(replays, with_no_whole_tick_are_refused)
{
    run_well("--headless --ticks 1 --record run.replay");
    cr_assert_eq(truncate("run.replay", size_of_file("run.replay") - 40), 0);
    assert_refused("it has no whole tick");
}

Test(replays, with_one_bit_changed_are_refused)
{
    record();
    long middle = size_of_file("run.replay") / 2;
    FILE *file = fopen("run.replay", "r+b");
    cr_assert(file && fseek(file, middle, SEEK_SET) == 0);
    int byte = fgetc(file);
    cr_assert(fseek(file, middle, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF && fclose(file) == 0);
    assert_refused("it is corrupt");
}

Test(replays, that_cannot_be_written_are_a_failure)
{
    assert_outcome(run("--headless --record missing/run.replay"), 1, "missing/run.replay: No such file");
}

/* It remembers what no snapshot can see, so the tick goes otherwise when it is run again. */
KEEL_SYSTEM(give_bonus_once, (write, Progress, progress), (time, time))
{
    static bool given;
    if (time->tick == ODD_TICK && !given) {
        progress->score++;
        given = true;
    }
}

static void add_impure_simulation(keel_builder *builder, const kit_flags *flags)
{
    flying_sword.add_simulation(builder, flags);
    keel_add_system(builder, KEEL_UPDATE, give_bonus_once);
}

static outcome run_impure(const char *flags)
{
    kit_host_desc impure = flying_sword;
    impure.add_simulation = add_impure_simulation;
    return run_game(&impure, flags);
}

Test(replays, stop_at_the_first_tick_that_differs)
{
    assert_outcome(run_impure("--headless --ticks 200 --record run.replay"), 0, "ticks=200 ");
    outcome result = run("--headless --replay run.replay");
    assert_outcome(result, 1, "differs from the replay run.replay at tick 50:");
    assert_outcome(result, 1, "\nticks=50 ");
    assert_outcome(run("--headless --replay run.replay --ticks 50"), 1, "at tick 50:");
}

TestSuite(sync_test, .init = enter_folder, .fini = leave_folder);

Test(sync_test, checks_every_tick_and_changes_neither_the_game_nor_its_recording)
{
    summary plain = run_well("--headless --ticks " SYNC_TICKS);
    outcome result = run("--headless --ticks " SYNC_TICKS " --sync-test --threads 2 --record run.replay");
    assert_outcome(result, 0, "sync test: no mismatch in " SYNC_TICKS " ticks\n");
    assert_same(summary_of(result), plain);

    result = run("--headless --replay run.replay --sync-test");
    assert_outcome(result, 0, "no mismatch in " SYNC_TICKS " ticks\n");
    assert_same(summary_of(result), plain);
}

Test(sync_test, stops_at_a_mismatch_and_names_the_system_and_field)
{
    outcome result = run_impure("--headless --ticks 200 --sync-test");
    assert_outcome(result, 1,
                   "tick 50 gave another result when run again, first in the system give_bonus_once");
    assert_outcome(result, 1, "Progress.score");
    assert_outcome(result, 1, "\nticks=50 ");
}
