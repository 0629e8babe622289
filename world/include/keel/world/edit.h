/* Several changes to one entity as one move, and handles that are reserved now to be spawned later.
 *
 *   keel_apply(world, ship, KEEL_VALUE(Position, 4, 2), KEEL_WITHOUT(Frozen)); */
#ifndef KEEL_WORLD_EDIT_H
#define KEEL_WORLD_EDIT_H

#include <keel/world/value.h>

typedef enum keel_edit_kind {
    KEEL_EDIT_SET,       /* as keel_set */
    KEEL_EDIT_SET_FIELD, /* as keel_set_field */
    KEEL_EDIT_ADD,       /* as keel_add */
    KEEL_EDIT_REMOVE,    /* as keel_remove */
    KEEL_EDIT_ENABLE,    /* as keel_enable, but it does nothing where the component is absent */
    KEEL_EDIT_DISABLE,   /* likewise */
} keel_edit_kind;

/* One change to one component. It borrows what it points to. */
typedef struct keel_edit {
    keel_edit_kind kind;
    uint32_t field; /* for KEEL_EDIT_SET_FIELD: its index, and never KEEL_WHOLE */
    const keel_type *component;
    const void *value; /* of the component (NULL: its default), or of the field */
} keel_edit;

/* The edit that removes a component. */
#define KEEL_WITHOUT(T) KEEL_M_STRUCT(keel_edit, KEEL_EDIT_REMOVE, 0, KEEL_TYPE(T), NULL)
/* The edit that sets one field. It lasts as a KEEL_VALUE does. */
#define KEEL_WITH_FIELD(T, field, ...)                                                \
    KEEL_M_STRUCT(keel_edit, KEEL_EDIT_SET_FIELD, KEEL_FIELD(T, field), KEEL_TYPE(T), \
                  KEEL_M_MEMBER(T, field, __VA_ARGS__))

/* The edit that sets a whole value, for the functions that take edits; the macros do this themselves. It
 * borrows the data. */
KEEL_API keel_edit keel_edit_from_value(keel_value value);

/* Gives the result of making the edits in order, with at most one move between tables. Values that a later
 * edit replaces are destroyed, and listeners hear only the net effect. Always counts as structural. One
 * bad edit refuses them all. The macro takes up to 32, each a keel_edit or a keel_value, which is set. Put a
 * compound literal in parentheses. */
#define keel_apply(world, ...)                                                                  \
    KEEL_M_QUIET(keel_entity_apply(KEEL_M_HANDLE(keel_world, world), KEEL_M_FIRST(__VA_ARGS__), \
                                   KEEL_M_EDITS(__VA_ARGS__)))
KEEL_API bool keel_entity_apply(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count);

/* Checks an edit against its own component's descriptor, with no world, and reports what is wrong. */
KEEL_API bool keel_edit_check(const keel_edit *edit, const keel_error_handler *on_error);

/* A handle that is not alive yet, and that no other spawn will get. Reserving is not structural: a notice
 * may do it, and one thread may while others read, though not while they hash the world. */
KEEL_API keel_entity keel_entity_reserve(keel_world *world);
/* Whether the handle is reserved, and not yet spawned or given up. */
KEEL_API bool keel_entity_reserved(const keel_world *world, keel_entity entity);
/* Brings a reserved handle to life with the result of the edits. After a failure it is still reserved. */
KEEL_API bool keel_entity_spawn_reserved(keel_world *world, keel_entity entity, const keel_edit *edits,
                                         size_t count);
/* Gives up a reserved handle, which then never lives. This counts as structural. */
KEEL_API bool keel_entity_unreserve(keel_world *world, keel_entity entity);

#include <keel/world/private/edits.h>

#endif
