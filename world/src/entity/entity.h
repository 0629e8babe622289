/* Finding, setting and removing one component: the steps that the single and the bulk calls share. */
#ifndef KW_ENTITY_H
#define KW_ENTITY_H

#include "entity/listener.h"
#include "storage/row.h"

/* Absence is not an error, but asking with a malformed or clashing type is. */
static inline bool type_is_usable(const keel_world *world, const keel_type *type)
{
    component *unused = NULL;
    return kw_component_find(world, type, &unused);
}

static inline const part *find_part(const keel_world *world, keel_entity entity, const keel_type *type,
                                    place *at)
{
    uint64_t key = type_key(type);
    if (UNLIKELY(!world || !locate(world, entity, at)))
        return NULL;
    const part *part = table_part(at->table, key);
    if (UNLIKELY(!part))
        type_is_usable(world, type);
    return part;
}

/* The first step of a fast path. Whatever is unusual, errors included, is left to a general function. */
INLINE const part *find_known_part(const keel_world *world, keel_entity entity, const keel_type *type,
                                   place *at)
{
    return LIKELY(world && locate(world, entity, at)) ? table_part(at->table, remembered_key(type)) : NULL;
}

/* Whether storing `value` (NULL: the default) begins with a copy. */
static inline bool needs_copying(const component *component, const void *value)
{
    return (component->key & KEY_HAS_LISTS) || (component->type->hooks && !value);
}

/* For these two, `value` is the world's to keep; NULL is the default of a component that owns nothing. */
INLINE void overwrite(keel_world *world, keel_entity entity, place at, const part *part, const void *value)
{
    if (UNLIKELY(part->owns))
        kw_row_destroy_value(world, at, part, true);
    write_value(at, part, value);
    stamp(world, at, part);
    notify(world, KEEL_NOTICE_SET, entity, part->component);
}

INLINE void attach(keel_world *world, keel_entity entity, place at, table *to, const part *part,
                   const void *value)
{
    write_value(shift_row(world, entity, at, to, part, true), part, value);
    notify(world, KEEL_NOTICE_ADDED, entity, part->component);
}

INLINE void detach(keel_world *world, keel_entity entity, place at, table *to, const part *part)
{
    notify(world, KEEL_NOTICE_REMOVING, entity, part->component);
    if (UNLIKELY(part->owns))
        kw_row_destroy_value(world, at, part, true);
    shift_row(world, entity, at, to, part, false);
}

/* Reports the first of them that is not, as the object of `action`. */
bool kw_all_alive(const keel_world *world, const keel_entity *entities, size_t count, action action);

/* Applies edits to the entity at `at`. With no table there, it spawns `*entity`, or a new one if that is
 * null. */
bool kw_edit(keel_world *world, keel_entity *entity, place at, const keel_edit *edits, size_t count);

#endif
