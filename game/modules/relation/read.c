/* Following links. */
#include "relation.h"

static keel_entity field_of(const keel_links *links, keel_entity entity, const keel_type *type,
                            uint32_t field)
{
    keel_entity found = KEEL_NULL_ENTITY;
    keel_entity_get_field(links->world, entity, type, field, &found);
    return found;
}

const keel_world *keel_links_world(const keel_links *links)
{
    return links ? links->world : NULL;
}

keel_entity keel_links_target(const keel_links *links, keel_entity source)
{
    return links ? field_of(links, source, links->link, 0) : KEEL_NULL_ENTITY;
}

keel_sources keel_links_sources(const keel_links *links, keel_entity target)
{
    keel_sources found = {0};
    if (links)
        keel_entity_get(links->world, target, links->sources, &found);
    return found;
}

keel_entity keel_links_next(const keel_links *links, keel_entity source)
{
    return links ? field_of(links, source, links->order, KEEL_FIELD(siblings, next)) : KEEL_NULL_ENTITY;
}

keel_entity keel_links_previous(const keel_links *links, keel_entity source)
{
    return links ? field_of(links, source, links->order, KEEL_FIELD(siblings, previous)) : KEEL_NULL_ENTITY;
}

/* With one target each, a cycle below the root can only be one through the root, which is therefore passed
 * over. */
keel_entity keel_links_walk(const keel_links *links, keel_entity root, keel_entity entity)
{
    keel_entity next = keel_links_sources(links, entity).first;
    for (;;) {
        next = next == root ? keel_links_next(links, root) : next;
        if (next || !entity || entity == root)
            return next;
        next = keel_links_next(links, entity);
        entity = keel_links_target(links, entity);
    }
}
