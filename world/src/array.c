#include "array.h"

enum {
    SMALLEST_CAPACITY = 4
};

size_t kw_array_grown(size_t count, size_t extra)
{
    size_t growth = larger(extra, larger(count, SMALLEST_CAPACITY));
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
