#include "fixture.h"

#include <ftw.h>
#include <unistd.h>

enum {
    MOST_KEPT = 256,
    OPEN_FOLDERS = 8
};

error_log errors;
test_heap heap;
keel_game *game;
keel_world *world;
int copies_until_failure;

static int live_texts;
static char folder[PATH_MAX];
static char *kept[MOST_KEPT];
static size_t kept_count;

char *own(const char *text)
{
    live_texts++;
    return strdup(text);
}

static bool copy_text(void *to, const void *from, void *context)
{
    (void)context;
    const char *text = *(char *const *)from;
    if (copies_until_failure > 0 && --copies_until_failure == 0)
        return false;
    *(char **)to = own(text ? text : "fresh");
    return true;
}

static void destroy_text(void *value, void *context)
{
    (void)context;
    live_texts--;
    free(*(char **)value);
}

static uint64_t hash_story(const void *value, void *context)
{
    (void)context;
    return keel_hash_text(0, ((const Story *)value)->text);
}

static size_t save_story(const void *value, void *bytes, size_t capacity, void *context)
{
    (void)context;
    size_t size = strlen(((const Story *)value)->text);
    if (size && size <= capacity)
        memcpy(bytes, ((const Story *)value)->text, size);
    return size;
}

static bool load_story(void *value, const void *bytes, size_t size, void *context)
{
    (void)context;
    if (memchr(bytes, 0, size))
        return false;
    live_texts++;
    ((Story *)value)->text = strndup(bytes, size);
    return true;
}

const keel_hooks story_hooks = {copy_text, destroy_text, hash_story, save_story, load_story, NULL};
const keel_hooks cache_hooks = {.copy = copy_text, .destroy = destroy_text};

keel_game_desc game_desc(void)
{
    return (keel_game_desc){.allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)};
}

keel_builder *usual_builder(void)
{
    const keel_type *const types[] = {KEEL_TYPE(Position), KEEL_TYPE(Health), KEEL_TYPE(Aim),
                                      KEEL_TYPE(Shield),   KEEL_TYPE(Frozen), KEEL_TYPE(Numbers),
                                      KEEL_TYPE(Kit),      KEEL_TYPE(Story),  KEEL_TYPE(Cache)};
    keel_game_desc desc = game_desc();
    keel_builder *builder = keel_builder_create(&desc);
    keel_add_module(builder, keel_prefab_module);
    keel_add_relation(builder, Follows, .acyclic = true);
    keel_add_state(builder, Score);
    for (size_t index = 0; index < LENGTH(types); index++)
        keel_builder_register(builder, types[index]);
    return builder;
}

void use(keel_builder *builder)
{
    keel_game_destroy(game);
    game = keel_builder_finish(builder);
    cr_assert(error_log_explain(&errors, game));
    world = keel_game_world(game);
}

void set_up(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/keel-json-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    use(usual_builder());
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void tear_down(void)
{
    keel_game_destroy(game);
    while (kept_count)
        free(kept[--kept_count]);
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    assert_no_error(&errors);
    assert_heap_empty(&heap);
    cr_assert_eq(live_texts, 0);
}

static const char *keep(char *text)
{
    cr_assert(text && kept_count < MOST_KEPT);
    return kept[kept_count++] = text;
}

bool load(const char *text)
{
    return keel_json_load_into_game(game, "a.json", &(keel_json_load_desc){.text = text});
}

const char *saved(keel_json_save_desc desc)
{
    keel_bytes bytes = {0};
    desc.bytes = &bytes;
    cr_assert(error_log_explain(&errors, keel_json_save_game(game, NULL, &desc)));
    const char *text = keep(strdup((const char *)bytes.data));
    cr_assert_eq(strlen(text), bytes.size);
    keel_bytes_destroy(&bytes);
    return text;
}

const char *read_file(const char *path)
{
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "rb");
    cr_assert(file, "%s", path);
    bool empty = getdelim(&text, &capacity, 0, file) < 0;
    fclose(file);
    keep(text);
    return empty ? "" : text;
}

const char *repeated(const char *start, const char *format, size_t count, const char *end)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs(start, stream);
    for (size_t index = 0; index < count; index++)
        fprintf(stream, format, index, index + 1);
    fputs(end, stream);
    fclose(stream);
    return keep(text);
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

keel_entity at(const char *path)
{
    keel_entity entity =
        keel_links_find(keel_game_links(game, KEEL_TYPE(keel_parent)), KEEL_NULL_ENTITY, path);
    cr_assert(entity, "there is no %s", path);
    return entity;
}

keel_entity target_of(keel_entity source, const keel_type *relation)
{
    return keel_links_target(keel_game_links(game, relation), source);
}

void *component_of(keel_entity entity, const keel_type *type, void *room)
{
    cr_assert(keel_entity_get(world, entity, type, room), "it has no %s", type->name);
    return room;
}
