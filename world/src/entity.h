/* The last steps of setting and removing one component, shared by the single and the bulk calls. */
#ifndef KW_ENTITY_H
#define KW_ENTITY_H

#include "listener.h"
#include "row.h"

/* Whether storing `value` (NULL: the default) begins with a copy. */
static inline bool needs_copying(const component *component, const void *value)
{
    return (component->key & KEY_HAS_LISTS) || (component->type->hooks && !value);
}

/* For these two, `value` is the world's to keep; NULL is the default of a component that owns nothing. */
static inline void overwrite(keel_world *world, keel_entity entity, place at, const part *part,
                             const void *value)
{
    if (UNLIKELY(part->owns))
        kw_row_destroy_value(world, at, part, true);
    write_value(at, part, value);
    stamp(world, at, part);
    notify(world, KEEL_NOTICE_SET, entity, part->component);
}

static inline void attach(keel_world *world, keel_entity entity, place at, table *to,
                          const component *component, const void *value)
{
    write_value(kw_row_move(world, at, to), table_part(to, component->key), value);
    notify(world, KEEL_NOTICE_ADDED, entity, component);
}

static inline void detach(keel_world *world, keel_entity entity, place at, table *to, const part *part)
{
    notify(world, KEEL_NOTICE_REMOVING, entity, part->component);
    if (UNLIKELY(part->owns))
        kw_row_destroy_value(world, at, part, true);
    kw_row_move(world, at, to);
}

/* Reports the first of them that is not, as the object of `action`. */
bool kw_all_alive(const keel_world *world, const keel_entity *entities, size_t count, action action);

/* Applies edits to the entity at `at`. With no table there, it spawns `*entity`, or a new one if that is
 * null. */
bool kw_edit(keel_world *world, keel_entity *entity, place at, const keel_edit *edits, size_t count);

#endif
