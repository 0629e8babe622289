/* Changing one component of one entity. */
#include "entity/entity.h"

#include "type/list.h"

/* Lists, and a default that has hooks, must be copied first, which can fail. */
static bool overwrite_with_copy(keel_world *world, keel_entity entity, place at, const part *part,
                                const void *value)
{
    value_room room;
    void *copy = room_for(&room, part->component->type);
    if (!kw_component_copy(world, part->component, copy, value))
        return false;
    overwrite(world, entity, at, part, copy);
    return true;
}

/* Any thread may call this and the next. */
static bool write_owned_value(keel_world *world, place at, const part *part, const void *value)
{
    const keel_type *type = part->component->type;
    value_room room;
    void *stored = room_for(&room, type);
    if (!keel_value_store(type, stored, value, &world->heap))
        return keel_value_report_uncopied(type, value, &world->on_error);
    kw_row_destroy_value(world, at, part, false);
    write_value(at, part, stored);
    return true;
}

static bool write_field_with_lists(keel_world *world, place at, const part *part, uint32_t index,
                                   const void *value)
{
    const keel_type *type = part->component->type;
    const keel_field *field = &type->fields[index];
    value_room room;
    void *copy = memcpy(room_for(&room, type), value, keel_field_size(field));
    if (!kw_lists_own(field->type, copy, field_repeats(field), &world->heap))
        return kw_lists_report_unowned(field->type, value, field_repeats(field), type->name,
                                       &world->on_error);
    kw_lists_release(field->type, field_at(at, part, index), field_repeats(field));
    write_field(at, part, index, copy);
    return true;
}

static inline bool store_field(keel_world *world, place at, const part *part, uint32_t field,
                               const void *value)
{
    if (UNLIKELY(part->key & KEY_HAS_LISTS))
        return write_field_with_lists(world, at, part, field, value);
    write_field(at, part, field, value);
    return true;
}

static bool add_missing(keel_world *world, keel_entity entity, place at, const keel_type *type,
                        const void *value)
{
    if (!MAY_RESTRUCTURE(world, "add", type, "to", entity))
        return false;
    component *component = kw_component_require(world, type);
    if (!component)
        return false;
    if (UNLIKELY(needs_copying(component, value)))
        return kw_edit(world, &entity, at, &(keel_edit){KEEL_EDIT_SET, 0, type, value}, 1);

    table *to = kw_table_after(world, at.table, &component, 1, 0);
    if (!to || !table_reserve(world, to, 1))
        return false;
    attach(world, entity, at, to, table_part(to, component->key), value);
    return true;
}

