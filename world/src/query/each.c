/* Loops that call a function for each batch, one query at a time or several together. */
#include "query/batch.h"

enum {
    /* In tables that are smaller on average, taking turns gains less than finding the tables costs. */
    LEAST_FUSED_ROWS = 256
};

OUT_OF_LINE bool each_by_iterator(keel_query *query, void *batch, void (*visit)(void *context), void *context)
{
    if (query && (!batch || !visit))
        return keel_error_report(&query->on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot loop over the query %s: `batch` or `visit` is NULL", query->name);
    keel_iterator loop;
    bool opened = keel_iterator_open(&loop, query, NULL);
    while (keel_iterator_next(&loop, batch))
        visit(context);
    keel_iterator_close(&loop);
    return opened;
}

/* Under a lock a loop need not be counted, which spares it two atomic operations. */
INLINE bool is_quick(keel_visit visit)
{
    const keel_query *query = visit.query;
    return query && visit.batch && visit.visit && !query->tracks_changes && !query->splits_chunks &&
           !query->world->callbacks && world_locks(query->world);
}

/* If a `changed` loop has looked meanwhile, what has been written since needs a newer stamp. */
OUT_OF_LINE void stamp_visited(keel_query *query, const match *last, uint32_t end)
{
    const keel_iterator stamper = {.query = query};
    for (const match *match = last ? last : query->sorted; match; match = last ? NULL : match->next)
        for (uint32_t row = last ? end - 1 : 0; row < (last ? end : match->table->count);
             row += table_full_rows(match->table))
            kw_iterator_stamp(&stamper, match, place_at(match->table, row).chunk);
}

/* Returns the row after the batch, or 0 if the loop cannot go on. */
INLINE uint32_t visit_batch(keel_visit visit, const keel_world *world, const match *match, uint32_t row,
                            uint64_t version)
{
    row += hand_out_batch(visit.query, match, row, world_version(world), visit.batch);
    visit.visit(visit.context);
    if (UNLIKELY(!world_locks(world)))
        return FAIL(world, LIFECYCLE, "a loop was cut short: its world was unlocked from inside it");
    if (UNLIKELY(world_version(world) != version))
        stamp_visited(visit.query, match, row);
    return row;
}

bool keel_query_each(keel_query *query, void *batch, void (*function)(void *context), void *context)
{
    const keel_visit visit = {query, batch, function, context};
    if (UNLIKELY(!is_quick(visit)))
        return each_by_iterator(query, batch, function, context);

    const keel_world *world = query->world;
    uint64_t version = world_version(world);
    for (const match *match = kw_query_matches(query); match; match = match->next) {
        /* Written apart, the first batch needs no arithmetic to find. */
        uint32_t row = visit_batch(visit, world, match, 0, version);
        while (UNLIKELY(row && row < match->table->count))
            row = visit_batch(visit, world, match, row, version);
        if (UNLIKELY(!row))
            return false;
    }
    if (UNLIKELY(world_version(world) != version))
        stamp_visited(query, NULL, 0);
    return true;
}

static const table *first_table(const match *const *matches, size_t count)
{
    const table *first = NULL;
    for (size_t index = 0; index < count; index++)
        if (matches[index] && matches[index]->table != first &&
            (!first || kw_table_compare(matches[index]->table, first) < 0))
            first = matches[index]->table;
    return first;
}

static bool take_turns(const keel_visit *visits, size_t count)
{
    const keel_world *world = visits->query->world;
    uint64_t version = world_version(world);
    const match *matches[KEEL_MAX_VISITS];
    for (size_t index = 0; index < count; index++)
        matches[index] = kw_query_matches(visits[index].query);

    for (const table *table; (table = first_table(matches, count));) {
        for (uint32_t row = 0; row < table->count; row += table->batch_rows)
            for (size_t index = 0; index < count; index++)
                if (matches[index] && matches[index]->table == table &&
                    !visit_batch(visits[index], world, matches[index], row, version))
                    return false;
        for (size_t index = 0; index < count; index++)
            if (matches[index] && matches[index]->table == table)
                matches[index] = matches[index]->next;
    }
    for (size_t index = 0; world_version(world) != version && index < count; index++)
        stamp_visited(visits[index].query, NULL, 0);
    return true;
}

static bool may_join(keel_visit first, keel_visit visit)
{
    const keel_world *world = is_quick(visit) ? visit.query->world : NULL;
    return world && world == first.query->world &&
           world->visible_count >= LEAST_FUSED_ROWS * world->tables.count;
}

bool keel_query_each_fused(const keel_visit *visits, size_t count)
{
    if (count && (!visits || count > KEEL_MAX_VISITS))
        return keel_error_report(
            visits && visits->query ? &visits->query->on_error : NULL, KEEL_ERROR_ARGUMENT,
            "cannot make %zu visits: the list is NULL, or longer than %d", count, KEEL_MAX_VISITS);
    bool ok = true;
    for (size_t first = 0, joined = 0; first < count; first += larger(joined, 1)) {
        const keel_visit *visit = &visits[first];
        for (joined = 0; first + joined < count && may_join(*visit, visit[joined]);)
            joined++;
        ok &= joined > 1 ? take_turns(visit, joined)
                         : keel_query_each(visit->query, visit->batch, visit->visit, visit->context);
    }
    return ok;
}
