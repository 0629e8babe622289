/* The random module: named streams, and generators keyed by entity.
 *
 * A stream that has not been drawn from follows from the seed, and is left out of the store. So merely naming
 * one changes no hash, and a restore starts afresh those that its snapshot does not list. */
#include "support/array.h"
#include "support/module.h"
#include "support/splitmix.h"

#include <keel/game.h>

typedef struct stream {
    keel_random random;
    uint64_t name_key;
    char name[];
} stream;

/* Sorted by name. Each stream is a block of its own, which never moves. */
typedef ARRAY(stream *) stream_list;

typedef struct keel_streams {
    keel_game *game;
    uint64_t seed;
    stream_list simulation;
    stream_list render;
} keel_streams;
KEEL_SERVICE(keel_streams);

struct keel_entity_random {
    const keel_streams *streams;
    uint64_t name_key;
};

typedef enum purpose {
    FOR_SIMULATION = 1,
    FOR_RENDER,
    FOR_ENTITIES,
} purpose;

static uint64_t fold(uint64_t key, uint64_t number)
{
    return splitmix(key ^ splitmix(number));
}

/* Not keel_hash_text, which is free to change without changing how games play. */
static uint64_t key_of_name(purpose purpose, const char *name)
{
    uint64_t key = splitmix(purpose);
    for (; *name; name++)
        key = fold(key, (unsigned char)*name);
    return key;
}

static keel_random first_state(const keel_streams *streams, const stream *stream)
{
    return keel_random_from_seed(fold(stream->name_key, streams->seed));
}

static size_t stream_size(const char *name)
{
    return sizeof(stream) + strlen(name) + 1;
}

/* Makes it if need be. NULL if there is no memory. */
static stream *find_stream(keel_streams *streams, purpose purpose, const char *name)
{
    stream_list *list = purpose == FOR_RENDER ? &streams->render : &streams->simulation;
    size_t place = 0;
    for (size_t end = list->count; place < end;) {
        size_t middle = place + ((end - place) / 2);
        int order = strcmp(name, list->items[middle]->name);
        if (order == 0)
            return list->items[middle];
        if (order < 0)
            end = middle;
        else
            place = middle + 1;
    }

    const keel_allocator *allocator = keel_game_allocator(streams->game);
    stream *made =
        array_reserve(allocator, list, 1) ? allocate(allocator, stream_size(name), CACHE_LINE) : NULL;
    if (!made)
        return NULL;
    memcpy(made->name, name, strlen(name) + 1);
    made->name_key = key_of_name(purpose, name);
    made->random = first_state(streams, made);
    memmove(list->items + place + 1, list->items + place, (list->count++ - place) * array_item_size(list));
    list->items[place] = made;
    return made;
}

static void start_afresh(const keel_streams *streams, const stream_list *list)
{
    ARRAY_EACH(each, *list)
        (*each)->random = first_state(streams, *each);
}

keel_random *keel_game_random(keel_game *game, const char *stream_name)
{
    if (!keel_game_check_exclusive(game, "get a random stream"))
        return NULL;
    const keel_error_handler *on_error = keel_game_error_handler(game);
    keel_streams *streams =
        require_service(game, KEEL_TYPE(keel_streams), "get a random stream", "keel_random_module");
    if (!streams)
        return NULL;
    if (!stream_name || !*stream_name) {
        keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "cannot get a random stream: it needs a name");
        return NULL;
    }
    stream *found = find_stream(streams, FOR_SIMULATION, stream_name);
    if (!found)
        keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory for the random stream %s", stream_name);
    return found ? &found->random : NULL;
}

keel_random keel_random_for(const keel_entity_random *source, keel_entity entity)
{
    if (!source)
        return keel_random_from_seed(entity);
    uint64_t key = fold(source->name_key, source->streams->seed);
    return keel_random_from_seed(fold(fold(key, keel_game_tick(source->streams->game)), entity));
}

static bool check_name(keel_binding *binding, const char *name)
{
    return (name && *name) || keel_binding_fail(binding, KEEL_ERROR_ARGUMENT, "a random stream needs a name");
}