OUT_OF_LINE bool set_any(keel_world *world, keel_entity entity, const keel_type *type, const void *value)
{
    place at;
    if (!MAY_SET(world, "set", type, "on", entity) || !UNMANAGED(world, type, "set", "on", entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "set", type, "on", entity);

    const part *part = table_part(at.table, type_key(type));
    if (!part)
        return add_missing(world, entity, at, type, value);
    if (UNLIKELY(part->owns) && needs_copying(part->component, value))
        return overwrite_with_copy(world, entity, at, part, value);
    overwrite(world, entity, at, part, value);
    return true;
}

/* The table that has one component more or fewer, if it exists and has room. */
INLINE table *ready_neighbour(const keel_world *world, uint64_t signature)
{
    table *to = map_get(&world->tables_by_signature, signature);
    return LIKELY(to && to->count < to->room) ? to : NULL;
}

bool keel_entity_set(keel_world *world, keel_entity entity, const keel_type *type, const void *value)
{
    place at;
    if (UNLIKELY(!world_is_free(world) || !locate(world, entity, &at)))
        return set_any(world, entity, type, value);
    uint64_t key = remembered_key(type);
    const part *part = table_part(at.table, key);
    if (part && LIKELY(part->plain)) {
        overwrite(world, entity, at, part, value);
        return true;
    }

    table *to = part ? NULL : ready_neighbour(world, at.table->signature + key);
    part = to ? table_part(to, key) : NULL;
    if (UNLIKELY(!part || !part->plain))
        return set_any(world, entity, type, value);
    attach(world, entity, at, to, part, value);
    return true;
}

bool keel_entity_add(keel_world *world, keel_entity entity, const keel_type *type)
{
    place at;
    if (!MAY_SET(world, "add", type, "to", entity) || !UNMANAGED(world, type, "add", "to", entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "add", type, "to", entity);
    return table_part(at.table, type_key(type)) || keel_entity_set(world, entity, type, NULL);
}

bool keel_entity_set_field(keel_world *world, keel_entity entity, const keel_type *type, uint32_t field,
                           const void *value)
{
    if (field == KEEL_WHOLE)
        return keel_entity_set(world, entity, type, value);
    place at;
    const keel_edit edit = {KEEL_EDIT_SET_FIELD, field, type, value};
    if (!MAY_SET(world, "set a field of", type, "on", entity) || !keel_edit_check(&edit, &world->on_error))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "set a field of", type, "on", entity);

    const part *part = table_part(at.table, type_key(type));
    if (!part)
        return MAY_RESTRUCTURE(world, "add", type, "to", entity) && kw_edit(world, &entity, at, &edit, 1);
    if (!store_field(world, at, part, field, value))
        return false;
    stamp(world, at, part);
    notify(world, KEEL_NOTICE_SET, entity, part->component);
    return true;
}

bool keel_entity_write(keel_world *world, keel_entity entity, const keel_type *type, uint32_t field,
                       const void *value)
{
    place at;
    const part *part =
        MAY_WRITE(world, "write", type, "to", entity) && UNMANAGED(world, type, "write", "to", entity)
            ? find_part(world, entity, type, &at)
            : NULL;
    if (!part)
        return false;

    if (field != KEEL_WHOLE) {
        if (!keel_edit_check(&(keel_edit){KEEL_EDIT_SET_FIELD, field, type, value}, &world->on_error) ||
            !store_field(world, at, part, field, value))
            return false;
    } else if (LIKELY(!part->owns)) {
        write_value(at, part, value);
    } else if (!write_owned_value(world, at, part, value)) {
        return false;
    }
    stamp(world, at, part);
    return true;
}

OUT_OF_LINE bool remove_any(keel_world *world, keel_entity entity, const keel_type *type)
{
    place at;
    if (!MAY_RESTRUCTURE(world, "remove", type, "from", entity) ||
        !UNMANAGED(world, type, "remove", "from", entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "remove", type, "from", entity);

    const part *part = table_part(at.table, type_key(type));
    if (!part)
        return type_is_usable(world, type);
    table *to = kw_table_after(world, at.table, &part->component, 0, 1);
    if (!to || !table_reserve(world, to, 1))
        return false;
    detach(world, entity, at, to, part);
    return true;
}

bool keel_entity_remove(keel_world *world, keel_entity entity, const keel_type *type)
{
    place at;
    const part *part = world_is_free(world) ? find_known_part(world, entity, type, &at) : NULL;
    table *to = LIKELY(part && part->plain) ? ready_neighbour(world, at.table->signature - part->key) : NULL;
    if (UNLIKELY(!to))
        return remove_any(world, entity, type);
    detach(world, entity, at, to, part);
    return true;
}

INLINE void switch_part(const keel_world *world, place at, const part *part, bool enabled)
{
    set_off(at, part, !enabled);
    at.chunk->rows_version = world_version(world);
}

OUT_OF_LINE bool enable_any(keel_world *world, keel_entity entity, const keel_type *type, bool enabled)
{
    place at;
    if (!MAY_SET(world, "switch", type, "on", entity) || !UNMANAGED(world, type, "switch", "on", entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "switch", type, "on", entity);

    const part *part = table_part(at.table, type_key(type));
    if (UNLIKELY(!part || !part->toggles)) {
        const keel_edit edit = {KEEL_EDIT_ENABLE, 0, type, NULL};
        return keel_edit_check(&edit, &world->on_error) && type_is_usable(world, type) &&
               REFUSE(world, ABSENT, "the entity does not have it; add it first", "switch", type, "on",
                      entity);
    }
    switch_part(world, at, part, enabled);
    return true;
}

bool keel_entity_enable(keel_world *world, keel_entity entity, const keel_type *type, bool enabled)
{
    place at;
    uint64_t key = remembered_key(type);
    if (UNLIKELY(!key || type_is_managed(type) || !world_is_free(world) || !locate(world, entity, &at)))
        return enable_any(world, entity, type, enabled);
    const part *part = table_probe(at.table, key);
    if (UNLIKELY(!part->toggles))
        return enable_any(world, entity, type, enabled);
    switch_part(world, at, part, enabled);
    return true;
}
