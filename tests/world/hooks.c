/* Components that own memory. The fixture checks at the end that as many were destroyed as made. */
#include "fixture.h"

KEEL_COMPONENT(AlsoOwned, (int32_t, number, pointer), (int32_t, label), hooks(&owned_hooks), struct_layout);

enum {
    ROWS = 5
};

WORLD_TEST(hooks, storing_hands_over_and_moving_copies_nothing)
{
    int32_t *number = own(1);
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Owned, number));
    keel_add(world, entity, Frozen);
    keel_world_trim(world);
    Owned lent;
    cr_assert(keel_get(world, entity, Owned, &lent) && lent.number == number);

    cr_assert(keel_set(world, entity, Owned, own(2)));
    cr_assert(keel_entity_write(world, entity, KEEL_TYPE(Owned), KEEL_WHOLE, &(Owned){own(3), 0}));
    cr_assert(number_of(world, entity) == 3 && owned_ledger()->live == 1 && owned_ledger()->copies == 0);
}

static void change_row(keel_world *world, keel_entity entity, int change)
{
    if (change == 0)
        cr_assert(keel_remove(world, entity, Owned));
    else if (change == 1)
        cr_assert(keel_despawn(world, entity));
    else if (change == 2)
        cr_assert(keel_add(world, entity, Frozen));
    else
        cr_assert(keel_clone(world, entity));
}

WORLD_TEST(hooks, first_middle_and_last_rows_keep_the_balance)
{
    const long left_after[] = {ROWS - 1, ROWS - 1, ROWS, ROWS + 1};
    for (int change = 0; change < (int)LENGTH(left_after); change++) {
        for (int32_t changed = 0; changed < ROWS; changed++) {
            keel_world *trial = fixture_world(test, (keel_world_desc){0});
            keel_entity entities[ROWS];
            for (int32_t row = 0; row < ROWS; row++)
                entities[row] = keel_spawn(trial, KEEL_VALUE(Owned, own(row)));
            change_row(trial, entities[changed], change);

            cr_assert_eq(owned_ledger()->live, left_after[change]);
            for (int32_t row = 0; row < ROWS; row++)
                cr_assert(row == changed || number_of(trial, entities[row]) == row);
            keel_world_destroy(trial);
            cr_assert_eq(owned_ledger()->live, 0);
        }
    }
}

WORLD_TEST(hooks, every_default_is_a_value_of_its_own)
{
    keel_entity entities[] = {keel_spawn(world, KEEL_DEFAULT(Owned)), keel_spawn(world), keel_spawn(world)};
    keel_add(world, entities[1], Owned);
    keel_set_field(world, entities[2], Owned, label, 4);
    keel_entity_set(world, entities[0], KEEL_TYPE(Owned), NULL);
    cr_assert_eq(owned_ledger()->live, 3);
    for (size_t index = 0; index < LENGTH(entities); index++)
        cr_assert_eq(number_of(world, entities[index]), 0);
}

WORLD_TEST(hooks, one_value_for_many_is_handed_over_once_and_copied_for_the_rest)
{
    keel_entity entities[ROWS];
    cr_assert(keel_spawn_many(world, entities, ROWS, KEEL_VALUE(Owned, own(1))));
    cr_assert(owned_ledger()->live == ROWS && owned_ledger()->copies == ROWS - 1);
    cr_assert(keel_set_many(world, entities, ROWS, KEEL_VALUE(Owned, own(2))));
    cr_assert(owned_ledger()->live == ROWS && number_of(world, entities[ROWS - 1]) == 2);

    cr_assert(keel_set_many(world, entities, 0, KEEL_VALUE(Owned, own(3))));
    cr_assert(keel_spawn_many(world, NULL, 0, KEEL_VALUE(Owned, own(4))));
    cr_assert_eq(owned_ledger()->live, ROWS);
}

