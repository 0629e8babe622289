/* Loops that call a function, and the shortcuts of bulk calls. */
#include "fixture.h"

typedef struct visitor {
    keel_world *world;
    Healing batch;
    size_t rows;
    keel_query *looking;
    bool unlocked;
} visitor;

static void heal(void *context)
{
    visitor *visitor = context;
    KEEL_ROWS(i, visitor->batch)
        visitor->batch.health.points[i]++;
    visitor->rows += visitor->batch.count;
    visitor->unlocked |= !keel_world_locked(visitor->world);
}

WORLD_TEST(each, visits_every_batch_with_the_world_locked)
{
    keel_entity entities[SEVERAL_CHUNKS];
    spawn_numbered(world, SEVERAL_CHUNKS, entities);
    keel_add(world, entities[7], Frozen);
    keel_query *query = keel_query_create(world, KEEL_TYPE(Healing));
    visitor visitor = {.world = world};
    cr_assert(keel_query_each(query, &visitor.batch, heal, &visitor));
    keel_world_lock(world);
    cr_assert(keel_query_each(query, &visitor.batch, heal, &visitor));
    keel_world_unlock(world);

    cr_assert(visitor.rows == (size_t)2 * SEVERAL_CHUNKS && !visitor.unlocked);
    for (int32_t number = 0; number < SEVERAL_CHUNKS; number++)
        cr_assert_eq(points_of(world, entities[number]), number + 2);
}

KEEL_QUERY(Hurt, (changed, Health));

static size_t look(keel_query *hurt)
{
    size_t rows = 0;
    KEEL_BATCHES(Hurt, batch, hurt)
        rows += batch.count;
    return rows;
}

static void look_then_heal(void *context)
{
    look(((visitor *)context)->looking);
    heal(context);
}

WORLD_TEST(each, a_write_after_a_look_from_inside_is_still_news)
{
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    visitor visitor = {.world = world, .looking = keel_query_create(world, KEEL_TYPE(Hurt))};
    keel_world_lock(world);
    keel_query_each(keel_query_create(world, KEEL_TYPE(Healing)), &visitor.batch, look_then_heal, &visitor);
    keel_world_unlock(world);
    cr_assert_eq(look(visitor.looking), SEVERAL_CHUNKS);
}

static void unlock_and_clear(void *world)
{
    keel_world_unlock(world);
    keel_world_clear(world);
}

WORLD_TEST(each, stops_if_its_lock_is_taken_away)
{
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_query *query = keel_query_create(world, KEEL_TYPE(Healing));
    Healing batch;
    keel_world_lock(world);
    cr_assert_not(keel_query_each(query, &batch, unlock_and_clear, world));
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "unlocked from inside");
}

WORLD_TEST(each, refuses_what_is_missing)
{
    keel_query *query = keel_query_create(world, KEEL_TYPE(Healing));
    visitor visitor = {.world = world};
    cr_assert_not(keel_query_each(query, NULL, heal, &visitor));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "Healing", "NULL");
    const keel_visit visits[KEEL_MAX_VISITS + 1] = {{query, &visitor.batch, heal, &visitor}};
    cr_assert_not(keel_query_each_fused(visits, LENGTH(visits)));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "33 visits");
    cr_assert(keel_query_each_fused(visits, 1) && keel_query_each_fused(NULL, 0));
}

WORLD_TEST(each, get_many_reads_across_tables_and_past_the_dead)
{
    enum {
        COUNT = 300
    };
    keel_entity entities[COUNT];
    spawn_numbered(world, COUNT, entities);
    for (size_t index = 0; index < COUNT; index++) {
        if (index % 50 == 9)
            keel_add(world, entities[index], Frozen);
        if (index % 70 == 1)
            keel_despawn(world, entities[index]);
        if (index % 70 == 2)
            keel_remove(world, entities[index], Health);
        if (index % 70 == 35)
            entities[index] = UINT64_MAX;
        keel_world_prefetch(world, entities[index], entities[index]);
    }

    Health healths[COUNT] = {0};
    bool found[COUNT];
    size_t expected = 0;
    size_t total = keel_get_many(world, entities, COUNT, Health, healths, found);
    for (size_t index = 0; index < COUNT; index++) {
        cr_assert_eq(found[index], keel_has(world, entities[index], Health));
        cr_assert_eq(healths[index].points, found[index] ? (int32_t)index : 0);
        expected += found[index];
    }
    cr_assert(total == expected && total < COUNT);
}

KEEL_COMPONENT(Quad, (float, a), (float, b), (float, c), (float, d));

/* Three tables, of which one has the component that is to be set, and all have rows that are switched off. */
static void populate(keel_world *world)
{
    keel_world_register(world, KEEL_TYPE(Quad));
    for (int32_t number = 0; number < 3 * SEVERAL_CHUNKS; number++) {
        keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, number), KEEL_VALUE(Shield, -number));
        keel_enable(world, entity, Shield, number % 5);
        if (number % 3 == 1)
            keel_set(world, entity, Quad, 1, 2, 3, 4);
        if (number % 3 == 2)
            keel_set(world, entity, Body, number, 1);
        if (number % 1000 == 0)
            keel_entity_set_name(world, entity, "named");
    }
}

WORLD_TEST(each, a_change_by_query_is_the_single_calls_in_order)
{
    enum {
        COUNT = 3 * SEVERAL_CHUNKS
    };
    static keel_entity entities[COUNT];
    static Quad quads[COUNT];
    for (size_t index = 0; index < COUNT; index++)
        quads[index] = (Quad){(float)index, 1, (float)index / 2, -1};
    keel_world *twin = fixture_world(test, (keel_world_desc){0});
    populate(world);
    populate(twin);
    keel_query *query = keel_query_create(world, KEEL_TYPE(Healths));

    for (int step = 0; step < 4; step++) {
        cr_assert_eq(keel_query_entities(query, entities, COUNT), COUNT);
        cr_assert(step == 0   ? keel_set_all(query, KEEL_ARRAY(Quad, quads))
                  : step == 1 ? keel_remove_all(query, Body)
                  : step == 2 ? keel_add_all(query, Body)
                              : keel_despawn_all(query));
        for (size_t index = 0; index < COUNT; index++)
            cr_assert(step == 0   ? keel_set_from(twin, entities[index], Quad, &quads[index])
                      : step == 1 ? keel_remove(twin, entities[index], Body)
                      : step == 2 ? keel_add(twin, entities[index], Body)
                                  : keel_despawn(twin, entities[index]));
        keel_difference difference;
        cr_assert_not(keel_world_diff(world, twin, &difference), "step %d: %s", step, difference.text);
        cr_assert_eq(keel_world_hash(world), keel_world_hash(twin));
    }
    keel_world_destroy(twin);
}
