/* Making instances and clones at once. */
#include "prefab.h"

keel_entity kg_prefab_copy_consuming(keel_prefab_shelf *shelf, keel_entity root, keel_entity handle,
                                     visibility visibility, const keel_edit *overrides, size_t count)
{
    keel_entity copy = kg_prefab_copy(shelf, root, handle, visibility, overrides, count);
    if (copy)
        kg_prefab_consume(overrides, count);
    return copy;
}

keel_entity keel_game_instantiate(keel_game *game, const char *name, const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "instantiate a prefab");
    keel_entity root = kg_prefab_require(shelf, name);
    return root ? kg_prefab_copy_consuming(shelf, root, KEEL_NULL_ENTITY, MAKE_VISIBLE, overrides, count)
                : KEEL_NULL_ENTITY;
}

bool keel_game_instantiate_many(keel_game *game, const char *name, keel_entity *roots, size_t count,
                                const keel_value *values, size_t value_count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "instantiate a prefab");
    keel_entity root = kg_prefab_require(shelf, name);
    return root && kg_prefab_copy_many(shelf, root, count, roots, values, value_count);
}

keel_entity keel_game_clone_tree(keel_game *game, keel_entity root, const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = kg_prefab_open(game, "clone a tree");
    if (shelf && !keel_alive(shelf->world, root))
        return FAIL(shelf, DEAD, "cannot clone the tree of entity " KEEL_ENTITY_FORMAT ": it is not alive",
                    KEEL_ENTITY_PARTS(root));
    return shelf ? kg_prefab_copy_consuming(shelf, root, KEEL_NULL_ENTITY, KEEP_VISIBILITY, overrides, count)
                 : KEEL_NULL_ENTITY;
}
