/* Keeping each query's matches in step with the world's tables. */
#include "query/query.h"

enum {
    WIDE_QUERY_TABLES = 64
};

static bool accepts(const keel_query *query, const table *table)
{
    if (table->hidden && !query->sees_hidden)
        return false;
    for (const term *term = query->terms, *end = term + query->term_count; term < end; term++) {
        bool present = table_part(table, term->component->key);
        if (term->kind == KEEL_TERM_WITHOUT) {
            if (present && !(term->component->type->flags & KEEL_TYPE_TOGGLEABLE))
                return false;
        } else if (!term_is_optional(term->kind)) {
            while (term + 1 < end && term[1].kind == KEEL_TERM_OR)
                present |= table_part(table, (++term)->component->key) != NULL;
            if (!present)
                return false;
        }
    }
    return true;
}

static size_t match_size(const keel_query *query)
{
    return sizeof(match) + query->term_count * sizeof(part *) + (1 + query->view_count) * sizeof(void *) +
           query->view_count * sizeof(view) + query->write_count * sizeof(uint32_t);
}

static void refresh_views(match *match)
{
    const column *entities = match->table->columns;
    match->views[0] = (view){entities->offset, entities->size};
    for (uint32_t index = 0; index < match->query->term_count; index++) {
        const term *term = &match->query->terms[index];
        const part *part = match->parts[index];
        for (uint32_t column = 0; part && column < term->view_count; column++) {
            /* A tag's pointer only has to be something other than NULL. */
            match->views[term->first_view + column] =
                part->column_count ? (view){part->columns[column].offset, part->columns[column].size}
                                   : match->views[0];
        }
    }
    match->first_chunk = match->table->chunks.count ? match->table->chunks.items[0] : NULL;
    for (uint32_t index = 0; match->first_chunk && index < match->query->view_count; index++)
        match->first_batch[1 + index] = (const char *)match->first_chunk + match->views[index].offset;
}

void kw_matches_refresh_views(table *table)
{
    for (match *match = table->matches; match; match = match->next_of_table)
        refresh_views(match);
}

static void wake(match *match)
{
    keel_query *query = match->query;
    query->stale = true;
    if (!match->listed) {
        match->listed = true;
        match->next = query->woken;
        query->woken = match;
    }
}

void kw_matches_wake(table *table)
{
    for (match *match = table->matches; match; match = match->next_of_table)
        wake(match);
}

static bool add_match(keel_query *query, table *table)
{
    match *fresh = allocate(&query->world->allocator, match_size(query));
    if (!fresh)
        return false;
    fresh->table = table;
    fresh->query = query;
    fresh->first_batch = (const void **)(fresh->parts + query->term_count);
    fresh->views = (view *)(fresh->first_batch + 1 + query->view_count);
    for (uint32_t index = 0; index < query->term_count; index++) {
        const component *component = query->terms[index].component;
        fresh->parts[index] = table_part(table, component->key);
        fresh->filtered |= fresh->parts[index] && (component->type->flags & KEEL_TYPE_TOGGLEABLE);
    }
    fresh->stamps = (uint32_t *)(fresh->views + query->view_count);
    for (uint32_t index = 0; index < query->write_count; index++)
        fresh->stamps[index] =
            fresh->parts[query->writes[index]] ? fresh->parts[query->writes[index]]->index : 0;
    refresh_views(fresh);

    fresh->next_of_query = query->matches;
    query->matches = fresh;
    fresh->next_of_table = table->matches;
    fresh->link_of_table = &table->matches;
    if (table->matches)
        table->matches->link_of_table = &fresh->next_of_table;
    table->matches = fresh;
    if (table->count)
        wake(fresh);
    return true;
}

/* Drops the match that `link` points at, which must not be listed unless the query is going too. */
static void drop_match(match **link)
{
    match *old = *link;
    *link = old->next_of_query;
    *old->link_of_table = old->next_of_table;
    if (old->next_of_table)
        old->next_of_table->link_of_table = old->link_of_table;
    release(&old->query->world->allocator, old, match_size(old->query));
}

