/* Taking objects and putting them back. */
#include "object_pool.h"

#include "support/module.h"
#include "support/splitmix.h"

enum {
    FIRST_LOAN_CAPACITY = 16
};

#define FAIL(pool, code, ...) \
    keel_error_report(HANDLER_OF((pool)->shelf->game, (pool)->call), KEEL_ERROR_##code, __VA_ARGS__)

static void lock(shelf *shelf)
{
    while (__atomic_test_and_set(&shelf->lock, __ATOMIC_ACQUIRE))
        continue;
}

static void unlock(shelf *shelf)
{
    __atomic_clear(&shelf->lock, __ATOMIC_RELEASE);
}

static size_t home_of(const shelf *shelf, const void *object)
{
    return (size_t)splitmix((uintptr_t)object) & (shelf->loan_capacity - 1);
}

/* The object's slot, or the empty one where it would go. */
static loan *slot_of(const shelf *shelf, const void *object)
{
    size_t index = home_of(shelf, object);
    while (shelf->loans[index].object && shelf->loans[index].object != object)
        index = (index + 1) & (shelf->loan_capacity - 1);
    return &shelf->loans[index];
}

static bool grow_loans(shelf *shelf)
{
    const keel_allocator *allocator = keel_game_allocator(shelf->game);
    loan *old = shelf->loans;
    size_t old_capacity = shelf->loan_capacity;
    size_t capacity = old_capacity ? 2 * old_capacity : FIRST_LOAN_CAPACITY;
    loan *fresh = capacity <= SIZE_MAX / 4 / sizeof *fresh
                      ? allocate(allocator, capacity * sizeof *fresh, WORD_ALIGNMENT)
                      : NULL;
    if (!fresh)
        return false;
    shelf->loans = fresh;
    shelf->loan_capacity = capacity;
    for (size_t index = 0; index < old_capacity; index++)
        if (old[index].object)
            *slot_of(shelf, old[index].object) = old[index];
    keel_allocator_release(allocator, old, old_capacity * sizeof *old, WORD_ALIGNMENT);
    return true;
}

/* Makes sure that with one more object, all can be out at once, and as many kept as may be. */
static bool reserve_object(shelf *shelf)
{
    size_t room = shelf->desc.keep - shelf->kept.count;
    room = room <= shelf->loan_count ? room : shelf->loan_count + 1;
    return array_reserve(keel_game_allocator(shelf->game), &shelf->kept, room) &&
           (shelf->loan_count + shelf->kept.count < shelf->loan_capacity / 2 || grow_loans(shelf));
}

/* Lends a new object or, for NULL, a kept one. NULL if there is none, or no memory. */
static void *lend(const keel_object_pool *pool, void *object)
{
    shelf *shelf = pool->shelf;
    lock(shelf);
    if (!object && shelf->kept.count)
        object = shelf->kept.items[--shelf->kept.count];
    else if (object && !reserve_object(shelf))
        object = NULL;
    if (object) {
        const char *taker = pool->call ? keel_call_name(pool->call) : NULL;
        *slot_of(shelf, object) = (loan){object, taker, shelf->loans_made++};
        shelf->loan_count++;
    }
    unlock(shelf);
    return object;
}

/* Moves later loans of the same run up, so that no search stops short at the gap. */
static bool end_loan(shelf *shelf, const void *object)
{
    const loan *ended = shelf->loan_count ? slot_of(shelf, object) : NULL;
    if (!ended || !ended->object)
        return false;
    size_t mask = shelf->loan_capacity - 1;
    size_t gap = (size_t)(ended - shelf->loans);
    for (size_t index = (gap + 1) & mask; shelf->loans[index].object; index = (index + 1) & mask) {
        if (((index - home_of(shelf, shelf->loans[index].object)) & mask) >= ((index - gap) & mask)) {
            shelf->loans[gap] = shelf->loans[index];
            gap = index;
        }
    }
    shelf->loans[gap].object = NULL;
    shelf->loan_count--;
    return true;
}

static void free_object(const shelf *shelf, void *object)
{
    keel_allocator_release(keel_game_allocator(shelf->game), object, shelf->type->size,
                           shelf->type->alignment);
}

static void destroy_object(const shelf *shelf, void *object)
{
    if (shelf->desc.destroy)
        shelf->desc.destroy(object, shelf->desc.context);
    free_object(shelf, object);
}

static void *lend_new(const keel_object_pool *pool)
{
    const shelf *shelf = pool->shelf;
    const keel_type *type = shelf->type;
    void *object = keel_allocator_allocate(keel_game_allocator(shelf->game), type->size, type->alignment);
    if (object) {
        keel_value_copy(type, object, NULL, NULL);
        if (shelf->desc.create && !shelf->desc.create(object, shelf->desc.context)) {
            free_object(shelf, object);
            (void)FAIL(pool, CALLBACK, "cannot take a %s: its pool's `create` failed", type->name);
            return NULL;
        }
        if (lend(pool, object))
            return object;
        destroy_object(shelf, object);
    }
    (void)FAIL(pool, MEMORY, "out of memory taking a %s from its pool", type->name);
    return NULL;
}

void *keel_object_pool_take(keel_object_pool *pool, const keel_type *type)
{
    if (!pool) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot take an object: the pool is NULL");
        return NULL;
    }
    const shelf *shelf = pool->shelf;
    uint64_t key = keel_type_key(type);
    if (key != keel_type_key(shelf->type)) {
        (void)FAIL(pool, TYPE, "cannot take a %s from the pool of %s", key ? type->name : "malformed type",
                   shelf->type->name);
        return NULL;
    }

    void *object = lend(pool, NULL);
    object = object ? object : lend_new(pool);
    if (object && shelf->desc.reset)
        shelf->desc.reset(object, shelf->desc.context);
    else if (object)
        keel_value_copy(shelf->type, object, NULL, NULL);
    return object;
}

