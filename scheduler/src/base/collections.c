/* A linear-probing hash map, a binary heap, and adjacency lists packed into one array. */
#include "base/collections.h"

#define FIRST_MAP_CAPACITY 16
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)
#define HALF_WORD_BITS 32

typedef struct map_slot {
    uint64_t key;
    void *value;
} map_slot;

/* Keys are often addresses, or differ only in their high bits, so every bit must reach the low ones. */
static size_t scramble(uint64_t key)
{
    key = (key ^ key >> HALF_WORD_BITS) * GOLDEN_RATIO;
    return (size_t)(key ^ key >> HALF_WORD_BITS);
}

static map_slot *slot_for(const map *entries, uint64_t key)
{
    size_t mask = entries->capacity - 1;
    size_t index = scramble(key) & mask;
    while (entries->slots[index].value && entries->slots[index].key != key)
        index = (index + 1) & mask;
    return &entries->slots[index];
}

static bool grow_map(map *entries, arena *memory)
{
    map grown = *entries;
    grown.capacity = entries->capacity > 0 ? entries->capacity * 2 : FIRST_MAP_CAPACITY;
    grown.slots = ARENA_NEW(memory, map_slot, grown.capacity);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < entries->capacity; i++) {
        if (entries->slots[i].value)
            *slot_for(&grown, entries->slots[i].key) = entries->slots[i];
    }
    *entries = grown;
    return true;
}

void *ks_map_find(const map *entries, uint64_t key)
{
    return entries->capacity > 0 ? slot_for(entries, key)->value : NULL;
}

bool ks_map_put(map *entries, arena *memory, uint64_t key, void *value)
{
    if (entries->count >= entries->capacity / 2 && !grow_map(entries, memory))
        return false;
    map_slot *slot = slot_for(entries, key);
    if (!slot->value)
        entries->count++;
    *slot = (map_slot){key, value};
    return true;
}

void ks_heap_push(heap *queue, uint64_t item)
{
    size_t hole = queue->count++;
    while (hole > 0 && queue->items[(hole - 1) / 2] < item) {
        queue->items[hole] = queue->items[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    queue->items[hole] = item;
}

uint64_t ks_heap_pop(heap *queue)
{
    uint64_t *items = queue->items;
    size_t count = --queue->count;
    uint64_t greatest = items[0];
    uint64_t last = items[count];
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        if (child + 1 < count && items[child + 1] > items[child])
            child++;
        if (items[child] <= last)
            break;
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = last;
    return greatest;
}

static edge oriented(edge original, direction neighbours)
{
    return neighbours == SUCCESSORS ? original : (edge){original.to, original.from};
}

bool ks_adjacency_build(adjacency *graph, arena *memory, const edge_array *edges, uint32_t node_count,
                        direction neighbours)
{
    graph->first = ARENA_NEW(memory, size_t, (size_t)node_count + 1);
    graph->nodes = ARENA_NEW(memory, uint32_t, edges->count);
    if (!graph->first || !graph->nodes)
        return false;

    /* A counting sort: each entry of `first` starts at its list's end, and the lists are filled backwards. */
    for (size_t i = 0; i < edges->count; i++)
        graph->first[oriented(edges->items[i], neighbours).from]++;
    for (uint32_t node = 0; node < node_count; node++)
        graph->first[node + 1] += graph->first[node];
    for (size_t i = edges->count; i-- > 0;) {
        edge next = oriented(edges->items[i], neighbours);
        graph->nodes[--graph->first[next.from]] = next.to;
    }
    return true;
}
