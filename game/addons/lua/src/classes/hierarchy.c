/* keel.Hierarchy, and game:set_parent. */
#include "classes.h"

#include <keel/modules/hierarchy.h>

int kl_game_set_parent(lua_State *L)
{
    errand errand;
    keel_game *game = kl_enter(&errand, L, &kl_game_class, 3)->target;
    keel_entity child = kl_check_entity(L, 2);
    keel_entity parent = kl_optional_entity(L, 3);
    kl_unlock(L, errand.realm);
    ATTEMPT(&errand, keel_set_parent(game, child, parent));
    return 0;
}

static const keel_links *check_links(lua_State *L)
{
    return kl_check_handle(L, &kl_hierarchy_class)->target;
}

static void append(lua_State *L, keel_entity entity)
{
    kl_push_entity(L, entity);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int parent(lua_State *L)
{
    const keel_links *links = check_links(L);
    return kl_push_entity(L, keel_links_target(links, kl_check_entity(L, 2)));
}

static int children(lua_State *L)
{
    const keel_links *links = check_links(L);
    keel_entity entity = kl_check_entity(L, 2);
    lua_newtable(L);
    KEEL_SOURCES(child, links, entity)
        append(L, child);
    return 1;
}

static int descendants(lua_State *L)
{
    const keel_links *links = check_links(L);
    keel_entity root = kl_check_entity(L, 2);
    lua_newtable(L);
    for (keel_entity entity = root; (entity = keel_links_walk(links, root, entity));)
        append(L, entity);
    return 1;
}

static int find(lua_State *L)
{
    errand errand;
    const keel_links *links = kl_enter(&errand, L, &kl_hierarchy_class, 3)->target;
    keel_entity entity = kl_optional_entity(L, 2);
    const char *names = kl_check_text(L, 3);
    ATTEMPT(&errand, (entity = keel_links_find(links, entity, names), true));
    return kl_push_entity(L, entity);
}

static const luaL_Reg hierarchy_methods[] = {
    {"parent", parent}, {"children", children}, {"descendants", descendants}, {"find", find}, {0},
};

const object_class kl_hierarchy_class = {"keel.Hierarchy", hierarchy_methods};