static bool bind_stream(keel_binding *binding, const keel_parameter *parameter, void *service,
                        void **argument)
{
    bool renders = keel_call_renders(keel_binding_call(binding));
    if (!check_name(binding, parameter->text) ||
        !keel_binding_access(binding, renders ? KEEL_ACCESS_PRIVATE : KEEL_ACCESS_WRITE, "random stream",
                             parameter->text))
        return false;
    stream *found = find_stream(service, renders ? FOR_RENDER : FOR_SIMULATION, parameter->text);
    if (!found)
        return keel_binding_fail(binding, KEEL_ERROR_MEMORY, "out of memory for the random stream %s",
                                 parameter->text);
    *argument = &found->random;
    return true;
}

static bool bind_keyed(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    if (!check_name(binding, parameter->text))
        return false;
    keel_entity_random *source = keel_binding_allocate(binding, sizeof *source, WORD_ALIGNMENT);
    if (!source)
        return false;
    *source = (keel_entity_random){service, key_of_name(FOR_ENTITIES, parameter->text)};
    *argument = source;
    return true;
}

static void write_streams(const void *service, keel_section *section)
{
    const keel_streams *streams = service;
    keel_write_record(section, "seed", uint64_t, &streams->seed, 1);
    ARRAY_EACH(each, streams->simulation) {
        keel_random unused = first_state(streams, *each);
        if (memcmp(&unused, &(*each)->random, sizeof unused) != 0)
            keel_write_record(section, (*each)->name, keel_random, &(*each)->random, 1);
    }
}

static bool read_streams(void *service, keel_section *section)
{
    keel_streams *streams = service;
    const uint64_t *seed = keel_read_record(section, "seed", uint64_t, NULL);
    if (!seed)
        return false;
    streams->seed = *seed;
    start_afresh(streams, &streams->simulation);

    for (keel_record record; keel_section_next(section, &record);) {
        if (record.count != 1 || keel_type_key(record.type) != keel_type_key(KEEL_TYPE(keel_random)))
            return keel_section_fail(section, KEEL_ERROR_TYPE, "the stream %s is not one keel_random",
                                     record.label);
        stream *found = find_stream(streams, FOR_SIMULATION, record.label);
        if (!found)
            return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory for the stream %s",
                                     record.label);
        found->random = *(const keel_random *)record.values;
    }
    return true;
}

KEEL_SERVICE_INIT(keel_streams_init, keel_streams, streams, (optional_resource, keel_random_config, config),
                  (call, call))
{
    streams->game = keel_call_game(call);
    streams->seed = config ? config->seed : 0;
    return true;
}

static void release_list(const keel_allocator *allocator, stream_list *list)
{
    ARRAY_EACH(each, *list)
        keel_allocator_release(allocator, *each, stream_size((*each)->name), CACHE_LINE);
    array_release(allocator, list);
}

static void dispose(void *service)
{
    keel_streams *streams = service;
    if (!streams->game)
        return;
    release_list(keel_game_allocator(streams->game), &streams->simulation);
    release_list(keel_game_allocator(streams->game), &streams->render);
}

static void install(keel_builder *builder)
{
    static const keel_type *const stored_types[] = {KEEL_TYPE(keel_random), NULL};
    static const keel_parameter_kind stream_kind = {
        .name = "random", .service = KEEL_TYPE(keel_streams), .injectable = true, .bind = bind_stream};
    static const keel_parameter_kind keyed_kind = {
        .name = "entity_random", .service = KEEL_TYPE(keel_streams), .injectable = true, .bind = bind_keyed};

    keel_add_service(builder, keel_streams, .size = sizeof(keel_streams),
                     .init = KEEL_FUNCTION(keel_streams_init), .dispose = dispose,
                     .store = {write_streams, read_streams, stored_types});
    keel_builder_add_parameter_kind(builder, &stream_kind);
    keel_builder_add_parameter_kind(builder, &keyed_kind);
}

const keel_module keel_random_module = {.name = "keel.random", .install = install};
