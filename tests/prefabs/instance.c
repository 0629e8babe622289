/* Templates, and single copies made at once. */
#include "fleet.h"

#include <keel/modules/mode.h>

TestSuite(instance, .init = open_fleet, .fini = tear_down);

KEEL_QUERY(Prefabs, (read, keel_prefab, prefab), (with, keel_hidden));

Test(instance, a_template_is_outside_queries_counts_and_name_lookup)
{
    keel_entity ship = define_ship(KEEL_NULL_ENTITY);
    keel_query *living = keel_query_create(world, KEEL_TYPE(Living));
    keel_entity_set_name(world, ship, "hull");
    cr_assert(keel_world_count(world) == 0 && keel_query_count(living) == 0);
    cr_assert(!keel_entity_find(world, "turret") && !part(KEEL_NULL_ENTITY, "hull"));
    cr_assert(keel_prefab_find(game, "ship") == ship && !keel_prefab_find(game, "hull") &&
              !keel_prefab_find(game, NULL) && !keel_prefab_find(NULL, "ship"));

    keel_entity copy = keel_instantiate(game, "ship");
    cr_assert(keel_world_count(world) == 4 && keel_query_count(living) == 2);
    cr_assert_eq(part(KEEL_NULL_ENTITY, "hull"), copy);
    cr_assert_eq(keel_entity_find(world, "turret"), part(copy, "turret"));
    cr_assert(!keel_has(world, copy, keel_prefab));
    cr_assert_eq(keel_query_count(keel_query_create(world, KEEL_TYPE(Prefabs))), 1);
}

Test(instance, links_and_entity_fields_are_remapped_inside_and_kept_outside)
{
    keel_entity base = keel_spawn(world);
    keel_entity ship = define_ship(base);
    keel_entity escort = keel_spawn(world);
    keel_link(game, escort, Guards, part(ship, "engine"));
    keel_link(game, ship, Guards, ship);
    keel_entity copy = keel_instantiate(game, "ship");

    cr_assert(keel_links_target(guards, copy) == copy &&
              keel_links_target(guards, escort) == part(ship, "engine"));
    cr_assert_eq(keel_links_sources(guards, part(copy, "engine")).count, 0);
    cr_assert_eq(keel_links_sources(guards, base).last, part(copy, "turret"));
    keel_unlink(game, copy, Guards);
    keel_unlink(game, ship, Guards);
    assert_ship(copy, base, false);
    assert_ship(ship, base, true);
    cr_assert(points_of(copy) == 30 && is_at(copy, 1, 2));
}

Test(instance, editing_or_despawning_a_template_leaves_earlier_instances_alone)
{
    keel_entity ship = define_ship(KEEL_NULL_ENTITY);
    keel_entity earlier = keel_instantiate(game, "ship");
    keel_set(world, ship, Health, 31);
    keel_set(world, ship, Crew, KEEL_STRING("back"));
    keel_despawn(world, part(ship, "engine"));
    keel_entity later = keel_instantiate(game, "ship");
    cr_assert(points_of(earlier) == 30 && points_of(later) == 31 && !part(later, "engine"));

    keel_entity barrel = part(ship, "turret/barrel");
    keel_despawn(world, ship);
    cr_assert(!keel_prefab_find(game, "ship") && !keel_alive(world, barrel));
    assert_ship(earlier, KEEL_NULL_ENTITY, false);
    keel_define_prefab(game, "ship", KEEL_VALUE(Health, 1));
    cr_assert_eq(points_of(keel_instantiate(game, "ship")), 1);
}

Test(instance, overrides_apply_in_order_to_the_root_alone)
{
    keel_entity ship = define_ship(KEEL_NULL_ENTITY);
    keel_set(world, ship, Position, 7, 8);
    keel_entity copy = keel_instantiate(game, "ship", KEEL_WITH_FIELD(Position, y, 5), KEEL_WITHOUT(Health),
                                        KEEL_DEFAULT(Ping), KEEL_VALUE(Aim, ship));
    Aim aim;
    cr_assert(is_at(copy, 7, 5) && !keel_has(world, copy, Health) && keel_has(world, copy, Ping));
    cr_assert(keel_get(world, copy, Aim, &aim) && aim.at == ship);
    assert_ship(copy, KEEL_NULL_ENTITY, false);

    cr_assert(is_at(keel_instantiate(game, "ship", KEEL_DEFAULT(Position)), 1, 2));
    cr_assert(is_at(keel_instantiate(game, "ship", KEEL_VALUE(Position, 3), KEEL_WITH_FIELD(Position, y, 4)),
                    3, 4));
    cr_assert(
        is_at(keel_instantiate(game, "ship", KEEL_WITHOUT(Position), KEEL_WITH_FIELD(Position, y, 4)), 1, 4));
    cr_assert(is_at(ship, 7, 8));
}

