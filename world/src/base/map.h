/* The hash map, from 64-bit keys to non-null pointers: open addressing, at most half full. */
#ifndef KW_MAP_H
#define KW_MAP_H

#include "base/support.h"

typedef struct map_entry {
    uint64_t key;
    void *value;
} map_entry;

typedef struct map {
    map_entry *entries;
    size_t count;
    size_t capacity;
} map;

static inline size_t map_home(const map *map, uint64_t key)
{
    return (size_t)((key * 0x9e3779b97f4a7c15u) >> 32) & (map->capacity - 1);
}

/* The key's entry, or the vacant one where it would go. */
static inline map_entry *map_probe(const map *map, uint64_t key)
{
    size_t at = map_home(map, key);
    while (map->entries[at].key != key && map->entries[at].value)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static inline void *map_get(const map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : NULL;
}

bool kw_map_reserve(const keel_allocator *allocator, map *map, size_t extra);
/* Inserts or replaces. Room must be reserved. */
void kw_map_put(map *map, uint64_t key, void *value);
void kw_map_remove(map *map, uint64_t key);
void kw_map_clear(map *map);
void kw_map_shrink(const keel_allocator *allocator, map *map);
void kw_map_release(const keel_allocator *allocator, map *map);

#endif
