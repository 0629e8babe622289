/* What the files of the prefab module share. Templates are entities, so the service holds nothing but an
 * index of their names and memory to work in. */
#ifndef KG_PREFAB_H
#define KG_PREFAB_H

#include "support/array.h"

#include <keel/game.h>
#include <keel/modules/prefab.h>

typedef struct prefab_entry {
    uint64_t name_hash;
    keel_entity root; /* may have died */
} prefab_entry;

typedef struct twin {
    keel_entity original;
    keel_entity copy;
} twin;

typedef ARRAY(keel_entity) entity_list;

typedef struct keel_prefab_shelf {
    keel_game *game;
    keel_world *world;
    const keel_allocator *allocator;
    const keel_error_handler *on_error;
    const keel_links *hierarchy;
    keel_query *templates;
    ARRAY(prefab_entry) index;

    entity_list tree;  /* the entities being copied, parents first */
    ARRAY(twin) twins; /* the same, by handle */
    entity_list roots;
    ARRAY(keel_edit) edits;
    ARRAY(keel_edit) overrides;
    ARRAY(keel_value) values;
    buffer bytes;
    bool refused; /* the latest copy failed by a relation's rule, which it would on every machine */
} keel_prefab_shelf;
KEEL_SERVICE(keel_prefab_shelf);

/* A root that has been made visible is still a prefab, after a restore as before it. */
KEEL_QUERY(Templates, (read, keel_prefab, prefab), (optional_read, keel_hidden, hidden));

#define NO_MODULE "the game has no prefabs; add keel_prefab_module"
#define NO_PREFAB "there is no prefab named \"%s\"; define it first"
#define FAIL(shelf, code, ...) (keel_error_report((shelf)->on_error, KEEL_ERROR_##code, __VA_ARGS__), false)

typedef enum visibility {
    KEEP_VISIBILITY,
    MAKE_VISIBLE,
} visibility;

static inline bool out_of_memory(const keel_prefab_shelf *shelf)
{
    return keel_error_report(shelf->on_error, KEEL_ERROR_MEMORY, "out of memory copying a tree of entities");
}

static inline bool is_copied(const keel_type *type, visibility visibility)
{
    return !(type->flags & KEEL_TYPE_MANAGED) &&
           !(visibility == MAKE_VISIBLE && keel_type_key(type) == keel_type_key(KEEL_TYPE(keel_hidden)));
}

/* module.c. For a call that needs the game to itself. NULL after reporting "cannot <doing>". */
keel_prefab_shelf *kg_prefab_open(keel_game *game, const char *doing);

/* index.c. Both give a template's root, or null; the second reports that, and takes a NULL shelf. */
keel_entity kg_prefab_find(const keel_prefab_shelf *shelf, const char *name);
keel_entity kg_prefab_require(const keel_prefab_shelf *shelf, const char *name);
/* The first makes room for the second, or reports that it cannot. */
bool kg_prefab_reserve_entry(keel_prefab_shelf *shelf, const char *name);
void kg_prefab_enter(keel_prefab_shelf *shelf, const char *name, keel_entity root);
bool kg_prefab_follow_restores(keel_prefab_shelf *shelf);

/* instance.c. kg_prefab_copy, with the overrides handed over if it works. */
keel_entity kg_prefab_copy_consuming(keel_prefab_shelf *shelf, keel_entity root, keel_entity handle,
                                     visibility visibility, const keel_edit *overrides, size_t count);

/* command.c */
void kg_prefab_commands_install(keel_builder *builder);

/* rule.c */
bool kg_prefab_is_part(const keel_links *hierarchy, keel_entity entity);
keel_link_rule kg_prefab_parent_rule;

/* ---- copy.c and many.c ---- */

/* Lists `root` and its descendants in `tree`. Each of these reports failure. */
bool kg_prefab_gather(keel_prefab_shelf *shelf, keel_entity root);

bool kg_prefab_check_overrides(const keel_prefab_shelf *shelf, const keel_edit *overrides, size_t count);

/* Empties `bytes` and `edits`, and makes room in them for an entity's values and the overrides, so that none
 * moves while edits point to them. */
bool kg_prefab_make_room(keel_prefab_shelf *shelf, const keel_type *const *types, size_t type_count,
                         const keel_edit *overrides, size_t count);

/* Copies the tree under `root`, into the reserved `handle` unless that is null. The overrides are only lent.
 */
keel_entity kg_prefab_copy(keel_prefab_shelf *shelf, keel_entity root, keel_entity handle,
                           visibility visibility, const keel_edit *overrides, size_t count);
bool kg_prefab_copy_many(keel_prefab_shelf *shelf, keel_entity root, size_t count, keel_entity *roots,
                         const keel_value *values, size_t value_count);

/* Takes back a handle, reserved or alive, of a call that has failed. */
void kg_prefab_undo(keel_prefab_shelf *shelf, keel_entity entity);

/* Destroys what the hooks of overrides own, once they have been used and so count as handed over. */
void kg_prefab_consume(const keel_edit *overrides, size_t count);

#endif
