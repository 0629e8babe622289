/* What the declaring macros yield, and how a world tells components apart. */
#include "fixture.h"

typedef float triple[3];
typedef union handle {
    uint32_t number;
    char letters[4];
} handle;
typedef struct Legacy {
    int32_t id;
    long unlisted;
    float weight;
} Legacy;

KEEL_SCALARS(triple, KEEL_KIND_FLOAT);
KEEL_OPAQUE(handle);
KEEL_ENUM(Stance, STANDING, (FALLEN, 7));
KEEL_STRUCT(Range, (float, low), (float, high));
KEEL_COMPONENT(Rich, named("game.Rich"), (triple, corners, array(2)), (handle, file, transient, hidden),
               (Stance, stance), (Range, range), (char, label, array(6)), defaults(.stance = FALLEN));
KEEL_COMPONENT(Legacy, existing, (int32_t, id), (float, weight));
KEEL_QUERY(Riches, (write, Rich, rich), (read, Legacy, legacy));

KEEL_COMPONENT(SameHealth, (int, points), (int, most), named("Health"));
KEEL_COMPONENT(OtherKind, (int32_t, points), (uint32_t, most), named("Health"));
KEEL_COMPONENT(OtherField, (int32_t, points), (int32_t, limit), named("Health"));
KEEL_COMPONENT(FewerFields, (int32_t, points), named("Health"));
KEEL_COMPONENT(OtherLayout, (int32_t, points), (int32_t, most), named("Health"), struct_layout);
KEEL_QUERY(OtherKinds, (read, OtherKind, health));

Test(declare, a_component_describes_itself)
{
    const keel_type *type = KEEL_TYPE(Rich);
    cr_assert_str_eq(type->name, "game.Rich");
    cr_assert(type->size == sizeof(Rich) && type->alignment == _Alignof(Rich) && type->field_count == 5);

    const keel_field *corners = keel_type_find_field(type, "corners");
    cr_assert(corners == type->fields && corners->type->kind == KEEL_KIND_FLOAT);
    cr_assert(keel_field_length(corners) == 6 && keel_field_size(corners) == 2 * sizeof(triple));

    const keel_field *file = &type->fields[KEEL_FIELD(Rich, file)];
    cr_assert(file->offset == offsetof(Rich, file) && file->type->kind == KEEL_KIND_BYTES);
    cr_assert_eq(file->flags, KEEL_FIELD_TRANSIENT | KEEL_FIELD_HIDDEN);

    const keel_type *stance = type->fields[KEEL_FIELD(Rich, stance)].type;
    cr_assert(stance->enumerator_count == 2 && stance->enumerators[1].value == 7);
    cr_assert_str_eq(stance->enumerators[1].name, "FALLEN");
    cr_assert_null(keel_type_find_field(type, "missing"));
}

WORLD_TEST(declare, every_kind_of_field_has_a_typed_column)
{
    keel_entity entities[2];
    keel_spawn_many(world, entities, 2, KEEL_DEFAULT(Rich), KEEL_VALUE(Legacy, 1, 2, 3));
    KEEL_BATCHES(Riches, batch, keel_query_create(world, KEEL_TYPE(Riches))) {
        batch.rich.corners[1][1][2] = batch.legacy[1].weight;
        batch.rich.range[1].high = (float)batch.legacy[1].unlisted;
    }
    keel_set_field(world, entities[1], Rich, label, "crown");
    cr_assert_str_eq(described(world, entities[1]),
                     "Legacy{id: 1, weight: 3} game.Rich{corners: [0, 0, 0, 0, 0, 3], stance: FALLEN, "
                     "range: {low: 0, high: 2}, label: \"crown\"}");
}

WORLD_TEST(declare, members_left_out_of_an_existing_struct_are_kept_but_not_hashed)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Legacy, 1, 2, 3));
    uint64_t hash = keel_world_hash(world);
    keel_set(world, entity, Legacy, 1, 99, 3);
    cr_assert_eq(keel_world_hash(world), hash);
    keel_add(world, entity, Frozen);
    Legacy legacy;
    cr_assert(keel_get(world, entity, Legacy, &legacy) && legacy.unlisted == 99);
}

WORLD_TEST(declare, the_same_name_and_shape_is_the_same_component)
{
    cr_assert_eq(keel_type_key(KEEL_TYPE(SameHealth)), keel_type_key(KEEL_TYPE(Health)));
    cr_assert_neq(keel_type_key(KEEL_TYPE(Position)), keel_type_key(KEEL_TYPE(Velocity)));
    cr_assert_eq(points_of(world, keel_spawn(world, KEEL_VALUE(SameHealth, 4))), 4);
}

WORLD_TEST(declare, the_same_name_with_another_shape_is_an_error)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    OtherKind other;
    assert_refused(keel_add(world, entity, OtherKind), TYPE, "Health is declared in two ways", "`int32 most`",
                   "`uint32 most`");
    assert_refused(keel_set(world, entity, OtherField, 1), TYPE, "`int32 most`", "`int32 limit`");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(FewerFields)), TYPE, "2 fields in this world and 1 here");
    assert_refused(keel_world_register(world, KEEL_TYPE(OtherLayout)), TYPE, "layout");
    assert_refused(keel_get(world, entity, OtherKind, &other), TYPE, "two ways");
    assert_refused(keel_get_many(world, &entity, 1, OtherKind, &other, NULL), TYPE, "two ways");
    assert_refused(keel_remove(world, entity, OtherKind), TYPE, "two ways");
    assert_refused(keel_remove_many(world, &entity, 1, OtherKind), TYPE, "two ways");
    assert_refused(keel_query_create(world, KEEL_TYPE(OtherKinds)), TYPE, "two ways");
    assert_refused(keel_world_rebind(world, KEEL_TYPE(OtherKind)), TYPE, "two ways");
}

WORLD_TEST(declare, storing_and_querying_register_and_reading_does_not)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield));
    Body body;
    cr_assert(!keel_get(world, entity, Body, &body) && !keel_has(world, entity, Body));
    cr_assert(!keel_get_many(world, &entity, 1, Body, &body, NULL) && keel_remove(world, entity, Body));
    cr_assert_null(keel_world_find_component(world, "Body"));

    keel_query_create(world, KEEL_TYPE(Healths));
    const keel_type *kept = keel_world_register(world, KEEL_TYPE(Body));
    cr_assert(kept != KEEL_TYPE(Body) && kept == keel_world_find_component(world, "Body"));
    cr_assert_str_eq(keel_world_component_at(world, 0)->name, "Shield");
    cr_assert_str_eq(keel_world_component_at(world, 1)->name, "Health");
    cr_assert(keel_world_component_at(world, 2) == kept && !keel_world_component_at(world, 3));
}

WORLD_TEST(declare, the_default_is_the_first_one_met_until_a_rebind)
{
    keel_world_register(world, KEEL_TYPE(Health));
    cr_assert_eq(points_of(world, keel_spawn(world, KEEL_DEFAULT(SameHealth))), 80);
    cr_assert(keel_world_rebind(world, KEEL_TYPE(SameHealth)));
    cr_assert_eq(points_of(world, keel_spawn(world, KEEL_DEFAULT(Health))), 0);
    cr_assert(keel_world_rebind(world, KEEL_TYPE(Health)));
    cr_assert_eq(points_of(world, keel_spawn(world, KEEL_DEFAULT(SameHealth))), 80);
}
