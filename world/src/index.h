/* The entity index: for each slot, its generation and where its entity lives, in eight bytes.
 *
 * It is paged, so that a snapshot can skip the pages that nothing wrote, and so that one thread can reserve
 * handles while others look entities up: records never move, and an outgrown directory is kept until a
 * trim. */
#ifndef KW_INDEX_H
#define KW_INDEX_H

#include "support.h"

enum {
    PAGE_SHIFT = 9,
    PAGE_SLOTS = 1 << PAGE_SHIFT,
    ROW_BITS = 11,
    MAX_CHUNK_ROWS = 1 << ROW_BITS
};

/* A living entity's location is its chunk id and its row there. Any other is VACANT plus the next slot of the
 * free list, or plus one of the three values below. A free slot already holds its next generation. */
#define VACANT 0x80000000u
#define NO_SLOT 0x7fffffffu
#define RESERVED 0x7ffffffeu
#define RETIRED 0x7ffffffdu
#define MAX_CHUNKS (VACANT >> ROW_BITS)

typedef struct record {
    uint32_t generation;
    uint32_t location;
} record;

typedef struct page {
    uint64_t version;
    record records[PAGE_SLOTS];
} page;

typedef struct directory {
    struct directory *outgrown;
    size_t capacity;
    page *pages[];
} directory;

typedef struct entity_index {
    directory *directory;
    uint32_t page_count;
    uint32_t slot_count; /* slots ever used; the rest of the pages hold fresh records */
    uint32_t free_head;
    uint32_t free_count;
    uint32_t last_generation;
} entity_index;

#define FRESH_RECORD ((record){1, VACANT | NO_SLOT})

static inline page *index_page(const entity_index *index, uint32_t slot)
{
    return __atomic_load_n(&index->directory, __ATOMIC_ACQUIRE)->pages[slot >> PAGE_SHIFT];
}

static inline record *index_record(const entity_index *index, uint32_t slot)
{
    return &index_page(index, slot)->records[slot & (PAGE_SLOTS - 1)];
}

/* The location of exactly this handle; VACANT is set unless it is alive. */
static inline uint32_t index_find(const entity_index *index, keel_entity entity)
{
    if (UNLIKELY(keel_index(entity) >> PAGE_SHIFT >= __atomic_load_n(&index->page_count, __ATOMIC_ACQUIRE)))
        return VACANT | NO_SLOT;
    const record *record = index_record(index, keel_index(entity));
    uint32_t location = __atomic_load_n(&record->location, __ATOMIC_RELAXED);
    return LIKELY(record->generation == keel_generation(entity)) ? location : VACANT | NO_SLOT;
}

static inline void index_place(entity_index *index, uint32_t slot, uint32_t location, uint64_t version)
{
    page *page = index_page(index, slot);
    page->version = version;
    __atomic_store_n(&page->records[slot & (PAGE_SLOTS - 1)].location, location, __ATOMIC_RELAXED);
}

/* The next handle, which the caller must place. Room must be reserved. */
static inline keel_entity index_take(entity_index *index)
{
    if (index->free_head == NO_SLOT)
        return (keel_entity)1 << 32 | index->slot_count++;
    uint32_t slot = index->free_head;
    const record *record = index_record(index, slot);
    index->free_head = record->location & ~VACANT;
    index->free_count--;
    return (keel_entity)record->generation << 32 | slot;
}

static inline void index_free(entity_index *index, uint32_t slot, uint64_t version)
{
    page *page = index_page(index, slot);
    record *record = &page->records[slot & (PAGE_SLOTS - 1)];
    page->version = version;
    if (UNLIKELY(record->generation >= index->last_generation)) {
        record->location = VACANT | RETIRED;
        return;
    }
    record->generation++;
    record->location = VACANT | index->free_head;
    index->free_head = slot;
    index->free_count++;
}

static inline size_t index_room(const entity_index *index)
{
    return index->free_count + ((size_t)index->page_count * PAGE_SLOTS - index->slot_count);
}

/* Adds pages until there are this many. Reports failure. */
bool kw_index_grow(keel_world *world, size_t page_count);
/* Makes room to take `count` handles. Reports failure. */
bool kw_index_reserve(keel_world *world, size_t count);
void kw_index_trim(keel_world *world);
void kw_index_release(keel_world *world);

#endif