WORLD_TEST(hooks, an_owned_pointer_cannot_be_set_alone)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Owned, own(1)));
    int32_t *number = NULL;
    assert_refused(keel_set_field(world, entity, Owned, number, number), ARGUMENT, "Owned.number",
                   "whole value");
    assert_refused(keel_entity_write(world, entity, KEEL_TYPE(Owned), 0, (const void *)&number), ARGUMENT,
                   "Owned.number");
    cr_assert(keel_set_field(world, entity, Owned, label, 5));
    cr_assert_eq(number_of(world, entity), 1);
}

#define assert_each_copy_may_fail(call, copy_count)                               \
    for (long nth = 1, live = owned_ledger()->live; nth <= (copy_count); nth++) { \
        owned_ledger()->failing_copy = owned_ledger()->copies + nth;              \
        assert_refused(call, CALLBACK, "copy hook of", "Owned");                  \
        cr_assert_eq(owned_ledger()->live, live);                                 \
    }

WORLD_TEST(hooks, a_failed_copy_changes_nothing_for_one_entity)
{
    keel_entity bare = keel_spawn(world);
    keel_entity owner = keel_spawn(world, KEEL_VALUE(Owned, own(1)), KEEL_DEFAULT(AlsoOwned));
    assert_each_copy_may_fail(keel_spawn(world, KEEL_DEFAULT(Owned), KEEL_DEFAULT(AlsoOwned)), 2);
    assert_each_copy_may_fail(keel_add(world, bare, Owned), 1);
    assert_each_copy_may_fail(keel_entity_set(world, owner, KEEL_TYPE(Owned), NULL), 1);
    assert_each_copy_may_fail(keel_clone(world, owner), 2);
    cr_assert_eq(number_of(world, owner), 1);
}

WORLD_TEST(hooks, a_failed_copy_leaves_a_bulk_value_with_the_caller)
{
    keel_entity entities[ROWS];
    keel_spawn_many(world, entities, ROWS, KEEL_DEFAULT(Owned));
    Owned mine = {own(2), 0};
    assert_each_copy_may_fail(
        keel_spawn_many(world, NULL, ROWS, KEEL_VALUE_FROM(Owned, &mine), KEEL_DEFAULT(AlsoOwned)),
        (2 * ROWS) - 1);
    assert_each_copy_may_fail(keel_set_many(world, entities, ROWS, KEEL_VALUE_FROM(Owned, &mine)), ROWS - 1);
    assert_each_copy_may_fail(keel_add_many(world, entities, ROWS, AlsoOwned), ROWS);
    assert_each_copy_may_fail(keel_entities_copy(world, world, entities, ROWS, NULL), ROWS);
    cr_assert_eq(*mine.number, 2);
    keel_value_destroy(KEEL_TYPE(Owned), &mine);
}

static void meddle(void *value, void *context)
{
    (void)value;
    fixture *test = context;
    cr_assert_not(keel_spawn(test->world));
    assert_error(&test->errors, KEEL_ERROR_LOCKED, "spawn", "notice or hook");
    owned_ledger()->live--;
}

static bool meddle_in_copy(void *to, const void *from, void *context)
{
    (void)from;
    meddle(to, context);
    owned_ledger()->live += 2;
    return true;
}

WORLD_TEST(hooks, a_hook_that_changes_the_world_is_refused)
{
    const keel_hooks hooks = {.copy = meddle_in_copy, .destroy = meddle, .context = test};
    keel_field field = {.name = "number", .type = KEEL_TYPE(int32_t)};
    keel_type meddler = {.name = "Meddler", .hooks = &hooks};
    keel_type_lay_out(&meddler, &field, 1);

    keel_entity entity = keel_spawn(world, (keel_value){.type = &meddler});
    cr_assert(keel_entity_remove(world, keel_clone(world, entity), &meddler));
    cr_assert(keel_world_count(world) == 2 && owned_ledger()->live == 1);
}
