/* Keeping templates and live entities in separate trees. */
#include "prefab.h"

bool kg_prefab_is_part(const keel_links *hierarchy, keel_entity entity)
{
    while (entity && !keel_has(keel_links_world(hierarchy), entity, keel_prefab))
        entity = keel_links_target(hierarchy, entity);
    return entity;
}

/* Looks up for a template's root and down for a visible entity in step, and stops when either search comes to
 * nothing, so that building a long hidden chain from either end takes linear time. */
static bool would_mix(const keel_links *hierarchy, keel_entity child, keel_entity parent)
{
    const keel_world *world = keel_links_world(hierarchy);
    for (keel_entity above = parent, below = child; above && below;) {
        bool is_root = keel_has(world, above, keel_prefab);
        bool is_visible = !keel_has(world, below, keel_hidden);
        if (is_root && is_visible)
            return true;
        if (!is_root && !keel_has(world, above, keel_hidden))
            return false;
        above = is_root ? above : keel_links_target(hierarchy, above);
        below = is_visible ? below : keel_links_walk(hierarchy, child, below);
    }
    return false;
}

const char *kg_prefab_parent_rule(const keel_links *hierarchy, keel_entity child, keel_entity parent,
                                  void *context)
{
    (void)context;
    if (keel_has(keel_links_world(hierarchy), child, keel_prefab))
        return "the root of a prefab's template cannot have a parent; make an instance with "
               "keel_instantiate, and give that one";
    if (would_mix(hierarchy, child, parent))
        return "the parent is part of a prefab's template, which can hold nothing visible; add to the prefab "
               "with keel_define_child, or use an instance of it";
    return NULL;
}