static bool is_kept(const shelf *shelf, const void *object)
{
    ARRAY_EACH(kept, shelf->kept)
        if (*kept == object)
            return true;
    return false;
}

bool keel_object_pool_put(keel_object_pool *pool, void *object)
{
    if (!pool)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot put an object back: the pool is NULL");
    if (!object)
        return true;

    shelf *shelf = pool->shelf;
    lock(shelf);
    bool was_out = end_loan(shelf, object);
    bool twice = !was_out && is_kept(shelf, object);
    bool keeps = was_out && shelf->kept.count < shelf->desc.keep;
    if (keeps)
        array_append(&shelf->kept, object);
    unlock(shelf);

    if (!was_out)
        return FAIL(pool, ARGUMENT, "cannot put an object into the pool of %s: %s", shelf->type->name,
                    twice ? "it has been put back already"
                          : "it did not come from there, or has been put back and destroyed");
    if (!keeps)
        destroy_object(shelf, object);
    return true;
}

void kg_shelf_release(shelf *shelf)
{
    const loan *oldest = NULL;
    for (size_t index = 0; index < shelf->loan_capacity; index++) {
        const loan *each = &shelf->loans[index];
        if (!each->object)
            continue;
        oldest = oldest && oldest->order < each->order ? oldest : each;
        destroy_object(shelf, each->object);
    }
    if (oldest)
        keel_error_report(keel_game_error_handler(shelf->game), KEEL_ERROR_LIFECYCLE,
                          "the pool of %s still has %zu out, the oldest taken by %s; put objects back before "
                          "the game is destroyed",
                          shelf->type->name, shelf->loan_count, oldest->taker ? oldest->taker : "the host");

    const keel_allocator *allocator = keel_game_allocator(shelf->game);
    ARRAY_EACH(kept, shelf->kept)
        destroy_object(shelf, *kept);
    array_release(allocator, &shelf->kept);
    keel_allocator_release(allocator, shelf->loans, shelf->loan_capacity * sizeof(loan), WORD_ALIGNMENT);
}
