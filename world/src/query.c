/* Making queries, and keeping their matches in step with the world's tables. */
#include "query.h"

enum {
    WIDE_QUERY_TABLES = 64
};

static bool term_has_view(keel_term_kind kind)
{
    return kind <= KEEL_TERM_OPTIONAL_WRITE;
}

static bool term_writes(keel_term_kind kind)
{
    return kind == KEEL_TERM_WRITE || kind == KEEL_TERM_OPTIONAL_WRITE;
}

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
    return sizeof(match) + query->term_count * sizeof(part *) + query->view_count * sizeof(view);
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
    fresh->views = (view *)(fresh->parts + query->term_count);
    for (uint32_t index = 0; index < query->term_count; index++) {
        const component *component = query->terms[index].component;
        fresh->parts[index] = table_part(table, component->key);
        fresh->filtered |= fresh->parts[index] && (component->type->flags & KEEL_TYPE_TOGGLEABLE);
    }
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

bool kw_queries_add_table(keel_world *world, table *table)
{
    for (keel_query *query = world->queries; query; query = query->next) {
        if (accepts(query, table) && !add_match(query, table)) {
            while (table->matches)
                drop_match(&table->matches->query->matches);
            return false;
        }
    }
    return true;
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

static void release_query(keel_query *query)
{
    while (query->matches)
        drop_match(&query->matches);
    *query->link = query->next;
    if (query->next)
        query->next->link = query->link;
    release(&query->world->allocator, query, query->size);
}

void kw_queries_release_retired(keel_world *world)
{
    /* Several threads may each have closed what was then the last loop. One of them does the work. */
    if (!__atomic_exchange_n(&world->has_retired, false, __ATOMIC_RELAXED))
        return;
    for (keel_query *query = world->queries, *next = NULL; query; query = next) {
        next = query->next;
        if (query->retired)
            release_query(query);
    }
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

void kw_queries_release(keel_world *world)
{
    for (keel_query *query = world->queries, *next = NULL; query; query = next) {
        next = query->next;
        release_query(query);
    }
}

uint64_t kw_query_type_key(const keel_query_type *type)
{
    uint64_t key = type->key ? __atomic_load_n(type->key, __ATOMIC_RELAXED) : 0;
    if (key || (type->term_count && !type->terms))
        return key;
    for (uint32_t index = 0; index < type->term_count; index++)
        key = mix(mix(key, type->terms[index].kind), type_key(type->terms[index].component));
    key |= 1;
    if (type->key)
        __atomic_store_n(type->key, key, __ATOMIC_RELAXED);
    return key;
}

static const char *term_problem(const keel_query_type *type, uint32_t index)
{
    const keel_term *term = &type->terms[index];
    if ((unsigned)term->kind > KEEL_TERM_OR)
        return "has a term of no known kind";
    if (term->kind == KEEL_TERM_OR && (index == 0 || term[-1].kind < KEEL_TERM_ANY_OF))
        return "is an alternative with no `any_of` before it";
    if (term_writes(term->kind) && type_is_managed(term->component))
        return "is kept by a module, and only that module's calls can change it; use `read`";
    if (term_writes(term->kind) && type_is_tag(term->component))
        return "is a tag, which has nothing to write; use `with`";

    for (const keel_term *earlier = type->terms; earlier < term; earlier++) {
        if (type_key(earlier->component) != type_key(term->component))
            continue;
        if (term_has_view(earlier->kind) && term_has_view(term->kind))
            return "is read or written twice; one `write` term also reads";
        if ((earlier->kind == KEEL_TERM_WITHOUT) != (term->kind == KEEL_TERM_WITHOUT))
            return "is both asked for and excluded";
    }
    return NULL;
}

static bool check_terms(keel_world *world, const keel_query_type *type, const char *name)
{
    if (type->term_count > KEEL_MAX_TERMS)
        return FAIL(world, LIMIT, "the query %s has %u terms, and the limit is %d", name, type->term_count,
                    KEEL_MAX_TERMS);
    if (type->term_count && !type->terms)
        return FAIL(world, ARGUMENT, "the query %s has a term count but no terms", name);
    for (uint32_t index = 0; index < type->term_count; index++) {
        if (!kw_component_require(world, type->terms[index].component))
            return false;
        const char *problem = term_problem(type, index);
        if (problem)
            return FAIL(world, ARGUMENT, "in the query %s, %s %s", name, type->terms[index].component->name,
                        problem);
    }
    return true;
}

static void adopt_terms(keel_query *query, const keel_query_type *type)
{
    query->view_count = 1;
    for (uint32_t index = 0; index < type->term_count; index++) {
        keel_term_kind kind = type->terms[index].kind;
        const component *component = kw_component_require(query->world, type->terms[index].component);
        uint32_t view_count = term_has_view(kind) ? (uint32_t)larger(component->column_count, 1) : 0;
        query->terms[index] = (term){kind, query->view_count, view_count, component};
        query->view_count += view_count;
        if (term_writes(kind))
            query->writes[query->write_count++] = (uint8_t)index;
        query->tracks_changes |= kind == KEEL_TERM_CHANGED;
        query->splits_chunks |= term_is_optional(kind) || (component->type->flags & KEEL_TYPE_TOGGLEABLE);
        query->sees_hidden |= component->key == type_key(KEEL_TYPE(keel_hidden));
    }
}

static keel_query *create(keel_world *world, const keel_query_type *type, const char *name)
{
    size_t size = sizeof(keel_query) + type->term_count * (sizeof(term) + 1) + strlen(name) + 1;
    keel_query *query = allocate(&world->allocator, size);
    if (query) {
        query->world = world;
        query->key = kw_query_type_key(type);
        query->on_error = world->on_error;
        query->size = size;
        query->term_count = type->term_count;
        query->writes = (uint8_t *)(query->terms + type->term_count);
        query->name = memcpy(query->writes + type->term_count, name, strlen(name) + 1);
        adopt_terms(query, type);

        query->next = world->queries;
        query->link = &world->queries;
        if (query->next)
            query->next->link = &query->next;
        world->queries = query;

        bool ok = true;
        ARRAY_EACH(table, world->tables)
            ok = ok && (!accepts(query, *table) || add_match(query, *table));
        if (ok)
            return query;
        release_query(query);
    }
    (void)FAIL(world, MEMORY, "out of memory creating the query %s", name);
    return NULL;
}

keel_query *kw_query_create_everything(keel_world *world)
{
    keel_query *query = create(world, &(keel_query_type){0}, "of all entities");
    if (query)
        query->sees_hidden = true;
    return query;
}

keel_query *keel_query_create(keel_world *world, const keel_query_type *type)
{
    if (!MAY_WRITE(world, "create a query"))
        return NULL;
    if (!type) {
        (void)FAIL(world, ARGUMENT, "cannot create a query: its type is NULL");
        return NULL;
    }
    const char *name = type->name ? type->name : "(unnamed)";
    return check_terms(world, type, name) ? create(world, type, name) : NULL;
}

void keel_query_set_owner(keel_query *query, const char *owner)
{
    if (query)
        query->owner = owner;
}

void keel_query_destroy(keel_query *query)
{
    if (!query || !kw_check_unowned(query->world, query->owner, "the query"))
        return;
    if (world_loops(query->world))
        query->retired = query->world->has_retired = true;
    else
        release_query(query);
}

void keel_query_set_error_handler(keel_query *query, keel_error_handler on_error)
{
    if (query)
        query->on_error = on_error;
}

size_t keel_query_batch_size(const keel_query *query)
{
    return query ? offsetof(keel_batch, entities) + query->view_count * sizeof(void *) : 0;
}

void *keel_batch_column(const keel_batch *batch, size_t index)
{
    void *pointer = NULL;
    memcpy(&pointer, (const char *)(batch + 1) + index * sizeof pointer, sizeof pointer);
    return pointer;
}
