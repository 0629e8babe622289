/* Many entities at a time, by array or by query.
 *
 * Each call has the result of its single form applied in order, and either does all of it or nothing. An
 * entity that is not alive fails the call. One value given for many entities is handed over once, and copied
 * by its hook for the others. Every change here counts as structural, except that keel_set_many and
 * keel_add_many do so only if an entity gains the component. */
#ifndef KEEL_WORLD_BULK_H
#define KEEL_WORLD_BULK_H

#include <keel/world/query.h>

/* keel_spawn_many(world, spawned, 100, KEEL_ARRAY(Position, positions), KEEL_VALUE(Velocity, 1, 0)).
 * `spawned` receives the handles, and may be NULL. No component may be given twice. */
#define keel_spawn_many(world, spawned, ...)                                                               \
    KEEL_M_QUIET(keel_entities_spawn(KEEL_M_HANDLE(keel_world, world), spawned, KEEL_M_FIRST(__VA_ARGS__), \
                                     KEEL_M_VALUES(__VA_ARGS__)))
KEEL_API bool keel_entities_spawn(keel_world *world, keel_entity *spawned, size_t count,
                                  const keel_value *values, size_t value_count);

/* An entity may be listed twice, or be the dependant of another in the list. */
#define keel_despawn_many(world, entities, count) \
    keel_entities_despawn(KEEL_M_HANDLE(keel_world, world), entities, count)
KEEL_API bool keel_entities_despawn(keel_world *world, const keel_entity *entities, size_t count);

/* keel_set_many(world, entities, 100, KEEL_ARRAY(Health, healths)). */
#define keel_set_many(world, entities, count, value) \
    KEEL_M_QUIET(keel_entities_set(KEEL_M_HANDLE(keel_world, world), entities, count, value))
KEEL_API bool keel_entities_set(keel_world *world, const keel_entity *entities, size_t count,
                                keel_value value);

/* Adds the default to those that lack the component. */
#define keel_add_many(world, entities, count, T) \
    keel_entities_add(KEEL_M_HANDLE(keel_world, world), entities, count, KEEL_TYPE(T))
KEEL_API bool keel_entities_add(keel_world *world, const keel_entity *entities, size_t count,
                                const keel_type *component);

/* Passes over those that lack it. */
#define keel_remove_many(world, entities, count, T) \
    keel_entities_remove(KEEL_M_HANDLE(keel_world, world), entities, count, KEEL_TYPE(T))
KEEL_API bool keel_entities_remove(keel_world *world, const keel_entity *entities, size_t count,
                                   const keel_type *component);

/* Fills out[i] for each entity that is alive and has the component, and found[i] for all, unless `found` is
 * NULL. Returns how many it found. The values are lent, as by keel_get. */
#define keel_get_many(world, entities, count, T, out, found)                                 \
    keel_entities_get(KEEL_M_CONST_HANDLE(keel_world, world), entities, count, KEEL_TYPE(T), \
                      KEEL_M_OUT(T, out), found)
KEEL_API size_t keel_entities_get(const keel_world *world, const keel_entity *entities, size_t count,
                                  const keel_type *component, void *out, bool *found);

/* Copies distinct entities of `source` into `world`, with their values, toggles and names; `copies` receives
 * the new handles, and may be NULL. Entity fields that point among them point among the copies. Others become
 * null, unless the two worlds are one. `managed` components are left out. */
KEEL_API bool keel_entities_copy(keel_world *world, const keel_world *source, const keel_entity *entities,
                                 size_t count, keel_entity *copies);

/* Copies one entity within its world, likewise. */
#define keel_clone(world, entity) keel_entity_clone(KEEL_M_HANDLE(keel_world, world), entity)
KEEL_API keel_entity keel_entity_clone(keel_world *world, keel_entity entity);

/* Despawns what a query matches. This and the calls below go in iteration order, and take a `changed` term
 * for `with`. */
#define keel_despawn_all(query) keel_query_despawn(KEEL_M_HANDLE(keel_query, query))
KEEL_API bool keel_query_despawn(keel_query *query);

/* A KEEL_ARRAY needs keel_query_count values. */
#define keel_set_all(query, value) KEEL_M_QUIET(keel_query_set(KEEL_M_HANDLE(keel_query, query), value))
KEEL_API bool keel_query_set(keel_query *query, keel_value value);

/* Adds the default to the matches that lack the component. */
#define keel_add_all(query, T) keel_query_add(KEEL_M_HANDLE(keel_query, query), KEEL_TYPE(T))
KEEL_API bool keel_query_add(keel_query *query, const keel_type *component);

/* Passes over the matches that lack it. */
#define keel_remove_all(query, T) keel_query_remove(KEEL_M_HANDLE(keel_query, query), KEEL_TYPE(T))
KEEL_API bool keel_query_remove(keel_query *query, const keel_type *component);

/* Lends up to `capacity` values, and returns how many there are. The query must read or write the component,
 * in a term that is not optional. */
#define keel_get_all(query, T, out, capacity) \
    keel_query_get(KEEL_M_HANDLE(keel_query, query), KEEL_TYPE(T), KEEL_M_OUT(T, out), capacity)
KEEL_API size_t keel_query_get(keel_query *query, const keel_type *component, void *out, size_t capacity);
/* Writes up to `capacity` of the matches, and returns how many there are. */
KEEL_API size_t keel_query_entities(keel_query *query, keel_entity *entities, size_t capacity);

#endif
