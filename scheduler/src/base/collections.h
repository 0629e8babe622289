/* The library's hash map, priority queue and graph. */
#ifndef KS_COLLECTIONS_H
#define KS_COLLECTIONS_H

#include "base/arena.h"

/* From any 64-bit key to a pointer that is not NULL. Zero is an empty map. */
typedef struct map {
    struct map_slot *slots;
    size_t count;
    size_t capacity;
} map;

void *ks_map_find(const map *entries, uint64_t key);
bool ks_map_put(map *entries, arena *memory, uint64_t key, void *value);

/* Yields the greatest item first. Its owner provides room for all the items that it will ever hold. */
typedef struct heap {
    uint64_t *items;
    size_t count;
} heap;

void ks_heap_push(heap *queue, uint64_t item);
uint64_t ks_heap_pop(heap *queue);

typedef struct edge {
    uint32_t from;
    uint32_t to;
} edge;

typedef ARRAY(edge) edge_array;

/* The neighbours of node n are nodes[first[n]] up to, but not including, nodes[first[n + 1]]. */
typedef struct adjacency {
    size_t *first;
    uint32_t *nodes;
} adjacency;

typedef enum direction {
    SUCCESSORS,
    PREDECESSORS,
} direction;

/* Neighbours keep the order of their edges. */
bool ks_adjacency_build(adjacency *graph, arena *memory, const edge_array *edges, uint32_t node_count,
                        direction neighbours);

static inline uint32_t neighbour_count(const adjacency *graph, uint32_t node)
{
    return (uint32_t)(graph->first[node + 1] - graph->first[node]);
}

#endif
