#include "arena.h"

enum {
    SMALLEST_BLOCK = 1024,
    LARGEST_BLOCK = 1 << 20
};

typedef struct arena_block {
    struct arena_block *next;
    size_t size;
} arena_block;

static bool add_block(arena *arena, size_t needed)
{
    size_t size = SMALLEST_BLOCK + (arena->taken < LARGEST_BLOCK ? arena->taken : LARGEST_BLOCK) + needed;
    arena_block *block = keel_allocator_allocate(&arena->allocator, sizeof *block + size, WORD_ALIGNMENT);
    if (!block)
        return false;
    *block = (arena_block){arena->blocks, sizeof *block + size};
    arena->blocks = block;
    arena->free = (unsigned char *)(block + 1);
    arena->room = size;
    return true;
}

void *kj_arena_take(arena *arena, size_t size, size_t alignment)
{
    if (size + alignment > arena->room && !add_block(arena, size + alignment))
        return NULL;
    size_t padding = (size_t)(0 - (uintptr_t)arena->free) & (alignment - 1);
    unsigned char *memory = arena->free + padding;
    arena->free = memory + size;
    arena->room -= padding + size;
    arena->taken += padding + size;
    return memset(memory, 0, size);
}

void kj_arena_release(arena *arena)
{
    for (const owned_value *owned = arena->owned; owned; owned = owned->next)
        owned->destroy(owned->value, owned->context);
    while (arena->blocks) {
        arena_block *block = arena->blocks;
        arena->blocks = block->next;
        keel_allocator_release(&arena->allocator, block, block->size, WORD_ALIGNMENT);
    }
    *arena = (struct arena){.allocator = arena->allocator};
}
