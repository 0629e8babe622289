/* For tools: a world's tables, and the parts of a snapshot that its living entities do not show. */
#include "query/watch.h"
#include "snapshot/snapshot.h"
#include "storage/row.h"

bool keel_world_table_at(const keel_world *world, size_t index, keel_table_info *info)
{
    if (!world || !info || index >= world->tables.count)
        return false;
    const table *table = world->tables.items[index];
    *info = (keel_table_info){.components = table->types,
                              .component_count = table->part_count,
                              .entity_count = table->count,
                              .chunk_rows = table_full_rows(table),
                              .bytes = table->chunks.count * table->chunk_size,
                              .batch_rows = table->batch_rows};
    return true;
}

size_t keel_world_table_entities(const keel_world *world, size_t index, size_t first_row,
                                 keel_entity *entities, size_t capacity)
{
    if (!world || !entities || index >= world->tables.count)
        return 0;
    table *table = world->tables.items[index];
    size_t count = first_row < table->count ? smaller(table->count - first_row, capacity) : 0;
    for (size_t done = 0; done < count; done++)
        entities[done] = *entity_at(place_at(table, (uint32_t)(first_row + done)));
    return count;
}

typedef struct handle_list {
    keel_entity *handles;
    size_t capacity;
    size_t count;
} handle_list;

static void list_handle(handle_list *list, uint32_t slot, uint32_t generation)
{
    if (list->handles && list->count < list->capacity)
        list->handles[list->count] = make_entity(slot, generation);
    list->count++;
}

size_t keel_snapshot_vacancies(const keel_snapshot *snapshot, keel_vacancy vacancy, keel_entity *handles,
                               size_t capacity)
{
    if (!snapshot || !snapshot->world)
        return 0;
    const entity_index *index = &snapshot->world->index;
    handle_list list = {handles, capacity, 0};
    if (vacancy == KEEL_VACANCY_FREE) {
        for (free_list rest = index->free; rest.count;) {
            uint32_t slot = free_list_pop(&rest, index);
            list_handle(&list, slot, index_record(index, slot)->generation);
        }
        return list.count;
    }

    uint32_t wanted = VACANT | (vacancy == KEEL_VACANCY_RESERVED ? RESERVED : RETIRED);
    for (uint32_t slot = 0; slot < index->slot_count; slot++)
        if (index_record(index, slot)->location == wanted)
            list_handle(&list, slot, index_record(index, slot)->generation);
    return list.count;
}

const char *keel_snapshot_watch_at(const keel_snapshot *snapshot, size_t index)
{
    const keel_world *world = keel_snapshot_world(snapshot);
    return world && index < world->watches.count ? world->watches.items[index]->name : NULL;
}

size_t keel_snapshot_watched(const keel_snapshot *snapshot, const char *watch, keel_entity *entities,
                             size_t capacity)
{
    const keel_watch *found = snapshot && snapshot->world ? kw_watch_find(snapshot->world, watch) : NULL;
    handle_list list = {entities, capacity, 0};
    for (uint32_t slot = 0; found && slot < found->pages.count * PAGE_SLOTS; slot++) {
        uint32_t generation = found->pages.items[slot >> PAGE_SHIFT]->generations[slot % PAGE_SLOTS];
        if (generation)
            list_handle(&list, slot, generation);
    }
    return list.count;
}
