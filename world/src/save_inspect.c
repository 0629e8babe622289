/* The parts of a save that its world does not show, for tools. */
#include "save_format.h"
#include "snapshot.h"
#include "watch.h"

uint32_t keel_save_version(const void *data, size_t size)
{
    if (!data || size < LENGTH_OFFSET || memcmp(data, KEEL_SAVE_MAGIC, KEEL_SAVE_MAGIC_SIZE) != 0)
        return 0;
    return (uint32_t)number_at((const unsigned char *)data + VERSION_OFFSET, U32);
}

typedef struct handle_list {
    keel_entity *handles;
    size_t capacity;
    size_t count;
} handle_list;

static void list_handle(handle_list *list, uint32_t slot, uint32_t generation)
{
    if (list->handles && list->count < list->capacity)
        list->handles[list->count] = (keel_entity)generation << 32 | slot;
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