Test(instance, one_field_beside_a_list_can_be_overridden)
{
    define_ship(KEEL_NULL_ENTITY);
    keel_entity copy = keel_instantiate(game, "ship", KEEL_WITH_FIELD(Crew, motto, KEEL_STRING("hold")));
    Crew crew;
    cr_assert(keel_get(world, copy, Crew, &crew) && crew.members.count == 3 && crew.members.items[2] == copy);
    cr_assert_str_eq(crew.motto.text, "hold");
}

Test(instance, a_toggle_survives_a_new_value_and_can_be_overridden)
{
    define_ship(KEEL_NULL_ENTITY);
    cr_assert(!keel_enabled(world, keel_instantiate(game, "ship", KEEL_VALUE(Shield, 1)), Shield));
    const keel_edit raise = {KEEL_EDIT_ENABLE, 0, KEEL_TYPE(Shield), NULL};
    cr_assert(keel_enabled(world, keel_game_instantiate(game, "ship", &raise, 1), Shield));
}

Test(instance, a_variant_is_a_copy_of_its_base_as_it_was)
{
    keel_entity ship = define_ship(KEEL_NULL_ENTITY);
    keel_entity flagship = keel_define_variant(game, "flagship", "ship", KEEL_WITH_FIELD(Health, points, 90));
    keel_define_variant(game, "wreck", "flagship", KEEL_WITH_FIELD(Position, x, 6),
                        KEEL_WITHOUT(keel_hidden));
    keel_despawn(world, ship);
    cr_assert(keel_prefab_find(game, "flagship") == flagship && keel_world_count(world) == 0);
    assert_ship(flagship, KEEL_NULL_ENTITY, true);

    keel_entity wreck = keel_instantiate(game, "wreck");
    assert_ship(wreck, KEEL_NULL_ENTITY, false);
    cr_assert(points_of(wreck) == 90 && is_at(wreck, 6, 2));
}

Test(instance, hooks_destroy_as_many_values_as_were_made)
{
    keel_entity post = keel_define_prefab(game, "post", KEEL_VALUE(Letter, new_number(1)));
    keel_define_child(game, post, "box", KEEL_VALUE(Letter, new_number(2)));
    keel_entity plain = keel_instantiate(game, "post");
    keel_entity given =
        keel_instantiate(game, "post", KEEL_VALUE(Letter, new_number(3)), KEEL_VALUE(Letter, new_number(4)));
    keel_entity bare =
        keel_instantiate(game, "post", KEEL_VALUE(Letter, new_number(5)), KEEL_WITHOUT(Letter));
    keel_entity blank = keel_instantiate(game, "post", KEEL_DEFAULT(Letter));
    keel_entity variant = keel_define_variant(game, "mail", "post", KEEL_VALUE(Letter, new_number(6)));
    cr_assert(number_of(plain) == 1 && number_of(part(plain, "box")) == 2 && number_of(given) == 4);
    cr_assert(number_of(bare) == -1 && number_of(blank) == 0 && number_of(variant) == 6);
    cr_assert_eq(live_letters, 11);
}

Test(instance, a_copy_hook_that_fails_leaves_no_part_behind_and_the_override_with_the_caller)
{
    keel_entity post = keel_define_prefab(game, "post", KEEL_VALUE(Letter, new_number(1)));
    keel_define_child(game, post, NULL, KEEL_VALUE(Letter, new_number(2)));
    int *number = new_number(3);
    for (int failing = 1; failing <= 3; failing++) {
        letter_copies_until_failure = failing;
        cr_assert(!keel_instantiate(game, "post", KEEL_VALUE(Letter, number)));
        assert_error(&errors, KEEL_ERROR_CALLBACK, "copy hook of Letter");
        cr_assert(keel_world_count(world) == 0 && live_letters == 3);
    }
    cr_assert_eq(number_of(keel_instantiate(game, "post", KEEL_VALUE(Letter, number))), 3);
}

Test(instance, a_value_of_the_largest_alignment_is_copied)
{
    keel_define_prefab(game, "book", KEEL_VALUE(Health, 1), KEEL_VALUE(Page, 12));
    keel_entity books[2] = {keel_instantiate(game, "book", KEEL_VALUE(Position, 1, 1))};
    keel_instantiate_many(game, "book", &books[1], 1);
    for (int index = 0; index < 2; index++) {
        int32_t number = 0;
        cr_assert(keel_get_field(world, books[index], Page, number, &number) && number == 12);
    }
}

