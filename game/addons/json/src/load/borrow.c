/* The game's own prefabs, read into the plan so that they can be copied like the scene's. */
#include "scene.h"

static const keel_term prefab_terms[] = {{KEEL_TERM_WITH, KEEL_TYPE(keel_prefab)},
                                         {KEEL_TERM_WITH, KEEL_TYPE(keel_hidden)}};

static bool list_roots(scene *scene, keel_query *query)
{
    document *doc = scene->doc;
    size_t count = keel_query_count(query);
    keel_entity *roots = TAKE(doc, doc->root, count, keel_entity);
    prefab *prefabs = roots ? TAKE(doc, doc->root, count, prefab) : NULL;
    if (!prefabs || (count && keel_query_entities(query, roots, count) != count))
        return false;
    for (size_t index = 0; index < count; index++) {
        keel_prefab root = {0};
        keel_get(scene->world, roots[index], keel_prefab, &root);
        prefabs[index] = (prefab){.name = root.name.text, .handle = roots[index], .root = NOBODY};
        if (!kj_enrol(doc, &scene->prefabs, root.name.text, 0, &prefabs[index]))
            return false;
    }
    kj_roster_sort(&scene->prefabs);
    return true;
}

bool kj_list_game_prefabs(scene *scene)
{
    if (!scene->has_prefabs)
        return true;
    keel_query *query = keel_query_create(scene->world, &(keel_query_type){"prefabs", prefab_terms, 2, NULL});
    bool ok = query && list_roots(scene, query);
    keel_query_destroy(query);
    return ok;
}

/* `members` has the actors of one template, numbered by handle. */
typedef struct borrowing {
    scene *scene;
    roster members;
} borrowing;

static keel_entity to_stand_in(keel_entity entity, void *context)
{
    const borrowing *from = context;
    const actor *member = kj_roster_numbered(&from->members, entity);
    return member ? stand_in_for((uint32_t)(member - from->scene->actors.items)) : entity;
}

static bool borrow_tree(scene *scene, keel_entity entity, uint32_t parent, const node *cause,
                        unsigned generation)
{
    if (generation == MAX_GENERATIONS)
        return REFUSE(scene->doc, cause, LIMIT, "its children are nested deeper than the limit, %d",
                      MAX_GENERATIONS);
    uint32_t index = kj_add_actor(scene, &(actor){.cause = cause,
                                                  .name = keel_entity_name(scene->world, entity),
                                                  .parent = parent,
                                                  .original = NOBODY,
                                                  .in_template = true,
                                                  .borrowed = true,
                                                  .handle = entity});
    if (index == NOBODY)
        return false;
    KEEL_SOURCES(child, scene->hierarchy, entity)
        if (!borrow_tree(scene, child, index, cause, generation + 1))
            return false;
    scene->actors.items[index].end = (uint32_t)scene->actors.count;
    return true;
}

static bool borrow_parts(borrowing *from, actor *actor)
{
    const scene *scene = from->scene;
    size_t count = 0;
    const keel_type *const *types = keel_entity_components(scene->world, actor->handle, &count);
    actor->parts = TAKE(scene->doc, actor->cause, count, part);
    for (size_t index = 0; actor->parts && index < count; index++) {
        const keel_type *type = types[index];
        part fresh = {.known = kj_roster_named(&scene->catalogue, type->name),
                      .order = LAST_IN_ORDER,
                      .source = actor->cause};
        if (fresh.known->relation.links) {
            fresh.target = to_stand_in(keel_links_target(fresh.known->relation.links, actor->handle), from);
        } else if (type->flags & KEEL_TYPE_MANAGED) {
            continue;
        } else if (type->flags & KEEL_TYPE_DERIVED) {
            fresh.off = !keel_entity_enabled(scene->world, actor->handle, type);
            fresh.value = kj_duplicate(scene->doc, actor->cause, type, NULL);
            if (!fresh.value)
                return false;
        } else {
            fresh.off = !keel_entity_enabled(scene->world, actor->handle, type);
            fresh.value = kj_take(scene->doc, actor->cause, 1, type->size, type->alignment);
            if (!fresh.value || !keel_entity_get(scene->world, actor->handle, type, fresh.value) ||
                !kj_detach_lists(scene->doc, actor->cause, type, fresh.value))
                return false;
            keel_value_remap(type, fresh.value, to_stand_in, from);
        }
        actor->parts[actor->part_count++] = fresh;
    }
    return actor->parts;
}

static void number_sources(const borrowing *from, const known *relation, keel_entity target)
{
    uint32_t order = 0;
    KEEL_SOURCES(source, relation->relation.links, target) {
        const actor *member = kj_roster_numbered(&from->members, source);
        for (uint32_t index = 0; member && index < member->part_count; index++)
            if (member->parts[index].known == relation)
                member->parts[index].order = order++;
    }
}

static void keep_order_of_links(const borrowing *from, const actor *actor)
{
    for (uint32_t index = 0; index < actor->part_count; index++) {
        const part *link = &actor->parts[index];
        if (actor_of(link->target) != NOBODY && link->order == LAST_IN_ORDER)
            number_sources(from, link->known, from->scene->actors.items[actor_of(link->target)].handle);
    }
}

bool kj_borrow_prefab(scene *scene, prefab *prefab, const node *cause)
{
    borrowing from = {.scene = scene};
    prefab->root = (uint32_t)scene->actors.count;
    bool ok = borrow_tree(scene, prefab->handle, NOBODY, cause, 0);
    actor *actors = scene->actors.items;
    for (size_t index = prefab->root; ok && index < scene->actors.count; index++)
        ok = kj_enrol(scene->doc, &from.members, "", actors[index].handle, &actors[index]);
    kj_roster_sort(&from.members);
    for (size_t index = prefab->root; ok && index < scene->actors.count; index++)
        ok = borrow_parts(&from, &actors[index]);
    for (size_t index = prefab->root; ok && index < scene->actors.count; index++)
        keep_order_of_links(&from, &actors[index]);
    array_release(&scene->doc->allocator, &from.members);
    return ok;
}
