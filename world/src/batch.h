/* Handing out a whole chunk as a batch, which is the step that most loops take. */
#ifndef KW_BATCH_H
#define KW_BATCH_H

#include "row.h"

static inline void set_pointer(void *batch, size_t index, const void *pointer)
{
    memcpy((char *)batch + offsetof(keel_batch, entities) + index * sizeof pointer, &pointer, sizeof pointer);
}

/* A processor takes some time to notice that a loop has moved to other memory, so it is told a batch early.
 */
void kw_prefetch_following(const match *match, uint32_t next_row);

/* Stamps the chunk that has `row`, fills the batch, and returns its count. With small tables this is most of
 * a tick. */
INLINE uint32_t hand_out_chunk(const keel_query *query, const match *match, uint32_t row, uint64_t version,
                               void *batch)
{
    const table *table = match->table;
    chunk *chunk = table->chunks.items[row >> table->shift];
    uint32_t count = (uint32_t)smaller(table->count - row, table->capacity);
    for (const uint32_t *part = match->stamps, *end = part + query->write_count; part < end; part++)
        chunk->versions[*part] = version;

    const view *view = match->views;
    uint32_t view_count = query->view_count;
    memcpy(batch, &count, sizeof count);
    size_t index = 0;
    do {
        set_pointer(batch, index, (const char *)chunk + view[index].offset);
        KEEP_SCALAR();
    } while (++index < view_count);
    if (UNLIKELY(query->is_wide || row + count < table->count))
        kw_prefetch_following(match, row + count);
    return count;
}

#endif
