/* Where full-size chunks come from and go back to. */
#ifndef KW_POOL_H
#define KW_POOL_H

#include "base/support.h"

/* Sizes are multiples of this, so that tables of about the same width share their blocks. */
enum {
    POOL_GRANULE = 1024
};

void kw_pool_retain(keel_chunk_pool *pool);
void *kw_pool_take(keel_chunk_pool *pool, size_t size, size_t alignment);
void kw_pool_give(keel_chunk_pool *pool, void *block, size_t size, size_t alignment);
void kw_pool_trim(keel_chunk_pool *pool);

#endif
