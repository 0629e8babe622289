/* Handing out a whole chunk as a batch, which is the step that most loops take. */
#ifndef KW_BATCH_H
#define KW_BATCH_H

#include "row.h"

enum {
    PREFETCHED_LINES = 2
};

static inline void set_pointer(void *batch, uint32_t index, const void *pointer)
{
    memcpy((char *)batch + offsetof(keel_batch, entities) + index * sizeof pointer, &pointer, sizeof pointer);
}

/* A processor takes some time to notice that a loop has moved to other memory, so it is told a batch early.
 */
INLINE void prefetch_following(const match *match, uint32_t next_row)
{
    if (next_row >= match->table->count) {
        match = match->next;
        next_row = 0;
        if (!match || !match->query->is_wide)
            return;
        __builtin_prefetch(match->next);
    }
    const table *table = match->table;
    const char *chunk = (const char *)table->chunks.items[next_row >> table->shift];
    __builtin_prefetch(chunk);
    for (uint32_t index = 1; index < match->query->view_count; index++) {
        for (size_t line = 0; line < PREFETCHED_LINES; line++)
            __builtin_prefetch(chunk + match->views[index].offset + line * CACHE_LINE);
    }
}

/* Stamps the chunk that has `row`, fills the batch, and returns its count. With small tables this is most of
 * a tick. */
INLINE uint32_t hand_out_chunk(const keel_query *query, const match *match, uint32_t row, uint64_t version,
                               void *batch)
{
    const table *table = match->table;
    chunk *chunk = table->chunks.items[row >> table->shift];
    uint32_t count = (uint32_t)smaller(table->count - row, table->capacity);
    for (const uint8_t *term = query->writes, *end = term + query->write_count; term < end; term++)
        chunk->versions[match->parts[*term]->index] = version;

    const view *view = match->views;
    uint32_t view_count = query->view_count;
    memcpy(batch, &count, sizeof count);
    for (uint32_t index = 0; index < view_count; index++) {
        set_pointer(batch, index, (const char *)chunk + view[index].offset);
        KEEP_SCALAR();
    }
    prefetch_following(match, row + count);
    return count;
}

#endif
