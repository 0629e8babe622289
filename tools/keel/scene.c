/* The three commands, for scenes. Each is loaded into a game of its own, and its dump is that game saved
 * again; so two scenes are the same, however they were typed, if their dumps are. */
#include "save.h"

#include <keel/modules/prefab.h>
#include <keel/modules/spatial.h>
#include <keel/modules/transform.h>

KEEL_QUERY(Prefabs, (with, keel_prefab), (with, keel_hidden));

/* Nobody who types a scene declares Keel's own components. */
static keel_game *open_scene(const input *file)
{
    const keel_type *const types[] = {KEEL_TYPE(keel_transform2), KEEL_TYPE(keel_transform3),
                                      KEEL_TYPE(keel_pose2), KEEL_TYPE(keel_pose3), KEEL_TYPE(keel_collider)};
    const keel_json_load_desc desc = {.text = (const char *)file->data,
                                      .size = file->size,
                                      .types = types,
                                      .type_count = sizeof types / sizeof types[0]};
    return keel_json_create_game(NULL, file->path, &desc);
}

static bool dump_into(keel_bytes *text, const input *file)
{
    keel_game *game = open_scene(file);
    bool ok = game && keel_json_save_game(game, "its dump", &(keel_json_save_desc){.bytes = text});
    keel_game_destroy(game);
    return ok;
}

static void print_names(const keel_game *game)
{
    keel_relation_info relation;
    /* The first is the hierarchy. */
    for (size_t index = 1; keel_game_relation_at(game, index, &relation); index++) {
        fputs("relation: ", stdout);
        print_plain(relation.link->name);
        putchar('\n');
    }
    keel_data_info data;
    for (size_t index = 0; keel_game_data_at(game, index, &data); index++) {
        fputs("state: ", stdout);
        print_plain(data.type->name);
        putchar('\n');
    }
}

static status info(const input *file)
{
    keel_game *game = open_scene(file);
    keel_world *world = game ? keel_game_world(game) : NULL;
    keel_query *prefabs = world ? keel_query_create(world, KEEL_TYPE(Prefabs)) : NULL;
    if (prefabs) {
        size_t count = keel_world_entities(world, NULL, 0);
        printf("%s: a scene, of %zu bytes\n", file->path, file->size);
        printf("entities: %zu (%zu hidden or in prefabs)\n", count, count - keel_world_count(world));
        printf("prefabs: %zu\n", keel_query_count(prefabs));
        print_names(game);
        summarise_components(world, false);
    }
    keel_game_destroy(game);
    return prefabs ? STATUS_FINE : STATUS_TROUBLE;
}

static status dump(const input *file)
{
    keel_bytes text = {0};
    bool ok = dump_into(&text, file);
    if (ok)
        fputs((const char *)text.data, stdout);
    keel_bytes_destroy(&text);
    return ok ? STATUS_FINE : STATUS_TROUBLE;
}

/* Lines are compared without the comma that a later member adds. */
typedef struct line {
    const char *text;
    size_t indent;
    size_t length; /* after the indent */
} line;

static line take_line(const char **rest)
{
    size_t indent = strspn(*rest, " ");
    line line = {*rest + indent, indent, strcspn(*rest + indent, "\n")};
    *rest = line.text + line.length + (line.text[line.length] == '\n');
    line.length -= line.length && line.text[line.length - 1] == ',';
    return line;
}

static status diff_dumps(const char *first, const char *second)
{
    static const char name_key[] = "\"name\": ";
    line name = {0};
    for (size_t number = 1; *first || *second; number++) {
        line a = take_line(&first);
        line b = take_line(&second);
        if (a.length != b.length || memcmp(a.text, b.text, a.length) != 0) {
            printf("line %zu of their dumps", number);
            if (name.text)
                printf(", in %.*s", (int)(name.length - strlen(name_key)), name.text + strlen(name_key));
            printf(":\n< %.*s\n> %.*s\n", (int)a.length, a.text, (int)b.length, b.text);
            return STATUS_DIFFERENT;
        }
        if (strncmp(a.text, name_key, strlen(name_key)) == 0 && a.text[strlen(name_key)] == '"')
            name = a;
        else if (a.indent != name.indent)
            name.text = NULL;
    }
    return STATUS_FINE;
}

static status diff(const input *first, const input *second)
{
    keel_bytes a = {0};
    keel_bytes b = {0};
    bool ok = dump_into(&a, first);
    ok &= dump_into(&b, second);
    status result = ok ? diff_dumps((const char *)a.data, (const char *)b.data) : STATUS_TROUBLE;
    keel_bytes_destroy(&a);
    keel_bytes_destroy(&b);
    return result;
}

const file_kind scene_kind = {"scene", NULL, KEEL_JSON_MAX_SIZE, info, dump, diff};
