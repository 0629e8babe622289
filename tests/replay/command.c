/* The keel command, on replays. */
#include "fixture.h"

#include <sys/wait.h>

TestSuite(command, .init = make_scratch_file, .fini = remove_scratch_file);

static char output[1 << 16];

static int run(const char *line)
{
    FILE *pipe = popen(line, "r"); /* NOLINT(cert-env33-c): the test's own paths */
    cr_assert(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int status = pclose(pipe);
    return WEXITSTATUS(status);
}

/* Runs the command on the scratch file, after `other` if there is one, and returns its exit status. */
static int keel(const char *verb, const char *other)
{
    char line[1024];
    snprintf(line, sizeof line, "'%s' %s %s%s%s %s 2>&1", KEEL_COMMAND_PATH, verb, other ? "'" : "",
             other ? other : "", other ? "'" : "", path);
    return run(line);
}

#define assert_output(fragment) cr_assert(strstr(output, fragment), "no \"%s\" in:\n%s", fragment, output)

/* A variation on the sample, whose script is 0 throughout. */
static void record_variant(game_options options, int ticks, int later_script)
{
    keel_game *game = start_game(options);
    cr_assert(keel_recording_start(game, path, &(keel_recording_desc){.keyframe_interval = 8}));
    play(game, 4, 0);
    play(game, ticks - 4, later_script);
    keel_game_destroy(game);
}

Test(command, info_says_what_a_replay_holds_and_whether_it_was_cut)
{
    record(12, (keel_recording_desc){.note = "level 3", .keyframe_interval = 8});
    cr_assert_eq(keel("info", NULL), 0);
    assert_output("a replay in format 1");
    assert_output("ticks: 1 to 12\nkeyframes: 2\ninputs: Pad\nnote: level 3\n");
    assert_output("state Tally");

    size_t size = 0;
    unsigned char *bytes = read_scratch(&size);
    write_scratch(bytes, size - 48);
    cr_assert_eq(keel("info", NULL), 0);
    assert_output("ticks: 1 to 11 (the recording was cut short)");
    write_scratch(bytes, 100);
    cr_assert_eq(keel("info", NULL), 2);
    assert_output("no whole tick");
    free(bytes);
}

Test(command, dump_gives_each_ticks_inputs_and_hash)
{
    char hash[40];
    snprintf(hash, sizeof hash, "\"%016llx\"", (unsigned long long)record(2, (keel_recording_desc){0}));
    cr_assert_eq(keel("dump", NULL), 0);
    assert_output("\"kind\": \"replay\"");
    assert_output(hash);
    assert_output("{\"Pad\": {\"push\": 4, \"fire\": true, \"aims\": [{\"x\": 3.5, \"y\": 0}, {\"x\": 0, "
                  "\"y\": -1.75}], \"word\": \"o\"}}");
}

Test(command, diff_names_the_first_difference)
{
    record_variant((game_options){.seed = 5}, 12, 0);
    cr_assert(keel("diff", SAMPLE_REPLAY) == 0 && !output[0]);

    record_variant((game_options){.seed = 6}, 12, 0);
    cr_assert_eq(keel("diff", SAMPLE_REPLAY), 1);
    assert_output("the start, at tick 0");

    record_variant((game_options){.seed = 5}, 12, 1);
    cr_assert_eq(keel("diff", SAMPLE_REPLAY), 1);
    assert_output("tick 5: the input Pad is {push: 4,");

    record_variant((game_options){.seed = 5, .faulty_tick = 3}, 12, 0);
    cr_assert_eq(keel("diff", SAMPLE_REPLAY), 1);
    assert_output("tick 3: the inputs are the same");
    assert_output("the keyframes of tick 8: state Tally");

    record_variant((game_options){.seed = 5}, 9, 0);
    cr_assert_eq(keel("diff", SAMPLE_REPLAY), 1);
    assert_output("ends at tick 12 and the second at tick 9");
}

Test(command, a_replay_from_a_pipe_is_refused_by_cause)
{
    cr_assert_eq(run("cat '" SAMPLE_REPLAY "' | '" KEEL_COMMAND_PATH "' info /dev/stdin 2>&1"), 2);
    assert_output("must be a file, not a pipe");
}
