/* The growable array and the byte buffer of libgame and its modules, on public API alone. */
#ifndef KEEL_SUPPORT_ARRAY_H
#define KEEL_SUPPORT_ARRAY_H

#include <keel/world.h>

#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum {
    WORD_ALIGNMENT = 8,
    CACHE_LINE = 64,
    SMALLEST_CAPACITY = 64
};

static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Zeroed memory. */
static inline void *allocate(const keel_allocator *allocator, size_t size, size_t alignment)
{
    void *block = keel_allocator_allocate(allocator, size, alignment);
    return block ? memset(block, 0, size) : NULL;
}

/* Bytes that hold values of any alignment. They move when the buffer grows, so keep offsets. */
typedef struct buffer {
    unsigned char *bytes;
    size_t size;
    size_t capacity;
    size_t alignment;
} buffer;

static inline void buffer_release(const keel_allocator *allocator, buffer *buffer)
{
    keel_allocator_release(allocator, buffer->bytes, buffer->capacity, buffer->alignment);
    *buffer = (struct buffer){0};
}

__attribute__((noinline, unused)) static bool buffer_grow(const keel_allocator *allocator, buffer *old,
                                                          size_t extra, size_t alignment)
{
    if (extra > SIZE_MAX / 4 - old->size)
        return false;
    buffer fresh = *old;
    fresh.alignment = fresh.alignment ? fresh.alignment : WORD_ALIGNMENT;
    fresh.alignment = alignment > fresh.alignment ? alignment : fresh.alignment;
    fresh.capacity = fresh.capacity ? fresh.capacity : SMALLEST_CAPACITY;
    while (fresh.capacity < align_up(old->size, alignment) + extra)
        fresh.capacity *= 2;
    fresh.bytes = keel_allocator_allocate(allocator, fresh.capacity, fresh.alignment);
    if (!fresh.bytes)
        return false;
    if (old->size)
        memcpy(fresh.bytes, old->bytes, old->size);
    buffer_release(allocator, old);
    *old = fresh;
    return true;
}

/* Makes room to append `extra` bytes at that alignment. */
static inline bool buffer_reserve(const keel_allocator *allocator, buffer *buffer, size_t extra,
                                  size_t alignment)
{
    size_t start = align_up(buffer->size, alignment);
    bool fits =
        alignment <= buffer->alignment && start <= buffer->capacity && extra <= buffer->capacity - start;
    return LIKELY(fits) || buffer_grow(allocator, buffer, extra, alignment);
}

/* Appends uninitialised bytes, for which there must be room. */
static inline void *buffer_append(buffer *buffer, size_t size, size_t alignment)
{
    size_t start = align_up(buffer->size, alignment);
    buffer->size = start + size;
    return buffer->bytes + start;
}

/* For items aligned to at most a word. */
#define ARRAY(T)         \
    struct {             \
        T *items;        \
        size_t count;    \
        size_t capacity; \
    }

#define ARRAY_EACH(item, array)                                                                            \
    for (__typeof__((array).items + 0) item = (array).items; item && item < (array).items + (array).count; \
         item++)

#define array_item_size(array) sizeof(__typeof__(*(array)->items))

/* Makes room for `extra` more items. */
#define array_reserve(allocator, array, extra)                                         \
    (LIKELY((extra) <= (array)->capacity - (array)->count) ||                          \
     array_grow(allocator, &(array)->items, &(array)->capacity, (array)->count, extra, \
                array_item_size(array)))

/* There must be room. */
#define array_append(array, item) ((array)->items[(array)->count++] = (item))

#define array_release(allocator, array)                                                                    \
    (keel_allocator_release(allocator, (void *)(array)->items, (array)->capacity * array_item_size(array), \
                            WORD_ALIGNMENT),                                                               \
     (void)memset(array, 0, sizeof *(array)))

__attribute__((noinline, unused)) static bool array_grow(const keel_allocator *allocator, void *items,
                                                         size_t *capacity, size_t count, size_t extra,
                                                         size_t item_size)
{
    if (extra > SIZE_MAX / 4 / item_size - count)
        return false;
    size_t grown = count + (extra > count ? extra : count);
    void *old = NULL;
    void *fresh = keel_allocator_allocate(allocator, grown * item_size, WORD_ALIGNMENT);
    if (!fresh)
        return false;
    memcpy(&old, items, sizeof old);
    if (count)
        memcpy(fresh, old, count * item_size);
    keel_allocator_release(allocator, old, *capacity * item_size, WORD_ALIGNMENT);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = grown;
    return true;
}

#endif
