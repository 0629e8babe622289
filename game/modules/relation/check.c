/* Checking a relation that comes from elsewhere, in linear time. Everything else follows links on trust. */
#include "relation.h"

#include <stdio.h>

typedef struct census {
    size_t sources;
    size_t listed;
    size_t rooted; /* sources whose targets lead to an entity that has none */
} census;

/* Each source must name the one before it, so a list that loops is caught at its first repeat. */
static const char *check_list(const keel_links *links, keel_entity target, census *census)
{
    const keel_sources list = keel_links_sources(links, target);
    keel_entity previous = KEEL_NULL_ENTITY;
    size_t count = 0;
    KEEL_SOURCES(source, links, target) {
        if (keel_links_target(links, source) != target)
            return "lists a source that is not linked to it";
        if (keel_links_previous(links, source) != previous)
            return "has a list whose order contradicts itself";
        previous = source;
        count++;
    }
    census->listed += count;
    return count && count == list.count && previous == list.last
               ? NULL
               : "has a list that is empty, or whose count or end is wrong";
}

static const char *check_entity(const keel_links *links, keel_entity entity, census *census)
{
    bool is_source = keel_entity_has(links->world, entity, links->link);
    if (is_source != keel_entity_has(links->world, entity, links->order))
        return is_source ? "has a link but no place in a list" : "has a place in a list but no link";
    if (is_source && !keel_entity_has(links->world, keel_links_target(links, entity), links->sources))
        return "is linked to an entity that is dead or has no list";
    census->sources += is_source;
    return keel_entity_has(links->world, entity, links->sources) ? check_list(links, entity, census) : NULL;
}

/* During a load, this handler names the file. */
static const keel_error_handler *errors_of(const keel_links *links)
{
    return keel_world_error_handler(keel_game_world(links->game));
}

static bool refuse(const keel_links *links, const char *subject, const char *problem)
{
    return keel_error_report(errors_of(links), KEEL_ERROR_FORMAT,
                             "the relation %s is broken: %s %s; either the file is damaged, or %s, %s and %s "
                             "were not all renamed or dropped together",
                             links->link->name, subject, problem, links->link->name, links->sources->name,
                             links->order->name);
}

static bool check_entities(const keel_links *links, const keel_entity *entities, size_t count)
{
    census census = {0};
    for (const keel_entity *entity = entities; entity < entities + count; entity++) {
        const char *problem = check_entity(links, *entity, &census);
        if (problem) {
            char subject[32];
            snprintf(subject, sizeof subject, "entity " KEEL_ENTITY_FORMAT, KEEL_ENTITY_PARTS(*entity));
            return refuse(links, subject, problem);
        }
    }
    if (census.listed != census.sources)
        return refuse(links, "a source", "is missing from its target's list");
    if (!links->desc.acyclic)
        return true;

    for (const keel_entity *root = entities; root < entities + count; root++)
        if (!keel_links_target(links, *root))
            for (keel_entity below = *root; (below = keel_links_walk(links, *root, below));)
                census.rooted++;
    return census.rooted == census.sources || refuse(links, "it", "has a cycle, which it does not allow");
}

bool kg_links_admit(const keel_world *world, void *context)
{
    const keel_links *links = context;
    /* These links are only read. */
    keel_links loaded = *links;
    loaded.world = (keel_world *)world;
    size_t count = keel_world_entities(world, NULL, 0);
    if (!count)
        return true;

    const keel_allocator *allocator = keel_game_allocator(links->game);
    ARRAY(keel_entity) entities = {0};
    if (!array_reserve(allocator, &entities, count))
        return keel_error_report(errors_of(links), KEEL_ERROR_MEMORY,
                                 "out of memory checking the relation %s", links->link->name);
    keel_world_entities(world, entities.items, count);
    bool ok = check_entities(&loaded, entities.items, count);
    array_release(allocator, &entities);
    return ok;
}
