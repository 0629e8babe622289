/* The order in which links are made, which is the order that their targets will list them in. */
#include "scene.h"

#include "support/sort.h"

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_links(const void *first, const void *second)
{
    const planned_link *a = first;
    const planned_link *b = second;
    int order = compare_numbers(a->part->known->rank, b->part->known->rank);
    order = order ? order : compare_numbers(a->part->order, b->part->order);
    return order ? order : compare_numbers(a->source, b->source);
}

/* Follows links from `start`, and marks the way. False if it comes back to its own marks. */
static bool comes_to_an_end(actor *actors, uint32_t start)
{
    uint32_t at = start;
    for (; at != NOBODY && actors[at].reached_from == NOBODY; at = actors[at].linked_to)
        actors[at].reached_from = start;
    return at == NOBODY || actors[at].reached_from != start;
}

static bool check_acyclic(const scene *scene, const planned_link *first, const planned_link *end)
{
    actor *actors = scene->actors.items;
    for (const planned_link *link = first; link < end; link++) {
        uint32_t target = actor_of(link->part->target);
        if (target != NOBODY)
            actors[target].linked_to = actors[target].reached_from = NOBODY;
    }
    for (const planned_link *link = first; link < end; link++) {
        actors[link->source].linked_to = actor_of(link->part->target);
        actors[link->source].reached_from = NOBODY;
    }
    for (const planned_link *link = first; link < end; link++)
        if (!comes_to_an_end(actors, link->source))
            return REFUSE(scene->doc, link->part->source, CYCLE,
                          "this link leads into a cycle, which %.100s refuses",
                          link->part->known->type->name);
    return true;
}

bool kj_order_links(scene *scene)
{
    for (uint32_t source = 0; source < scene->actors.count; source++) {
        const actor *actor = &scene->actors.items[source];
        for (uint32_t index = 0; !actor->borrowed && index < actor->part_count; index++) {
            if (!actor->parts[index].known || !actor->parts[index].target)
                continue;
            if (!array_reserve(&scene->doc->allocator, &scene->links, 1))
                return OUT_OF_MEMORY(scene->doc);
            array_append(&scene->links, ((planned_link){&actor->parts[index], source}));
        }
    }
    planned_link *links = scene->links.items;
    if (scene->links.count > 1)
        sort_in_place(links, scene->links.count, sizeof *links, compare_links);

    for (size_t first = 0, end = 0; first < scene->links.count; first = end) {
        const known *relation = links[first].part->known;
        while (end < scene->links.count && links[end].part->known == relation)
            end++;
        if (relation->relation.desc.acyclic && !check_acyclic(scene, links + first, links + end))
            return false;
    }
    return true;
}
