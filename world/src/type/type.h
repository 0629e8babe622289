/* What the rest of the library asks about a type's shape. */
#ifndef KW_TYPE_H
#define KW_TYPE_H

#include "base/support.h"

/* Hashes take every NaN for this one. */
#define CANONICAL_FLOAT_NAN 0x7fc00000u
#define FLOAT_INFINITY 0x7f800000

/* 0 if there is none, which no table has a part for. */
INLINE uint64_t remembered_key(const keel_type *type)
{
    return LIKELY(type && type->key) ? __atomic_load_n(type->key, __ATOMIC_RELAXED) : 0;
}

/* keel_type_key, with the remembered case inline. The high half of a key hashes the name alone. */
static inline uint64_t type_key(const keel_type *type)
{
    uint64_t key = remembered_key(type);
    return LIKELY(key) ? key : keel_type_key(type);
}

/* A bit of the key, so that asking costs nothing. */
#define KEY_HAS_LISTS ((uint64_t)1 << 31)

/* The same for a type that is nested, whose key may not be remembered. */
bool kw_shape_has_lists(const keel_type *type);

static inline bool type_has_lists(const keel_type *type)
{
    return type_key(type) & KEY_HAS_LISTS;
}

/* Whether its values have to be copied and destroyed by more than their bytes. */
static inline bool type_owns(const keel_type *type)
{
    return type->hooks || type_has_lists(type);
}

static inline bool type_is_managed(const keel_type *type)
{
    return type && (type->flags & KEEL_TYPE_MANAGED);
}

/* A field is `repeats` of its type: vec3 path[2] has 2. */
static inline uint32_t field_repeats(const keel_field *field)
{
    return field->count ? field->count : 1;
}

static inline bool type_is_tag(const keel_type *type)
{
    return type->size == 0;
}

static inline bool field_is_transient(const keel_field *field)
{
    return (field->flags & KEEL_FIELD_TRANSIENT) || field->type->kind == KEEL_KIND_POINTER;
}

/* The bytes of one scalar, or of one struct. */
uint32_t kw_element_size(const keel_type *type);

/* Whether it has a value of that kind, at any depth. */
bool kw_type_holds(const keel_type *type, keel_kind kind);

/* Its size without padding and with 8-byte pointers, which is the same on every platform. */
uint32_t kw_portable_size(const keel_type *type);

/* These act on one field of `count` values, `stride` bytes apart; `first` points at the first one's field. */
uint64_t kw_hash_field(uint64_t hash, const keel_field *field, const void *first, size_t stride,
                       size_t count);
void kw_remap_field(const keel_field *field, void *first, keel_entity (*map)(keel_entity, void *),
                    void *context);

#endif
