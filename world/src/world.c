/* A world's lifetime, its memory, and the messages for changes that it refuses. */
#include "world.h"

#include "despawn.h"
#include "edit.h"
#include "listener.h"
#include "name.h"
#include "pool.h"
#include "query.h"
#include "row.h"
#include "snapshot.h"
#include "watch.h"

keel_world *keel_world_create(const keel_world_desc *desc)
{
    desc = desc ? desc : &(const keel_world_desc){0};
    keel_world *world = allocate(&desc->allocator, sizeof *world);
    if (!world) {
        keel_error_report(&desc->on_error, KEEL_ERROR_MEMORY, "out of memory creating a world");
        return NULL;
    }
    world->allocator = desc->allocator;
    world->on_error = desc->on_error;
    world->version = 1;
    world->index.last_generation = desc->last_generation ? desc->last_generation : UINT32_MAX;

    if (desc->chunk_pool)
        kw_pool_retain(desc->chunk_pool);
    world->pool = desc->chunk_pool
                      ? desc->chunk_pool
                      : keel_chunk_pool_create(&(keel_chunk_pool_desc){desc->allocator, desc->on_error});
    world->everything = world->pool ? kw_query_create_everything(world) : NULL;
    if (!world->everything) {
        keel_world_destroy(world);
        return NULL;
    }
    return world;
}

static void release_scratch(keel_world *world)
{
    const keel_allocator *allocator = &world->allocator;
    scratch *scratch = &world->scratch;
    array_release(allocator, &scratch->matched);
    array_release(allocator, &scratch->entities);
    array_release(allocator, &scratch->stack);
    kw_map_release(allocator, &scratch->seen);
    array_release(allocator, &scratch->edits);
    array_release(allocator, &scratch->changes);
    array_release(allocator, &scratch->components);
    array_release(allocator, &scratch->tables);
    array_release(allocator, &scratch->moves);
    array_release(allocator, &scratch->values);
    keel_allocator_release(allocator, scratch->staging, scratch->staging_size, KEEL_MAX_ALIGNMENT);
    *scratch = (struct scratch){0};
}

bool kw_staging_reserve(keel_world *world, size_t size)
{
    scratch *scratch = &world->scratch;
    if (size <= scratch->staging_size)
        return true;
    size = larger(size, 2 * scratch->staging_size);
    unsigned char *staging = keel_allocator_allocate(&world->allocator, size, KEEL_MAX_ALIGNMENT);
    if (!staging)
        return OUT_OF_MEMORY(world, "copying values");
    keel_allocator_release(&world->allocator, scratch->staging, scratch->staging_size, KEEL_MAX_ALIGNMENT);
    scratch->staging = staging;
    scratch->staging_size = size;
    return true;
}

static void announce_the_end(keel_world *world)
{
    for (const match *match = kw_query_matches(world->everything); match; match = match->next)
        for (uint32_t row = 0; row < match->table->count; row++)
            kw_notify_despawn(world, *entity_at(place_at(match->table, row)), match->table);
}

void keel_world_set_owner(keel_world *world, const char *owner)
{
    if (world)
        world->owner = owner;
}

bool kw_check_unowned(const keel_world *world, const char *owner, const char *what)
{
    return !owner ||
           FAIL(world, LIFECYCLE, "cannot destroy %s: it belongs to %s, and ends with it", what, owner);
}

bool keel_world_destroy(keel_world *world)
{
    if (!world)
        return true;
    if (!kw_check_unowned(world, world->owner, "the world") || !MAY_RESTRUCTURE(world, "destroy the world"))
        return false;
    if (world->listeners.count)
        announce_the_end(world);

    const keel_allocator allocator = world->allocator;
    ARRAY_EACH(table, world->tables)
        kw_rows_destroy_values(world, *table);
    kw_queries_release(world);
    ARRAY_EACH(table, world->tables)
        kw_table_release(world, *table);
    array_release(&allocator, &world->tables);
    kw_map_release(&allocator, &world->tables_by_signature);
    array_release(&allocator, &world->chunks);

    kw_snapshots_forget(world);
    kw_watches_release(world);
    kw_listeners_release(world);
    kw_names_release(world);
    kw_components_release(world);
    kw_index_release(world);
    release_scratch(world);
    keel_chunk_pool_destroy(world->pool);
    release(&allocator, world, sizeof *world);
    return true;
}

