/* Small things that every file uses. Symbols that the library's files share are prefixed kw_. */
#ifndef KW_SUPPORT_H
#define KW_SUPPORT_H

#include "base/error.h"

#include <keel/world.h>

#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Stops a loop from being vectorised, where it is so short that the set-up would cost more than the loop. */
#define KEEP_SCALAR() __asm__("")

/* For the steps of a fast path, and for what it falls back on. */
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline)) static

/* Four bytes of any type, at any address. */
typedef uint32_t __attribute__((may_alias, aligned(1))) any_word;

enum {
    WORD = sizeof(any_word),
    WORD_ALIGNMENT = 8,
    CACHE_LINE = 64
};

static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

INLINE keel_entity make_entity(uint32_t slot, uint32_t generation)
{
    return (keel_entity)generation << 32 | slot;
}

/* Zeroed memory for the library's own structs. */
static inline void *allocate(const keel_allocator *allocator, size_t size)
{
    void *block = keel_allocator_allocate(allocator, size, WORD_ALIGNMENT);
    return block ? memset(block, 0, size) : NULL;
}

static inline void release(const keel_allocator *allocator, void *block, size_t size)
{
    keel_allocator_release(allocator, block, size, WORD_ALIGNMENT);
}

/* One step of every hash. It is a bijection of each argument, so one changed word always changes the
 * result. */
static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u + 0x6a09e667f3bcc909u;
    return hash ^ (hash >> 29);
}

/* For a word whose top bits are data. After one step, a change in those is a fixed pattern that the next word
 * could cancel. */
static inline uint64_t mix_wide(uint64_t hash, uint64_t word)
{
    return mix(mix(hash, word), 0);
}

/* For sections of a few instructions that threads rarely meet in; libworld has no thread library. */
static inline void spin_lock(bool *lock)
{
    while (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE))
        while (__atomic_load_n(lock, __ATOMIC_RELAXED))
            continue;
}

static inline void spin_unlock(bool *lock)
{
    __atomic_clear(lock, __ATOMIC_RELEASE);
}

/* Stack space for one value of a type with hooks, at any alignment. */
typedef struct value_room {
    unsigned char bytes[KEEL_MAX_HOOKED_SIZE + KEEL_MAX_ALIGNMENT];
} value_room;

static inline void *room_for(value_room *room, const keel_type *type)
{
    return room->bytes + (-(uintptr_t)room->bytes & (type->alignment - 1));
}

#endif
