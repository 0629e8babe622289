/* Memory that is all given back at once, with the values in it that have hooks. */
#ifndef KJ_ARENA_H
#define KJ_ARENA_H

#include "common.h"

/* Starts as zero, but for its allocator. It may be moved. */
typedef struct arena {
    keel_allocator allocator;
    struct arena_block *blocks;
    struct owned_value *owned;
    unsigned char *free;
    size_t room;
    size_t taken;
} arena;

/* Lies in the arena that lists it. */
typedef struct owned_value {
    struct owned_value *next;
    void (*destroy)(void *value, void *context);
    void *value;
    void *context;
} owned_value;

/* Zeroed memory, or NULL with no report. */
void *kj_arena_take(arena *arena, size_t size, size_t alignment);
void kj_arena_release(arena *arena);

#endif
