/* An arena is a list of separate allocations rather than one carved-up block, so that the owner's allocator
 * and the sanitizers see the bounds of each. */
#include "base/arena.h"

#include "base/platform.h"
#include "base/report.h"

#include <stdalign.h>
#include <string.h>

#define FIRST_CAPACITY 4

typedef struct arena_block {
    struct arena_block *next;
    size_t size;
    max_align_t data[];
} arena_block;

static void release_nothing(void *block, size_t size, size_t alignment, void *context)
{
    (void)block, (void)size, (void)alignment, (void)context;
}

bool ks_allocator_complete(keel_scheduler_allocator *allocator, const keel_scheduler_error_handler *handler,
                           const char *call)
{
    if (!allocator->allocate && allocator->release)
        return ks_fail(handler, KEEL_SCHEDULER_ERROR_ARGUMENT,
                       "%s: the allocator has `release` but no `allocate`", call);
    if (!allocator->allocate)
        *allocator = (keel_scheduler_allocator){ks_heap_allocate, ks_heap_release, NULL};
    if (!allocator->release)
        allocator->release = release_nothing;
    return true;
}

void *ks_arena_allocate(arena *memory, size_t count, size_t size)
{
    size_t total = 0;
    arena_block *block = NULL;
    if (!__builtin_mul_overflow(count, size, &total) && !__builtin_add_overflow(total, sizeof *block, &total))
        block = memory->allocator.allocate(total, alignof(arena_block), memory->allocator.context);
    if (!block) {
        memory->exhausted = true;
        return NULL;
    }
    memset(block, 0, total);
    block->next = memory->blocks;
    block->size = total;
    memory->blocks = block;
    return block->data;
}

void *ks_arena_copy(arena *memory, const void *items, size_t count, size_t size)
{
    void *copy = ks_arena_allocate(memory, count, size);
    if (copy && count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

char *ks_arena_text(arena *memory, const char *text, size_t length)
{
    char *copy = ARENA_NEW(memory, char, length + 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}

void ks_arena_clear(arena *memory)
{
    while (memory->blocks) {
        arena_block *block = memory->blocks;
        memory->blocks = block->next;
        memory->allocator.release(block, block->size, alignof(arena_block), memory->allocator.context);
    }
    memory->exhausted = false;
}

void *ks_array_grow(arena *memory, void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t doubled = *capacity > 0 ? *capacity * 2 : FIRST_CAPACITY;
    size_t grown_capacity = needed > doubled ? needed : doubled;
    void *grown = ks_arena_allocate(memory, grown_capacity, size);
    if (!grown)
        return items;
    if (items)
        memcpy(grown, items, *capacity * size);
    *capacity = grown_capacity;
    return grown;
}
