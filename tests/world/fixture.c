/* The world that tests start from, and the hooks of Owned. */
#include "fixture.h"

enum {
    DESCRIPTION_CAPACITY = 512,
    MOST_YIELDED = 32,
};

ledger *owned_ledger(void)
{
    static ledger only;
    return &only;
}

int32_t *own(int32_t number)
{
    int32_t *block = malloc(sizeof *block);
    if (!block)
        abort();
    *block = number;
    owned_ledger()->live++;
    return block;
}

static bool copy_owned(void *to, const void *from, void *context)
{
    (void)context;
    if (++owned_ledger()->copies == owned_ledger()->failing_copy)
        return false;
    const Owned *original = from;
    ((Owned *)to)->number = own(original->number ? *original->number : 0);
    return true;
}

static void destroy_owned(void *value, void *context)
{
    (void)context;
    free(((Owned *)value)->number);
    ((Owned *)value)->number = NULL;
    owned_ledger()->live--;
}

const keel_hooks owned_hooks = {.copy = copy_owned, .destroy = destroy_owned};

int32_t number_of(const keel_world *world, keel_entity entity)
{
    Owned owned = {0};
    cr_assert(keel_get(world, entity, Owned, &owned));
    return owned.number ? *owned.number : INT32_MIN;
}

int32_t points_of(const keel_world *world, keel_entity entity)
{
    Health health = {0};
    cr_assert(keel_get(world, entity, Health, &health));
    return health.points;
}

void spawn_numbered(keel_world *world, size_t count, keel_entity *spawned)
{
    for (size_t index = 0; index < count; index++) {
        keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, (int32_t)index));
        cr_assert(entity);
        if (spawned)
            spawned[index] = entity;
    }
}

const char *described(const keel_world *world, keel_entity entity)
{
    static char text[DESCRIPTION_CAPACITY];
    cr_assert_lt(keel_entity_format(world, entity, text, sizeof text), sizeof text);
    const char *space = strchr(text, ' ');
    return space ? space + 1 : "";
}

keel_world *fixture_world(fixture *test, keel_world_desc desc)
{
    desc.allocator = test_heap_allocator(&test->heap);
    desc.on_error = error_log_handler(&test->errors);
    return keel_world_create(&desc);
}

void fixture_run(void (*body)(fixture *test, keel_world *world))
{
    static fixture test;
    test.world = fixture_world(&test, (keel_world_desc){0});
    cr_assert(test.world);
    body(&test, test.world);
    cr_assert_not(keel_world_locked(test.world));
    keel_world_destroy(test.world);
    assert_no_error(&test.errors);
    assert_heap_empty(&test.heap);
    cr_assert_eq(owned_ledger()->live, 0, "%ld more values were made than destroyed", owned_ledger()->live);
}

uint64_t fixture_expect_refusal(fixture *test)
{
    assert_no_error(&test->errors);
    return keel_world_hash(test->world);
}

bool fixture_was_refused(fixture *test, uint64_t hash, bool succeeded, keel_error_code code,
                         const char *const *fragments)
{
    return error_log_take(&test->errors, code, fragments) && !succeeded &&
           keel_world_hash(test->world) == hash;
}

bool yields(keel_query *query, const keel_entity *expected)
{
    keel_entity found[MOST_YIELDED];
    size_t count = keel_query_entities(query, found, LENGTH(found));
    for (size_t index = 0; index < count; index++)
        if (index == LENGTH(found) || found[index] != expected[index])
            return false;
    return expected[count] == KEEL_NULL_ENTITY;
}
