/* What stays apart from templates: live entities, by a rule on the hierarchy, and what modules work out. */
#include "fleet.h"

#include <keel/modules/transform.h>

static keel_entity ship;
static keel_entity live;

static void set_up(void)
{
    build_fleet(1);
    keel_add_module(builder, keel_transform_module);
    start_fleet();
    ship = define_ship(KEEL_NULL_ENTITY);
    live = keel_spawn(world, KEEL_AT2(3, 4));
}

TestSuite(apart, .init = set_up, .fini = tear_down);
TestSuite(rule, .fini = tear_down);

static void assert_never_parent(keel_entity child, keel_entity parent, const char *reason)
{
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_set_parent(game, child, parent));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, reason);
    cr_assert_not(keel_game_reparent_in_place(game, child, parent));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, reason);
    cr_assert_eq(keel_game_hash(game), hash);

    keel_cmd_set_parent(keel_game_commands(game), child, parent);
    keel_game_update(game);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, reason);
    keel_commands_reparent_in_place(keel_game_commands(game), child, parent);
    keel_game_update(game);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, reason);
    run_ticks(1);
    cr_assert_eq(keel_links_target(hierarchy, child), KEEL_NULL_ENTITY);
}

Test(apart, a_template_gets_no_parent)
{
    assert_never_parent(ship, live, "template cannot have a parent");
    assert_never_parent(ship, keel_define_prefab(game, "dock"), "template cannot have a parent");

    keel_despawn(world, live);
    keel_cmd_set_parent(keel_game_commands(game), ship, live);
    keel_game_update(game);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "template cannot have a parent");
    cr_assert_eq(keel_prefab_find(game, "ship"), ship);
}

Test(apart, nothing_visible_goes_under_a_template)
{
    assert_never_parent(live, ship, "keel_define_child");
    assert_never_parent(live, part(ship, "turret/barrel"), "keel_define_child");
    keel_entity lurker = keel_spawn(world, KEEL_DEFAULT(keel_hidden));
    cr_assert(keel_set_parent(game, live, lurker));
    assert_never_parent(lurker, part(ship, "turret"), "keel_define_child");

    cr_assert(keel_set_parent(game, live, KEEL_NULL_ENTITY) && keel_set_parent(game, lurker, ship));
    cr_assert(keel_link(game, live, Guards, ship));
}

Test(apart, a_visible_clone_of_a_part_is_dropped_and_the_game_goes_on)
{
    size_t count = keel_world_entities(world, NULL, 0);
    keel_cmd_clone_tree(keel_game_commands(game), part(ship, "turret"), KEEL_WITHOUT(keel_hidden));
    keel_game_update(game);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "can hold nothing visible");
    run_ticks(1);
    cr_assert_eq(keel_world_entities(world, NULL, 0), count);
}

static keel_pose2 pose_of(keel_entity entity)
{
    keel_pose2 pose;
    cr_assert(keel_get(world, entity, keel_pose2, &pose));
    return pose;
}

Test(apart, copies_start_from_the_default_of_what_is_derived)
{
    run_ticks(1);
    cr_assert(pose_of(live).placed);
    keel_entity copies[4] = {keel_clone_tree(game, live, KEEL_WITH_FIELD(keel_transform2, position, {9, 0}))};
    cr_assert(keel_prefab_adopt(game, "rock", live));
    copies[1] = keel_instantiate(game, "rock", KEEL_AT2(9, 0));
    copies[2] = keel_cmd_instantiate(keel_game_commands(game), "rock", KEEL_AT2(9, 0));
    cr_assert(keel_instantiate_many(game, "rock", &copies[3], 1, KEEL_AT2(9, 0)));
    cr_assert(!pose_of(copies[0]).placed && !pose_of(copies[1]).placed && !pose_of(copies[3]).placed);
    run_ticks(1);
    for (size_t at = 0; at < 4; at++)
        cr_assert_eq(pose_of(copies[at]).previous.position.x, 9, "copy %zu", at);
}

static const char *spare_one(const keel_links *links, keel_entity source, keel_entity target, void *spared)
{
    (void)links;
    (void)source;
    return target == *(const keel_entity *)spared ? "that one needs no guard" : NULL;
}

Test(rule, it_is_asked_about_new_targets_of_its_own_relation)
{
    keel_entity spared = KEEL_NULL_ENTITY;
    build_fleet(1);
    keel_builder_add_link_rule(builder, KEEL_TYPE(Guards), spare_one, &spared);
    start_fleet();
    keel_entity king = keel_spawn(world);
    keel_entity guard = keel_spawn(world);
    cr_assert(keel_link(game, guard, Guards, king));
    spared = king;
    cr_assert(keel_link(game, guard, Guards, king) && keel_unlink(game, guard, Guards));
    cr_assert(keel_set_parent(game, guard, king));
    cr_assert_str_eq(keel_links_obstacle(guards, guard, king).message, "that one needs no guard");
    cr_assert_eq(keel_links_obstacle(hierarchy, king, guard).code, KEEL_ERROR_CYCLE);
    cr_assert_not(keel_link(game, guard, Guards, king));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "Guards", "that one needs no guard");
}

Test(rule, it_needs_a_function_and_a_relation)
{
    build_fleet(1);
    cr_assert_not(keel_builder_add_link_rule(builder, KEEL_TYPE(Guards), NULL, NULL));
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "the rule is NULL");
    build_on(1, &keel_core_module);
    keel_builder_add_link_rule(builder, KEEL_TYPE(Guards), spare_one, NULL);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "cannot add a rule", "keel_add_relation");
}
