/* Stepping through a query: finding the next run of rows, stamping it, and filling in a batch. */
#include "query/batch.h"

enum {
    MODE_CLOSED,
    MODE_PLAIN, /* no toggle splits a batch, and no pointer is NULL */
    MODE_RUNS,
    MODE_CHANGED_ONLY
};

/* Cache lines of each column. Where tables are small, more would cost more than the loop over them. */
enum {
    PREFETCHED_IN_CHUNK = 8,
    PREFETCHED_IN_TABLE = 2,
};

/* Bit i says whether row 64 * word + i has the term's component, switched on. */
static uint64_t present_bits(const chunk *chunk, const part *part, uint32_t word)
{
    if (!part)
        return 0;
    return part->toggles ? ~toggle_words(chunk, part)[word] : UINT64_MAX;
}

/* The rows of one word that match. Given a row `like`, only those that agree with it on the optional terms,
 * since a batch has each optional component in all of its rows or in none. */
static uint64_t matching_bits(const run *run, uint32_t word, const uint32_t *like)
{
    const keel_query *query = run->match->query;
    uint64_t bits = UINT64_MAX;
    for (uint32_t index = 0; index < query->term_count; index++) {
        const term *term = &query->terms[index];
        const part *part = run->match->parts[index];
        uint64_t present = present_bits(run->chunk, part, word);
        if (term_is_optional(term->kind)) {
            if (like)
                bits &= present_bits(run->chunk, part, *like / 64) >> (*like % 64) & 1 ? present : ~present;
        } else {
            while (index + 1 < query->term_count && query->terms[index + 1].kind == KEEL_TERM_OR)
                present |= present_bits(run->chunk, run->match->parts[++index], word);
            bits &= term->kind == KEEL_TERM_WITHOUT ? ~present : present;
        }
    }
    return bits;
}

/* The run's first row that matches or, given `like`, the first that does not; or its end. */
static uint32_t scan(const run *run, const uint32_t *like)
{
    for (uint32_t row = run->begin; row < run->end; row = (row | 63) + 1) {
        uint64_t bits = matching_bits(run, row / 64, like);
        bits = (like ? ~bits : bits) >> (row % 64);
        if (bits)
            return (uint32_t)smaller(row + (uint32_t)__builtin_ctzll(bits), run->end);
    }
    return run->end;
}

static void narrow(run *run)
{
    run->begin = scan(run, NULL);
    run->end = scan(run, &run->begin);
}

static bool has_changed(const match *match, const chunk *chunk, uint64_t since)
{
    for (uint32_t index = 0; index < match->query->term_count; index++)
        if (match->query->terms[index].kind == KEEL_TERM_CHANGED &&
            chunk->versions[match->parts[index]->index] > since)
            return true;
    return chunk->rows_version > since;
}

static inline bool step(keel_iterator *iterator, run *run)
{
    for (const match *match = iterator->match; match;) {
        const table *table = match->table;
        uint32_t row = iterator->row;
        if (row >= table->count) {
            iterator->match = match = match->next;
            iterator->row = 0;
            continue;
        }

        uint32_t first = row & ~(table_full_rows(table) - 1);
        uint32_t end = (uint32_t)smaller(table->count, (row | (table->batch_rows - 1)) + 1);
        *run = (struct run){match, table->chunks.items[row >> table->shift], row - first, end - first};
        if (UNLIKELY(iterator->mode == MODE_CHANGED_ONLY) && row == first &&
            !has_changed(match, run->chunk, iterator->since))
            run->begin = run->end = chunk_rows(table, run->chunk);
        else if (UNLIKELY(match->filtered))
            narrow(run);
        iterator->row = first + run->end;
        if (LIKELY(run->begin < run->end))
            return true;
    }

    /* Only a loop that reaches the end has seen everything; after a `break` the changes stay due. */
    if (UNLIKELY(iterator->mode == MODE_CHANGED_ONLY))
        iterator->query->seen = iterator->opened - 1;
    return false;
}

bool kw_iterator_step(keel_iterator *iterator, run *run)
{
    return step(iterator, run);
}

static inline void stamp_writes(const keel_iterator *iterator, const match *match, chunk *chunk)
{
    const keel_query *query = iterator->query;
    uint64_t version = world_version(query->world);
    /* A loop's own writes are no news to itself, unless someone else has looked in the meantime. */
    if (iterator->mode == MODE_CHANGED_ONLY && version == iterator->opened)
        version--;
    for (uint32_t index = 0; index < query->write_count; index++) {
        const part *part = match->parts[query->writes[index]];
        /* Threads that share a batch list may have batches of one chunk. */
        if (part && __atomic_load_n(&chunk->versions[part->index], __ATOMIC_RELAXED) < version)
            __atomic_store_n(&chunk->versions[part->index], version, __ATOMIC_RELAXED);
    }
}

void kw_iterator_stamp(const keel_iterator *iterator, const match *match, chunk *chunk)
{
    stamp_writes(iterator, match, chunk);
}

/* A batch is stamped when it is handed out. If a `changed` loop has looked since, it must be stamped again
 * for the writes that came after. */
static inline void leave_batch(keel_iterator *iterator)
{
    if (UNLIKELY(iterator->chunk && world_version(iterator->query->world) != iterator->opened))
        kw_iterator_stamp(iterator, iterator->match, iterator->chunk);
    iterator->chunk = NULL;
}

