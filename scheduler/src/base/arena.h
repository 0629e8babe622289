/* Memory that is released all at once, and growable arrays in it. Nothing that a scheduler keeps is ever
 * removed, so no other kind of ownership is needed. */
#ifndef KS_ARENA_H
#define KS_ARENA_H

#include <keel/scheduler/base.h>

typedef struct arena {
    keel_scheduler_allocator allocator;
    struct arena_block *blocks;
    bool exhausted; /* an allocation has failed since the last clear, so several can be checked at once */
} arena;

/* Fills in the default for a zeroed allocator. Reports one that has only half of its functions. */
bool ks_allocator_complete(keel_scheduler_allocator *allocator, const keel_scheduler_error_handler *handler,
                           const char *call);

/* Zeroed. NULL only on failure, even for a count of 0. */
void *ks_arena_allocate(arena *memory, size_t count, size_t size);
void *ks_arena_copy(arena *memory, const void *items, size_t count, size_t size);
char *ks_arena_text(arena *memory, const char *text, size_t length);
void ks_arena_clear(arena *memory);

#define ARENA_NEW(memory, type, count) ((type *)ks_arena_allocate(memory, count, sizeof(type)))

#define ARRAY(type)      \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Returns the items' new place and raises `capacity`; or, on failure, their old place. */
void *ks_array_grow(arena *memory, void *items, size_t *capacity, size_t needed, size_t size);

#define ARRAY_HAS_ROOM(array, extra) ((array).capacity - (array).count >= (extra))

#define ARRAY_RESERVE(memory, array, extra)                                                            \
    (ARRAY_HAS_ROOM(array, extra) ||                                                                   \
     ((array).items = ks_array_grow(memory, (array).items, &(array).capacity, (array).count + (extra), \
                                    sizeof(__typeof__(*(array).items))),                               \
      ARRAY_HAS_ROOM(array, extra)))

/* Room must have been reserved. */
#define ARRAY_APPEND(array, item) ((array).items[(array).count++] = (item))

#define ARRAY_PUSH(memory, array, item) (ARRAY_RESERVE(memory, array, 1) && (ARRAY_APPEND(array, item), true))

#endif
