/* Laying out, growing and releasing chunks. */
#include "storage/chunk.h"

#include "query/query.h"
#include "storage/pool.h"
#include "storage/shortcut.h"

enum {
    LEAST_CHUNK_ROWS = 4,
    /* Long columns are powers of two in size, and would all fall on the same cache sets without a gap. */
    LONG_COLUMN = 2048,
    COLUMN_GAP = 3 * CACHE_LINE,
    MOST_WORDS = 8, /* of a whole struct, past which memcpy is quicker */
};

#define MAX_CHUNK_SIZE ((uint64_t)1 << 31)

typedef enum outcome {
    DONE,
    NO_MEMORY,
    MISALIGNED,
} outcome;

static size_t header_size(const table *table)
{
    return sizeof(chunk) + table->part_count * sizeof(uint64_t);
}

static size_t toggle_size(uint32_t rows)
{
    return (size_t)(rows + 63) / 64 * sizeof(uint64_t);
}

/* Returns the size of a chunk of `capacity` rows. Given a chunk `to`, it also adopts that layout for the
 * table, and carries over the rows of `from`, if there is one. */
static uint64_t lay_out(table *table, uint32_t capacity, chunk *to, const chunk *from)
{
    uint64_t size = header_size(table);
    for (part *part = table->parts; part < table->parts + table->part_count; part++) {
        if (!(part->component->type->flags & KEEL_TYPE_TOGGLEABLE))
            continue;
        if (to) {
            memset((char *)to + size, 0, toggle_size(capacity));
            if (from)
                memcpy((char *)to + size, (const char *)from + part->toggles, toggle_size(table->count));
            part->toggles = (uint32_t)size;
        }
        size += toggle_size(capacity);
    }

    for (column *column = table->columns; column < table->columns + table->column_count; column++) {
        uint64_t length = (uint64_t)capacity * column->size;
        uint64_t alignment = larger(column->alignment, length >= CACHE_LINE ? CACHE_LINE : 1);
        size = (size + alignment - 1) & ~(alignment - 1);
        if (to && from)
            memcpy((char *)to + size, (const char *)from + column->offset,
                   (size_t)table->count * column->size);
        if (to)
            column->offset = (uint32_t)size;
        size += length + (length % LONG_COLUMN == 0 ? COLUMN_GAP : 0);
    }
    return capacity == table_full_rows(table) ? (size + POOL_GRANULE - 1) & ~(uint64_t)(POOL_GRANULE - 1)
                                              : size;
}

static word_grid find_words(const part *part)
{
    const column *columns = part->columns;
    uint32_t size = part->component->type->size;
    if (part->owns || !part->column_count || size % WORD)
        return (word_grid){0};
    if (part->column_count == 1 && columns->size == size)
        return size <= MOST_WORDS * WORD ? (word_grid){size / WORD, columns->offset, size, WORD}
                                         : (word_grid){0};

    word_grid grid = {size / WORD, columns->offset, WORD,
                      columns[part->column_count > 1].offset - columns->offset};
    bool regular = grid.count == part->column_count;
    for (uint32_t index = 0; index < part->column_count; index++)
        regular &= columns[index].size == WORD && columns[index].offset == grid.first + index * grid.stride;
    return regular ? grid : (word_grid){0};
}

/* Only full-size chunks are pooled: the smaller ones that a table grows through are rarely wanted again. */
static void give_block(keel_world *world, const table *table, uint32_t capacity, size_t size, chunk *block)
{
    if (capacity == table_full_rows(table))
        kw_pool_give(world->pool, block, size, table->alignment);
    else
        keel_allocator_release(&world->allocator, block, size, table->alignment);
}

static outcome take_block(keel_world *world, const table *table, uint32_t capacity, size_t size,
                          chunk **block)
{
    *block = capacity == table_full_rows(table)
                 ? kw_pool_take(world->pool, size, table->alignment)
                 : keel_allocator_allocate(&world->allocator, size, table->alignment);
    if (!*block)
        return NO_MEMORY;
    /* Users' loops would crash on it, but only in some builds. */
    if ((uintptr_t)*block % table->alignment) {
        give_block(world, table, capacity, size, *block);
        return MISALIGNED;
    }
    return DONE;
}

static void enlist(keel_world *world, table *table, chunk *fresh)
{
    memset(fresh, 0, table->columns[0].offset);
    fresh->first_row = (uint32_t)table->chunks.count << table->shift;
    fresh->rows_version = world_version(world);
    if (world->free_chunk) {
        fresh->id = world->free_chunk - 1;
        world->free_chunk = world->chunks.items[fresh->id].next_free;
    } else {
        fresh->id = (uint32_t)world->chunks.count++;
    }
    world->chunks.items[fresh->id] = entry_for(fresh, table);
    array_append(&table->chunks, fresh);
    table->room = fresh->first_row + table->capacity;
}

