/* Not API: the usual case of keel_get, keel_get_field and keel_enable, inline.
 *
 * Finding an entity's cell is a chain of loads, and a processor overlaps the chains of several calls only if
 * they are short. So each table keeps the offsets of its columns in a hash table of shortcuts, and the
 * compiler, which knows the component's fields, does the rest. Whatever is unusual, and every error, goes to
 * the exported function; entity.h includes this file after declaring those.
 *
 * These structs are part of the ABI. A library that keeps its entities in another way stays compatible by
 * leaving `page_count` at zero. */
#ifndef KEEL_WORLD_SHORTCUT_H
#define KEEL_WORLD_SHORTCUT_H

#include <keel/world/entity.h>

#include <string.h>

#define KEEL_M_INLINE static inline __attribute__((always_inline))
#define KEEL_M_RARELY(condition) __builtin_expect(!!(condition), 0)

enum {
    KEEL_M_PAGE_SHIFT = 9,
    KEEL_M_ROW_BITS = 13,
    KEEL_M_SHORTCUT_COLUMNS = 5
};

typedef struct keel_m_record {
    uint32_t generation;
    uint32_t location; /* a chunk's id and a row; if the top bit is set, no entity lives here */
} keel_m_record;

typedef struct keel_m_page {
    uint64_t version;
    keel_m_record records[1 << KEEL_M_PAGE_SHIFT];
} keel_m_page;

/* The key of a vacant shortcut. It is not 0, which a type has until its own is remembered. */
#define KEEL_M_NO_SHORTCUT UINT64_MAX

/* Offsets in a chunk, for a component that owns nothing. */
typedef struct keel_m_shortcut {
    uint64_t key;
    uint32_t toggles;
    uint32_t columns[KEEL_M_SHORTCUT_COLUMNS];
} keel_m_shortcut;

/* The next two stand for the first members of the library's own structs. */
typedef struct __attribute__((may_alias)) keel_m_chunk {
    uint64_t *start; /* at the version that says when its rows last changed */
    const void *table;
    const keel_m_shortcut *shortcuts;
    size_t shortcut_mask; /* in bytes */
} keel_m_chunk;

typedef struct __attribute__((may_alias)) keel_m_world {
    uint64_t version;
    uint32_t locks;
    uint32_t callbacks;
    const keel_m_chunk *chunks;
    size_t unused[2];
    keel_m_page **pages;
    uint32_t page_count;
} keel_m_world;

typedef struct keel_m_place {
    uint64_t *chunk;
    const keel_m_shortcut *shortcut;
    size_t row;
} keel_m_place;

KEEL_M_INLINE bool keel_m_find(const keel_world *handle, keel_entity entity, const keel_type *type,
                               keel_m_place *found)
{
    /* Without optimisation the compiler knows nothing of the type, and the call is the quicker way. */
    if (!__builtin_constant_p(type->size) || type->hooks)
        return false;
    const keel_m_world *world = (const keel_m_world *)(const void *)handle;
    size_t page = keel_index(entity) >> KEEL_M_PAGE_SHIFT;
    if (KEEL_M_RARELY(!world || page >= __atomic_load_n(&world->page_count, __ATOMIC_ACQUIRE)))
        return false;

    const keel_m_record *records = __atomic_load_n(&world->pages, __ATOMIC_ACQUIRE)[page]->records;
    const keel_m_record *record = &records[keel_index(entity) % (1u << KEEL_M_PAGE_SHIFT)];
    uint32_t location = __atomic_load_n(&record->location, __ATOMIC_RELAXED);
    if (KEEL_M_RARELY(record->generation != keel_generation(entity) || location >> 31))
        return false;

    const keel_m_chunk *chunk = &world->chunks[location >> KEEL_M_ROW_BITS];
    uint64_t key = __atomic_load_n(type->key, __ATOMIC_RELAXED);
    for (size_t at = (size_t)key;; at += sizeof(keel_m_shortcut)) {
        found->shortcut = (const keel_m_shortcut *)(const void *)((const char *)chunk->shortcuts +
                                                                  (at & chunk->shortcut_mask));
        if (!KEEL_M_RARELY(found->shortcut->key != key))
            break;
        if (found->shortcut->key == KEEL_M_NO_SHORTCUT)
            return false;
    }
    found->chunk = chunk->start;
    found->row = location % (1u << KEEL_M_ROW_BITS);
    return true;
}

KEEL_M_INLINE const char *keel_m_cell(keel_m_place at, uint32_t column, size_t size)
{
    return (const char *)at.chunk + at.row * size + at.shortcut->columns[column];
}

/* Does nothing past the last field. */
KEEL_M_INLINE void keel_m_gather(keel_m_place at, const keel_type *type, uint32_t index, void *value)
{
    if (index < type->field_count) {
        const keel_field *field = &type->fields[index];
        size_t size = (size_t)field->type->size * (field->count ? field->count : 1);
        memcpy((char *)value + field->offset, keel_m_cell(at, index, size), size);
    }
}

KEEL_M_INLINE bool keel_m_get(const keel_world *world, keel_entity entity, const keel_type *type, void *out)
{
    keel_m_place at;
    bool whole = type->flags & KEEL_TYPE_STRUCT_LAYOUT;
    if ((!whole && type->field_count > KEEL_M_SHORTCUT_COLUMNS) ||
        KEEL_M_RARELY(!out || !keel_m_find(world, entity, type, &at)))
        return keel_entity_get(world, entity, type, out);
    if (whole) {
        memcpy(out, keel_m_cell(at, 0, type->size), type->size);
    } else {
        /* A loop would not be unrolled at -O2. */
        keel_m_gather(at, type, 0, out);
        keel_m_gather(at, type, 1, out);
        keel_m_gather(at, type, 2, out);
        keel_m_gather(at, type, 3, out);
        keel_m_gather(at, type, 4, out);
    }
    return true;
}

KEEL_M_INLINE bool keel_m_get_field(const keel_world *world, keel_entity entity, const keel_type *type,
                                    uint32_t field, void *out, size_t size)
{
    keel_m_place at;
    bool whole = type->flags & KEEL_TYPE_STRUCT_LAYOUT;
    if ((!whole && field >= KEEL_M_SHORTCUT_COLUMNS) ||
        KEEL_M_RARELY(!out || !keel_m_find(world, entity, type, &at)))
        return keel_entity_get_field(world, entity, type, field, out);
    memcpy(out,
           whole ? keel_m_cell(at, 0, type->size) + type->fields[field].offset : keel_m_cell(at, field, size),
           size);
    return true;
}

KEEL_M_INLINE bool keel_m_enable(keel_world *handle, keel_entity entity, const keel_type *type, bool enabled)
{
    const keel_m_world *world = (const keel_m_world *)(const void *)handle;
    keel_m_place at;
    if ((type->flags & (KEEL_TYPE_TOGGLEABLE | KEEL_TYPE_MANAGED)) != KEEL_TYPE_TOGGLEABLE ||
        KEEL_M_RARELY(!world || (world->callbacks | __atomic_load_n(&world->locks, __ATOMIC_RELAXED)) ||
                      !keel_m_find(handle, entity, type, &at)))
        return keel_entity_enable(handle, entity, type, enabled);

    uint64_t *off = (uint64_t *)(void *)((char *)at.chunk + at.shortcut->toggles) + at.row / 64;
    uint64_t bit = (uint64_t)1 << (at.row % 64);
    *off = enabled ? *off & ~bit : *off | bit;
    *at.chunk = __atomic_load_n(&world->version, __ATOMIC_RELAXED);
    return true;
}

#endif
