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
    __atomic_store_n(&index->directory, fresh, __ATOMIC_RELEASE);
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
        index->directory->pages[index->page_count] = fresh;
        __atomic_store_n(&index->page_count, index->page_count + 1, __ATOMIC_RELEASE);
    }
    return true;
}

bool kw_index_reserve(keel_world *world, size_t count)
{
    const entity_index *index = &world->index;
    if (count <= index_room(index))
        return true;
    size_t fresh = count - index->free_count;
    if (fresh > KEEL_MAX_ENTITIES - index->slot_count)
        return FAIL(world, LIMIT, "cannot make %zu more entities: a world has at most %u", count,
                    KEEL_MAX_ENTITIES);
    return kw_index_grow(world, (index->slot_count + fresh + PAGE_SLOTS - 1) >> PAGE_SHIFT);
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
    while (index->page_count > (index->slot_count + PAGE_SLOTS - 1) >> PAGE_SHIFT)
        release(&world->allocator, index->directory->pages[--index->page_count], sizeof(page));
    release_directories(world, index->directory->outgrown);
    index->directory->outgrown = NULL;
}

void kw_index_release(keel_world *world)
{
    world->index.slot_count = 0;
    kw_index_trim(world);
    release_directories(world, world->index.directory);
}
