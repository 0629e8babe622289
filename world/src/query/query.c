/* Checking, making and destroying queries. */
#include "query/query.h"

static bool term_has_view(keel_term_kind kind)
{
    return kind <= KEEL_TERM_OPTIONAL_WRITE;
}

static bool term_writes(keel_term_kind kind)
{
    return kind == KEEL_TERM_WRITE || kind == KEEL_TERM_OPTIONAL_WRITE;
}

static void release_query(keel_query *query)
{
    kw_batch_lists_release(query);
    kw_matches_release(query);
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
        component *component = kw_component_require(query->world, type->terms[index].component);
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

static keel_query *create_query(keel_world *world, const keel_query_type *type, const char *name)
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

        if (kw_matches_find(query))
            return query;
        release_query(query);
    }
    (void)FAIL(world, MEMORY, "out of memory creating the query %s", name);
    return NULL;
}

keel_query *kw_query_create_everything(keel_world *world)
{
    keel_query *query = create_query(world, &(keel_query_type){0}, "of all entities");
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
    return check_terms(world, type, name) ? create_query(world, type, name) : NULL;
}

void keel_query_set_owner(keel_query *query, const char *owner)
{
    if (query)
        query->owner = owner;
}

bool keel_query_destroy(keel_query *query)
{
    if (!query)
        return true;
    if (!kw_check_unowned(query->world, query->owner, "the query"))
        return false;
    if (world_loops(query->world))
        query->retired = query->world->has_retired = true;
    else
        release_query(query);
    return true;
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