static bool reserve_listing(keel_world *world, table *table)
{
    return array_reserve(&world->allocator, &table->chunks, 1) &&
           (world->free_chunk || array_reserve(&world->allocator, &world->chunks, 1));
}

/* Gives a table of at most one chunk a single chunk of `capacity` rows. */
static outcome resize(keel_world *world, table *table, uint32_t capacity)
{
    chunk *old = table->chunks.count ? table->chunks.items[0] : NULL;
    size_t size = (size_t)lay_out(table, capacity, NULL, NULL);
    chunk *fresh = NULL;
    outcome taken =
        old || reserve_listing(world, table) ? take_block(world, table, capacity, size, &fresh) : NO_MEMORY;
    if (taken != DONE)
        return taken;

    lay_out(table, capacity, fresh, old);
    for (uint32_t index = 0; index < table->part_count; index++)
        table->parts[index].words = find_words(&table->parts[index]);
    if (old) {
        memcpy(fresh, old, header_size(table));
        give_block(world, table, table->capacity, table->chunk_size, old);
        table->chunks.items[0] = world->chunks.items[fresh->id].chunk = fresh;
    }
    table->capacity = table->room = capacity;
    table->chunk_size = size;
    if (!old)
        enlist(world, table, fresh);
    kw_shortcuts_refresh(table);
    kw_matches_refresh_views(table);
    return DONE;
}

static outcome append_chunk(keel_world *world, table *table)
{
    chunk *fresh = NULL;
    outcome taken = reserve_listing(world, table)
                        ? take_block(world, table, table->capacity, table->chunk_size, &fresh)
                        : NO_MEMORY;
    if (taken == DONE)
        enlist(world, table, fresh);
    return taken;
}

static uint32_t capacity_for(const table *table, size_t rows)
{
    uint32_t capacity = (uint32_t)smaller(LEAST_CHUNK_ROWS, table_full_rows(table));
    while (capacity < rows && capacity < table_full_rows(table))
        capacity *= 2;
    return capacity;
}

static bool has_chunk_ids(const keel_world *world, size_t wanted)
{
    size_t found = MAX_CHUNKS - world->chunks.count;
    for (uint32_t next = world->free_chunk; next && found < wanted; found++)
        next = world->chunks.items[next - 1].next_free;
    return found >= wanted;
}

bool kw_table_grow(keel_world *world, table *table, size_t extra)
{
    if (!table->chunks.count && lay_out(table, table_full_rows(table), NULL, NULL) >= MAX_CHUNK_SIZE)
        return FAIL(world, LIMIT,
                    "a chunk of these components would be over 2 GiB; list more of their fields");

    size_t rows = table->count + extra;
    if (rows > (uint64_t)MAX_CHUNKS * table_full_rows(table))
        return FAIL(world, LIMIT, "a world has at most %u chunks, too few for %zu such entities", MAX_CHUNKS,
                    rows);
    size_t chunks = (rows + table_full_rows(table) - 1) / table_full_rows(table);
    if (chunks > table->chunks.count && !has_chunk_ids(world, chunks - table->chunks.count))
        return FAIL(world, LIMIT, "a world has at most %u chunks; trim it to drop empty tables", MAX_CHUNKS);
    while (table->room < rows) {
        bool full_size = table->chunks.count && table->capacity == table_full_rows(table);
        outcome grown =
            full_size ? append_chunk(world, table) : resize(world, table, capacity_for(table, rows));
        if (grown == MISALIGNED)
            return FAIL(world, ARGUMENT,
                        "cannot grow a table: the allocator returned a block that is not aligned to %zu; it "
                        "must honour `alignment`",
                        table->alignment);
        if (grown == NO_MEMORY)
            return FAIL(world, MEMORY, "out of memory growing a table to %zu entities", rows);
    }
    return true;
}

void kw_table_drop_chunks(keel_world *world, table *table, size_t keep)
{
    while (table->chunks.count > keep) {
        chunk *last = table->chunks.items[--table->chunks.count];
        table->room = last->first_row;
        world->chunks.items[last->id] = (chunk_entry){.next_free = world->free_chunk};
        world->free_chunk = last->id + 1;
        give_block(world, table, table->capacity, table->chunk_size, last);
    }
}

void kw_table_fit(keel_world *world, table *table)
{
    kw_table_drop_chunks(world, table, table_used_chunks(table));
    array_shrink(&world->allocator, &table->chunks);
    if (capacity_for(table, table->count) < table->capacity)
        resize(world, table, capacity_for(table, table->count));
}

void kw_chunk_ids_rebuild(keel_world *world)
{
    while (world->chunks.count && !world->chunks.items[world->chunks.count - 1].chunk)
        world->chunks.count--;
    world->free_chunk = 0;
    for (uint32_t id = (uint32_t)world->chunks.count; id-- > 0;) {
        if (!world->chunks.items[id].chunk) {
            world->chunks.items[id].next_free = world->free_chunk;
            world->free_chunk = id + 1;
        }
    }
}