bool keel_world_clear(keel_world *world)
{
    if (!MAY_RESTRUCTURE(world, "clear the world"))
        return false;
    if (world->listeners.count)
        announce_the_end(world);

    kw_names_clear(world);
    for (const match *match = kw_query_matches(world->everything); match; match = match->next) {
        table *table = match->table;
        kw_rows_destroy_values(world, table);
        while (table->count) {
            place last = place_at(table, table->count - 1);
            index_free(&world->index, *entity_at(last), world_version(world));
            remove_row(world, last);
        }
    }
    return true;
}

bool keel_world_trim(keel_world *world)
{
    if (!MAY_RESTRUCTURE(world, "trim the world"))
        return false;
    kw_queries_trim(world);
    kw_tables_trim(world);
    kw_index_trim(world);
    kw_map_shrink(&world->allocator, &world->names_by_entity);
    kw_map_shrink(&world->allocator, &world->names_by_text);
    release_scratch(world);
    kw_pool_trim(world->pool);
    return true;
}

size_t keel_world_count(const keel_world *world)
{
    return world ? world->visible_count : 0;
}

size_t keel_world_entities(const keel_world *world, keel_entity *entities, size_t capacity)
{
    return world ? keel_query_entities(world->everything, entities, capacity) : 0;
}

void keel_world_lock(keel_world *world)
{
    if (world)
        __atomic_store_n(&world->locks, world_locks(world) + 1, __ATOMIC_RELAXED);
}

void keel_world_unlock(keel_world *world)
{
    if (!world || !world_locks(world)) {
        (void)FAIL(world, LIFECYCLE, "cannot unlock the world: it is not locked by keel_world_lock");
        return;
    }
    __atomic_store_n(&world->locks, world_locks(world) - 1, __ATOMIC_RELAXED);
    if (UNLIKELY(__atomic_load_n(&world->has_retired, __ATOMIC_RELAXED)) && !world_loops(world))
        kw_queries_release_retired(world);
}

bool keel_world_locked(const keel_world *world)
{
    return world && (world->callbacks || world_loops(world));
}

const keel_heap *keel_world_heap(const keel_world *world)
{
    return world ? &world->heap : NULL;
}

const keel_allocator *keel_world_allocator(const keel_world *world)
{
    return world ? &world->allocator : NULL;
}

const keel_error_handler *keel_world_error_handler(const keel_world *world)
{
    return world ? &world->on_error : NULL;
}

void kw_report_refused(const keel_world *world, keel_error_code code, action action, const char *reason)
{
    char entity[48] = "";
    if (action.entity)
        snprintf(entity, sizeof entity, " entity " KEEL_ENTITY_FORMAT, KEEL_ENTITY_PARTS(action.entity));
    else if (action.preposition)
        snprintf(entity, sizeof entity, " the null entity");

    const char *name = action.component && action.component->name ? action.component->name : "";
    const char *preposition = action.preposition ? action.preposition : "";
    keel_error_report(keel_world_error_handler(world), code, "cannot %s%s%s%s%s%s: %s", action.verb,
                      *name ? " " : "", name, *preposition ? " " : "", preposition, entity, reason);
}

void kw_report_locked(const keel_world *world, action action)
{
    if (!world)
        kw_report_refused(world, KEEL_ERROR_ARGUMENT, action, "the world is NULL");
    else if (world->callbacks)
        kw_report_refused(
            world, KEEL_ERROR_LOCKED, action,
            "the world is read-only inside a notice or hook; note the change and make it afterwards");
    else
        kw_report_refused(world, KEEL_ERROR_LOCKED, action, LOOP_REASON);
}

void kw_report_dead(const keel_world *world, action action)
{
    const char *reason = keel_entity_reserved(world, action.entity)
                             ? "it is not alive yet, only reserved"
                             : "it is not alive; keel_alive tells whether a handle is still good";
    action.preposition = action.preposition ? action.preposition : "";
    kw_report_refused(world, KEEL_ERROR_DEAD, action, reason);
}
