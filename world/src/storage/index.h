/* The entity index: for each slot, its generation and where its entity lives, in eight bytes.
 *
 * It is paged, so that a snapshot can skip the pages that nothing wrote, and so that one thread can reserve
 * handles while others look entities up: records never move, and an outgrown directory is kept until a
 * trim. */
#ifndef KW_INDEX_H
#define KW_INDEX_H

#include "base/support.h"

enum {
    PAGE_SHIFT = KEEL_M_PAGE_SHIFT,
    PAGE_SLOTS = 1 << PAGE_SHIFT,
    ROW_BITS = KEEL_M_ROW_BITS,
    MAX_CHUNK_ROWS = 1 << ROW_BITS,
    FREE_LANES = 8
};

/* A living entity's location is its chunk id and its row there. Any other is VACANT plus the next slot in its
 * lane of the free list, or plus one of the three values below. A free slot already holds its next
 * generation. */
#define VACANT 0x80000000u
#define NO_SLOT 0x7fffffffu
#define RESERVED 0x7ffffffeu
#define RETIRED 0x7ffffffdu
#define MAX_CHUNKS (VACANT >> ROW_BITS)

typedef keel_m_record record;
typedef keel_m_page page;

typedef struct directory {
    struct directory *outgrown;
    size_t capacity;
    page *pages[];
} directory;

/* A stack of slots, linked through their records. A link leads anywhere in memory, so a single chain could
 * only be followed one cache miss at a time. Instead the slot at height h is in lane h % FREE_LANES. */
typedef struct free_list {
    uint32_t count;
    uint32_t tops[FREE_LANES]; /* 0 in an empty lane */
} free_list;

typedef struct entity_index {
    page **pages; /* the directory's */
    uint32_t page_count;
    uint32_t slot_count; /* slots ever used; the rest of the pages hold fresh records */
    free_list free;
    uint32_t last_generation;
    directory *directory;
} entity_index;

#define FRESH_RECORD ((record){1, VACANT | NO_SLOT})

/* A reader that may run beside a reservation takes the count first. */
INLINE uint32_t index_page_count(const entity_index *index)
{
    return __atomic_load_n(&index->page_count, __ATOMIC_ACQUIRE);
}

INLINE page *const *index_pages(const entity_index *index)
{
    return __atomic_load_n(&index->pages, __ATOMIC_ACQUIRE);
}

/* For the thread that has the world to itself, or that reserves. */
INLINE page *own_page(const entity_index *index, uint32_t slot)
{
    return index->pages[slot >> PAGE_SHIFT];
}

INLINE record *own_record(const entity_index *index, uint32_t slot)
{
    return &own_page(index, slot)->records[slot & (PAGE_SLOTS - 1)];
}

INLINE record *index_record(const entity_index *index, uint32_t slot)
{
    return &index_pages(index)[slot >> PAGE_SHIFT]->records[slot & (PAGE_SLOTS - 1)];
}

/* The location of exactly this handle; VACANT is set unless it is alive. */
INLINE uint32_t index_find(const entity_index *index, keel_entity entity)
{
    if (UNLIKELY(keel_index(entity) >> PAGE_SHIFT >= index_page_count(index)))
        return VACANT | NO_SLOT;
    const record *record = index_record(index, keel_index(entity));
    uint32_t location = __atomic_load_n(&record->location, __ATOMIC_RELAXED);
    return LIKELY(record->generation == keel_generation(entity)) ? location : VACANT | NO_SLOT;
}

INLINE void index_place(entity_index *index, uint32_t slot, uint32_t location, uint64_t version)
{
    page *page = own_page(index, slot);
    page->version = version;
    __atomic_store_n(&page->records[slot & (PAGE_SLOTS - 1)].location, location, __ATOMIC_RELAXED);
}

/* The list must not be empty. It is the index's own, or a copy to walk through. */
INLINE uint32_t free_list_pop(free_list *list, const entity_index *index)
{
    uint32_t *top = &list->tops[--list->count % FREE_LANES];
    uint32_t slot = *top;
    *top = own_record(index, slot)->location & ~VACANT;
    return slot;
}

INLINE void free_list_push(free_list *list, uint32_t slot, record *record)
{
    uint32_t *top = &list->tops[list->count++ % FREE_LANES];
    record->location = VACANT | *top;
    *top = slot;
}

/* The next handle, which the caller must place. Room must be reserved. */
INLINE keel_entity index_take(entity_index *index)
{
    if (!index->free.count)
        return make_entity(index->slot_count++, 1);
    uint32_t slot = free_list_pop(&index->free, index);
    __builtin_prefetch(own_record(index, index->free.tops[index->free.count % FREE_LANES]), 1);
    return make_entity(slot, own_record(index, slot)->generation);
}

INLINE void index_free(entity_index *index, keel_entity entity, uint64_t version)
{
    uint32_t slot = keel_index(entity);
    page *page = own_page(index, slot);
    record *record = &page->records[slot & (PAGE_SLOTS - 1)];
    page->version = version;
    if (UNLIKELY(keel_generation(entity) >= index->last_generation)) {
        record->location = VACANT | RETIRED;
        return;
    }
    record->generation = keel_generation(entity) + 1;
    free_list_push(&index->free, slot, record);
}

INLINE uint32_t index_used_pages(const entity_index *index)
{
    return (index->slot_count + PAGE_SLOTS - 1) >> PAGE_SHIFT;
}

INLINE size_t index_room(const entity_index *index)
{
    return index->free.count + ((size_t)index->page_count * PAGE_SLOTS - index->slot_count);
}

/* The same three for a run of rows, the first of which is at `location`. */
void kw_index_take_all(entity_index *index, keel_entity *entities, uint32_t count, uint32_t location,
                       uint64_t version);
void kw_index_place_all(entity_index *index, const keel_entity *entities, uint32_t count, uint32_t location,
                        uint64_t version);
void kw_index_free_all(entity_index *index, const keel_entity *entities, uint32_t count, uint64_t version);

/* Adds pages until there are this many. Reports failure. */
bool kw_index_grow(keel_world *world, size_t page_count);
/* Whether the limit allows `count` more handles. Reports if not. */
bool kw_index_admits(keel_world *world, size_t count);
/* Makes room to take `count` handles. Reports failure. */
bool kw_index_reserve(keel_world *world, size_t count);
void kw_index_trim(keel_world *world);
void kw_index_release(keel_world *world);

#endif
