/* One scalar of a reflected value, by its kind: what JSON, Lua and the inspector all have to read and write.
 */
#ifndef KEEL_SUPPORT_SCALAR_H
#define KEEL_SUPPORT_SCALAR_H

#include "text.h"

/* Whether a whole field of this type, of any length, is one string. */
static inline bool is_run(const keel_type *type)
{
    return type->kind == KEEL_KIND_TEXT || type->kind == KEEL_KIND_BYTES;
}

static inline bool is_integer(keel_kind kind)
{
    return kind >= KEEL_KIND_INT8 && kind <= KEEL_KIND_UINT64;
}

/* How many scalars one value has: 3 for vec3. */
static inline uint32_t width_of(const keel_type *type)
{
    return keel_field_length(&(keel_field){.type = type});
}

#define EACH_NARROW_INTEGER(X) \
    X(INT8, int8_t)            \
    X(INT16, int16_t)          \
    X(INT32, int32_t)          \
    X(ENUM, int32_t)           \
    X(UINT8, uint8_t)          \
    X(BOOL, uint8_t)           \
    X(UINT16, uint16_t)        \
    X(UINT32, uint32_t)

/* These two take an integer, a bool, an enum or an entity, at any alignment. A uint64 or an entity is the
 * int64 with the same bits. */
static inline int64_t load_integer(keel_kind kind, const void *from)
{
#define LOAD(KIND, T)                         \
    if (kind == KEEL_KIND_##KIND) {           \
        T narrow;                             \
        memcpy(&narrow, from, sizeof narrow); \
        return narrow;                        \
    }
    EACH_NARROW_INTEGER(LOAD)
#undef LOAD
    int64_t wide;
    memcpy(&wide, from, sizeof wide);
    return wide;
}

static inline void store_integer(keel_kind kind, void *to, int64_t value)
{
#define STORE(KIND, T)                         \
    if (kind == KEEL_KIND_##KIND) {            \
        memcpy(to, &(T){(T)value}, sizeof(T)); \
        return;                                \
    }
    EACH_NARROW_INTEGER(STORE)
#undef STORE
    memcpy(to, &value, sizeof value);
}

/* These two give an enum's first with that value or name, or NULL. */
static inline const keel_enumerator *enumerator_of(const keel_type *type, int64_t value)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        if (type->enumerators[index].value == value)
            return &type->enumerators[index];
    return NULL;
}

static inline const keel_enumerator *enumerator_named(const keel_type *type, const char *name)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        if (same_text(type->enumerators[index].name, name))
            return &type->enumerators[index];
    return NULL;
}

#endif
