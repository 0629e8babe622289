/* Despawning. All dependants are gathered before anything dies, without recursion, so that running out of
 * memory changes nothing and a chain of any depth is safe. */
#include "entity/entity.h"
#include "storage/name.h"

struct keel_dependants {
    keel_world *world;
    bool ok;
};

INLINE void vacate(keel_world *world, keel_entity entity, place at)
{
    index_free(&world->index, entity, world_version(world));
    remove_row(world, at);
}

static void despawn_one(keel_world *world, keel_entity entity, place at)
{
    if (UNLIKELY(world->listeners.count)) {
        kw_notify_despawn(world, entity, at.table);
        kw_listeners_mend(world, entity, at.table);
        at = place_of(world, entity);
    }
    if (UNLIKELY(at.table->owns))
        kw_row_destroy_values(world, at);
    if (UNLIKELY(world->names_by_entity.count))
        kw_name_forget(world, entity);
    vacate(world, entity, at);
}

void keel_dependants_add(keel_dependants *list, keel_entity entity)
{
    keel_world *world = list->world;
    list->ok = list->ok && array_reserve(&world->allocator, &world->scratch.stack, 1);
    if (list->ok && keel_entity_alive(world, entity))
        array_append(&world->scratch.stack, ((pending){entity, false}));
}

bool keel_entity_doomed(const keel_world *world, keel_entity entity)
{
    return world && world->mending && map_get(&world->scratch.seen, entity);
}

/* Pushes the entity's dependants so that the first named is on top. */
static void ask(keel_world *world, keel_entity entity, keel_dependants *list)
{
    size_t low = world->scratch.stack.count;
    kw_listeners_ask_dependants(world, entity, place_of(world, entity).table, list);

    pending *stack = world->scratch.stack.items;
    for (size_t high = world->scratch.stack.count; low + 1 < high; low++, high--) {
        pending swapped = stack[low];
        stack[low] = stack[high - 1];
        stack[high - 1] = swapped;
    }
}

/* Appends the root's dependants, deepest first, and then the root, to the scratch entities. */
static bool gather(keel_world *world, keel_entity root)
{
    scratch *scratch = &world->scratch;
    keel_dependants list = {world, true};
    scratch->stack.count = 0;
    keel_dependants_add(&list, root);

    while (list.ok && scratch->stack.count) {
        pending *top = &scratch->stack.items[scratch->stack.count - 1];
        if (top->asked) {
            list.ok = array_reserve(&world->allocator, &scratch->entities, 1);
            if (list.ok)
                array_append(&scratch->entities, top->entity);
            scratch->stack.count--;
        } else if (map_get(&scratch->seen, top->entity)) {
            scratch->stack.count--;
        } else if (kw_map_reserve(&world->allocator, &scratch->seen, 1)) {
            kw_map_put(&scratch->seen, top->entity, world);
            top->asked = true;
            ask(world, top->entity, &list);
        } else {
            list.ok = false;
        }
    }
    return list.ok;
}

static bool despawn_with_dependants(keel_world *world, const keel_entity *roots, size_t count)
{
    scratch *scratch = &world->scratch;
    scratch->entities.count = 0;
    for (size_t index = 0; index < count; index++) {
        if (!gather(world, roots[index])) {
            kw_map_release(&world->allocator, &scratch->seen);
            return OUT_OF_MEMORY(world, "gathering the dependants of a despawn");
        }
    }
    ARRAY_EACH(entity, scratch->entities) {
        kw_map_remove(&scratch->seen, *entity);
        despawn_one(world, *entity, place_of(world, *entity));
    }
    return true;
}

OUT_OF_LINE bool despawn_any(keel_world *world, keel_entity entity)
{
    place at;
    if (!MAY_RESTRUCTURE(world, "despawn", .entity = entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "despawn", .entity = entity);
    if (UNLIKELY(world->dependant_listeners) && kw_listeners_name_dependants(world, at.table))
        return despawn_with_dependants(world, &entity, 1);
    despawn_one(world, entity, at);
    return true;
}

bool keel_entity_despawn(keel_world *world, keel_entity entity)
{
    place at;
    if (UNLIKELY(!world_is_free(world) || !locate(world, entity, &at) ||
                 (world->listeners.count | world->names_by_entity.count | at.table->owns)))
        return despawn_any(world, entity);
    vacate(world, entity, at);
    return true;
}

bool keel_entities_despawn(keel_world *world, const keel_entity *entities, size_t count)
{
    if (!MAY_RESTRUCTURE(world, "despawn entities") ||
        !kw_all_alive(world, entities, count, ACTION("despawn")))
        return false;
    if (world->dependant_listeners)
        return despawn_with_dependants(world, entities, count);

    for (size_t index = 0; index < count; index++) {
        place at;
        if (locate(world, entities[index], &at))
            despawn_one(world, entities[index], at);
    }
    return true;
}
