/* One entity at a time: handles, values, names and reservations. */
#include "fixture.h"

#include <criterion/redirect.h>

WORLD_TEST(entity, lives_from_spawn_to_despawn)
{
    keel_entity entity = keel_spawn(world);
    cr_assert(entity != KEEL_NULL_ENTITY && keel_alive(world, entity));
    cr_assert_eq(keel_world_count(world), 1);
    cr_assert(keel_despawn(world, entity));
    cr_assert_not(keel_alive(world, entity));
    cr_assert_eq(keel_world_count(world), 0);
}

WORLD_TEST(entity, reuses_a_slot_under_the_next_generation)
{
    keel_entity old = keel_spawn(world, KEEL_VALUE(Health, 1));
    keel_despawn(world, old);
    cr_assert_not(keel_alive(world, old + ((keel_entity)1 << 32)));

    keel_entity fresh = keel_spawn(world, KEEL_VALUE(Health, 2));
    cr_assert_eq(keel_index(fresh), keel_index(old));
    cr_assert_eq(keel_generation(fresh), keel_generation(old) + 1);
    cr_assert_not(keel_has(world, old, Health));
}

WORLD_TEST(entity, retires_a_slot_whose_generations_run_out)
{
    keel_world *brief = fixture_world(test, (keel_world_desc){.last_generation = 3});
    keel_entity past[9];
    for (uint32_t turn = 0; turn < LENGTH(past); turn++) {
        bool reserves = turn % 2;
        past[turn] = reserves ? keel_entity_reserve(brief) : keel_spawn(brief);
        cr_assert_eq(keel_index(past[turn]), turn / 3);
        cr_assert_eq(keel_generation(past[turn]), (turn % 3) + 1);
        cr_assert(reserves ? keel_entity_unreserve(brief, past[turn]) : keel_despawn(brief, past[turn]));
        keel_world_trim(brief);
    }
    cr_assert(keel_spawn_many(brief, NULL, SEVERAL_CHUNKS));
    for (size_t turn = 0; turn < LENGTH(past); turn++)
        cr_assert(!keel_alive(brief, past[turn]) && !keel_entity_reserved(brief, past[turn]));
    keel_world_destroy(brief);
}

WORLD_TEST(entity, asking_about_what_is_absent_is_plainly_false)
{
    keel_entity bare = keel_spawn(world, KEEL_DEFAULT(Frozen));
    keel_entity dead = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_despawn(world, dead);

    const keel_entity absent[] = {bare, dead, KEEL_NULL_ENTITY, 1, UINT64_MAX, bare + 400};
    for (size_t index = 0; index < LENGTH(absent); index++) {
        Health health = {-1, -1};
        cr_assert_eq(keel_alive(world, absent[index]), absent[index] == bare);
        cr_assert_not(keel_has(world, absent[index], Health));
        cr_assert_not(keel_enabled(world, absent[index], Health));
        cr_assert_not(keel_get(world, absent[index], Health, &health));
        cr_assert_not(keel_get_field(world, absent[index], Health, most, &health.most));
        cr_assert_not(keel_entity_write(world, absent[index], KEEL_TYPE(Health), KEEL_WHOLE, &health));
        cr_assert_null(keel_entity_name(world, absent[index]));
        cr_assert(health.points == -1 && health.most == -1);
    }
}

WORLD_TEST(entity, changing_a_dead_one_is_refused_by_its_handle)
{
    keel_entity dead = keel_spawn(world);
    keel_despawn(world, dead);
    keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Shield));

    assert_refused(keel_despawn(world, dead), DEAD, "despawn entity 0v1", "not alive");
    assert_refused(keel_set(world, dead, Health, 1), DEAD, "set Health on entity 0v1");
    assert_refused(keel_set_field(world, dead, Health, most, 1), DEAD, "Health on entity 0v1");
    assert_refused(keel_add(world, dead, Health), DEAD, "add Health to entity 0v1");
    assert_refused(keel_remove(world, dead, Health), DEAD, "remove Health from entity 0v1");
    assert_refused(keel_enable(world, dead, Shield, false), DEAD, "Shield on entity 0v1");
    assert_refused(keel_entity_apply(world, dead, NULL, 0), DEAD, "edit entity 0v1");
    assert_refused(keel_entity_set_name(world, dead, "ghost"), DEAD, "name entity 0v1");
    assert_refused(keel_clone(world, dead), DEAD, "copy entity 0v1");
    assert_refused(keel_despawn(world, KEEL_NULL_ENTITY), DEAD, "despawn the null entity");
}

