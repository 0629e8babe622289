/* Opening and leaving loops, what they forbid meanwhile, and batch lists. */
#include "fixture.h"

#include <setjmp.h>

static keel_query *several_batches(keel_world *world)
{
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    return keel_query_create(world, KEEL_TYPE(Healing));
}

static void assert_structure_is_locked(fixture *test, keel_query *query, keel_entity entity,
                                       keel_entity reserved)
{
    keel_world *world = test->world;
    cr_assert(keel_world_locked(world));
    assert_refused(keel_spawn(world), LOCKED, "spawn", "a loop is open");
    assert_refused(keel_despawn(world, entity), LOCKED, "despawn entity", "a loop is open");
    assert_refused(keel_remove(world, entity, Health), LOCKED, "remove Health from entity", "afterwards");
    assert_refused(keel_add(world, entity, Frozen), LOCKED, "add Frozen to entity");
    assert_refused(keel_set(world, entity, Body, 1), LOCKED, "Body", "entity", "a loop is open");
    assert_refused(keel_set_field(world, entity, Body, mass, 1), LOCKED, "Body", "entity", "a loop is open");
    assert_refused(keel_entity_apply(world, entity, NULL, 0), LOCKED, "edit entity");
    assert_refused(keel_clone(world, entity), LOCKED, "copy");
    assert_refused(keel_entity_spawn_reserved(world, reserved, NULL, 0), LOCKED, "spawn entity");
    assert_refused(keel_entity_unreserve(world, reserved), LOCKED, "unreserve entity");
    assert_refused(keel_spawn_many(world, NULL, 1), LOCKED, "spawn entities");
    assert_refused(keel_despawn_many(world, &entity, 1), LOCKED, "despawn entities");
    assert_refused(keel_add_many(world, &entity, 1, Frozen), LOCKED, "add Frozen");
    assert_refused(keel_remove_many(world, &entity, 1, Health), LOCKED, "remove Health");
    assert_refused(keel_despawn_all(query), LOCKED, "despawn by query");
    assert_refused(keel_set_all(query, KEEL_DEFAULT(Health)), LOCKED, "set by query");
    assert_refused(keel_add_all(query, Frozen), LOCKED, "add by query");
    assert_refused(keel_remove_all(query, Health), LOCKED, "remove by query");
    assert_refused(keel_world_trim(world), LOCKED, "trim");
    assert_refused(keel_world_clear(world), LOCKED, "clear");
    cr_assert_not(keel_world_destroy(world));
    assert_error(&test->errors, KEEL_ERROR_LOCKED, "destroy the world");
}

WORLD_TEST(loop, refuses_structural_changes_and_loses_no_row_or_write)
{
    keel_entity entities[4];
    spawn_numbered(world, LENGTH(entities), entities);
    keel_query *healing = keel_query_create(world, KEEL_TYPE(Healing));
    KEEL_BATCHES(Healing, batch, healing) {
        KEEL_ROWS(row, batch) {
            assert_structure_is_locked(test, healing, batch.entities[row], keel_entity_reserve(world));
            batch.health.points[row] += 10;
        }
    }
    for (size_t index = 0; index < LENGTH(entities); index++)
        cr_assert_eq(points_of(world, entities[index]), (int32_t)index + 10);
}

WORLD_TEST(loop, allows_changes_that_move_nothing)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Shield));
    KEEL_BATCHES(Healing, batch, keel_query_create(world, KEEL_TYPE(Healing))) {
        cr_assert(keel_set(world, entity, Health, 1) && batch.health.points[0] == 1);
        cr_assert(keel_set_field(world, entity, Health, most, 2) && batch.health.most[0] == 2);
        cr_assert(keel_set_many(world, batch.entities, batch.count, KEEL_VALUE(Shield, 3)));
        cr_assert(keel_add(world, entity, Health) && keel_enable(world, entity, Shield, false));
        cr_assert(keel_entity_set_name(world, entity, "named"));
        cr_assert(keel_query_create(world, KEEL_TYPE(Moving)));
    }
    cr_assert_str_eq(described(world, entity),
                     "\"named\" Health{points: 1, most: 2} Shield(off){strength: 3}");
}

static int32_t first_points(keel_query *healing)
{
    KEEL_BATCHES(Healing, batch, healing)
        return batch.health.points[0];
    return -1;
}

WORLD_TEST(loop, break_return_and_goto_release_it)
{
    keel_query *healing = several_batches(world);
    size_t batches = 0;
    KEEL_BATCHES(Healing, batch, healing) {
        batches++;
        break;
    }
    cr_assert(batches == 1 && !keel_world_locked(world));
    cr_assert(first_points(healing) == 0 && !keel_world_locked(world));
    KEEL_BATCHES(Healing, outer, healing)
        KEEL_BATCHES(Healing, inner, healing)
            goto left;
    cr_assert_fail("the loops had no batches");
left:
    cr_assert(keel_spawn(world));
}

WORLD_TEST(loop, is_closed_by_hand_after_a_longjmp)
{
    static keel_iterator loop;
    static jmp_buf escape;
    Healing batch;
    cr_assert(keel_iterator_open(&loop, several_batches(world), KEEL_TYPE(Healing)));
    if (!setjmp(escape))
        while (keel_iterator_next(&loop, &batch))
            longjmp(escape, 1);

    cr_assert(keel_world_locked(world));
    keel_iterator_close(&loop);
    keel_iterator_close(&loop);
    cr_assert_not(keel_iterator_next(&loop, &batch));
    cr_assert(keel_spawn(world));
}

