/* A game's methods for prefabs. */
#include "classes.h"

#include <keel/modules/prefab.h>

int kl_game_define_prefab(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    const char *name = kl_check_text(L, 2);
    size_t count = 0;
    const keel_value *values = kl_read_components(&errand, 3, &count);
    keel_entity root = KEEL_NULL_ENTITY;
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, (root = keel_prefab_define(game, name, values, count)));
    return kl_push_entity(L, root);
}

int kl_game_define_child(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 4)->target;
    keel_entity parent = kl_check_entity(L, 2);
    const char *name = lua_isnil(L, 3) ? NULL : kl_check_text(L, 3);
    size_t count = 0;
    const keel_value *values = kl_read_components(&errand, 4, &count);
    keel_entity child = KEEL_NULL_ENTITY;
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, (child = keel_prefab_define_child(game, parent, name, values, count)));
    return kl_push_entity(L, child);
}

int kl_game_define_variant(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 4)->target;
    const char *name = kl_check_text(L, 2);
    const char *base = kl_check_text(L, 3);
    size_t count = 0;
    const keel_edit *overrides = kl_read_overrides(&errand, 4, &count);
    keel_entity root = KEEL_NULL_ENTITY;
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, (root = keel_prefab_define_variant(game, name, base, overrides, count)));
    return kl_push_entity(L, root);
}

int kl_game_instantiate(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    const char *name = kl_check_text(L, 2);
    size_t count = 0;
    const keel_edit *overrides = kl_read_overrides(&errand, 3, &count);
    keel_entity root = KEEL_NULL_ENTITY;
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, (root = keel_game_instantiate(game, name, overrides, count)));
    return kl_push_entity(L, root);
}