WORLD_TEST(entity, a_literal_is_whole_and_a_default_is_declared)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, .most = 5), KEEL_DEFAULT(Position));
    cr_assert_str_eq(described(world, entity), "Health{points: 0, most: 5} Position{x: 0, y: 0}");
    cr_assert(keel_set(world, entity, Health, 3));
    cr_assert_str_eq(described(world, entity), "Health{points: 3, most: 0} Position{x: 0, y: 0}");
    cr_assert(keel_entity_set(world, entity, KEEL_TYPE(Health), NULL));
    cr_assert(keel_set_from(world, entity, Position, (&(Position){1, 2})));
    cr_assert_str_eq(described(world, entity), "Health{points: 80, most: 100} Position{x: 1, y: 2}");
}

WORLD_TEST(entity, the_last_of_a_repeated_component_wins)
{
    keel_spawn(world, KEEL_DEFAULT(Health));
    const Health last = {2, 2};
    cr_assert_eq(points_of(world, keel_spawn(world, KEEL_VALUE(Health, 1), KEEL_VALUE_FROM(Health, &last))),
                 2);
}

WORLD_TEST(entity, spawning_counts_values_and_not_commas_and_evaluates_each_once)
{
    int32_t next = 1;
    const keel_type *position = KEEL_TYPE(Position);
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, next++), (keel_value){position, NULL, 0});
    cr_assert_str_eq(described(world, entity), "Health{points: 1, most: 0} Position{x: 0, y: 0}");
    cr_assert(
        keel_spawn_many(world, &entity, 1, KEEL_VALUE(Health, next++), (keel_value){position, NULL, 0}));
    cr_assert(points_of(world, entity) == 2 && next == 3);
}

WORLD_TEST(entity, add_keeps_a_value_and_remove_forgets_it)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 7), KEEL_VALUE(Body, 2.5, 3));
    cr_assert(keel_add(world, entity, Health));
    cr_assert_eq(points_of(world, entity), 7);
    cr_assert(keel_remove(world, entity, Health));
    cr_assert(keel_remove(world, entity, Health));
    cr_assert_str_eq(described(world, entity), "Body{mass: 2.5, layer: 3}");
    cr_assert(keel_add(world, entity, Health));
    cr_assert_eq(points_of(world, entity), 80);
}

WORLD_TEST(entity, fields_are_read_and_set_alone_in_both_layouts)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Body, 2.5, 3));
    cr_assert(keel_set_field(world, entity, Body, layer, -4));
    cr_assert(keel_set_field(world, entity, Health, points, 9));
    cr_assert_str_eq(described(world, entity), "Body{mass: 2.5, layer: -4} Health{points: 9, most: 100}");

    int8_t layer = 0;
    int32_t most = 0;
    cr_assert(keel_get_field(world, entity, Body, layer, &layer) && layer == -4);
    cr_assert(keel_get_field(world, entity, Health, most, &most) && most == 100);

    Health health = {1, 2};
    cr_assert(keel_entity_set_field(world, entity, KEEL_TYPE(Health), KEEL_WHOLE, &health));
    cr_assert(keel_entity_write(world, entity, KEEL_TYPE(Health), KEEL_FIELD(Health, most), &most));
    cr_assert(keel_entity_get_field(world, entity, KEEL_TYPE(Health), KEEL_WHOLE, &health));
    cr_assert(health.points == 1 && health.most == 100);
}

WORLD_TEST(entity, writing_no_value_gives_the_default_as_setting_does)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1, 2), KEEL_VALUE(Owned, own(3), 4));
    owned_ledger()->failing_copy = 1;
    assert_refused(keel_entity_write(world, entity, KEEL_TYPE(Owned), KEEL_WHOLE, NULL), CALLBACK, "Owned");
    cr_assert_eq(number_of(world, entity), 3);

    cr_assert(keel_entity_write(world, entity, KEEL_TYPE(Health), KEEL_WHOLE, NULL));
    cr_assert(keel_entity_write(world, entity, KEEL_TYPE(Owned), KEEL_WHOLE, NULL));
    int32_t label = -1;
    cr_assert(keel_get_field(world, entity, Owned, label, &label) && label == 0);
    cr_assert_eq(points_of(world, entity), 80);
}

