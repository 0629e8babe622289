/* Lists of edits, made as one move. */
#include "fixture.h"

/* For the kinds that have no macro of their own. */
#define DO(kind, T) ((keel_edit){KEEL_EDIT_##kind, 0, KEEL_TYPE(T), NULL})

WORLD_TEST(edit, passes_through_no_table_in_between)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Position));
    cr_assert(keel_apply(world, entity, KEEL_VALUE(Health, 1, 2), DO(ADD, Frozen), KEEL_WITHOUT(Position)));
    cr_assert_str_eq(described(world, entity), "Frozen Health{points: 1, most: 2}");
    keel_table_info table;
    cr_assert(keel_world_table_at(world, 1, &table) && !keel_world_table_at(world, 2, &table));
}

WORLD_TEST(edit, gives_the_result_of_the_edits_in_order)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1, 2));
    cr_assert(keel_apply(world, entity, KEEL_WITH_FIELD(Health, points, 3), KEEL_VALUE(Health, 4, 5),
                         KEEL_WITH_FIELD(Health, most, 6)));
    cr_assert_str_eq(described(world, entity), "Health{points: 4, most: 6}");
    cr_assert(
        keel_apply(world, entity, KEEL_WITH_FIELD(Health, points, 7), KEEL_WITHOUT(Health), DO(ADD, Health)));
    cr_assert_str_eq(described(world, entity), "Health{points: 80, most: 100}");
    cr_assert(keel_apply(world, entity, KEEL_VALUE(Health, 8, 9), KEEL_WITHOUT(Health), DO(ADD, Frozen),
                         KEEL_WITHOUT(Frozen)));
    cr_assert_str_eq(described(world, entity), "");
}

WORLD_TEST(edit, a_default_replaces_a_value_and_a_literal_is_whole)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1, 2), KEEL_VALUE(Position, 3, 4));
    cr_assert(
        keel_apply(world, entity, KEEL_DEFAULT(Health), KEEL_VALUE(Position, .y = 5), KEEL_DEFAULT(Frozen)));
    cr_assert_str_eq(described(world, entity), "Frozen Health{points: 80, most: 100} Position{x: 0, y: 5}");
}

WORLD_TEST(edit, is_made_from_any_value_and_each_is_evaluated_once)
{
    keel_entity entities[] = {keel_spawn(world), KEEL_NULL_ENTITY};
    const keel_entity *next = entities;
    int32_t strength = 0;
    cr_assert(keel_apply(world, *next++, KEEL_VALUE_FROM(Position, &(Position){1, 2}), KEEL_DEFAULT(Health),
                         KEEL_VALUE(Shield, ++strength)));
    cr_assert(next == entities + 1 && strength == 1);
    cr_assert_str_eq(described(world, entities[0]),
                     "Health{points: 80, most: 100} Position{x: 1, y: 2} Shield{strength: 1}");
}

WORLD_TEST(edit, switches_only_what_is_there_at_that_point)
{
    keel_entity entity = keel_spawn(world);
    cr_assert(keel_apply(world, entity, DO(DISABLE, Shield), DO(ADD, Shield), DO(ADD, Visible),
                         DO(DISABLE, Visible)));
    cr_assert_str_eq(described(world, entity), "Shield{strength: 0} Visible(off)");
    cr_assert(keel_apply(world, entity, DO(DISABLE, Shield), KEEL_VALUE(Shield, 2), KEEL_WITHOUT(Visible),
                         DO(ADD, Visible)));
    cr_assert_str_eq(described(world, entity), "Shield(off){strength: 2} Visible");
}

WORLD_TEST(edit, keeps_the_row_when_the_components_stay)
{
    keel_entity entities[2];
    spawn_numbered(world, LENGTH(entities), entities);
    cr_assert(keel_apply(world, entities[0], KEEL_WITHOUT(Health), DO(ADD, Health)));
    cr_assert(keel_apply(world, entities[0]));
    assert_yields(keel_query_create(world, KEEL_TYPE(Healths)), entities[0], entities[1]);
}

WORLD_TEST(edit, destroys_the_values_that_lose)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Owned, own(1)));
    cr_assert(keel_apply(world, entity, KEEL_VALUE(Owned, own(2)), KEEL_WITHOUT(Owned),
                         KEEL_VALUE(Owned, own(3)), KEEL_VALUE(Owned, own(4))));
    cr_assert(number_of(world, entity) == 4 && owned_ledger()->live == 1);
    cr_assert(keel_apply(world, entity, KEEL_VALUE(Owned, own(5)), KEEL_WITHOUT(Owned)));
    cr_assert_eq(owned_ledger()->live, 0);
}

WORLD_TEST(edit, one_bad_edit_refuses_them_all)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    assert_refused(keel_apply(world, entity, KEEL_VALUE(Health, 1), DO(ENABLE, Health)), TYPE, "Health",
                   "toggleable");
    assert_refused(keel_apply(world, entity, KEEL_WITHOUT(Health), DO(SET_FIELD, Health)), ARGUMENT,
                   "Health.points", "NULL");
    assert_refused(keel_apply(world, entity, KEEL_VALUE(Health, 1), (keel_edit){.kind = KEEL_EDIT_ADD}),
                   ARGUMENT, "type is NULL");
    assert_refused(keel_entity_apply(world, entity, NULL, 2), ARGUMENT, "2 edits", "NULL");
}

WORLD_TEST(edit, is_checked_without_a_world)
{
    const keel_error_handler *on_error = keel_world_error_handler(world);
    keel_edit edit = KEEL_WITH_FIELD(Health, most, 1);
    cr_assert(keel_edit_check(&edit, on_error));
    edit.field = 2;
    assert_refused(keel_edit_check(&edit, on_error), ARGUMENT, "field 2 of Health", "has 2 fields");
    edit.kind = KEEL_EDIT_DISABLE + 1;
    assert_refused(keel_edit_check(&edit, on_error), ARGUMENT, "no known kind");
    assert_refused(keel_edit_check(NULL, on_error), ARGUMENT, "NULL");
}
