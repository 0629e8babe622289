/* Making templates. */
#include "prefab.h"

/* Also makes room for it in the index. */
static bool check_new_name(keel_prefab_shelf *shelf, const char *name)
{
    if (!name || !name[0])
        return FAIL(shelf, ARGUMENT, "a prefab needs a name");
    if (kg_prefab_find(shelf, name))
        return FAIL(shelf, DUPLICATE,
                    "there is already a prefab named \"%s\"; to replace it, despawn its root first", name);
    return kg_prefab_reserve_entry(shelf, name);
}

static bool label(keel_prefab_shelf *shelf, keel_entity root, const char *name)
{
    const keel_edit mark = keel_edit_from_value(KEEL_VALUE(keel_prefab, KEEL_STRING(name)));
    if (!keel_entity_manage(shelf->world, root, &mark, 1))
        return false;
    kg_prefab_enter(shelf, name, root);
    return true;
}

static keel_entity discard(keel_prefab_shelf *shelf, keel_entity entity)
{
    if (entity)
        kg_prefab_undo(shelf, entity);
    return KEEL_NULL_ENTITY;
}

/* The values go in last, since what is handed over cannot be given back. */
static keel_entity fill(keel_prefab_shelf *shelf, keel_entity entity, const keel_value *values, size_t count)
{
    shelf->overrides.count = 0;
    if (!array_reserve(shelf->allocator, &shelf->overrides, count)) {
        (void)FAIL(shelf, MEMORY, "out of memory for a prefab");
        return discard(shelf, entity);
    }
    for (size_t index = 0; index < count; index++)
        array_append(&shelf->overrides, keel_edit_from_value(values[index]));
    return keel_entity_apply(shelf->world, entity, shelf->overrides.items, count) ? entity
                                                                                  : discard(shelf, entity);
}

static keel_entity spawn_empty(keel_prefab_shelf *shelf, const keel_value *values, size_t count)
{
    if (count && !values)
        return FAIL(shelf, ARGUMENT, "cannot define a prefab: `values` is NULL");
    for (size_t index = 0; index < count; index++)
        if (!keel_edit_check(&(keel_edit){.component = values[index].type}, shelf->on_error) ||
            !keel_world_register(shelf->world, values[index].type))
            return KEEL_NULL_ENTITY;
    return keel_spawn(shelf->world, KEEL_DEFAULT(keel_hidden));
}

keel_entity keel_prefab_define(keel_game *game, const char *name, const keel_value *values, size_t count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "define a prefab");
    keel_entity root =
        shelf && check_new_name(shelf, name) ? spawn_empty(shelf, values, count) : KEEL_NULL_ENTITY;
    return root && label(shelf, root, name) ? fill(shelf, root, values, count) : discard(shelf, root);
}

keel_entity keel_prefab_define_child(keel_game *game, keel_entity parent, const char *name,
                                     const keel_value *values, size_t count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "add a child to a prefab");
    if (!shelf)
        return KEEL_NULL_ENTITY;
    if (!kg_prefab_is_part(shelf->hierarchy, parent))
        return FAIL(shelf, ARGUMENT,
                    "cannot add a child to entity " KEEL_ENTITY_FORMAT
                    ": it is no part of a prefab; for others, use keel_set_parent",
                    KEEL_ENTITY_PARTS(parent));
    keel_entity child = spawn_empty(shelf, values, count);
    return child && keel_entity_set_name(shelf->world, child, name) && keel_set_parent(game, child, parent)
               ? fill(shelf, child, values, count)
               : discard(shelf, child);
}

keel_entity keel_prefab_define_variant(keel_game *game, const char *name, const char *base,
                                       const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "define a variant");
    keel_entity original = kg_prefab_require(shelf, base);
    keel_entity root =
        original && check_new_name(shelf, name)
            ? kg_prefab_copy(shelf, original, KEEL_NULL_ENTITY, KEEP_VISIBILITY, overrides, count)
            : KEEL_NULL_ENTITY;
    if (!root || !keel_add(shelf->world, root, keel_hidden) || !label(shelf, root, name))
        return discard(shelf, root);
    kg_prefab_consume(overrides, count);
    return root;
}

bool keel_prefab_adopt(keel_game *game, const char *name, keel_entity root)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "make a prefab");
    if (!shelf || !check_new_name(shelf, name))
        return false;
#define REFUSE(code, reason)                                                                  \
    FAIL(shelf, code, "cannot make entity " KEEL_ENTITY_FORMAT " the prefab \"%s\": " reason, \
         KEEL_ENTITY_PARTS(root), name)
    if (!keel_alive(shelf->world, root))
        return REFUSE(DEAD, "it is not alive");
    if (keel_has(shelf->world, root, keel_parent))
        return REFUSE(ARGUMENT, "it has a parent; detach it first");
    if (keel_has(shelf->world, root, keel_prefab))
        return REFUSE(DUPLICATE, "it is one already; define a variant of it");
#undef REFUSE

    if (!kg_prefab_gather(shelf, root) || !label(shelf, root, name))
        return false;
    if (keel_add_many(shelf->world, shelf->tree.items, shelf->tree.count, keel_hidden))
        return true;
    if (!keel_entity_manage(shelf->world, root, &KEEL_WITHOUT(keel_prefab), 1))
        keel_game_invalidate(game);
    return false;
}
