/* The keel command, run as a user runs it. */
#include "sample.h"

#include <fcntl.h>
#include <json.h>
#include <math.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OUTPUT_CAPACITY = 8192
};

typedef struct outcome {
    int status;
    char out[OUTPUT_CAPACITY];
    char err[OUTPUT_CAPACITY];
} outcome;

static void read_text(const char *path, char *text)
{
    size_t size = 0;
    unsigned char *data = read_file(path, &size);
    snprintf(text, OUTPUT_CAPACITY, "%s", data);
    free(data);
}

static const outcome *run_with(int out_flags, const char *const *arguments)
{
    static outcome outcome;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", out_flags | O_CREAT, 0644);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "err", O_WRONLY | O_CREAT | O_TRUNC, 0644);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawn(&child, KEEL_COMMAND_PATH, &actions, NULL, (char *const *)arguments,
                             (char *const[]){"LC_ALL=de_DE.UTF-8", NULL}),
                 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    outcome.status = WEXITSTATUS(status);
    read_text("out", outcome.out);
    read_text("err", outcome.err);
    return &outcome;
}

#define KEEL(...) run_with(O_WRONLY | O_TRUNC, (const char *const[]){"keel", __VA_ARGS__, NULL})

static void assert_prints(const outcome *outcome, int status, const char *out)
{
    cr_assert_str_eq(outcome->err, "");
    cr_assert_str_eq(outcome->out, out);
    cr_assert_eq(outcome->status, status);
}

static void assert_complains(const outcome *outcome, const char *fragment)
{
    cr_assert(outcome->status == 2 && strstr(outcome->err, fragment), "status %d: %s", outcome->status,
              outcome->err);
    cr_assert_str_eq(outcome->out, "");
}

static void save_sample(fixture *test)
{
    capture_sample(test->saved, test->snapshot);
    cr_assert(keel_snapshot_save(test->snapshot, "sample.save"));
}

SAVE_TEST(command, info_sums_up_a_save)
{
    save_sample(test);
    const outcome *info = KEEL("info", "sample.save");
    cr_assert_eq(info->status, 0);
    const char *const lines[] = {"sample.save: a save in format 1, of ",
                                 "\nentities: 6 (1 hidden)\nother slots: 2 free, 1 reserved, 1 retired\n",
                                 " 2  Position {float x, float y}\n",
                                 " 2  Story (saved by hooks)\n",
                                 " 4  movers\n",
                                 " 6  notes\n"};
    for (size_t index = 0; index < LENGTH(lines); index++)
        cr_assert(strstr(info->out, lines[index]), "no \"%s\" in:\n%s", lines[index], info->out);
    cr_assert(strstr(KEEL("info", COMMITTED("game-1.save"))->out, "\ntick: 10\n"));
}

static json_object *parse_output(void)
{
    size_t size = 0;
    unsigned char *text = read_file("out", &size);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *root = json_tokener_parse_ex(tokener, (const char *)text, (int)size);
    cr_assert(root, "%s", json_tokener_error_desc(json_tokener_get_error(tokener)));
    json_tokener_free(tokener);
    free(text);
    return root;
}

SAVE_TEST(command, dump_shows_everything_exactly)
{
    save_sample(test);
    assert_prints(
        KEEL("dump", "sample.save"), 0,
        "{\n"
        "  \"kind\": \"save\",\n"
        "  \"format\": 1,\n"
        "  \"entities\": [\n"
        "    {\"entity\": \"6v1\", \"components\": {\"Cache\": {\"uses\": 3}, \"Frozen\": {}, \"Story\": "
        "{\"saved\": \"6f6e6365\"}}},\n"
        "    {\"entity\": \"7v1\", \"components\": {\"Cache\": {\"uses\": 4}, \"Frozen\": {}, \"Story\": "
        "{\"saved\": \"7477696365\"}}},\n"
        "    {\"entity\": \"5v1\", \"name\": \"ship\", \"components\": {\"Kit\": {\"label\": \"sword\", "
        "\"key\": \"0100ff\", \"mood\": \"ASLEEP\", \"path\": [[1, 2, 3], [4, 5, -0.0]], "
        "\"slots\": [{\"full\": true, \"count\": 300}, {\"full\": false, \"count\": 2}], \"owner\": "
        "\"1v1\"}, "
        "\"Numbers\": {\"i8\": -128, \"i16\": -32768, \"i32\": -2147483648, \"i64\": -9223372036854775808, "
        "\"u8\": 255, \"u16\": 65535, \"u32\": 4294967295, \"u64\": 18446744073709551615, "
        "\"f32\": \"nan:ffa00123\", \"f64\": 0.1}, "
        "\"Quest\": {\"title\": \"home\", \"steps\": [{\"place\": \"reef\", \"done\": true, "
        "\"rolls\": [6, 300]}, {\"place\": \"\", \"done\": false, \"rolls\": []}], \"spare\": [[], [1]]}}},\n"
        "    {\"entity\": \"4v1\", \"components\": {\"Position\": {\"x\": 30, \"y\": 0.1}, \"Shield\": "
        "{\"strength\": 9}}},\n"
        "    {\"entity\": \"2v1\", \"components\": {\"Position\": {\"x\": 1, \"y\": 0.1}, \"Shield\": "
        "{\"strength\": 9}}, "
        "\"off\": [\"Shield\"]},\n"
        "    {\"entity\": \"8v1\", \"components\": {\"keel.hidden\": {}}}\n"
        "  ],\n"
        "  \"free\": [\"1v2\", \"3v2\"],\n"
        "  \"reserved\": [\"9v1\"],\n"
        "  \"retired\": [\"0v3\"],\n"
        "  \"watches\": {\n"
        "    \"movers\": [\"1v1\", \"2v1\", \"3v1\", \"4v1\"]\n"
        "  },\n"
        "  \"sections\": {\n"
        "    \"notes\": [\n"
        "      {\"label\": \"title\", \"type\": \"text\", \"values\": \"dawn\"},\n"
        "      {\"label\": \"marks\", \"type\": \"Frozen\", \"values\": [{}, {}]},\n"
        "      {\"label\": \"trail\", \"type\": \"Position\", \"unhashed\": true, "
        "\"values\": [{\"x\": 1, \"y\": 2}, {\"x\": 3, \"y\": 4}]},\n"
        "      {\"label\": \"story\", \"type\": \"Story\", \"values\": [{\"saved\": \"656e64\"}]},\n"
        "      {\"label\": \"mood\", \"type\": \"Mood\", \"values\": [\"ANGRY\"]},\n"
        "      {\"label\": \"rolls\", \"type\": \"Rolls\", \"values\": [[2, 5]]}\n"
        "    ]\n"
        "  }\n"
        "}\n");
    json_object_put(parse_output());
}

