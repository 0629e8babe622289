#include "base/array.h"

enum {
    LEAST_GROWTH = 4
};

size_t kw_array_grown(size_t count, size_t extra)
{
    size_t growth = larger(extra, larger(count, LEAST_GROWTH));
    return growth > SIZE_MAX - count ? SIZE_MAX : count + growth;
}

bool kw_array_resize(const keel_allocator *allocator, void *items, size_t *capacity, size_t count,
                     size_t new_capacity, size_t item_size)
{
    if (new_capacity == *capacity)
        return true;
    if (new_capacity > SIZE_MAX / 2 / item_size)
        return false;

    void *old = NULL;
    void *fresh = NULL;
    memcpy(&old, items, sizeof old);
    if (new_capacity) {
        fresh = keel_allocator_allocate(allocator, new_capacity * item_size, WORD_ALIGNMENT);
        if (!fresh)
            return false;
        if (count)
            memcpy(fresh, old, count * item_size);
    }
    release(allocator, old, *capacity * item_size);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = new_capacity;
    return true;
}

static void swap_bytes(unsigned char *a, unsigned char *b, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        unsigned char byte = a[at];
        a[at] = b[at];
        b[at] = byte;
    }
}

void kw_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *a, const void *b))
{
    unsigned char *first = items;
    for (size_t index = 1; index < count; index++)
        for (unsigned char *item = first + index * item_size;
             item > first && compare(item - item_size, item) > 0; item -= item_size)
            swap_bytes(item - item_size, item, item_size);
}
