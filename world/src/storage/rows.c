/* Whole runs of rows at a time. Each has the result of its single form, applied row by row. */
#include "storage/rows.h"
#include "query/watch.h"
#include "storage/name.h"

static void fill_column(unsigned char *cells, uint32_t size, const unsigned char *source, size_t stride,
                        size_t count)
{
    if (size == WORD && !stride) {
        uint32_t word = 0;
        memcpy(&word, source, WORD);
        for (size_t row = 0; row < count; row++)
            memcpy(cells + row * WORD, &word, WORD);
    } else if (size == stride) {
        memcpy(cells, source, count * size);
    } else if (size == WORD) {
#pragma GCC unroll 4
        for (size_t row = 0; row < count; row++)
            memcpy(cells + row * WORD, source + row * stride, WORD);
    } else {
        for (size_t row = 0; row < count; row++)
            copy_cell(cells + row * size, source + row * stride, size);
    }
}

/* Deals an array of small structs out to their columns. With the width known, the compiler uses shuffles. */
INLINE void deal_words(unsigned char *cells, size_t stride, const unsigned char *source, size_t count,
                       size_t width)
{
#pragma omp simd
    for (size_t row = 0; row < count; row++)
        for (size_t word = 0; word < width; word++)
            ((any_word *)(cells + word * stride))[row] = ((const any_word *)source)[row * width + word];
}

void kw_rows_fill(place at, size_t count, const part *part, keel_value value, size_t first)
{
    const unsigned char *source = value.data ? (const unsigned char *)value.data + first * value.stride
                                             : part->component->type->default_value;
    size_t stride = value.data ? value.stride : 0;
    size_t width =
        part->words.pitch == WORD && stride == (size_t)part->words.count * WORD ? part->words.count : 0;
    if (width == 2)
        deal_words(words_at(at, part), part->words.stride, source, count, 2);
    else if (width == 3)
        deal_words(words_at(at, part), part->words.stride, source, count, 3);
    else if (width == 4)
        deal_words(words_at(at, part), part->words.stride, source, count, 4);
    else
        for (const column *column = part->columns; column < part->columns + part->column_count; column++)
            fill_column(cell_at(at, column), column->size, source + column->source, stride, count);
}

place kw_rows_push(keel_world *world, table *table, size_t count)
{
    place at = place_at(table, table->count);
    if (table->count == 0)
        kw_matches_wake(table);
    table->count += (uint32_t)count;
    at.chunk->rows_version = world_version(world);
    world->visible_count += table->hidden ? 0 : count;
    for (const part *part = table->parts; table->toggles && part < table->parts + table->part_count; part++)
        for (uint32_t row = 0; part->toggles && row < count; row++)
            set_off((place){table, at.chunk, at.row + row}, part, false);
    return at;
}

static void empty_table(keel_world *world, table *table)
{
    world->visible_count -= table->hidden ? 0 : table->count;
    table->count = 0;
    table->chunks.items[0]->rows_version = world_version(world);
    kw_table_drop_chunks(world, table, 1);
    kw_matches_wake(table);
}

static void copy_rows(place to, place from, uint32_t count)
{
    memcpy(entity_at(to), entity_at(from), count * sizeof(keel_entity));
    for (const part *source = from.table->parts; source < from.table->parts + from.table->part_count;
         source++) {
        const part *target = table_part(to.table, source->key);
        for (uint32_t index = 0; target && index < source->column_count; index++)
            memcpy(cell_at(to, &target->columns[index]), cell_at(from, &source->columns[index]),
                   (size_t)count * source->columns[index].size);
        for (uint32_t row = 0; target && source->toggles && row < count; row++)
            set_off((place){to.table, to.chunk, to.row + row}, target,
                    is_off((place){from.table, from.chunk, from.row + row}, source));
    }
}

/* Records name a chunk by its id. So if all of one chunk's rows have become all of another's, the two can
 * trade ids, and no record changes. */
static void trade_ids(keel_world *world, place a, place b)
{
    uint32_t id = a.chunk->id;
    a.chunk->id = b.chunk->id;
    b.chunk->id = id;
    world->chunks.items[a.chunk->id] = entry_for(a.chunk, a.table);
    world->chunks.items[b.chunk->id] = entry_for(b.chunk, b.table);
}

void kw_rows_move_all(keel_world *world, table *from, table *to)
{
    const uint64_t version = world_version(world);
    for (uint32_t row = 0, count = 0; row < from->count; row += count) {
        place source = place_at(from, row);
        count = (uint32_t)smaller(chunk_rows(from, source.chunk) - source.row,
                                  to->capacity - place_at(to, to->count).row);
        place target = kw_rows_push(world, to, count);
        copy_rows(target, source, count);
        if (!target.row && count == chunk_rows(from, source.chunk))
            trade_ids(world, target, source);
        else
            kw_index_place_all(&world->index, entity_at(target), count, location_of(target), version);
    }
    kw_watches_follow_move(world, from, to);
    empty_table(world, from);
}

void kw_rows_despawn_all(keel_world *world, table *table)
{
    kw_rows_destroy_values(world, table);
    for (uint32_t row = 0; row < table->count; row += table_full_rows(table)) {
        place at = place_at(table, row);
        uint32_t count = chunk_rows(table, at.chunk);
        for (uint32_t index = 0; world->names_by_entity.count && index < count; index++)
            kw_name_forget(world, entity_at(at)[index]);
        kw_index_free_all(&world->index, entity_at(at), count, world_version(world));
    }
    empty_table(world, table);
}
