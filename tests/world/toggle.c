/* Components that are switched off without moving. */
#include "fixture.h"

KEEL_QUERY(Shielded, (write, Shield, shield));
KEEL_QUERY(Unshielded, (with, Health), (without, Shield));
KEEL_QUERY(Noticeable, (any_of, Shield, Visible));
KEEL_QUERY(MaybeShielded, (read, Health, health), (optional_read, Shield, shield),
           (optional_read, Visible, visible));

static void spawn_shielded(keel_world *world, size_t count, keel_entity *entities)
{
    for (size_t index = 0; index < count; index++)
        entities[index] = keel_spawn(world, KEEL_VALUE(Health, (int32_t)index),
                                     KEEL_VALUE(Shield, (int32_t)index), KEEL_DEFAULT(Visible));
}

WORLD_TEST(toggle, hides_from_queries_but_not_from_get_set_and_has)
{
    keel_entity entities[3];
    spawn_shielded(world, LENGTH(entities), entities);
    keel_query *shielded = keel_query_create(world, KEEL_TYPE(Shielded));
    cr_assert(keel_enable(world, entities[0], Shield, false));
    assert_yields(shielded, entities[1], entities[2]);

    Shield shield;
    cr_assert(keel_has(world, entities[0], Shield) && keel_set(world, entities[0], Shield, 9));
    cr_assert(keel_get(world, entities[0], Shield, &shield) && shield.strength == 9);
    cr_assert(!keel_enabled(world, entities[0], Shield) && keel_enabled(world, entities[0], Health));

    cr_assert(keel_enable(world, entities[0], Shield, true));
    assert_yields(shielded, entities[0], entities[1], entities[2]);
}

WORLD_TEST(toggle, off_counts_as_absent_for_without_and_any_of)
{
    keel_entity entities[3];
    spawn_shielded(world, LENGTH(entities), entities);
    keel_enable(world, entities[0], Shield, false);
    keel_enable(world, entities[1], Shield, false);
    keel_enable(world, entities[1], Visible, false);
    keel_enable(world, entities[2], Visible, false);
    assert_yields(keel_query_create(world, KEEL_TYPE(Unshielded)), entities[0], entities[1]);
    assert_yields(keel_query_create(world, KEEL_TYPE(Noticeable)), entities[0], entities[2]);
}

WORLD_TEST(toggle, a_batch_has_an_optional_component_in_all_its_rows_or_none)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    spawn_shielded(world, SEVERAL_CHUNKS, entities);
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++) {
        keel_enable(world, entities[index], Shield, index / 63 % 2);
        keel_enable(world, entities[index], Visible, index / 200 % 3);
    }
    int32_t next = 0;
    KEEL_BATCHES(MaybeShielded, batch, keel_query_create(world, KEEL_TYPE(MaybeShielded))) {
        KEEL_ROWS(row, batch) {
            cr_assert_eq(batch.health.points[row], next);
            cr_assert(next / 63 % 2 ? batch.shield.strength[row] == next : !batch.shield.strength);
            cr_assert_eq(batch.visible != NULL, next / 200 % 3 != 0);
            next++;
        }
    }
    cr_assert_eq(next, SEVERAL_CHUNKS);
}

WORLD_TEST(toggle, follows_the_entity_and_not_the_row)
{
    keel_entity entities[3];
    spawn_shielded(world, LENGTH(entities), entities);
    keel_enable(world, entities[2], Shield, false);
    keel_despawn(world, entities[0]);
    spawn_shielded(world, 1, entities);
    cr_assert(keel_enabled(world, entities[0], Shield) && !keel_enabled(world, entities[2], Shield));

    keel_add(world, entities[2], Frozen);
    keel_world_trim(world);
    cr_assert(!keel_enabled(world, entities[2], Shield) && keel_enabled(world, entities[2], Visible));
    keel_remove(world, entities[2], Shield);
    keel_add(world, entities[2], Shield);
    cr_assert(keel_enabled(world, entities[2], Shield));
}

WORLD_TEST(toggle, an_open_loop_sees_it_in_the_batches_to_come)
{
    keel_entity entities[4];
    spawn_shielded(world, LENGTH(entities), entities);
    keel_enable(world, entities[1], Shield, false);
    keel_entity last = KEEL_NULL_ENTITY;
    size_t rows = 0;
    KEEL_BATCHES(Shielded, batch, keel_query_create(world, KEEL_TYPE(Shielded))) {
        cr_assert(keel_enable(world, entities[2], Shield, false));
        rows += batch.count;
        last = batch.entities[0];
    }
    cr_assert(rows == 2 && last == entities[3]);
}

WORLD_TEST(toggle, an_open_batch_list_keeps_the_batches_that_it_found)
{
    keel_entity entities[2];
    spawn_shielded(world, LENGTH(entities), entities);
    keel_batch_list *list = keel_batch_list_create(keel_query_create(world, KEEL_TYPE(Shielded)));
    cr_assert(keel_batch_list_open(list, NULL) && keel_enable(world, entities[0], Shield, false));
    Shielded batch;
    cr_assert(keel_batch_list_get(list, 0, &batch) && batch.count == 2);
    cr_assert(batch.shield.strength && batch.shield.strength[1] == 1);
    keel_batch_list_destroy(list);
}

WORLD_TEST(toggle, needs_a_toggleable_component_that_is_there)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    assert_refused(keel_enable(world, entity, Health, false), TYPE, "Health", "declare it `toggleable`");
    assert_refused(keel_enable(world, entity, Shield, false), ABSENT, "Shield on entity 0v1", "add it first");
}