/* The pointers of every batch so far were good until now, so the same goes for them when the loop closes. */
static void stamp_again(const keel_iterator *iterator)
{
    for (const match *match = iterator->query->sorted; match; match = match->next) {
        const table *table = match->table;
        bool last = match == iterator->match;
        for (uint32_t row = 0; row < (last ? iterator->row : table->count); row += table_full_rows(table)) {
            chunk *chunk = table->chunks.items[row >> table->shift];
            if (iterator->mode != MODE_CHANGED_ONLY || has_changed(match, chunk, iterator->since))
                stamp_writes(iterator, match, chunk);
        }
        if (last)
            break;
    }
}

static void hide_switched_off(const run *run, void *batch)
{
    const keel_query *query = run->match->query;
    place first = {run->match->table, run->chunk, run->begin};
    for (uint32_t index = 0; index < query->term_count; index++) {
        const term *term = &query->terms[index];
        const part *part = run->match->parts[index];
        bool off = term_is_optional(term->kind) && part && is_off(first, part);
        for (uint32_t view = 0; off && view < term->view_count; view++)
            set_pointer(batch, term->first_view + view, NULL);
    }
}

static inline void fill(const run *run, uint32_t view_count, void *batch)
{
    const view *views = run->match->views;
    const char *base = (const char *)run->chunk;
    size_t begin = run->begin;
    uint32_t count = run->end - run->begin;
    memcpy(batch, &count, sizeof count);
    for (uint32_t index = 0; index < view_count; index++)
        set_pointer(batch, index,
                    views[index].offset ? base + views[index].offset + begin * views[index].size : NULL);
    if (UNLIKELY(run->match->filtered))
        hide_switched_off(run, batch);
}

void kw_batch_fill(const run *run, void *batch)
{
    fill(run, run->match->query->view_count, batch);
}

keel_iterator kw_iterator_peek(keel_query *query)
{
    return (keel_iterator){.query = query, .match = kw_query_matches(query)};
}

bool keel_iterator_open(keel_iterator *iterator, keel_query *query, const keel_query_type *type)
{
    *iterator = (keel_iterator){0};
    if (UNLIKELY(!query))
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot open a loop: the query is NULL");
    if (type && UNLIKELY(kw_query_type_key(type) != query->key))
        return keel_error_report(&query->on_error, KEEL_ERROR_TYPE,
                                 "cannot loop over the query %s with batches of %s: their terms differ",
                                 query->name, type->name ? type->name : "another type");
    keel_world *world = query->world;
    if (UNLIKELY(world->callbacks) && query->write_count)
        return keel_error_report(
            &query->on_error, KEEL_ERROR_LOCKED,
            "cannot loop over the query %s: it writes, and the world is read-only inside a "
            "notice or hook",
            query->name);

    __atomic_add_fetch(&world->loops, 1, __ATOMIC_RELAXED);
    iterator->query = query;
    iterator->match = kw_query_matches(query);
    iterator->mode = query->tracks_changes  ? MODE_CHANGED_ONLY
                     : query->splits_chunks ? MODE_RUNS
                                            : MODE_PLAIN;
    iterator->since = query->seen;
    iterator->opened = query->tracks_changes ? world_mark(world) + 1 : world_version(world);
    return true;
}

__attribute__((noinline)) static bool next_run(keel_iterator *iterator, void *batch)
{
    run run;
    leave_batch(iterator);
    if (!step(iterator, &run))
        return false;
    stamp_writes(iterator, run.match, run.chunk);
    iterator->chunk = run.chunk;
    fill(&run, iterator->query->view_count, batch);
    return true;
}

void kw_prefetch_following(const match *match, uint32_t next_row)
{
    size_t lines = PREFETCHED_IN_CHUNK;
    if (next_row >= match->table->count) {
        lines = PREFETCHED_IN_TABLE;
        match = match->next;
        next_row = 0;
        if (!match)
            return;
        __builtin_prefetch(match->next);
    }
    const table *table = match->table;
    const char *chunk = (const char *)table->chunks.items[next_row >> table->shift];
    __builtin_prefetch(chunk);
    for (uint32_t index = 1; index < match->query->view_count; index++) {
        for (size_t line = 0; line < lines; line++)
            __builtin_prefetch(chunk + match->views[index].offset + line * CACHE_LINE);
    }
}

bool keel_iterator_next(keel_iterator *iterator, void *batch)
{
    const keel_query *query = iterator->query;
    const match *match = iterator->match;
    uint64_t version = iterator->opened;
    if (UNLIKELY(iterator->mode != MODE_PLAIN || !match || world_version(query->world) != version))
        return next_run(iterator, batch);

    uint32_t row = iterator->row;
    if (row >= match->table->count) {
        iterator->match = match = match->next;
        iterator->chunk = NULL;
        row = 0;
        if (!match)
            return false;
    }
    iterator->chunk = match->table->chunks.items[row >> match->table->shift];
    iterator->row = row + hand_out_batch(query, match, row, version, batch);
    return true;
}

void keel_iterator_close(keel_iterator *iterator)
{
    if (iterator->mode == MODE_CLOSED)
        return;
    keel_world *world = iterator->query->world;
    if (UNLIKELY(world_version(world) != iterator->opened) && iterator->query->write_count)
        stamp_again(iterator);
    end_loop(world);
    *iterator = (keel_iterator){0};
}
