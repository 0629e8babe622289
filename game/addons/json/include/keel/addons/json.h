/* Scenes and values as JSON, through reflection. This is the library keel-json; docs/json.md has the format.
 *
 *   keel_json_load_into_game(game, "level.json", NULL);
 *   keel_json_save_game(game, "ship.json", &(keel_json_save_desc){.root = ship});
 *
 * Text is checked in full before anything changes, and the first mistake is reported with its place:
 *
 *   level.json:7:30: entities[2].Health.hpp: Health has no field "hpp"; did you mean "hp"?
 *
 * Where a call is given text or bytes instead of a file, `path` is only a name for messages, and may be NULL.
 * So may any desc. Saving to a path replaces the file whole or not at all. Memory comes from the owner's
 * allocator, except for a few small blocks that json-c takes from malloc while it reads. */
#ifndef KEEL_ADDONS_JSON_H
#define KEEL_ADDONS_JSON_H

#include <keel/game.h>

/* The format of the scenes that are written. Every earlier one can be loaded. */
#define KEEL_JSON_VERSION 1

/* Text past these is refused, when it is read and when it is written. */
#define KEEL_JSON_MAX_SIZE (64u << 20)    /* bytes */
#define KEEL_JSON_MAX_DEPTH 512           /* arrays and objects in one another; a child takes two */
#define KEEL_JSON_MAX_ENTITIES (1u << 20) /* with those that prefabs bring */
#define KEEL_JSON_MAX_DECLARED 4096       /* types, prefabs, or names of one enum, in a scene */
#define KEEL_JSON_MAX_RELATIONS 256       /* declared in a scene */
/* The most memory that the values in one text may come to. */
#define KEEL_JSON_MAX_MEMORY (1u << 30)

/* Where a scene comes from, and where it goes. */
typedef struct keel_json_load_desc {
    const char *text; /* instead of the file */
    size_t size;      /* of `text`. 0: up to its first zero */
    /* Components that the program knows, besides those that the world has already met. */
    const keel_type *const *types;
    size_t type_count;
    keel_entity parent;    /* for the scene's top entities */
    keel_entity *first;    /* on success, receives the first of them, or null */
    bool keep_prefabs;     /* a prefab that the game has already stands in for the file's, and is no error */
    uint32_t asset_groups; /* in which the game pins the assets that the scene names: see keel_asset_pin */
} keel_json_load_desc;

/* Adds a scene's entities and prefabs to those that are there, and replaces the states that it names.
 * Listeners hear of it once all of it is in place. For the host between ticks, and for code that has the game
 * to itself, outside any loop or notice. If memory runs out or a copy hook fails midway, what was spawned is
 * despawned again. */
KEEL_API bool keel_json_load_into_game(keel_game *game, const char *path, const keel_json_load_desc *desc);
/* The same, for a scene without children, links, prefabs or states. Assets get their handles, and nothing
 * holds them. */
KEEL_API bool keel_json_load_into_world(keel_world *world, const char *path, const keel_json_load_desc *desc);

/* For tools: a new game with none of the program's code, which has what the scene declares and holds the
 * scene. It has not been started, and the caller destroys it. NULL on failure. */
KEEL_API keel_game *keel_json_create_game(const keel_game_desc *game_desc, const char *path,
                                          const keel_json_load_desc *desc);

/* With no `root`, `prefab` or `state`, all entities, prefabs and states are saved; otherwise just those
 * named. Entity fields and links that lead out of what is saved become null. */
typedef struct keel_json_save_desc {
    keel_bytes *bytes; /* instead of the file: as for keel_world_save_bytes, and with a zero after the text */
    keel_entity root;  /* with its descendants */
    const char *prefab;
    const keel_type *state;
} keel_json_save_desc;

/* The same contents always give the same text. Nothing else may be writing to the game or world. */
KEEL_API bool keel_json_save_game(const keel_game *game, const char *path, const keel_json_save_desc *desc);
KEEL_API bool keel_json_save_world(const keel_world *world, const char *path,
                                   const keel_json_save_desc *desc);

/* One value of any type, such as a game's tuning. Its entity fields are handles, as in "12v3". Any thread may
 * load or save one, while nothing changes `game`. */
typedef struct keel_json_value_desc {
    const char *text; /* these three are for loading, and the first two are as above */
    size_t size;
    const void *base;  /* gives the fields that the text omits. NULL: the type's default */
    keel_bytes *bytes; /* for saving, as above */
    keel_allocator allocator;
    keel_error_handler on_error;
    const keel_game *game; /* for saving: the assets that it holds are written by type and key */
} keel_json_value_desc;

/* Returns a value that lasts until keel_json_destroy_value, or NULL. It is lent, as by keel_get: storing it
 * copies its lists and strings, and one that has hooks needs keel_value_copy first. */
KEEL_API void *keel_json_load_value(const keel_type *type, const char *path,
                                    const keel_json_value_desc *desc);
/* Has the game hold the assets that the text named, as a scene's are held. `value` is the very pointer that
 * keel_json_load_value returned. For the host between ticks, and for code that has the game to itself. */
KEEL_API bool keel_json_pin_assets(keel_game *game, const void *value, uint32_t groups);
/* Frees a value from keel_json_load_value, with its lists and what its hooks own. Accepts NULL. */
KEEL_API void keel_json_destroy_value(void *value);

/* Writes what keel_json_load_value reads. Transient fields are left out. */
KEEL_API bool keel_json_save_value(const keel_type *type, const void *value, const char *path,
                                   const keel_json_value_desc *desc);

#endif
