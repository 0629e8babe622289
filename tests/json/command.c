/* The keel command on scenes, and on the lists and strings of saves. */
#include "fixture.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

JSON_SUITE(command);

/* Returns what it printed, on either stream. */
static const char *run(int expected_status, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawn(&child, KEEL_COMMAND_PATH, &actions, NULL, (char *const *)arguments, environ),
                 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    const char *out = read_file("out");
    cr_assert_eq(WEXITSTATUS(status), expected_status, "%s", out);
    return out;
}

#define KEEL(status, ...) run(status, (const char *const[]){"keel", __VA_ARGS__, NULL})

static const char *put(const char *path, const char *text)
{
    write_file(path, text, strlen(text));
    return path;
}

#define SHIP(hp)                                                                                             \
    "{\"components\": {\"Health\": {\"hp\": \"int32\"}}, \"entities\": [{\"name\": \"ship\", \"children\": " \
    "[{\"Health\": {\"hp\": " hp "}, \"name\": \"turret\"}]}]}"

Test(command, the_version_is_that_of_the_headers)
{
    char expected[64];
    snprintf(expected, sizeof expected, "keel %d.%d.%d\n", KEEL_VERSION / 10000, KEEL_VERSION / 100 % 100,
             KEEL_VERSION % 100);
    cr_assert_str_eq(KEEL(0, "--version"), expected);
}

Test(command, dump_prints_a_scene_in_full)
{
    const char *out = KEEL(0, "dump", put("a.json", "\xef\xbb\xbf// typed\r\n" SHIP("3.0")));
    cr_assert_str_eq(out, "{\n"
                          "  \"kind\": \"scene\",\n"
                          "  \"format\": 1,\n"
                          "  \"components\": {\n"
                          "    \"Health\": {\"hp\": \"int32\"}\n"
                          "  },\n"
                          "  \"entities\": [\n"
                          "    {\n"
                          "      \"name\": \"ship\",\n"
                          "      \"children\": [\n"
                          "        {\n"
                          "          \"name\": \"turret\",\n"
                          "          \"Health\": {\"hp\": 3}\n"
                          "        }\n"
                          "      ]\n"
                          "    }\n"
                          "  ]\n"
                          "}\n");
}

Test(command, a_dump_loads_again_and_dumps_the_same)
{
    const char *first = KEEL(0, "dump", SAMPLE);
    const char *second = KEEL(0, "dump", put("dump.json", first));
    cr_assert_str_eq(second, first);
    assert_loads(first);
    const char *from_dump = saved_whole();
    use(usual_builder());
    assert_loads(read_file(SAMPLE));
    cr_assert_str_eq(saved_whole(), from_dump);
}

Test(command, keels_own_components_need_no_declaration)
{
    const char *text = JSON({"entities": [{"keel.transform2": {"position": [1, 2]}, "keel.collider": {}}]});
    const char *first = KEEL(0, "dump", put("a.json", text));
    assert_contains(first, "\"keel.transform2\": {\"position\": [1, 2], \"rotation\": 0, \"scale\": [1, 1]}");
    const char *second = KEEL(0, "dump", put("b.json", first));
    cr_assert_str_eq(second, first);
}

Test(command, info_sums_up_a_scene)
{
    const char *out = KEEL(0, "info", SAMPLE);
    assert_contains(out,
                    "\nentities: 13 (6 hidden or in prefabs)\nprefabs: 3\nrelation: Follows\nstate: Score\n");
    assert_contains(out, " 2  Position {float x, float y}\n");
}

Test(command, diff_compares_what_scenes_mean)
{
    put("a.json", SHIP("3"));
    cr_assert_str_empty(KEEL(0, "diff", "a.json", put("b.json", SHIP("/* three */ 3e0,"))));
    const char *out = KEEL(1, "diff", "a.json", put("c.json", SHIP("4")));
    cr_assert_str_eq(
        out,
        "line 13 of their dumps, in \"turret\":\n< \"Health\": {\"hp\": 3}\n> \"Health\": {\"hp\": 4}\n");
}

Test(command, a_mistake_is_explained_and_nothing_is_printed)
{
    const char *out = KEEL(2, "dump", put("a.json", SHIP("1e10")));
    cr_assert_str_eq(
        out, "keel: a.json:1:106: entities[0].children[0].Health.hp: 1e10 is out of range: int32 holds "
             "-2147483648 to 2147483647\n");
    out = KEEL(2, "info", put("b.json", JSON({"relations": {"A": {"sources": "S"}, "B": {"sources": "S"}}})));
    assert_contains(out, "relations.B.sources: the name \"S\" is taken");
}

Test(command, saves_show_their_lists_and_strings)
{
    keel_spawn(world,
               KEEL_VALUE(Kit, .title = KEEL_STRING("kit"), .stops = KEEL_ITEMS(Stops, {.weight = 2})));
    cr_assert(keel_world_save(world, "a.save"));
    const char *dump = KEEL(0, "dump", "a.save");
    assert_contains(
        dump,
        "\"title\": \"kit\", \"stops\": [{\"label\": \"\", \"near\": [], \"weight\": 2}], \"blob\": \"\"");
    const char *info = KEEL(0, "info", "a.save");
    assert_contains(info, "string title, list of Stop stops, list of bytes blob}");
    const char *refusal = KEEL(2, "dump", put("dump.json", dump));
    assert_contains(refusal, "the dump of a save or a replay cannot be loaded");
}

Test(command, info_spells_out_the_types_that_a_scene_declares_in_place)
{
    const char *out =
        KEEL(0, "info",
             put("a.json", JSON({"components": {"A": {"now": {"x": "float"}, "mood": {"@enum": ["CALM"]},
                                                      "all": [{"skin": "asset"}]}},
                                 "entities": [{"A": {}}]})));
    assert_contains(out, "A {struct {float x} now, enum mood, list of struct {asset skin} all}");
}
