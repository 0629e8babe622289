/* The pool keeps its lists inside the spare blocks themselves, so giving one back cannot fail. */
#include "storage/pool.h"

typedef struct spare {
    struct spare *next_alike;
    struct spare *next_shape; /* in the first block of each size and alignment */
    size_t size;
    size_t alignment;
} spare;

struct keel_chunk_pool {
    keel_allocator allocator;
    spare *shapes;
    uint32_t owners;
    bool lock;
};

keel_chunk_pool *keel_chunk_pool_create(const keel_chunk_pool_desc *desc)
{
    desc = desc ? desc : &(const keel_chunk_pool_desc){0};
    keel_chunk_pool *pool = allocate(&desc->allocator, sizeof *pool);
    if (!pool) {
        keel_error_report(&desc->on_error, KEEL_ERROR_MEMORY, "out of memory creating a chunk pool");
        return NULL;
    }
    pool->allocator = desc->allocator;
    pool->owners = 1;
    return pool;
}

void kw_pool_retain(keel_chunk_pool *pool)
{
    __atomic_add_fetch(&pool->owners, 1, __ATOMIC_RELAXED);
}

void keel_chunk_pool_destroy(keel_chunk_pool *pool)
{
    if (!pool || __atomic_sub_fetch(&pool->owners, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    kw_pool_trim(pool);
    keel_allocator allocator = pool->allocator;
    release(&allocator, pool, sizeof *pool);
}

static spare **find_shape(keel_chunk_pool *pool, size_t size, size_t alignment)
{
    spare **link = &pool->shapes;
    while (*link && ((*link)->size != size || (*link)->alignment != alignment))
        link = &(*link)->next_shape;
    return link;
}

void *kw_pool_take(keel_chunk_pool *pool, size_t size, size_t alignment)
{
    spin_lock(&pool->lock);
    spare **link = find_shape(pool, size, alignment);
    spare *block = *link;
    if (block && block->next_alike)
        block->next_alike->next_shape = block->next_shape;
    if (block)
        *link = block->next_alike ? block->next_alike : block->next_shape;
    spin_unlock(&pool->lock);
    return block ? block : keel_allocator_allocate(&pool->allocator, size, alignment);
}

void kw_pool_give(keel_chunk_pool *pool, void *block, size_t size, size_t alignment)
{
    spin_lock(&pool->lock);
    spare **link = find_shape(pool, size, alignment);
    *(spare *)block = (spare){*link, *link ? (*link)->next_shape : NULL, size, alignment};
    *link = block;
    spin_unlock(&pool->lock);
}

void kw_pool_trim(keel_chunk_pool *pool)
{
    spin_lock(&pool->lock);
    spare *shape = pool->shapes;
    pool->shapes = NULL;
    spin_unlock(&pool->lock);

    while (shape) {
        spare *block = shape;
        shape = shape->next_shape;
        while (block) {
            spare taken = *block;
            keel_allocator_release(&pool->allocator, block, taken.size, taken.alignment);
            block = taken.next_alike;
        }
    }
}
