/* Handing out a batch that no toggle splits, which is the step that most loops take. */
#ifndef KW_BATCH_H
#define KW_BATCH_H

#include "storage/row.h"

static inline void set_pointer(void *batch, size_t index, const void *pointer)
{
    memcpy((char *)batch + offsetof(keel_batch, entities) + index * sizeof pointer, &pointer, sizeof pointer);
}

/* A processor is slow to notice that a loop has moved to other memory, so it is told a batch early. */
void kw_prefetch_following(const match *match, uint32_t next_row);

_Static_assert(offsetof(keel_batch, entities) == sizeof(void *), "a batch's count takes one pointer's room");

/* Two pointers at a time; the last two may overlap the two before. */
INLINE void copy_first_batch(const match *match, size_t view_count, void *batch)
{
    const void *const *from = match->first_batch;
    for (size_t at = 0; at + 1 < view_count; at += 2) {
        memcpy((char *)batch + at * sizeof *from, from + at, 2 * sizeof *from);
        KEEP_SCALAR();
    }
    memcpy((char *)batch + (view_count - 1) * sizeof *from, from + view_count - 1, 2 * sizeof *from);
}

/* Fills the batch that begins at `row`, stamps its chunk, and returns its count. With small tables this is
 * most of a tick. */
INLINE uint32_t hand_out_batch(const keel_query *query, const match *match, uint32_t row, uint64_t version,
                               void *batch)
{
    const table *table = match->table;
    chunk *chunk = row ? table->chunks.items[row >> table->shift] : match->first_chunk;
    uint32_t left = table->count - row;
    uint32_t count = left < table->batch_rows ? left : table->batch_rows;
    size_t begin = row & (table_full_rows(table) - 1);
    for (const uint32_t *part = match->stamps, *end = part + query->write_count; part < end; part++)
        chunk->versions[*part] = version;

    size_t view_count = query->view_count;
    if (!row)
        copy_first_batch(match, view_count, batch);
    for (size_t index = 0; row && index < view_count; index++) {
        const view *view = &match->views[index];
        set_pointer(batch, index, (const char *)chunk + view->offset + begin * view->size);
        KEEP_SCALAR();
    }
    memcpy(batch, &count, sizeof count);
    if (UNLIKELY(count < left ? begin + count == table->capacity : query->is_wide))
        kw_prefetch_following(match, row + count);
    return count;
}

#endif
