/* Saving is capturing into a snapshot and saving that. Loading fills a snapshot and restores it. */
#include "service.h"

void kg_initial_state_capture(keel_game *game)
{
    /* The game's own world would bring along whatever the services have put in it. */
    keel_world *empty =
        keel_world_create(&(keel_world_desc){.allocator = game->allocator, .on_error = game->router});
    game->initial = empty ? create_game_snapshot(game) : NULL;
    if (game->initial)
        keel_world_capture_with(empty, game->initial, game->sections.items, game->sections.count);
    keel_world_destroy(empty);
}

static bool save(keel_game *game, const char *path, keel_bytes *bytes)
{
    if (!game)
        return FAIL(game, ARGUMENT, "cannot save the game: the game is NULL");
    if (!game->may_capture && !keel_game_check_idle(game, "save the game"))
        return false;
    keel_snapshot *snapshot = create_game_snapshot(game);
    bool ok = snapshot && keel_game_capture(game, snapshot) &&
              (bytes ? keel_snapshot_save_bytes(snapshot, bytes) : keel_snapshot_save(snapshot, path));
    keel_snapshot_destroy(snapshot);
    return ok;
}

bool keel_game_save(keel_game *game, const char *path)
{
    return save(game, path, NULL);
}

bool keel_game_save_bytes(keel_game *game, keel_bytes *bytes)
{
    return bytes ? save(game, NULL, bytes) : FAIL(game, ARGUMENT, "cannot save the game: `bytes` is NULL");
}

/* The world is locked meanwhile, so that a migration or a hook cannot run or destroy the game. */
static bool decode(keel_game *game, keel_snapshot *snapshot, const keel_load_source *source,
                   keel_load_desc desc)
{
    size_t count = desc.type_count + game->types.count;
    const keel_type **types = allocate(&game->allocator, count * sizeof(keel_type *), WORD_ALIGNMENT);
    if (!types)
        return kg_out_of_memory(game);
    for (size_t index = 0; index < game->types.count; index++)
        types[index] = game->types.items[index];
    for (size_t index = 0; desc.types && index < desc.type_count; index++)
        types[game->types.count + index] = desc.types[index];
    desc.types = types;
    desc.type_count = count;

    keel_world_lock(game->world);
    bool ok = keel_snapshot_load_with(snapshot, source, &desc);
    keel_world_unlock(game->world);
    keel_allocator_release(&game->allocator, (void *)types, count * sizeof(keel_type *), WORD_ALIGNMENT);
    return ok;
}

typedef struct named_errors {
    const char *name;
    keel_error_handler on_error;
} named_errors;

static void report_with_name(const keel_error *error, void *context)
{
    const named_errors *errors = context;
    keel_error_report(&errors->on_error, error->code, "cannot load %s: %s", errors->name, error->message);
}

/* A listener that refuses the world, or a store its records, does not know which file they came from. */
static bool restore(keel_game *game, keel_snapshot *snapshot, const char *path)
{
    named_errors errors = {path ? path : "the bytes", game->on_error};
    game->on_error = (keel_error_handler){report_with_name, &errors};
    bool ok = kg_restore_state(game, snapshot);
    game->on_error = errors.on_error;
    return ok;
}

static bool load(keel_game *game, keel_load_source source, const keel_load_desc *desc)
{
    if (!kg_check_running(game, "load the game"))
        return false;
    source.world = game->world;
    source.initial = game->initial;
    keel_snapshot *snapshot = create_game_snapshot(game);
    bool ok = snapshot && decode(game, snapshot, &source, desc ? *desc : (keel_load_desc){0}) &&
              restore(game, snapshot, source.path);
    keel_snapshot_destroy(snapshot);
    if (!ok)
        return false;
    game->load_count++;
    keel_game_branch(game);
    return kg_restore_announce(game);
}

bool keel_game_load(keel_game *game, const char *path, const keel_load_desc *desc)
{
    return load(game, (keel_load_source){.path = path}, desc);
}

bool keel_game_load_bytes(keel_game *game, const void *data, size_t size, const keel_load_desc *desc)
{
    return load(game, (keel_load_source){.data = data, .size = size}, desc);
}

uint64_t keel_game_load_count(const keel_game *game)
{
    return game ? game->load_count : 0;
}
