/* Counting, reading and changing all that a query matches. */
#include "row.h"

static place first_place(const run *run)
{
    return (place){run->match->table, run->chunk, run->begin};
}

size_t keel_query_entities(keel_query *query, keel_entity *entities, size_t capacity)
{
    if (!query)
        return 0;
    size_t total = 0;
    keel_iterator walk = kw_iterator_peek(query);
    for (run run; kw_iterator_step(&walk, &run); total += run.end - run.begin)
        if (entities && total < capacity)
            memcpy(entities + total, entity_at(first_place(&run)),
                   smaller(run.end - run.begin, capacity - total) * sizeof *entities);
    return total;
}

size_t keel_query_count(keel_query *query)
{
    return keel_query_entities(query, NULL, 0);
}

static const term *viewing_term(const keel_query *query, const keel_type *type)
{
    for (const term *term = query->terms; term < query->terms + query->term_count; term++)
        if (term->kind <= KEEL_TERM_WRITE && term->component->key == type_key(type))
            return term;
    return NULL;
}

size_t keel_query_get(keel_query *query, const keel_type *type, void *out, size_t capacity)
{
    if (!query || !keel_type_check(type, &query->on_error))
        return 0;
    const term *term = viewing_term(query, type);
    if (!term)
        return keel_error_report(
            &query->on_error, KEEL_ERROR_ABSENT,
            "cannot get %s from the query %s: it has no `read` or `write` term of that type", type->name,
            query->name);

    size_t total = 0;
    keel_iterator walk = kw_iterator_peek(query);
    for (run run; kw_iterator_step(&walk, &run); total += run.end - run.begin) {
        place at = first_place(&run);
        for (size_t index = total; out && index < capacity && at.row < run.end; index++, at.row++)
            lend_value(at, run.match->parts[term - query->terms], (char *)out + index * type->size);
    }
    return total;
}

/* Lists the matching entities in the world's scratch. The world must be free to change: a by-query call
 * counts as structural even where it would move nothing. */
static keel_world *collect(keel_query *query, const char *verb)
{
    if (!query) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the query is NULL", verb);
        return NULL;
    }
    keel_world *world = query->world;
    if (!MAY_RESTRUCTURE(world, verb))
        return NULL;

    size_t count = keel_query_count(query);
    world->scratch.matched.count = 0;
    if (!array_reserve(&world->allocator, &world->scratch.matched, count)) {
        (void)FAIL(world, MEMORY, "out of memory listing the entities of %s", query->name);
        return NULL;
    }
    world->scratch.matched.count = keel_query_entities(query, world->scratch.matched.items, count);
    return world;
}

#define MATCHED(world) (world)->scratch.matched.items, (world)->scratch.matched.count

bool keel_query_despawn(keel_query *query)
{
    keel_world *world = collect(query, "despawn by query");
    return world && keel_entities_despawn(world, MATCHED(world));
}

bool keel_query_set(keel_query *query, keel_value value)
{
    keel_world *world = collect(query, "set by query");
    return world && keel_entities_set(world, MATCHED(world), value);
}

bool keel_query_add(keel_query *query, const keel_type *type)
{
    keel_world *world = collect(query, "add by query");
    return world && keel_entities_add(world, MATCHED(world), type);
}

bool keel_query_remove(keel_query *query, const keel_type *type)
{
    keel_world *world = collect(query, "remove by query");
    return world && keel_entities_remove(world, MATCHED(world), type);
}