static json_object *find(json_object *root, const char *path)
{
    json_object *found = NULL;
    cr_assert_eq(json_pointer_get(root, path, &found), 0, "%s", path);
    return found;
}

SAVE_TEST(command, dump_is_valid_json_whatever_the_names_and_its_numbers_read_back)
{
    const double numbers[] = {1.0 / 3, 5e-324, 1.7976931348623157e308, -1e22, 9007199254740993.0, 1.0000001};
    for (size_t index = 0; index < LENGTH(numbers); index++)
        keel_spawn(test->saved, KEEL_VALUE(Numbers, .f32 = (float)index / 7, .f64 = numbers[index]));
    keel_entity odd = keel_spawn(test->saved, KEEL_VALUE(Position, INFINITY, -INFINITY));
    keel_entity_set_name(test->saved, odd, "\"\\\n\xe5\x89\x91 \xff\xc0\x80\xed\xa0\x80\xe5");
    cr_assert(keel_world_save(test->saved, "odd.save"));
    cr_assert_eq(KEEL("dump", "odd.save")->status, 0);

    json_object *root = parse_output();
    for (size_t index = 0; index < LENGTH(numbers); index++) {
        json_object *entity = json_object_array_get_idx(find(root, "/entities"), index);
        cr_assert_eq(json_object_get_double(find(entity, "/components/Numbers/f64")), numbers[index]);
        cr_assert_eq((float)json_object_get_double(find(entity, "/components/Numbers/f32")),
                     (float)index / 7);
    }
    cr_assert_str_eq(json_object_get_string(find(root, "/entities/6/name/hex")),
                     "225c0ae5899120ffc080eda080e5");
    cr_assert_str_eq(json_object_get_string(find(root, "/entities/6/components/Position/y")), "-inf");
    json_object_put(root);
}

SAVE_TEST(command, diff_names_the_first_difference_also_in_what_hooks_saved)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Position, 1, 2), KEEL_VALUE(Story, own("once")));
    cr_assert(keel_world_save(test->saved, "a.save") && keel_world_save(test->saved, "same.save"));
    keel_set(test->saved, entity, Story, own("ONCE"));
    cr_assert(keel_world_save(test->saved, "retold.save"));
    keel_set(test->saved, entity, Position, 1, 2.5f);
    cr_assert(keel_world_save(test->saved, "moved.save"));

    assert_prints(KEEL("diff", "a.save", "same.save"), 0, "");
    assert_prints(KEEL("diff", "a.save", "moved.save"), 1,
                  "entity 0v1: Position.y is 2 in the first and 2.5 in the second\n");
    assert_prints(KEEL("diff", "a.save", "retold.save"), 1, "entity 0v1: Story differs, by its hash hook\n");
}

SAVE_TEST(command, mistakes_are_explained_with_status_2)
{
    save_sample(test);
    write_file("notes.txt", "hello, world", 12);
    write_file("empty", "", 0);
    write_file("cut.save", KEEL_SAVE_MAGIC "\1", KEEL_SAVE_MAGIC_SIZE + 1);

    const outcome *help = KEEL("dump", "--help");
    cr_assert(help->status == 0 && strstr(help->out, "keel diff A B"));
    assert_complains(KEEL(NULL), "Usage:");
    assert_complains(KEEL("peek", "sample.save"), "no command \"peek\"");
    assert_complains(KEEL("info", "--all"), "no option --all");
    assert_complains(KEEL("info"), "info takes one file");
    assert_complains(KEEL("diff", "sample.save"), "diff takes two files");
    assert_complains(KEEL("info", "missing.save"), "missing.save: No such file");
    assert_complains(KEEL("info", "."), "Is a directory");
    assert_complains(KEEL("dump", "notes.txt"), "notes.txt: it is not one of Keel's files");
    assert_complains(KEEL("dump", "empty"), "empty: it is empty");
    assert_complains(KEEL("diff", "sample.save", "cut.save"), "cut.save: it is cut short");
    assert_complains(run_with(O_RDONLY, (const char *const[]){"keel", "dump", "sample.save", NULL}),
                     "cannot write the output");
}
