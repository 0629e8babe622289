/* The relation of children to their parents, and paths through it. */
#include <keel/game.h>
#include <keel/modules/hierarchy.h>

#include <string.h>

static bool is_named(const keel_world *world, keel_entity entity, const char *name, size_t length)
{
    const char *own = keel_entity_name(world, entity);
    return own && strncmp(own, name, length) == 0 && !own[length];
}

static keel_entity find_child(const keel_world *world, const keel_links *hierarchy, keel_entity parent,
                              const char *name, size_t length)
{
    if (length == 2 && memcmp(name, "..", 2) == 0)
        return keel_links_target(hierarchy, parent);
    KEEL_SOURCES(child, hierarchy, parent)
        if (is_named(world, child, name, length))
            return child;
    return KEEL_NULL_ENTITY;
}

static keel_entity find_root(const keel_world *world, const keel_links *hierarchy, const char *name,
                             size_t length)
{
    char whole[KEEL_MAX_PATH_NAME + 1] = "";
    if (length > KEEL_MAX_PATH_NAME)
        return KEEL_NULL_ENTITY;
    memcpy(whole, name, length);

    keel_entity lowest = KEEL_NULL_ENTITY;
    for (keel_entity found = KEEL_NULL_ENTITY; (found = keel_entity_next_named(world, whole, found));)
        if ((!lowest || keel_index(found) < keel_index(lowest)) && !keel_links_target(hierarchy, found) &&
            !keel_has(world, found, keel_hidden))
            lowest = found;
    return lowest;
}

keel_entity keel_links_find(const keel_links *hierarchy, keel_entity start, const char *path)
{
    const keel_world *world = keel_links_world(hierarchy);
    if (!world || !path || (start && !keel_alive(world, start)))
        return KEEL_NULL_ENTITY;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        start = start ? find_child(world, hierarchy, start, path, length)
                      : find_root(world, hierarchy, path, length);
        if (!start)
            break;
        path += length;
    }
    return start;
}

static void install(keel_builder *builder)
{
    keel_add_relation(builder, keel_parent, .despawn_sources = true, .acyclic = true);
}

const keel_module keel_hierarchy_module = {.name = "keel.hierarchy", .install = install};
