/* Reflected values as Lua values, and the reverse. */
#ifndef KL_VALUE_H
#define KL_VALUE_H

#include "bridge/realm.h"

/* Where a value is, for messages: Route.points[2].x. Without a name it is an index. */
typedef struct path {
    const struct path *parent;
    const char *name;
    lua_Integer index;
} path;

_Noreturn void kl_fail_at(lua_State *L, const path *where, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
/* For a key at that stack index which names no field. */
_Noreturn void kl_refuse_key(lua_State *L, const path *where, const keel_type *type, int index);

/* So many scalars, structs, strings or lists in a row. Text and bytes are one Lua string, and more than one
 * of anything else is an array. */
typedef struct shape {
    const keel_type *type;
    uint32_t length;
} shape;

/* The bytes of one of them. */
size_t kl_item_size(const keel_type *type);

static inline shape shape_of_field(const keel_field *field)
{
    return (shape){field->type, keel_field_length(field)};
}

static inline shape shape_of_type(const keel_type *type)
{
    return (shape){type, type->kind == KEEL_KIND_STRUCT ? 1 : width_of(type)};
}

static inline bool is_array(shape shape)
{
    return shape.length > 1 && !is_run(shape.type);
}

/* A list of single bytes or chars is one Lua string too. */
static inline bool is_byte_list(const keel_type *type)
{
    return type->kind == KEEL_KIND_LIST && is_run(type->element) && type->element->size == 1;
}

/* A uint64 is the Lua integer with the same bits. */
typedef struct integer_range {
    lua_Integer low;
    lua_Integer high;
} integer_range;

integer_range kl_integer_range(keel_kind kind);

/* Each pushes a copy. A whole value may also be a tag, which is true, or hold a Lua value. */
void kl_push_shape(lua_State *L, const realm *realm, shape shape, const void *from);
void kl_push_value(lua_State *L, const realm *realm, const keel_type *type, const void *from);
/* Whether the table's metatable is the one that such copies have. */
bool kl_is_copy(lua_State *L, int index);

/* Writes the value at `index` over `to`; fields that it omits stay. Lists and strings become views of the
 * errand's memory. */
void kl_read_shape(errand *errand, int index, shape shape, void *to, const path *where);

typedef enum reading {
    READ_AS_GIVEN,
    READ_CONSTRUCTING, /* what a type holds passes through its constructor */
} reading;

/* A whole value, ready to store. NULL for nil or true, which mean the default. */
const void *kl_read_value(errand *errand, int index, const keel_type *type, reading reading);
/* The same for the field that is named at `name`. */
keel_edit kl_read_field_edit(errand *errand, const keel_type *type, int name, int index);
/* Replaces a stored value, whose lists are in `heap`, with one that was read. */
void kl_overwrite(errand *errand, shape shape, void *stored, const void *fresh, const keel_heap *heap);

/* { Position = { x = 1 }, Frozen = true }, or nil, in the order of the names. */
keel_value *kl_read_components(errand *errand, int index, size_t *count);
/* The same as changes to a prefab: only the fields given are set, and false removes a component. */
keel_edit *kl_read_overrides(errand *errand, int index, size_t *count);

/* The type that is named at that stack index. */
const keel_type *kl_check_type(lua_State *L, const realm *realm, int index);
const keel_type *kl_check_component(lua_State *L, const realm *realm, int index);
const keel_type *kl_require_type(lua_State *L, const realm *realm, const char *name);

typedef enum type_role {
    TYPE_COMPONENT,
    TYPE_STRUCT,
    TYPE_ENUM,
    TYPE_MODES,
} type_role;

/* Declares the type whose name and description are arguments 2 and 3. Returns the realm's own copy. */
const keel_type *kl_declare_type(errand *errand, type_role role);
/* Puts its constructor and destructor in the table on top of the stack. Declaring a type again without one
 * leaves the one that it has. */
void kl_note_type_functions(lua_State *L);

#endif
