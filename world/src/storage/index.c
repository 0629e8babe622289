#include "world.h"

static size_t directory_size(size_t capacity)
{
    return sizeof(directory) + capacity * sizeof(page *);
}

static bool grow_directory(keel_world *world, size_t page_count)
{
    entity_index *index = &world->index;
    directory *old = index->directory;
    if (old && page_count <= old->capacity)
        return true;

    size_t capacity = kw_array_grown(index->page_count, page_count - index->page_count);
    directory *fresh = allocate(&world->allocator, directory_size(capacity));
    if (!fresh)
        return false;
    fresh->outgrown = old;
    fresh->capacity = capacity;
    if (old)
        memcpy(fresh->pages, old->pages, index->page_count * sizeof(page *));
    index->directory = fresh;
    __atomic_store_n(&index->pages, fresh->pages, __ATOMIC_RELEASE);
    return true;
}

bool kw_index_grow(keel_world *world, size_t page_count)
{
    entity_index *index = &world->index;
    while (index->page_count < page_count) {
        page *fresh = grow_directory(world, page_count) ? allocate(&world->allocator, sizeof *fresh) : NULL;
        if (!fresh)
            return OUT_OF_MEMORY(world, "growing the entity index");
        for (size_t slot = 0; slot < PAGE_SLOTS; slot++)
            fresh->records[slot] = FRESH_RECORD;
        fresh->version = world_version(world);
        index->pages[index->page_count] = fresh;
        __atomic_store_n(&index->page_count, index->page_count + 1, __ATOMIC_RELEASE);
    }
    return true;
}

bool kw_index_admits(keel_world *world, size_t count)
{
    const entity_index *index = &world->index;
    return count <= (size_t)index->free.count + (KEEL_MAX_ENTITIES - index->slot_count) ||
           FAIL(world, LIMIT, "cannot make %zu more entities: a world has at most %u", count,
                KEEL_MAX_ENTITIES);
}

bool kw_index_reserve(keel_world *world, size_t count)
{
    const entity_index *index = &world->index;
    if (count <= index_room(index))
        return true;
    size_t slots = index->slot_count + (count - index->free.count);
    return kw_index_admits(world, count) && kw_index_grow(world, (slots + PAGE_SLOTS - 1) >> PAGE_SHIFT);
}

/* Takes one slot from every lane, `rounds` times. It is twice as fast as popping one by one, where the
 * processor cannot foresee which lane's top a load will need. */
static void take_rounds(entity_index *index, keel_entity *entities, uint32_t rounds, uint32_t location,
                        uint64_t version)
{
    page *const *pages = index->pages;
    free_list *list = &index->free;
    uint32_t tops[FREE_LANES];
    for (uint32_t turn = 0; turn < FREE_LANES; turn++)
        tops[turn] = list->tops[(list->count - 1 - turn) % FREE_LANES];
    for (uint32_t left = rounds; left > 0; left--) {
#pragma GCC unroll 8
        for (uint32_t turn = 0; turn < FREE_LANES; turn++) {
            uint32_t slot = tops[turn];
            page *page = pages[slot >> PAGE_SHIFT];
            record *record = &page->records[slot & (PAGE_SLOTS - 1)];
            tops[turn] = record->location & ~VACANT;
            *entities++ = make_entity(slot, record->generation);
            record->location = location++;
            page->version = version;
            KEEP_SCALAR();
        }
    }
    for (uint32_t turn = 0; turn < FREE_LANES; turn++)
        list->tops[(list->count - 1 - turn) % FREE_LANES] = tops[turn];
    list->count -= rounds * FREE_LANES;
}

void kw_index_take_all(entity_index *index, keel_entity *entities, uint32_t count, uint32_t location,
                       uint64_t version)
{
    uint32_t rounds = (uint32_t)smaller(count, index->free.count) / FREE_LANES;
    take_rounds(index, entities, rounds, location, version);
    uint32_t row = rounds * FREE_LANES;
    for (; row < count && index->free.count; row++) {
        entities[row] = index_take(index);
        index_place(index, keel_index(entities[row]), location + row, version);
    }

    /* The compiler can keep a copy in registers. */
    entity_index copy = *index;
    for (; row < count; row++) {
        uint32_t slot = copy.slot_count++;
        own_page(&copy, slot)->version = version;
        own_record(&copy, slot)->location = location + row;
        entities[row] = make_entity(slot, 1);
    }
    index->slot_count = copy.slot_count;
}

void kw_index_place_all(entity_index *index, const keel_entity *entities, uint32_t count, uint32_t location,
                        uint64_t version)
{
    page *const *pages = index->pages;
#pragma GCC unroll 4
    for (uint32_t row = 0; row < count; row++) {
        uint32_t slot = keel_index(entities[row]);
        page *page = pages[slot >> PAGE_SHIFT];
        page->version = version;
        page->records[slot & (PAGE_SLOTS - 1)].location = location + row;
    }
}

void kw_index_free_all(entity_index *index, const keel_entity *entities, uint32_t count, uint64_t version)
{
    entity_index copy = *index;
    for (uint32_t row = 0; row < count; row++)
        index_free(&copy, entities[row], version);
    index->free = copy.free;
}

static void release_directories(keel_world *world, directory *first)
{
    while (first) {
        directory *next = first->outgrown;
        release(&world->allocator, first, directory_size(first->capacity));
        first = next;
    }
}

/* Pages that have been used must stay: their generations keep old handles dead. */
void kw_index_trim(keel_world *world)
{
    entity_index *index = &world->index;
    if (!index->directory)
        return;
    while (index->page_count > index_used_pages(index))
        release(&world->allocator, index->pages[--index->page_count], sizeof(page));
    release_directories(world, index->directory->outgrown);
    index->directory->outgrown = NULL;
}

void kw_index_release(keel_world *world)
{
    world->index.slot_count = 0;
    kw_index_trim(world);
    release_directories(world, world->index.directory);
}
