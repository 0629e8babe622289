/* The kit's flags, on the block-eater program. */
#include "kit/fixtures/program.h"

#include <unistd.h>

TestSuite(command_line, .init = enter_folder, .fini = leave_folder);

Test(command_line, a_headless_run_plays_to_the_end_with_one_hash_on_any_threads)
{
    summary one = run_well("--headless --seed 1 --threads 1 --ticks 100000");
    cr_assert(one.score > 0 && one.ticks < 100000);
    cr_assert_eq(run_well("--headless --seed 1 --threads 2").hash, one.hash);
    cr_assert_eq(run_well("--headless --seed 1 --threads 4 --autoplay").hash, one.hash);
    cr_assert_neq(run_well("--headless --seed 2").hash, one.hash);
}

Test(command_line, whole_runs_pass_the_sync_test)
{
    outcome checked = run("--headless --seed 1 --sync-test");
    assert_outcome(checked, 0, "sync test: no mismatch");
    cr_assert_eq(summary_of(checked).hash, run_well("--headless --seed 1").hash);
    assert_outcome(run("--headless --seed 2 --sync-test --threads 2"), 0, "no mismatch");
}

Test(command_line, a_replay_ends_as_its_recording_did)
{
    summary recorded = run_well("--headless --seed 3 --record round.replay");
    summary replayed = run_well("--headless --replay round.replay --threads 2");
    cr_assert_eq(replayed.ticks, recorded.ticks);
    cr_assert_eq(replayed.hash, recorded.hash);
}

Test(command_line, a_screenshot_leaves_the_hash_alone)
{
    summary drawn = run_well("--headless --ticks 200 --screenshot shot.png");
    cr_assert_eq(drawn.ticks, 200);
    cr_assert_eq(drawn.hash, run_well("--headless --ticks 200").hash);
    cr_assert_eq(access("shot.png", R_OK), 0);
}

Test(command_line, with_no_display_it_says_so_and_saves_a_screenshot)
{
    outcome result = run("");
    assert_outcome(result, 0, "block-eater: no display");
    cr_assert_gt(summary_of(result).ticks, 0);
    cr_assert_eq(access("block-eater.png", R_OK), 0);
}

Test(command_line, mistakes_are_named)
{
    assert_outcome(run("--stress"), USAGE_STATUS, "--stress");
    assert_outcome(run("--headless --replay missing.replay"), 1, "missing.replay");
}
