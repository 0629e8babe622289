/* Counting, reading and changing all that a query matches. */
#include "entity/listener.h"
#include "storage/rows.h"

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
    if (!query || query->splits_chunks)
        return keel_query_entities(query, NULL, 0);
    size_t total = 0;
    for (const match *match = kw_query_matches(query); match; match = match->next)
        total += match->table->count;
    return total;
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

/* A change by query moves whole tables at a time, unless toggles split them, values own memory or a listener
 * has to hear of each step. Then it lists the entities, and is a change by array. */

/* The world must be free to change: a by-query call counts as structural even where it would move nothing. */
static keel_world *world_to_change(keel_query *query, const char *verb)
{
    if (!query)
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the query is NULL", verb);
    return query && MAY_RESTRUCTURE(query->world, verb) ? query->world : NULL;
}

static bool collect(keel_world *world, keel_query *query)
{
    size_t count = keel_query_count(query);
    world->scratch.matched.count = 0;
    if (!array_reserve(&world->allocator, &world->scratch.matched, count))
        return FAIL(world, MEMORY, "out of memory listing the entities of %s", query->name);
    world->scratch.matched.count = keel_query_entities(query, world->scratch.matched.items, count);
    return true;
}

#define MATCHED(world) (world)->scratch.matched.items, (world)->scratch.matched.count

bool keel_query_despawn(keel_query *query)
{
    keel_world *world = world_to_change(query, "despawn by query");
    if (!world)
        return false;
    for (const match *match = kw_query_matches(query); match; match = match->next)
        if (match->filtered || kw_listeners_follow_table(world, match->table))
            return collect(world, query) && keel_entities_despawn(world, MATCHED(world));
    for (const match *match = kw_query_matches(query); match; match = match->next)
        kw_rows_despawn_all(world, match->table);
    return true;
}

/* The component, if whole tables can gain or lose it. */
static component *movable(const keel_world *world, keel_query *query, const keel_type *type)
{
    component *known = map_get(&world->components_by_key, type_key(type));
    if (!known || type_owns(type) || type_is_managed(type) || kw_listeners_follow(world, known))
        return NULL;
    for (const match *match = kw_query_matches(query); match; match = match->next)
        if (match->filtered)
            return NULL;
    return known;
}

static bool plan_moves(keel_world *world, keel_query *query, component *component, bool gains)
{
    bool ok = true;
    world->scratch.moves.count = 0;
    for (const match *match = kw_query_matches(query); ok && match; match = match->next) {
        table_move move = {match->table, match->table, match->table->count};
        if (!table_part(move.from, component->key) == gains) {
            move.to = kw_table_after(world, move.from, &component, gains, !gains);
            ok = kw_table_expect(world, move.to, move.count);
        }
        ok = ok && (array_reserve(&world->allocator, &world->scratch.moves, 1) ||
                    OUT_OF_MEMORY(world, "planning a bulk change"));
        if (ok)
            array_append(&world->scratch.moves, move);
    }
    return kw_tables_settle(world, ok);
}

static void fill_table(keel_world *world, table *table, uint32_t row, uint32_t count, keel_value value,
                       size_t first)
{
    const part *part = table_part(table, type_key(value.type));
    for (uint32_t done = 0, rows = 0; done < count; done += rows) {
        place at = place_at(table, row + done);
        rows = (uint32_t)smaller(count - done, table->capacity - at.row);
        kw_rows_fill(at, rows, part, value, first + done);
        stamp(world, at, part);
    }
}

static bool store_in_tables(keel_world *world, keel_query *query, component *component, keel_value value,
                            bool replace)
{
    if (!plan_moves(world, query, component, true))
        return false;
    size_t first = 0;
    ARRAY_EACH(move, world->scratch.moves) {
        bool moves = move->to != move->from;
        if (moves)
            kw_rows_move_all(world, move->from, move->to);
        if (moves || replace)
            fill_table(world, move->to, moves ? move->to->count - move->count : 0, move->count, value, first);
        first += move->count;
    }
    return true;
}

bool keel_query_set(keel_query *query, keel_value value)
{
    keel_world *world = world_to_change(query, "set by query");
    component *component = world ? movable(world, query, value.type) : NULL;
    if (component)
        return store_in_tables(world, query, component, value, true);
    return world && collect(world, query) && keel_entities_set(world, MATCHED(world), value);
}

bool keel_query_add(keel_query *query, const keel_type *type)
{
    keel_world *world = world_to_change(query, "add by query");
    component *component = world ? movable(world, query, type) : NULL;
    if (component)
        return store_in_tables(world, query, component, (keel_value){type, NULL, 0}, false);
    return world && collect(world, query) && keel_entities_add(world, MATCHED(world), type);
}

bool keel_query_remove(keel_query *query, const keel_type *type)
{
    keel_world *world = world_to_change(query, "remove by query");
    component *component = world ? movable(world, query, type) : NULL;
    if (!component)
        return world && collect(world, query) && keel_entities_remove(world, MATCHED(world), type);
    if (!plan_moves(world, query, component, false))
        return false;
    ARRAY_EACH(move, world->scratch.moves)
        if (move->to != move->from)
            kw_rows_move_all(world, move->from, move->to);
    return true;
}
