/* Prefabs: named templates to spawn from.
 *
 *   keel_entity ship = keel_define_prefab(game, "ship", KEEL_VALUE(Health, 30), KEEL_DEFAULT(Position));
 *   keel_define_child(game, ship, "turret", KEEL_VALUE(Gun, .range = 8));
 *   keel_define_variant(game, "flagship", "ship", KEEL_WITH_FIELD(Health, points, 90));
 *
 *   keel_instantiate(game, "flagship", KEEL_VALUE(Position, 4, 2));
 *
 * A template is a tree of hidden entities, and so is outside queries and counts, and inside snapshots and
 * saves. Edit it as any other; that changes later instances only. An instance is a copy of the tree, with its
 * values, toggles, names and links. Entity fields and links that point into the template point into the
 * instance, and others stay as they are. Other `managed` components are left out, and `derived` ones start
 * from their defaults. Observers hear of an instance once all of it is there.
 *
 * Templates and live entities do not mix: a template's root cannot be given a parent, nor a visible entity be
 * put under a part of a template.
 *
 * Values and overrides are stored as keel_set stores them: what hooks own is handed over, unless the call
 * fails. Overrides are as for keel_apply (keel/world/edit.h), made in order on the root of the copy; their
 * entity fields are not remapped. Names are copied.
 *
 * But for keel_prefab_find, the calls that take the game are for the host between ticks, and for code that
 * has the game to itself, outside any loop or notice. A call that fails gives false or the null entity; if it
 * fails midway, for lack of memory or in a copy hook, it despawns what it had made. */
#ifndef KEEL_MODULES_PREFAB_H
#define KEEL_MODULES_PREFAB_H

#include <keel/modules/hierarchy.h>

/* "keel.prefab"; it adds the hierarchy module. */
KEEL_API const keel_module keel_prefab_module;

/* On the root of a template. A query for it also needs (with, keel_hidden). */
KEEL_COMPONENT(keel_prefab, (keel_string, name), named("keel.prefab"), managed);

/* Returns the hidden root of a new template. Its name is taken until that root is despawned. */
#define keel_define_prefab(game, ...)                                                          \
    KEEL_M_QUIET(keel_prefab_define(KEEL_M_HANDLE(keel_game, game), KEEL_M_FIRST(__VA_ARGS__), \
                                    KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API keel_entity keel_prefab_define(keel_game *game, const char *name, const keel_value *values,
                                        size_t count);

/* Returns a new hidden child of `parent`, which is any entity of a template. `name` is the child's own, for
 * paths, and may be NULL. */
#define keel_define_child(game, parent, ...)                                                                 \
    KEEL_M_QUIET(keel_prefab_define_child(KEEL_M_HANDLE(keel_game, game), parent, KEEL_M_FIRST(__VA_ARGS__), \
                                          KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API keel_entity keel_prefab_define_child(keel_game *game, keel_entity parent, const char *name,
                                              const keel_value *values, size_t count);

/* Returns the root of a new template: a copy of the prefab `base` as it is now, with overrides. */
#define keel_define_variant(game, name, ...)                                                                 \
    KEEL_M_QUIET(keel_prefab_define_variant(KEEL_M_HANDLE(keel_game, game), name, KEEL_M_FIRST(__VA_ARGS__), \
                                            KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API keel_entity keel_prefab_define_variant(keel_game *game, const char *name, const char *base,
                                                const keel_edit *overrides, size_t count);

/* Makes an entity that has no parent, and its descendants, the template of that name, and hides them. */
KEEL_API bool keel_prefab_adopt(keel_game *game, const char *name, keel_entity root);

/* The root of its template; the null entity, with no report, if there is none. Any system may call it. */
KEEL_API keel_entity keel_prefab_find(const keel_game *game, const char *name);

/* Returns the root of the instance. */
#define keel_instantiate(game, ...)                                                               \
    KEEL_M_QUIET(keel_game_instantiate(KEEL_M_HANDLE(keel_game, game), KEEL_M_FIRST(__VA_ARGS__), \
                                       KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API keel_entity keel_game_instantiate(keel_game *game, const char *name, const keel_edit *overrides,
                                           size_t count);

/* keel_instantiate_many(game, "bat", roots, 100, KEEL_ARRAY(Position, positions)), as keel_spawn_many: the
 * values go to the roots, in place of the template's. `roots` may be NULL. */
#define keel_instantiate_many(game, name, roots, ...)                                    \
    KEEL_M_QUIET(keel_game_instantiate_many(KEEL_M_HANDLE(keel_game, game), name, roots, \
                                            KEEL_M_FIRST(__VA_ARGS__), KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API bool keel_game_instantiate_many(keel_game *game, const char *name, keel_entity *roots, size_t count,
                                         const keel_value *values, size_t value_count);

/* Returns a handle as keel_cmd_spawn does, and later commands on it merge in as further overrides. The
 * prefab must exist now, and its template is read at the flush; if it has gone by then, nothing spawns. */
#define keel_cmd_instantiate(commands, ...)                                        \
    KEEL_M_QUIET(keel_commands_instantiate(KEEL_M_HANDLE(keel_commands, commands), \
                                           KEEL_M_FIRST(__VA_ARGS__), KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API keel_entity keel_commands_instantiate(keel_commands *commands, const char *name,
                                               const keel_edit *overrides, size_t count);

/* Returns a copy of any entity and its descendants, with all their links, so under the same parent. */
#define keel_clone_tree(game, ...)                                                               \
    KEEL_M_QUIET(keel_game_clone_tree(KEEL_M_HANDLE(keel_game, game), KEEL_M_FIRST(__VA_ARGS__), \
                                      KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API keel_entity keel_game_clone_tree(keel_game *game, keel_entity root, const keel_edit *overrides,
                                          size_t count);
/* The same by command. It copies them as the commands recorded before it leave them; none merge across it. */
#define keel_cmd_clone_tree(commands, ...)                                                                   \
    KEEL_M_QUIET(keel_commands_clone_tree(KEEL_M_HANDLE(keel_commands, commands), KEEL_M_FIRST(__VA_ARGS__), \
                                          KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API keel_entity keel_commands_clone_tree(keel_commands *commands, keel_entity root,
                                              const keel_edit *overrides, size_t count);

#endif
