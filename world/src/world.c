/* A world as a whole: making, clearing, trimming and destroying it. */
#include "world.h"

#include "entity/listener.h"
#include "query/query.h"
#include "query/watch.h"
#include "snapshot/snapshot.h"
#include "storage/name.h"
#include "storage/pool.h"
#include "storage/row.h"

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

static void announce_the_end(keel_world *world)
{
    for (const match *match = kw_query_matches(world->everything); match; match = match->next)
        for (uint32_t row = 0; row < match->table->count; row++)
            kw_notify_despawn(world, *entity_at(place_at(match->table, row)), match->table);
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
    kw_scratch_release(world);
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
    kw_scratch_release(world);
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

uint32_t keel_version(void)
{
    return KEEL_VERSION;
}
