/* Copying entities, within a world or into another. */
#include "entity/entity.h"
#include "storage/name.h"

typedef struct copier {
    keel_world *world;
    const keel_world *source;
    const keel_entity *originals;
    size_t count;
    name *names; /* for the originals that have one, in order */
} copier;

static place original_at(const copier *copier, size_t index)
{
    return place_of(copier->source, copier->originals[index]);
}

/* Points each original, in `seen`, at the cell that will hold its copy's handle. */
static bool pair_up(const copier *copier)
{
    keel_world *world = copier->world;
    scratch *scratch = &world->scratch;
    scratch->entities.count = 0;
    if (!array_reserve(&world->allocator, &scratch->entities, copier->count) ||
        !kw_map_reserve(&world->allocator, &scratch->seen, copier->count))
        return OUT_OF_MEMORY(world, "copying entities");

    for (size_t index = 0; index < copier->count; index++) {
        keel_entity original = copier->originals[index];
        if (!keel_entity_alive(copier->source, original))
            return REFUSE(world, DEAD, "it is not alive in the source world", "copy", NULL, "", original);
        if (map_get(&scratch->seen, original))
            return REFUSE(world, ARGUMENT, "it is listed twice", "copy", NULL, "", original);
        kw_map_put(&scratch->seen, original, &scratch->entities.items[index]);
    }
    return true;
}

static bool reserve_rows(const copier *copier)
{
    keel_world *world = copier->world;
    bool ok = kw_index_reserve(world, copier->count);
    for (size_t index = 0; ok && index < copier->count; index++)
        ok = kw_table_expect(world, kw_table_for_copies(world, original_at(copier, index).table), 1);
    return kw_tables_settle(world, ok);
}

static bool make_names(copier *copier)
{
    name **link = &copier->names;
    size_t made = 0;
    for (size_t index = 0; index < copier->count; index++) {
        const char *text = keel_entity_name(copier->source, copier->originals[index]);
        if (!text)
            continue;
        *link = kw_name_create(copier->world, text, made++);
        if (!*link)
            return false;
        link = &(*link)->next;
    }
    return true;
}

/* Steps through the originals' values that own memory, giving each its place in the staging area. */
typedef struct owned_cursor {
    size_t entity;
    uint32_t next_part;
    size_t end;
    place at;
    const part *part;
    size_t offset;
} owned_cursor;

static bool next_owned(const copier *copier, owned_cursor *cursor)
{
    for (; cursor->entity < copier->count; cursor->entity++, cursor->next_part = 0) {
        cursor->at = original_at(copier, cursor->entity);
        while (cursor->at.table->owns && cursor->next_part < cursor->at.table->part_count) {
            cursor->part = &cursor->at.table->parts[cursor->next_part++];
            if (cursor->part->owns && !type_is_managed(cursor->part->component->type)) {
                cursor->offset = align_up(cursor->end, cursor->part->component->type->alignment);
                cursor->end = cursor->offset + cursor->part->component->type->size;
                return true;
            }
        }
    }
    return false;
}

static const component *own_component(const copier *copier, const owned_cursor *cursor)
{
    return map_get(&copier->world->components_by_key, cursor->part->key);
}

static bool stage_owned(const copier *copier)
{
    keel_world *world = copier->world;
    owned_cursor cursor = {0};
    while (next_owned(copier, &cursor))
        continue;
    if (!kw_staging_reserve(world, cursor.end))
        return false;

    for (cursor = (owned_cursor){0}; next_owned(copier, &cursor);) {
        value_room room;
        void *original = room_for(&room, cursor.part->component->type);
        read_value(cursor.at, cursor.part, original);
        if (kw_component_copy(world, own_component(copier, &cursor), world->scratch.staging + cursor.offset,
                              original))
            continue;
        for (owned_cursor made = {0}; next_owned(copier, &made) && made.offset < cursor.offset;)
            kw_component_discard(world, own_component(copier, &made), world->scratch.staging + made.offset);
        return false;
    }
    return true;
}

static keel_entity remap(keel_entity entity, void *context)
{
    const copier *copier = context;
    const keel_entity *copy = map_get(&copier->world->scratch.seen, entity);
    if (copy)
        return *copy;
    return copier->world == copier->source ? entity : KEEL_NULL_ENTITY;
}

static void remap_row(copier *copier, place at)
{
    for (const part *part = at.table->parts; part < at.table->parts + at.table->part_count; part++) {
        const keel_type *type = part->component->type;
        for (uint32_t field = 0; field < type->field_count; field++)
            kw_remap_field(&type->fields[field], field_at(at, part, field), remap, copier);
    }
}

static void commit(copier *copier)
{
    keel_world *world = copier->world;
    keel_entity *copies = world->scratch.entities.items;
    for (size_t index = 0; index < copier->count; index++) {
        place from = original_at(copier, index);
        copies[index] = index_take(&world->index);
        kw_row_copy(push_row(world, kw_table_for_copies(world, from.table), copies[index]), from);
        if (copier->names && keel_entity_name(copier->source, copier->originals[index])) {
            name *name = copier->names;
            copier->names = name->next;
            kw_name_attach(world, copies[index], name);
        }
    }
    for (owned_cursor cursor = {0}; next_owned(copier, &cursor);) {
        place to = place_of(world, copies[cursor.entity]);
        write_value(to, table_part(to.table, cursor.part->key), world->scratch.staging + cursor.offset);
    }
    for (size_t index = 0; index < copier->count; index++)
        remap_row(copier, place_of(world, copies[index]));
    for (size_t index = 0; world->listeners.count && index < copier->count; index++)
        kw_notify_spawn(world, copies[index], place_of(world, copies[index]).table);
}

bool keel_entities_copy(keel_world *world, const keel_world *source, const keel_entity *entities,
                        size_t count, keel_entity *copies)
{
    if (!MAY_RESTRUCTURE(world, "copy entities"))
        return false;
    if (!source || (count && !entities))
        return REFUSE(world, ARGUMENT, "`source` or `entities` is NULL", "copy entities");

    copier copier = {world, source, entities, count, NULL};
    bool ok = pair_up(&copier) && reserve_rows(&copier) && make_names(&copier) && stage_owned(&copier);
    if (ok)
        commit(&copier);

    kw_names_discard(world, copier.names);
    for (size_t index = 0; index < count; index++)
        kw_map_remove(&world->scratch.seen, entities[index]);
    if (ok && copies && count)
        memcpy(copies, world->scratch.entities.items, count * sizeof *copies);
    return ok;
}

keel_entity keel_entity_clone(keel_world *world, keel_entity entity)
{
    keel_entity clone = KEEL_NULL_ENTITY;
    keel_entities_copy(world, world, &entity, 1, &clone);
    return clone;
}
