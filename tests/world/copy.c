/* Cloning entities, and copying them between worlds. */
#include "fixture.h"

KEEL_STRUCT(Seat, (int8_t, number), (keel_entity, taken_by));
KEEL_COMPONENT(Crew, (Seat, seats, array(2)), (keel_entity, spares, array(2)), struct_layout);
KEEL_COMPONENT(OtherHealth, (double, points), named("Health"));

WORLD_TEST(copy, a_clone_has_the_values_toggles_and_name)
{
    keel_entity other = keel_spawn(world);
    keel_entity original =
        keel_spawn(world, KEEL_VALUE(Shield, 3), KEEL_VALUE(Target, other), KEEL_DEFAULT(Frozen));
    keel_enable(world, original, Shield, false);
    keel_entity_set_name(world, original, "twin");

    /* Enough for the table to outgrow the chunk that is being read. */
    for (int turn = 0; turn < 100; turn++) {
        keel_entity clone = keel_clone(world, original);
        cr_assert_neq(clone, original);
        cr_assert_str_eq(described(world, clone),
                         "\"twin\" Frozen Shield(off){strength: 3} Target{entity: 0v1}");
    }
}

WORLD_TEST(copy, links_among_the_originals_point_among_the_copies)
{
    keel_entity outsider = keel_spawn(world);
    keel_entity group[] = {keel_spawn(world), keel_spawn(world)};
    keel_set(world, group[0], Crew, {{1, group[1]}, {2, outsider}}, {group[0], KEEL_NULL_ENTITY});
    keel_set(world, group[1], Target, group[0]);

    keel_entity copies[2];
    cr_assert(keel_entities_copy(world, world, group, 2, copies));
    cr_assert_str_eq(
        described(world, copies[0]),
        "Crew{seats: [{number: 1, taken_by: 4v1}, {number: 2, taken_by: 0v1}], spares: [3v1, null]}");
    cr_assert_str_eq(described(world, copies[1]), "Target{entity: 3v1}");

    uint64_t hash = keel_world_hash(world);
    keel_world *elsewhere = fixture_world(test, (keel_world_desc){0});
    cr_assert(keel_entities_copy(elsewhere, world, group, 2, group));
    cr_assert_str_eq(
        described(elsewhere, group[0]),
        "Crew{seats: [{number: 1, taken_by: 1v1}, {number: 2, taken_by: null}], spares: [0v1, null]}");
    cr_assert_eq(keel_world_hash(world), hash);
    keel_world_destroy(elsewhere);
}

WORLD_TEST(copy, copies_outlive_their_source_world)
{
    keel_world *source = fixture_world(test, (keel_world_desc){0});
    keel_entity original = keel_spawn(source, KEEL_VALUE(Owned, own(7)), KEEL_DEFAULT(Health));
    keel_entity_set_name(source, original, "heir");
    cr_assert(keel_entities_copy(world, source, &original, 1, NULL));
    keel_world_destroy(source);

    keel_entity heir = keel_entity_find(world, "heir");
    cr_assert(number_of(world, heir) == 7 && points_of(world, heir) == 80);
}

WORLD_TEST(copy, bad_originals_are_refused)
{
    keel_world *source = fixture_world(test, (keel_world_desc){0});
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_entity plain = keel_spawn(source, KEEL_DEFAULT(Position));
    const keel_entity clashing[] = {plain, keel_spawn(source, KEEL_DEFAULT(OtherHealth))};
    const keel_entity twice[] = {plain, plain};
    const keel_entity missing[] = {plain, plain + 5};

    assert_refused(keel_entities_copy(world, source, clashing, 2, NULL), TYPE,
                   "Health is declared in two ways");
    assert_refused(keel_entities_copy(world, source, twice, 2, NULL), ARGUMENT, "0v1", "listed twice");
    assert_refused(keel_entities_copy(world, source, missing, 2, NULL), DEAD, "5v1", "source world");
    assert_refused(keel_entities_copy(world, NULL, &plain, 1, NULL), ARGUMENT, "`source`");
    cr_assert(keel_entities_copy(world, source, &plain, 1, NULL));
    keel_world_destroy(source);
}