Test(instance, a_living_tree_can_be_adopted)
{
    define_ship(KEEL_NULL_ENTITY);
    keel_entity tuned = keel_instantiate(game, "ship", KEEL_VALUE(Health, 44));
    cr_assert(keel_prefab_adopt(game, "tuned", tuned) && keel_world_count(world) == 0);
    assert_ship(tuned, KEEL_NULL_ENTITY, true);
    keel_entity copy = keel_instantiate(game, "tuned");
    assert_ship(copy, KEEL_NULL_ENTITY, false);
    cr_assert_eq(points_of(copy), 44);
}

Test(instance, a_clone_joins_the_same_parent_and_is_as_visible_as_its_source)
{
    keel_entity ship = define_ship(KEEL_NULL_ENTITY);
    keel_entity copy = keel_instantiate(game, "ship");
    keel_entity turret = keel_clone_tree(game, part(copy, "turret"), KEEL_VALUE(Health, 6));
    Aim aim;
    cr_assert(keel_links_sources(hierarchy, copy).last == turret && points_of(turret) == 6);
    cr_assert(keel_get(world, turret, Aim, &aim) && aim.at == copy);
    cr_assert_eq(keel_links_sources(guards, copy).last, part(turret, "barrel"));

    keel_entity twin = keel_game_clone_tree(game, ship, NULL, 0);
    assert_ship(twin, KEEL_NULL_ENTITY, true);
    cr_assert(!keel_has(world, twin, keel_prefab) && keel_prefab_find(game, "ship") == ship);
    cr_assert(keel_game_clone_tree(game, keel_spawn(world), NULL, 0));
}

Test(instance, a_very_deep_template_is_copied)
{
    const size_t depth = 50000;
    keel_entity root = keel_spawn(world);
    keel_entity tip = root;
    for (size_t level = 1; level < depth; level++) {
        keel_entity child = keel_spawn(world);
        keel_set_parent(game, child, tip);
        tip = child;
    }
    cr_assert(keel_prefab_adopt(game, "rope", root));
    size_t levels = 0;
    for (tip = keel_instantiate(game, "rope"); tip; tip = keel_links_sources(hierarchy, tip).first)
        levels++;
    cr_assert(levels == depth && keel_world_count(world) == depth);
}

KEEL_SYSTEM(inspect, (notice, notice))
{
    keel_entity parent = keel_links_target(hierarchy, notice->entity);
    assert_ship(parent ? parent : notice->entity, KEEL_NULL_ENTITY, false);
    note("%s:%d", notice->kind == KEEL_NOTICE_ADDED ? "added" : "other", points_of(notice->entity));
}

Test(instance, observers_hear_of_whole_instances_once_and_never_of_templates)
{
    build_fleet(1);
    keel_add_observer(builder, inspect, KEEL_TYPE(Health), KEEL_NOTICE_ADDED | KEEL_NOTICE_SET);
    start_fleet();
    define_ship(KEEL_NULL_ENTITY);
    keel_define_variant(game, "flagship", "ship", KEEL_VALUE(Health, 90));
    assert_trace("");
    keel_instantiate(game, "ship", KEEL_WITH_FIELD(Health, points, 7));
    assert_trace("added:7 added:5");
    keel_instantiate_many(game, "flagship", NULL, 2);
    assert_trace("added:90 added:5 added:90 added:5");
    keel_commands *commands = keel_game_commands(game);
    keel_cmd_set(commands, keel_cmd_instantiate(commands, "ship"), Health, 8);
    run_ticks(1);
    assert_trace("added:8 added:5");
}

KEEL_MODE(Screen, TITLE, PLAYING);

Test(instance, instances_end_with_a_mode_and_their_template_stays)
{
    build_fleet(1);
    keel_add_mode(builder, Screen, PLAYING);
    start_fleet();
    keel_entity bat = keel_define_prefab(game, "bat", KEEL_ENDS_WITH(Screen, PLAYING));
    keel_define_child(game, bat, "wing");
    keel_define_prefab(game, "rock");
    keel_instantiate(game, "bat");
    keel_instantiate(game, "rock", KEEL_VALUE(KEEL_ENDS_WITH_TYPE(Screen), PLAYING));
    keel_entity pet = keel_instantiate(game, "bat", KEEL_WITHOUT(KEEL_ENDS_WITH_TYPE(Screen)));
    run_ticks(1);
    cr_assert_eq(keel_world_count(world), 5);
    keel_request_mode(keel_game_modes(game), Screen, TITLE);
    run_ticks(1);
    cr_assert(keel_world_count(world) == 2 && part(pet, "wing"));
    cr_assert(part(keel_instantiate(game, "bat"), "wing"));
}