static bool offer(keel_query *query, table *table)
{
    return !accepts(query, table) || add_match(query, table);
}

bool kw_queries_add_table(keel_world *world, table *table)
{
    bool ok = true;
    for (uint32_t index = 0; index <= table->part_count; index++) {
        keel_query *query =
            index < table->part_count ? table->parts[index].component->queries : world->unfiled_queries;
        for (; ok && query; query = query->next_filed)
            ok = offer(query, table);
    }
    while (!ok && table->matches)
        drop_match(&table->matches->query->matches);
    return ok;
}

/* Under the least used of the components that it cannot do without. */
static void file_query(keel_query *query)
{
    component *best = NULL;
    for (const term *term = query->terms; term < query->terms + query->term_count; term++) {
        bool needed =
            term->kind <= KEEL_TERM_WRITE || term->kind == KEEL_TERM_WITH || term->kind == KEEL_TERM_CHANGED;
        const component *candidate = term->component;
        if (needed && (!best || candidate->table_count + candidate->query_count <=
                                    best->table_count + best->query_count))
            best = term->component;
    }
    if (best)
        best->query_count++;
    query->filed_under = best;
    query->filed_link = best ? &best->queries : &query->world->unfiled_queries;
    query->next_filed = *query->filed_link;
    if (query->next_filed)
        query->next_filed->filed_link = &query->next_filed;
    *query->filed_link = query;
}

bool kw_matches_find(keel_query *query)
{
    file_query(query);
    bool ok = true;
    if (query->filed_under) {
        for (const part *part = query->filed_under->parts; ok && part; part = part->next_of_component)
            ok = offer(query, part->table);
    } else {
        ARRAY_EACH(table, query->world->tables)
            ok = ok && offer(query, *table);
    }
    return ok;
}

static match *merge(match *a, match *b)
{
    match *first = NULL;
    match **link = &first;
    while (a && b) {
        match **least = kw_table_compare(a->table, b->table) < 0 ? &a : &b;
        *link = *least;
        link = &(*least)->next;
        *least = *link;
    }
    *link = a ? a : b;
    return first;
}

/* A merge sort from the bottom up: bin i holds a sorted list of 2^i matches. */
static match *sort(match *list)
{
    enum {
        BINS = 32
    };
    match *bins[BINS] = {0};
    while (list) {
        match *carry = list;
        list = list->next;
        carry->next = NULL;
        size_t bin = 0;
        for (; bins[bin]; bin++) {
            carry = merge(bins[bin], carry);
            bins[bin] = NULL;
        }
        bins[bin] = carry;
    }
    for (size_t bin = 0; bin < BINS; bin++)
        list = merge(bins[bin], list);
    return list;
}

static match *without_empty(match *first)
{
    for (match **link = &first; *link;) {
        (*link)->listed = (*link)->table->count > 0;
        if ((*link)->listed)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    return first;
}

void kw_query_mend(keel_query *query)
{
    spin_lock(&query->lock);
    if (__atomic_load_n(&query->stale, __ATOMIC_RELAXED)) {
        match *joining = without_empty(query->woken);
        query->sorted = merge(without_empty(query->sorted), joining ? sort(joining) : NULL);
        query->woken = NULL;
        size_t listed = 0;
        for (const match *match = query->sorted; match && listed < WIDE_QUERY_TABLES; match = match->next)
            listed++;
        query->is_wide = listed == WIDE_QUERY_TABLES;
        __atomic_store_n(&query->stale, false, __ATOMIC_RELEASE);
    }
    spin_unlock(&query->lock);
}

void kw_queries_trim(keel_world *world)
{
    for (keel_query *query = world->queries; query; query = query->next) {
        kw_query_mend(query);
        for (match **link = &query->matches; *link;) {
            if ((*link)->table->count)
                link = &(*link)->next_of_query;
            else
                drop_match(link);
        }
    }
}

void kw_matches_release(keel_query *query)
{
    while (query->matches)
        drop_match(&query->matches);
    *query->filed_link = query->next_filed;
    if (query->next_filed)
        query->next_filed->filed_link = query->filed_link;
    if (query->filed_under)
        query->filed_under->query_count--;
}