WORLD_TEST(loop, nests_in_itself)
{
    keel_entity entities[3];
    spawn_numbered(world, LENGTH(entities), entities);
    keel_add(world, entities[1], Frozen);
    keel_query *healing = keel_query_create(world, KEEL_TYPE(Healing));
    KEEL_BATCHES(Healing, outer, healing) {
        KEEL_ROWS(i, outer)
            KEEL_BATCHES(Healing, inner, healing)
                KEEL_ROWS(j, inner)
                    inner.health.most[j] += outer.health.points[i];
        cr_assert(keel_world_locked(world));
    }
    cr_assert_str_eq(described(world, entities[2]), "Health{points: 2, most: 3}");
}

WORLD_TEST(loop, runs_to_its_end_when_its_query_is_destroyed)
{
    keel_query *healing = several_batches(world);
    size_t rows = 0;
    KEEL_BATCHES(Healing, batch, healing) {
        if (rows == 0)
            cr_assert(keel_query_destroy(healing));
        rows += batch.count;
    }
    cr_assert_eq(rows, SEVERAL_CHUNKS);

    healing = keel_query_create(world, KEEL_TYPE(Healing));
    keel_batch_list *list = keel_batch_list_create(healing);
    cr_assert(keel_batch_list_open(list, KEEL_TYPE(Healing)));
    keel_query_destroy(healing);
    Healing batch;
    cr_assert(keel_batch_list_get(list, 0, &batch) && batch.health.points[1] == 1);
    keel_batch_list_destroy(list);
}

WORLD_TEST(loop, queries_destroyed_in_one_do_not_pile_up)
{
    keel_query *healing = several_batches(world);
    size_t blocks = test->heap.blocks;
    KEEL_BATCHES(Healing, batch, healing)
        keel_query_destroy(keel_query_create(world, KEEL_TYPE(Healths)));
    cr_assert_eq(test->heap.blocks, blocks);

    keel_world_lock(world);
    keel_query_destroy(keel_query_create(world, KEEL_TYPE(Healths)));
    keel_world_unlock(world);
    cr_assert_eq(test->heap.blocks, blocks);
}

WORLD_TEST(loop, a_lock_forbids_the_same_until_each_is_undone)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_world_lock(world);
    keel_world_lock(world);
    keel_world_unlock(world);
    assert_structure_is_locked(test, keel_query_create(world, KEEL_TYPE(Healing)), entity,
                               keel_entity_reserve(world));
    assert_refused(keel_set(world, entity, Health, 1), LOCKED, "set Health on entity");
    keel_world_unlock(world);
    keel_world_unlock(world);
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "unlock", "not locked");
    cr_assert(keel_despawn(world, entity));
}

WORLD_TEST(loop, a_stray_unlock_does_not_open_it)
{
    KEEL_BATCHES(Healing, batch, several_batches(world)) {
        keel_world_unlock(world);
        assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "unlock", "not locked");
        assert_refused(keel_despawn(world, batch.entities[0]), LOCKED, "a loop is open");
    }
}

WORLD_TEST(loop, a_batch_list_has_the_batches_of_an_iterator)
{
    keel_query *healing = several_batches(world);
    keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Frozen));
    keel_batch_list *list = keel_batch_list_create(healing);
    cr_assert(keel_batch_list_open(list, KEEL_TYPE(Healing)) && keel_world_locked(world));
    assert_refused(keel_batch_list_open(list, KEEL_TYPE(Healing)), LIFECYCLE, "Healing", "already open");

    size_t index = 0;
    size_t rows = 0;
    Healing listed;
    KEEL_BATCHES(Healing, batch, healing) {
        cr_assert_eq(keel_batch_list_rows_before(list, index), rows);
        cr_assert(keel_batch_list_get(list, index++, &listed));
        cr_assert(listed.count == batch.count && listed.entities == batch.entities);
        cr_assert(listed.health.points == batch.health.points && listed.health.most == batch.health.most);
        rows += batch.count;
    }
    cr_assert_eq(keel_batch_list_count(list), index);
    cr_assert_eq(keel_batch_list_rows_before(list, index), SEVERAL_CHUNKS + 1);
    cr_assert_not(keel_batch_list_get(list, index, &listed));

    keel_batch_list_close(list);
    keel_batch_list_close(list);
    cr_assert_not(keel_world_locked(world));
    keel_batch_list_destroy(list);
}

WORLD_TEST(loop, a_batch_list_must_be_open_and_of_the_querys_type)
{
    keel_batch_list *list = keel_batch_list_create(several_batches(world));
    assert_refused(keel_batch_list_open(list, KEEL_TYPE(Healths)), TYPE, "query Healing",
                   "batches of Healths");
    assert_refused(keel_batch_list_get(list, 0, &(Healing){0}), LIFECYCLE, "Healing is not open");
    assert_refused(keel_batch_list_count(list), LIFECYCLE, "call keel_batch_list_open");
}

WORLD_TEST(loop, batch_lists_end_with_their_query_once_they_are_closed)
{
    several_batches(world);
    size_t blocks = test->heap.blocks;
    keel_query *healing = keel_query_create(world, KEEL_TYPE(Healing));
    keel_batch_list *lists[3];
    for (size_t index = 0; index < LENGTH(lists); index++)
        lists[index] = keel_batch_list_create(healing);
    keel_batch_list_destroy(lists[1]);

    cr_assert(keel_batch_list_open(lists[0], KEEL_TYPE(Healing)) && keel_query_destroy(healing));
    cr_assert(keel_batch_list_get(lists[0], 0, &(Healing){0}));
    keel_batch_list_close(lists[0]);
    cr_assert_eq(test->heap.blocks, blocks);
}
