/* Making one entity, at once or from a reserved handle. */
#include "entity/entity.h"

/* Handles whatever the fast path does not: a new table, a repeated component, hooks, and every error. */
OUT_OF_LINE keel_entity spawn_by_edits(keel_world *world, const keel_value *values, size_t count)
{
    if (!MAY_RESTRUCTURE(world, "spawn an entity"))
        return KEEL_NULL_ENTITY;
    if (count && !values)
        return REFUSE(world, ARGUMENT, "`values` is NULL", "spawn an entity");
    scratch *scratch = &world->scratch;
    scratch->edits.count = 0;
    if (!array_reserve(&world->allocator, &scratch->edits, count))
        return OUT_OF_MEMORY(world, "spawning an entity");
    for (size_t index = 0; index < count; index++)
        array_append(&scratch->edits, keel_edit_from_value(values[index]));

    keel_entity entity = KEEL_NULL_ENTITY;
    return kw_edit(world, &entity, (place){0}, scratch->edits.items, count) ? entity : KEEL_NULL_ENTITY;
}

keel_entity keel_entity_spawn(keel_world *world, const keel_value *values, size_t count)
{
    if (UNLIKELY(!world_is_free(world) || !values))
        return spawn_by_edits(world, values, count);
    uint64_t signature = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t key = remembered_key(values[index].type);
        if (UNLIKELY(!key))
            return spawn_by_edits(world, values, count);
        signature += key;
    }
    table *table = map_get(&world->tables_by_signature, signature);
    if (UNLIKELY(!table || table->part_count != count || table->owns || table->managed ||
                 table->count == table->room || !index_room(&world->index)))
        return spawn_by_edits(world, values, count);

    keel_entity entity = index_take(&world->index);
    place at = push_row(world, table, entity);
    for (const keel_value *value = values; value < values + count; value++)
        write_value(at, table_probe(table, __atomic_load_n(value->type->key, __ATOMIC_RELAXED)), value->data);
    if (UNLIKELY(world->listeners.count))
        kw_notify_spawn(world, entity, table);
    return entity;
}

keel_entity keel_entity_reserve(keel_world *world)
{
    bool may_reserve = (world && world->notifying) || MAY_WRITE(world, "reserve an entity");
    if (!may_reserve || !kw_index_reserve(world, 1))
        return KEEL_NULL_ENTITY;
    keel_entity entity = index_take(&world->index);
    index_place(&world->index, keel_index(entity), VACANT | RESERVED, world_version(world));
    return entity;
}

bool keel_entity_reserved(const keel_world *world, keel_entity entity)
{
    return world && index_find(&world->index, entity) == (VACANT | RESERVED);
}

static bool may_settle(keel_world *world, const char *verb, keel_entity entity)
{
    return MAY_RESTRUCTURE(world, verb, NULL, "", entity) &&
           (keel_entity_reserved(world, entity) ||
            REFUSE(world, ARGUMENT, "the handle is not reserved", verb, NULL, "", entity));
}

bool keel_entity_spawn_reserved(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count)
{
    return may_settle(world, "spawn", entity) && kw_edit(world, &entity, (place){0}, edits, count);
}

bool keel_entity_unreserve(keel_world *world, keel_entity entity)
{
    if (!may_settle(world, "unreserve", entity))
        return false;
    index_free(&world->index, entity, world_version(world));
    return true;
}
