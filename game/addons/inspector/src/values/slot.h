/* A place within a reflected value. Showing, comparing, plotting and editing all find their way through
 * these, and none leads to a hidden field. */
#ifndef KI_SLOT_H
#define KI_SLOT_H

#include "server/request.h"
#include "support/scalar.h"

typedef struct slot {
    const keel_type *type;
    unsigned char *data; /* NULL: any value of the type, to check a path with. Its lists have every item */
    size_t size;         /* more than the type's for an array, and less for one number of a vector */
} slot;

typedef enum shape {
    SHAPE_LEAF,
    SHAPE_STRUCT,
    SHAPE_ARRAY, /* or a vector */
    SHAPE_LIST,
} shape;

/* It may be written only if the value may. */
static inline slot whole_slot(const keel_type *type, const void *value)
{
    return (slot){type, (unsigned char *)value, type->size};
}

static inline bool is_shown(const keel_field *field)
{
    return !(field->flags & KEEL_FIELD_HIDDEN);
}

static inline unsigned char *slot_data_at(slot owner, size_t offset)
{
    return owner.data ? owner.data + offset : NULL;
}

static inline slot field_slot(slot owner, const keel_field *field)
{
    return (slot){field->type, slot_data_at(owner, field->offset), keel_field_size(field)};
}

shape ki_shape(slot slot);
/* For arrays and lists. */
size_t ki_item_count(slot slot);
slot ki_item(slot owner, size_t index);

/* Follows a path such as "slots[2].count". Refuses the request if it leads nowhere, unless that is NULL. */
bool ki_follow(request *request, slot *slot, const char *path);

/* The text of a string or text leaf, which need not end in a zero. */
const char *ki_slot_text(slot slot, size_t *length);
/* A type that describes exactly one leaf. It borrows from the slot's own. */
keel_type ki_leaf_type(slot slot);

/* value.c */

/* A leaf's value. With `as_number`, an enum or a bool is one too. */
void ki_write_leaf(writer *out, const char *key, slot slot, bool as_number);
/* The members that describe a whole value, with up to `items` of each array and list. Entities in it are
 * named as they are in `world`. */
void ki_write_value(writer *out, const keel_world *world, slot slot, size_t items);
/* The request's limit on those items. */
bool ki_items(request *request, size_t *items);
/* Whether the bytes are a program's own struct, which may hold anything, pointers too. */
bool ki_is_opaque(const keel_type *type);

/* subject.c */

/* A component of an entity or, with the null entity, a state, input or resource. */
typedef struct subject {
    keel_entity entity;
    const keel_type *type;
    keel_data_info data;
} subject;

static inline const char *role_name(keel_data_role role)
{
    return role == KEEL_DATA_STATE ? "state" : role == KEEL_DATA_INPUT ? "input" : "resource";
}

/* These three refuse the request if there is no such thing. The first does not ask if the entity lives. */
bool ki_subject(request *request, subject *subject);
const keel_type *ki_component(request *request, const char *name);
bool ki_check_alive(request *request, const keel_world *world, keel_entity entity);

/* A component's value, lent in one of the inspector's two rooms. NULL if the entity lacks it, or if there is
 * no memory, which fails the request's writer. */
void *ki_read_component(request *request, unsigned room, const keel_world *world, keel_entity entity,
                        const keel_type *component);

#endif
