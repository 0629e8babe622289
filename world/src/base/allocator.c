/* Reaching the owner's allocator, or the C library's. */
#include <keel/world/base.h>

#include <stdlib.h>

#ifdef _WIN32
#include <malloc.h>
#endif

static void *heap_allocate(size_t size, size_t alignment)
{
#ifdef _WIN32
    return _aligned_malloc(size, alignment);
#else
    if (alignment <= _Alignof(void *))
        return malloc(size);
    size_t rounded = (size + alignment - 1) & ~(alignment - 1);
    return rounded < size ? NULL : aligned_alloc(alignment, rounded);
#endif
}

void *keel_allocator_allocate(const keel_allocator *allocator, size_t size, size_t alignment)
{
    size = size ? size : 1;
    if (allocator && allocator->allocate)
        return allocator->allocate(size, alignment, allocator->context);
    return heap_allocate(size, alignment);
}

void keel_allocator_release(const keel_allocator *allocator, void *block, size_t size, size_t alignment)
{
    if (!block)
        return;
    if (allocator && allocator->allocate) {
        if (allocator->release)
            allocator->release(block, size ? size : 1, alignment, allocator->context);
        return;
    }
#ifdef _WIN32
    _aligned_free(block);
#else
    free(block);
#endif
}
