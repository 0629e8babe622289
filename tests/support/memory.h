/* An allocator that counts, refuses on demand, and checks that it is used as keel_allocator says. */
#ifndef TESTS_SUPPORT_MEMORY_H
#define TESTS_SUPPORT_MEMORY_H

#include <keel/world/base.h>

#include <criterion/criterion.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Starts as zero. Any thread may allocate from it. */
typedef struct test_heap {
    atomic_size_t requests; /* ever, refused ones too */
    atomic_size_t refusals;
    atomic_size_t blocks; /* live */
    atomic_size_t bytes;  /* live */
    atomic_size_t misuses;
    atomic_size_t first_refused; /* request numbers, from 1 */
    atomic_size_t last_refused;
} test_heap;

/* Lies just before each block. */
typedef struct test_heap_label {
    const test_heap *heap;
    void *origin;
    size_t size;
    size_t alignment;
} test_heap_label;

enum {
    TEST_HEAP_FRESH_BYTE = 0xa5,
    TEST_HEAP_RELEASED_BYTE = 0xdd,
};

static inline void *test_heap_allocate(size_t size, size_t alignment, void *context)
{
    test_heap *heap = context;
    size_t request = ++heap->requests;
    if (size == 0 || alignment == 0 || alignment > KEEL_MAX_ALIGNMENT || (alignment & (alignment - 1)) != 0) {
        heap->misuses++;
        return NULL;
    }
    size_t slack = sizeof(test_heap_label) + (2 * alignment);
    bool refused = request >= heap->first_refused && request <= heap->last_refused;
    unsigned char *origin = refused || size > PTRDIFF_MAX - slack ? NULL : malloc(size + slack);
    if (!origin) {
        heap->refusals++;
        return NULL;
    }

    /* An odd multiple of the alignment, so that code which asks for too little cannot be lucky. */
    unsigned char *block = origin + sizeof(test_heap_label);
    block += (alignment - (uintptr_t)block) & ((2 * alignment) - 1);
    test_heap_label label = {heap, origin, size, alignment};
    memcpy(block - sizeof label, &label, sizeof label);
    memset(block, TEST_HEAP_FRESH_BYTE, (size_t)(origin + size + slack - block));
    heap->blocks++;
    heap->bytes += size;
    return block;
}

static inline void test_heap_release(void *block, size_t size, size_t alignment, void *context)
{
    test_heap *heap = context;
    unsigned char *bytes = block;
    test_heap_label label;
    memcpy(&label, bytes - sizeof label, sizeof label);
    bool overrun = bytes[label.size] != TEST_HEAP_FRESH_BYTE;
    if (overrun || label.heap != heap || label.size != size || label.alignment != alignment)
        heap->misuses++;
    heap->blocks--;
    heap->bytes -= label.size;
    memset(block, TEST_HEAP_RELEASED_BYTE, label.size);
    free(label.origin);
}

static inline keel_allocator test_heap_allocator(test_heap *heap)
{
    return (keel_allocator){test_heap_allocate, test_heap_release, heap};
}

/* Refuses the nth request from now (1: the next), and only that one. */
static inline void test_heap_fail_at(test_heap *heap, size_t nth)
{
    heap->first_refused = heap->requests + nth;
    heap->last_refused = heap->requests + nth;
}

/* Refuses the nth request from now, and all after it. */
static inline void test_heap_fail_from(test_heap *heap, size_t nth)
{
    heap->first_refused = heap->requests + nth;
    heap->last_refused = SIZE_MAX;
}

/* Stops refusing. Returns whether anything was refused since the last call. */
static inline bool test_heap_recover(test_heap *heap)
{
    heap->last_refused = 0;
    return atomic_exchange(&heap->refusals, 0) > 0;
}

/* Everything was given back, each block with the size and alignment that it was asked with. */
#define assert_heap_empty(heap)                                                                  \
    cr_assert((heap)->blocks == 0 && (heap)->misuses == 0, "%zu blocks leaked, and %zu misused", \
              (size_t)(heap)->blocks, (size_t)(heap)->misuses)

#endif