WORLD_TEST(entity, bad_arguments_are_refused)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    const keel_type *health = KEEL_TYPE(Health);
    int32_t number = 0;
    assert_refused(keel_entity_spawn(world, NULL, 1), ARGUMENT, "spawn", "`values` is NULL");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Health), (keel_value){0}), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_set(world, entity, NULL, &number), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_add(world, entity, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_remove(world, entity, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_has(world, entity, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_enable(world, entity, NULL, true), ARGUMENT, "type is NULL");
    assert_refused(keel_entity_add(world, entity, KEEL_TYPE(float)), TYPE, "float cannot be a component");
    assert_refused(keel_entity_get(world, entity, health, NULL), ARGUMENT, "Health", "`out` is NULL");
    assert_refused(keel_entity_get_field(world, entity, health, 0, NULL), ARGUMENT, "`out` is NULL");
    assert_refused(keel_entity_get_field(world, entity, health, 2, &number), ARGUMENT, "no such field");
    assert_refused(keel_entity_set_field(world, entity, health, 2, &number), ARGUMENT, "field 2 of Health");
    assert_refused(keel_entity_set_field(world, entity, health, 1, NULL), ARGUMENT, "Health.most", "NULL");
    assert_refused(keel_entity_write(world, entity, health, 2, &number), ARGUMENT, "field 2 of Health");
    assert_refused(keel_entity_write(world, entity, health, 1, NULL), ARGUMENT, "Health.most", "NULL");
}

WORLD_TEST(entity, a_name_is_copied_found_and_dropped)
{
    keel_entity entity = keel_spawn(world);
    char name[] = "ship";
    cr_assert(keel_entity_set_name(world, entity, name));
    name[0] = 'w';
    cr_assert_eq(keel_entity_find(world, "ship"), entity);

    cr_assert(keel_entity_set_name(world, entity, keel_entity_name(world, entity) + 1));
    cr_assert_str_eq(keel_entity_name(world, entity), "hip");
    cr_assert_not(keel_entity_find(world, "ship"));

    cr_assert(keel_entity_set_name(world, entity, ""));
    cr_assert_null(keel_entity_name(world, entity));
    cr_assert(!keel_entity_find(world, "") && !keel_entity_find(world, NULL));
}

WORLD_TEST(entity, a_shared_name_finds_the_lowest_index)
{
    keel_entity guards[3];
    spawn_numbered(world, LENGTH(guards), guards);
    keel_entity_set_name(world, guards[1], "guard");
    keel_entity_set_name(world, guards[0], "guard");
    keel_entity_set_name(world, guards[2], "guard");
    for (size_t index = 0; index < LENGTH(guards); index++) {
        cr_assert_eq(keel_entity_find(world, "guard"), guards[index]);
        keel_despawn(world, guards[index]);
    }
    cr_assert_not(keel_entity_find(world, "guard"));
    cr_assert_null(keel_entity_name(world, keel_spawn(world)));
}

WORLD_TEST(entity, lists_its_components_by_name)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Velocity), KEEL_DEFAULT(Frozen));
    size_t count = 0;
    const keel_type *const *components = keel_entity_components(world, entity, &count);
    keel_despawn(world, entity);
    cr_assert_eq(count, 2);
    cr_assert_eq(components[0], keel_world_find_component(world, "Frozen"));
    cr_assert_eq(components[1], keel_world_find_component(world, "Velocity"));

    cr_assert(!keel_entity_components(world, entity, &count) && count == 0);
    cr_assert(keel_entity_components(world, keel_spawn(world), &count) && count == 0);
}

