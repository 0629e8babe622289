/* The flying-sword program, run as a user would run it, each test in an empty folder of its own. */
#include <criterion/criterion.h>
#include <stb_image.h>

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TEXT_CAPACITY = 4096,
    USAGE_STATUS = 2,
};

typedef struct outcome {
    int status;
    char text[TEXT_CAPACITY]; /* stderr, then stdout */
} outcome;

typedef struct summary {
    uint64_t ticks, entities, score, hash;
} summary;

static char folder[TEXT_CAPACITY];

static void enter_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/flying-sword-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void leave_folder(void)
{
    remove("flying-sword.png");
    remove("shot.png");
    rmdir(folder);
}

TestSuite(command_line, .init = enter_folder, .fini = leave_folder);

/* SDL's dummy driver stands for a machine with no display, even on a desktop. */
static outcome run(const char *flags)
{
    char command[TEXT_CAPACITY];
    snprintf(command, sizeof command, "SDL_VIDEODRIVER=dummy '%s' %s 2>&1", FLYING_SWORD, flags);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the command is the test's own */
    cr_assert_not_null(pipe);

    outcome result = {0};
    size_t length = fread(result.text, 1, sizeof result.text - 1, pipe);
    int status = pclose(pipe);
    cr_assert(length > 0 && WIFEXITED(status), "'%s' gave: %s", flags, result.text);
    result.status = WEXITSTATUS(status);
    return result;
}

static summary summary_of(const outcome *result)
{
    static const char pattern[] = "(^|\n)ticks=([0-9]+) entities=([0-9]+) score=([0-9]+) hash=([0-9a-f]{16}) "
                                  "ms_per_tick=[0-9]+\\.[0-9]+\n$";
    regex_t expression;
    regmatch_t groups[6];
    cr_assert_eq(result->status, 0, "%s", result->text);
    cr_assert_eq(regcomp(&expression, pattern, REG_EXTENDED), 0);
    cr_assert_eq(regexec(&expression, result->text, 6, groups, 0), 0, "no summary ends: %s", result->text);
    regfree(&expression);
    return (summary){strtoull(result->text + groups[2].rm_so, NULL, 10),
                     strtoull(result->text + groups[3].rm_so, NULL, 10),
                     strtoull(result->text + groups[4].rm_so, NULL, 10),
                     strtoull(result->text + groups[5].rm_so, NULL, 16)};
}

static summary play(const char *flags)
{
    outcome result = run(flags);
    return summary_of(&result);
}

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
    cr_assert_lt(greys[0], DARK);
    stbi_image_free(greys);
}

Test(command_line, a_headless_run_scores_and_has_one_hash_on_any_threads)
{
    summary one = play("--headless --ticks 1800 --seed 1 --threads 1");
    cr_assert_eq(one.ticks, 1800);
    cr_assert_gt(one.entities, 8);
    cr_assert_gt(one.score, 0);
    cr_assert_eq(play("--headless --ticks 1800 --seed 1 --threads 2").hash, one.hash);
    cr_assert_eq(play("--threads=4 --seed=1 --ticks=1800 --autoplay --headless").hash, one.hash);
    cr_assert_neq(play("--headless --ticks 1800 --seed 2").hash, one.hash);
}

Test(command_line, a_headless_run_ends_at_the_defeat)
{
    summary whole = play("--headless --ticks 100000");
    cr_assert_gt(whole.ticks, 3600);
    cr_assert_lt(whole.ticks, 100000);
}

Test(command_line, a_screenshot_shows_the_game_and_leaves_the_hash_alone)
{
    cr_assert_eq(play("--headless --ticks 400 --screenshot shot.png").hash,
                 play("--headless --ticks 400").hash);
    assert_screenshot("shot.png");
}

Test(command_line, a_screenshot_that_cannot_be_saved_is_a_failure)
{
    outcome result = run("--headless --ticks 1 --screenshot missing/shot.png");
    cr_assert_eq(result.status, 1);
    cr_assert(strstr(result.text, "'missing/shot.png': No such file"), "%s", result.text);
}

Test(command_line, with_no_display_it_says_so_and_plays_a_minute_headless)
{
    outcome result = run("");
    cr_assert(strstr(result.text, "no display (SDL found only its dummy driver)") &&
                  strstr(result.text, "flying-sword.png"),
              "%s", result.text);
    cr_assert_eq(summary_of(&result).ticks, 3600);
    assert_screenshot("flying-sword.png");
}

Test(command_line, help_lists_every_flag_and_plays_nothing)
{
    static const char *const flags[] = {"--headless",  "--autoplay",        "--ticks N", "--seed N",
                                        "--threads N", "--screenshot FILE", "--help"};
    outcome result = run("--help");
    cr_assert_eq(result.status, 0);
    cr_assert_null(strstr(result.text, "hash="));
    for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
        cr_assert(strstr(result.text, flags[i]), "%s is missing", flags[i]);
}

Test(command_line, a_bad_flag_or_value_is_named)
{
    static const struct {
        const char *flags, *message;
    } mistakes[] = {
        {"--fast", "unknown flag '--fast'"},
        {"--tick 5", "unknown flag '--tick'"},
        {"--headless stray", "unknown flag 'stray'"},
        {"--headless=yes", "--headless takes no value, but was given 'yes'"},
        {"--ticks", "--ticks needs a number"},
        {"--ticks --headless", "--ticks needs a number"},
        {"--ticks 0", "--ticks needs a whole number from 1 to 18446744073709551615, not '0'"},
        {"--ticks 12x", "not '12x'"},
        {"--seed -1", "--seed needs a whole number from 0 to 18446744073709551615, not '-1'"},
        {"--seed 18446744073709551616", "not '18446744073709551616'"},
        {"--threads 257", "--threads needs a whole number from 1 to 256, not '257'"},
        {"--screenshot=", "--screenshot needs a file name"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; i++) {
        outcome result = run(mistakes[i].flags);
        cr_assert_eq(result.status, USAGE_STATUS, "%s", mistakes[i].flags);
        cr_assert(strstr(result.text, mistakes[i].message), "'%s' gave: %s", mistakes[i].flags, result.text);
    }
}
