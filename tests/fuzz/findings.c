/* Replays each target's seeds, and every input in findings/ that once broke it. */
#include "fuzz.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <unistd.h>

/* The game that a seed comes from is still alive, and its deeds are no leak of this run's. */
static void run_seed(fuzz_input seed, void *target)
{
    long of_the_sower = atomic_exchange(&live_deeds, 0);
    ((const fuzz_target *)target)->run(seed);
    live_deeds = of_the_sower;
}

static void replay(const fuzz_target *target)
{
    target->sow(run_seed, (void *)target);

    char pattern[64];
    snprintf(pattern, sizeof pattern, "%s-*", target->name);
    glob_t found = {0};
    cr_assert_eq(chdir(TESTS_FOLDER "/fuzz/findings"), 0);
    int status = glob(pattern, 0, NULL, &found);
    cr_assert(status == 0 || status == GLOB_NOMATCH);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        keel_bytes input = read_whole_file(found.gl_pathv[index]);
        target->run((fuzz_input){input.data, input.size});
        keel_bytes_destroy(&input);
    }
    globfree(&found);
}

Test(findings, of_the_save_reader)
{
    replay(&save_target);
}

Test(findings, of_the_replay_reader)
{
    replay(&replay_target);
}

Test(findings, of_sequences_of_calls)
{
    replay(&calls_target);
}

#ifdef WITH_JSON
Test(findings, of_the_scene_reader)
{
    replay(&scene_target);
}
#endif
