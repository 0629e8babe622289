/* The growable array. Growing is separate from appending, so that callers reserve first and cannot fail
 * later. */
#ifndef KW_ARRAY_H
#define KW_ARRAY_H

#include "base/support.h"

#define ARRAY(T)         \
    struct {             \
        T *items;        \
        size_t count;    \
        size_t capacity; \
    }

#define ARRAY_EACH(item, array)                                                                            \
    for (__typeof__((array).items + 0) item = (array).items; item && item < (array).items + (array).count; \
         item++)

#define array_resize_(allocator, array, new_capacity)                                             \
    kw_array_resize(allocator, &(array)->items, &(array)->capacity, (array)->count, new_capacity, \
                    sizeof(__typeof__(*(array)->items)))

/* Makes room for `extra` more items. */
#define array_reserve(allocator, array, extra)                \
    (LIKELY((extra) <= (array)->capacity - (array)->count) || \
     array_resize_(allocator, array, kw_array_grown((array)->count, extra)))

#define array_append(array, item) ((array)->items[(array)->count++] = (item))

/* Takes out every item that equals `item`, and keeps the order of the rest. */
#define array_remove(array, item)                \
    do {                                         \
        size_t kept = 0;                         \
        ARRAY_EACH(other, *(array))              \
            if (*other != (item))                \
                (array)->items[kept++] = *other; \
        (array)->count = kept;                   \
    } while (0)

/* Gives back spare room, if there is memory to move into. */
#define array_shrink(allocator, array) ((void)array_resize_(allocator, array, (array)->count))

#define array_release(allocator, array) ((array)->count = 0, array_shrink(allocator, array))

size_t kw_array_grown(size_t count, size_t extra);
bool kw_array_resize(const keel_allocator *allocator, void *items, size_t *capacity, size_t count,
                     size_t new_capacity, size_t item_size);

/* For few items, or ones that are nearly in order. qsort may take memory behind the allocator's back. */
void kw_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *a, const void *b));

#endif
