#include "base/map.h"

enum {
    SMALLEST_MAP = 8
};

static bool rebuild(const keel_allocator *allocator, map *old, size_t count)
{
    if (count > SIZE_MAX / 8 / sizeof(map_entry))
        return false;
    map fresh = {.capacity = SMALLEST_MAP};
    while (fresh.capacity < 2 * count)
        fresh.capacity *= 2;
    if (fresh.capacity == old->capacity)
        return true;
    fresh.entries = allocate(allocator, fresh.capacity * sizeof(map_entry));
    if (!fresh.entries)
        return false;

    for (size_t at = 0; at < old->capacity; at++)
        if (old->entries[at].value)
            kw_map_put(&fresh, old->entries[at].key, old->entries[at].value);
    kw_map_release(allocator, old);
    *old = fresh;
    return true;
}

bool kw_map_reserve(const keel_allocator *allocator, map *map, size_t extra)
{
    return map->count + extra <= map->capacity / 2 || rebuild(allocator, map, map->count + extra);
}

void kw_map_put(map *map, uint64_t key, void *value)
{
    map_entry *entry = map_probe(map, key);
    map->count += !entry->value;
    *entry = (map_entry){key, value};
}

void kw_map_remove(map *map, uint64_t key)
{
    if (!map_get(map, key))
        return;

    /* Later entries of the run move back into the hole, unless that would put them before their home. */
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(map_probe(map, key) - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        if (((at - map_home(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole] = (map_entry){0};
    map->count--;
}

void kw_map_clear(map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof(map_entry));
    map->count = 0;
}

void kw_map_shrink(const keel_allocator *allocator, map *map)
{
    if (map->count)
        rebuild(allocator, map, map->count);
    else
        kw_map_release(allocator, map);
}

void kw_map_release(const keel_allocator *allocator, map *map)
{
    release(allocator, map->entries, map->capacity * sizeof(map_entry));
    *map = (struct map){0};
}
