/* The kit's flags, on the block-eater program. */
#include "program.h"

#include <string.h>
#include <unistd.h>

TestSuite(command_line, .init = enter_folder, .fini = leave_folder);

Test(command_line, a_headless_run_plays_to_the_end_with_one_hash_on_any_threads)
{
    outcome one = run_well("--headless --seed 1 --threads 1 --ticks 100000");
    cr_assert(one.score > 0 && one.ticks < 100000);
    cr_assert_eq(run_well("--headless --seed 1 --threads 2").hash, one.hash);
    cr_assert_eq(run_well("--headless --seed 1 --threads 4 --autoplay").hash, one.hash);
    cr_assert_neq(run_well("--headless --seed 2").hash, one.hash);
}

Test(command_line, whole_runs_pass_the_sync_test)
{
    outcome checked = run_well("--headless --seed 1 --sync-test");
    cr_assert(strstr(checked.text, "sync test: no mismatch"), "%s", checked.text);
    cr_assert_eq(checked.hash, run_well("--headless --seed 1").hash);
    cr_assert(strstr(run_well("--headless --seed 2 --sync-test --threads 2").text, "no mismatch"));
}

Test(command_line, a_replay_ends_as_its_recording_did)
{
    outcome recorded = run_well("--headless --seed 3 --record round.replay");
    outcome replayed = run_well("--headless --replay round.replay --threads 2");
    cr_assert(replayed.ticks == recorded.ticks && replayed.hash == recorded.hash, "%s", replayed.text);
}

Test(command_line, a_screenshot_leaves_the_hash_alone)
{
    outcome drawn = run_well("--headless --ticks 200 --screenshot shot.png");
    cr_assert_eq(drawn.ticks, 200);
    cr_assert_eq(drawn.hash, run_well("--headless --ticks 200").hash);
    cr_assert_eq(access("shot.png", R_OK), 0);
}

Test(command_line, with_no_display_it_says_so_and_saves_a_screenshot)
{
    cr_assert(strstr(run_well("").text, "block-eater: no display"));
    cr_assert_eq(access("block-eater.png", R_OK), 0);
}

Test(command_line, mistakes_are_named)
{
    outcome flag = run("--stress");
    cr_assert(flag.status == 2 && strstr(flag.text, "--stress"), "%s", flag.text);
    outcome file = run("--headless --replay missing.replay");
    cr_assert(file.status == 1 && strstr(file.text, "missing.replay"), "%s", file.text);
}
