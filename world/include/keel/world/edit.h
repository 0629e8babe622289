/* Several changes to one entity as one move, and handles that are reserved now to be spawned later.
 *
 *   keel_apply(world, ship, KEEL_WITH(Position, 4, 2), KEEL_WITHOUT(Frozen)); */
#ifndef KEEL_WORLD_EDIT_H
#define KEEL_WORLD_EDIT_H

#include <keel/world/value.h>

typedef enum keel_edit_kind {
    KEEL_EDIT_SET, /* the whole value */
    KEEL_EDIT_SET_FIELD,
    KEEL_EDIT_ADD,
    KEEL_EDIT_REMOVE,
    KEEL_EDIT_ENABLE, /* these two do nothing where the component is absent */
    KEEL_EDIT_DISABLE,
} keel_edit_kind;

typedef struct keel_edit {
    keel_edit_kind kind;
    uint32_t field;
    const keel_type *component;
    const void *value;
} keel_edit;

/* Each of these makes a keel_edit, which lasts as a KEEL_VALUE does. */
#define KEEL_WITH(T, ...) \
    KEEL_M_STRUCT(keel_edit, KEEL_EDIT_SET, 0, KEEL_TYPE(T), KEEL_M_LITERAL(T, __VA_ARGS__))
#define KEEL_WITH_DEFAULT(T) KEEL_M_STRUCT(keel_edit, KEEL_EDIT_SET, 0, KEEL_TYPE(T), NULL)
#define KEEL_WITHOUT(T) KEEL_M_STRUCT(keel_edit, KEEL_EDIT_REMOVE, 0, KEEL_TYPE(T), NULL)
#define KEEL_WITH_FIELD(T, field, ...)                                                \
    KEEL_M_STRUCT(keel_edit, KEEL_EDIT_SET_FIELD, KEEL_FIELD(T, field), KEEL_TYPE(T), \
                  KEEL_M_MEMBER(T, field, __VA_ARGS__))

/* From any keel_value: KEEL_WITH_VALUE(KEEL_AT2(4, 2)). It borrows the value's data. */
#define KEEL_WITH_VALUE(...) keel_edit_from_value(__VA_ARGS__)
KEEL_API keel_edit keel_edit_from_value(keel_value value);

/* Gives the result of making the edits in order, with at most one move between tables. Values that a later
 * edit replaces are destroyed, and listeners hear only the net effect. Always counts as structural. */
#define keel_apply(world, ...)                                                                  \
    KEEL_M_QUIET(keel_entity_apply(KEEL_M_HANDLE(keel_world, world), KEEL_M_FIRST(__VA_ARGS__), \
                                   KEEL_M_ITEMS(keel_edit, __VA_ARGS__)))
KEEL_API bool keel_entity_apply(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count);

/* Checks an edit against its own component's descriptor, with no world. */
KEEL_API bool keel_edit_check(const keel_edit *edit, const keel_error_handler *on_error);

/* A handle that is not alive yet, and that no other spawn will get. Reserving is not structural: a notice
 * may do it, and one thread may while others read, though not while they hash the world. */
KEEL_API keel_entity keel_entity_reserve(keel_world *world);
KEEL_API bool keel_entity_reserved(const keel_world *world, keel_entity entity);
/* Brings a reserved handle to life with the result of the edits. */
KEEL_API bool keel_entity_spawn_reserved(keel_world *world, keel_entity entity, const keel_edit *edits,
                                         size_t count);
/* Gives up a reserved handle, which then never lives. */
KEEL_API bool keel_entity_unreserve(keel_world *world, keel_entity entity);

#endif