WORLD_TEST(entity, a_reserved_handle_comes_to_life_later)
{
    keel_entity reserved = keel_entity_reserve(world);
    cr_assert(keel_entity_reserved(world, reserved) && !keel_alive(world, reserved));
    cr_assert_eq(keel_world_count(world), 0);
    cr_assert_neq(keel_index(keel_spawn(world)), keel_index(reserved));
    assert_refused(keel_add(world, reserved, Health), DEAD, "0v1", "only reserved");

    const keel_edit broken = {KEEL_EDIT_DISABLE, 0, KEEL_TYPE(Health), NULL};
    assert_refused(keel_entity_spawn_reserved(world, reserved, &broken, 1), TYPE, "toggleable");
    const keel_edit add = {KEEL_EDIT_ADD, 0, KEEL_TYPE(Health), NULL};
    cr_assert(keel_entity_spawn_reserved(world, reserved, &add, 1));
    cr_assert_eq(points_of(world, reserved), 80);
    cr_assert_not(keel_entity_reserved(world, reserved));
    assert_refused(keel_entity_spawn_reserved(world, reserved, NULL, 0), ARGUMENT, "0v1", "not reserved");
    assert_refused(keel_entity_unreserve(world, reserved), ARGUMENT, "0v1", "not reserved");
}

WORLD_TEST(entity, an_unreserved_handle_never_lives)
{
    keel_entity reserved = keel_entity_reserve(world);
    cr_assert(keel_entity_unreserve(world, reserved));
    assert_refused(keel_entity_spawn_reserved(world, reserved, NULL, 0), ARGUMENT, "not reserved");
    assert_refused(keel_entity_unreserve(world, reserved), ARGUMENT, "cannot unreserve entity 0v1");
    assert_refused(keel_entity_spawn_reserved(world, KEEL_NULL_ENTITY, NULL, 0), ARGUMENT, "null entity");
    cr_assert_neq(keel_spawn(world), reserved);
    cr_assert_not(keel_alive(world, reserved));
}

WORLD_TEST(entity, prints_on_one_line)
{
    keel_entity dead = keel_spawn(world);
    keel_entity ship =
        keel_spawn(world, KEEL_VALUE(Position, 1, 2), KEEL_DEFAULT(Frozen), KEEL_DEFAULT(Visible));
    keel_entity reserved = keel_entity_reserve(world);
    keel_entity_set_name(world, ship, "a\n\"ship\"");
    keel_enable(world, ship, Visible, false);
    keel_despawn(world, dead);

    FILE *file = tmpfile();
    cr_assert(file);
    const keel_entity entities[] = {ship, dead, reserved, KEEL_NULL_ENTITY};
    for (size_t index = 0; index < LENGTH(entities); index++)
        keel_entity_print(world, entities[index], file);
    char text[256] = "";
    cr_assert(fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, sizeof text - 1, file) > 0 &&
              fclose(file) == 0);
    cr_assert_str_eq(text, "1v1 \"a\\x0a\\\"ship\\\"\" Frozen Position{x: 1, y: 2} Visible(off)\n"
                           "0v1 (dead)\n2v1 (reserved)\nnull\n");

    cr_assert_eq(keel_entity_format(world, dead, text, 6), strlen("0v1 (dead)"));
    cr_assert_str_eq(text, "0v1 (");
    cr_assert_eq(keel_entity_format(world, dead, NULL, 0), strlen("0v1 (dead)"));
}

Test(entity, errors_go_to_stderr_by_default_and_a_null_world_is_one, .init = cr_redirect_stderr)
{
    keel_world *world = keel_world_create(NULL);
    cr_assert_not(keel_entity_spawn(world, NULL, 1));
    keel_world_destroy(world);

    cr_assert_not(keel_spawn(NULL));
    cr_assert_not(keel_world_register(NULL, KEEL_TYPE(Health)));
    cr_assert_not(keel_despawn_all(NULL));
    cr_assert(!keel_alive(NULL, 1) && !keel_has(NULL, 1, Health) && !keel_world_count(NULL));
    KEEL_BATCHES(Healths, batch, NULL)
        cr_assert_fail("no query has no batches");
    keel_world_destroy(NULL);
    keel_query_destroy(NULL);
    keel_chunk_pool_destroy(NULL);

    cr_assert_eq(fflush(stderr), 0);
    cr_assert_stderr_eq_str("keel: cannot spawn an entity: `values` is NULL\n"
                            "keel: cannot spawn an entity: the world is NULL\n"
                            "keel: cannot register Health: the world is NULL\n"
                            "keel: cannot despawn by query: the query is NULL\n"
                            "keel: cannot open a loop: the query is NULL\n");
}
