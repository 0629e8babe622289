/* The flying-sword program, run as a user would run it, each test in an empty folder of its own. */
#include "kit/fixtures/program.h"

#include <stb_image.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

TestSuite(command_line, .init = enter_folder, .fini = leave_folder);

/* The player stands at the centre in a pale robe, on dark ground. */
static void assert_screenshot(const char *path)
{
    enum {
        PALE = 180,
        DARK = 80,
        NEAR = 20
    };
    int width = 0;
    int height = 0;
    unsigned char *greys = stbi_load(path, &width, &height, NULL, 1);
    cr_assert(greys && width == 1280 && height == 720);

    int pale = 0;
    for (int y = height / 2 - NEAR; y < height / 2 + NEAR; y++) {
        for (int x = width / 2 - NEAR; x < width / 2 + NEAR; x++)
            pale += greys[y * width + x] > PALE;
    }
    cr_assert_gt(pale, NEAR * NEAR / 2);
    cr_assert_lt(greys[(size_t)(height - 1) * (size_t)width], DARK);
    stbi_image_free(greys);
}

Test(command_line, a_headless_run_scores_and_has_one_hash_on_any_threads)
{
    summary one = run_well("--headless --ticks 1800 --seed 1 --threads 1");
    cr_assert_eq(one.ticks, 1800);
    cr_assert_gt(one.entities, 8);
    cr_assert_gt(one.score, 0);
    cr_assert_eq(run_well("--headless --ticks 1800 --seed 1 --threads 2").hash, one.hash);
    cr_assert_eq(run_well("--threads=4 --seed=1 --ticks=1800 --autoplay --headless").hash, one.hash);
    cr_assert_neq(run_well("--headless --ticks 1800 --seed 2").hash, one.hash);
}

Test(command_line, a_headless_run_ends_at_the_defeat)
{
    write_text("frail.json", "{\"player\": {\"health\": 1, \"speed\": 0.1}, \"swords\": {\"at_first\": 0}}");
    summary whole = run_well("--headless --ticks 100000 --tuning frail.json");
    cr_assert_gt(whole.ticks, 60);
    cr_assert_lt(whole.ticks, 3600);
}

static void assert_tuning_refused(const char *cause)
{
    outcome result = run("--headless --ticks 1 --tuning mine.json");
    assert_outcome(result, 1, "mine.json");
    assert_outcome(result, 1, cause);
    cr_assert_null(strstr(result.text, "hash="));
}

Test(command_line, a_missing_or_bad_tuning_file_is_named_with_the_cause)
{
    assert_tuning_refused("No such file");
    write_text("mine.json", "{\"player\":\n{\"health\": ");
    assert_tuning_refused("end");
    write_text("mine.json", "{\"player\": {\"helth\": 5}}");
    assert_tuning_refused("helth");
    write_text("mine.json", "{\"player\": {\"health\": -5}}");
    assert_tuning_refused("player.health");
}

Test(command_line, the_stress_scene_can_be_drawn)
{
    cr_assert_geq(run_well("--headless --stress --ticks 20 --screenshot shot.png").entities, 22000);
    cr_assert_gt(size_of_file("shot.png"), 0);
}

Test(command_line, a_screenshot_shows_the_game_leaves_the_hash_alone_and_needs_no_file_from_the_folder)
{
    summary here = run_well("--headless --ticks 400");
    char flags[TEXT_CAPACITY];
    char *folder = getcwd(NULL, 0);
    snprintf(flags, sizeof flags, "--headless --ticks 400 --screenshot '%s/shot.png'", folder);
    cr_assert_eq(chdir("/"), 0);
    cr_assert_eq(run_well(flags).hash, here.hash);
    cr_assert_eq(chdir(folder), 0);
    assert_screenshot("shot.png");
    free(folder);
}

Test(command_line, with_no_display_it_says_so_and_plays_a_minute_headless)
{
    outcome result = run("");
    cr_assert(strstr(result.text, "no display (SDL found only its dummy driver)") &&
                  strstr(result.text, "flying-sword.png"),
              "%s", result.text);
    cr_assert_eq(summary_of(result).ticks, 3600);
    assert_screenshot("flying-sword.png");
}

Test(command_line, help_lists_every_flag_and_plays_nothing)
{
    static const char *const flags[] = {"--headless",   "--autoplay",        "--ticks N",     "--seed N",
                                        "--threads N",  "--screenshot FILE", "--record FILE", "--replay FILE",
                                        "--sync-test",  "--save-file FILE",  "--help",        "--stress",
                                        "--tuning FILE"};
    outcome result = run("--help");
    cr_assert_eq(result.status, 0);
    cr_assert_null(strstr(result.text, "hash="));
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        cr_assert(strstr(result.text, flags[i]), "%s is missing", flags[i]);
}
