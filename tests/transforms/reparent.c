/* Changing parents without moving, and its misuse. */
#include "scene.h"

#include <keel/modules/reaction.h>

TestSuite(reparent, .init = open_scene, .fini = tear_down);

static keel_entity chain(test_dice *dice, uint32_t length, bool deep, scaling scaling)
{
    keel_entity tip = KEEL_NULL_ENTITY;
    while (length-- > 0) {
        keel_entity next = keel_spawn(world);
        scramble(dice, next, deep, scaling);
        keel_set_parent(game, next, tip);
        tip = next;
    }
    return tip;
}

/* No tick has run, so there are no poses to go by. */
Test(reparent, the_child_stays_where_it_is_mirrored_or_not)
{
    test_dice dice = {1};
    for (uint32_t round = 0; round < 800; round++) {
        bool deep = round % 2;
        keel_entity child = chain(&dice, 1 + dice_below(&dice, 3), deep, EVEN_SCALE);
        keel_entity parent = chain(&dice, dice_below(&dice, 4), deep, EVEN_SCALE);
        scramble(&dice, child, deep, ANY_SCALE);
        frame before = reference(child, deep);
        if (round % 3)
            keel_game_reparent_in_place(game, child, parent);
        else if (keel_commands_reparent_in_place(keel_game_commands(game), child, parent))
            keel_game_flush(game);
        cr_assert_eq(keel_links_target(hierarchy, child), parent);
        assert_near(reference(child, deep), before);
    }
}

Test(reparent, under_a_stretched_and_turned_parent_the_position_is_kept)
{
    test_dice dice = {2};
    for (int round = 0; round < 200; round++) {
        bool deep = round % 2;
        keel_entity child = chain(&dice, 2, deep, ANY_SCALE);
        frame before = reference(child, deep);
        cr_assert(keel_game_reparent_in_place(game, child, chain(&dice, 2, deep, ANY_SCALE)));
        frame after = reference(child, deep);
        for (int axis = 0; axis < 3; axis++)
            cr_assert_float_eq(after.columns[3][axis], before.columns[3][axis], 1e-3);
    }
}

Test(reparent, the_same_parent_or_no_transform_changes_only_the_link)
{
    test_dice dice = {3};
    keel_entity child = chain(&dice, 3, true, ANY_SCALE);
    uint64_t hash = keel_game_hash(game);
    cr_assert(keel_game_reparent_in_place(game, child, keel_links_target(hierarchy, child)));
    cr_assert_eq(keel_game_hash(game), hash);
    keel_entity bare = keel_spawn(world);
    cr_assert(keel_game_reparent_in_place(game, bare, child) && !keel_has(world, bare, keel_transform3));
    cr_assert_eq(keel_links_target(hierarchy, bare), child);
}

Test(reparent, a_hidden_parent_counts_only_for_a_hidden_child)
{
    keel_entity parent = keel_spawn(world, KEEL_AT2(10, 0), KEEL_DEFAULT(keel_hidden));
    keel_entity hidden = keel_spawn(world, KEEL_AT2(1, 0), KEEL_DEFAULT(keel_hidden));
    keel_entity visible = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    cr_assert(keel_game_reparent_in_place(game, visible, parent) &&
              keel_game_reparent_in_place(game, hidden, parent));
    run_ticks(1);
    keel_transform2 local;
    cr_assert(is_at(current_of(visible, false), 1, 0));
    cr_assert(keel_get(world, hidden, keel_transform2, &local) && local.position.x == -9);
}

KEEL_SYSTEM(note_place, (notice, notice))
{
    note("%g", reference(notice->entity, false).columns[3][0]);
}

Test(reparent, an_observer_of_the_link_sees_the_child_in_place)
{
    build_scene(1);
    keel_add_observer(builder, note_place, KEEL_TYPE(keel_parent),
                      KEEL_NOTICE_ADDED | KEEL_NOTICE_SET | KEEL_NOTICE_REMOVING);
    start_scene();
    keel_entity child = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    keel_game_reparent_in_place(game, child, spawn_at(KEEL_NULL_ENTITY, 10, 0));
    keel_game_reparent_in_place(game, child, spawn_at(KEEL_NULL_ENTITY, 20, 0));
    keel_game_reparent_in_place(game, child, KEEL_NULL_ENTITY);
    assert_trace("1 1 1");
}

Test(reparent, a_child_is_dropped_in_place_by_a_parent_that_dies_in_that_flush)
{
    keel_commands *commands = keel_game_commands(game);
    keel_entity carrier = spawn_at(KEEL_NULL_ENTITY, 10, 0);
    keel_entity flag = spawn_at(carrier, 0, 1);
    keel_cmd_set_field(commands, carrier, keel_transform2, position, {20, 0});
    keel_cmd_despawn(commands, carrier);
    keel_commands_reparent_in_place(commands, flag, KEEL_NULL_ENTITY);
    run_ticks(1);
    cr_assert(!keel_alive(world, carrier) && is_at(current_of(flag, false), 10, 1));
}

Test(reparent, a_command_skips_a_dead_child_and_a_dead_parent_takes_the_child_along)
{
    keel_commands *commands = keel_game_commands(game);
    keel_entity dead = spawn_at(KEEL_NULL_ENTITY, 0, 0);
    keel_entity child = spawn_at(KEEL_NULL_ENTITY, 0, 0);
    keel_commands_reparent_in_place(commands, dead, child);
    keel_commands_reparent_in_place(commands, child, dead);
    keel_despawn(world, dead);
    run_ticks(1);
    cr_assert(keel_game_skipped_commands(game) == 1 && !keel_alive(world, child));
}

#define assert_refused(child, parent, code, ...)                      \
    do {                                                              \
        uint64_t hash = keel_game_hash(game);                         \
        cr_assert(!keel_game_reparent_in_place(game, child, parent)); \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__);        \
        cr_assert_eq(keel_game_hash(game), hash);                     \
    } while (0)

Test(reparent, a_parent_that_cannot_be_undone_is_refused)
{
    test_dice dice = {4};
    for (int round = 0; round < 20; round++) {
        keel_entity child = chain(&dice, 1, true, ANY_SCALE);
        keel_entity parent = chain(&dice, 2, true, ANY_SCALE);
        keel_entity top = keel_links_target(hierarchy, parent);
        keel_set_field(world, top, keel_transform3, scale, {1, 0, 1});
        assert_refused(child, top, ARGUMENT, "in place under", "scale of zero");
        assert_refused(child, parent, ARGUMENT, "scale of zero");
        keel_set_field(world, top, keel_transform3, scale, {1e14f, 1e14f, 1e14f});
        assert_refused(child, top, ARGUMENT, "out of range");
    }
    keel_entity child = spawn_at(KEEL_NULL_ENTITY, 0, 0);
    keel_entity lost = spawn_at(KEEL_NULL_ENTITY, NAN, 0);
    assert_refused(child, lost, ARGUMENT, "out of range");
}

KEEL_QUERY(Placed, (with, keel_transform2));

Test(reparent, a_cycle_a_dead_entity_and_an_open_loop_are_refused)
{
    keel_entity parent = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    keel_entity child = spawn_at(parent, 1, 0);
    keel_entity dead = keel_spawn(world);
    keel_despawn(world, dead);
    assert_refused(parent, child, CYCLE, "cycle");
    assert_refused(dead, parent, DEAD, "source is not alive");
    assert_refused(child, dead, DEAD, "target is not alive");
    KEEL_BATCHES(Placed, batch, keel_query_create(world, KEEL_TYPE(Placed)))
        assert_refused(child, KEEL_NULL_ENTITY, LOCKED, "a loop is open", "record a command");
}

static keel_entity wanted[2];

KEEL_SYSTEM(adopt, (commands, commands))
{
    keel_commands_reparent_in_place(commands, wanted[0], wanted[1]);
}

Test(reparent, a_refused_command_names_its_system)
{
    build_scene(1);
    keel_add_system(builder, KEEL_UPDATE, adopt);
    start_scene();
    wanted[0] = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    wanted[1] = spawn_at(wanted[0], 1, 0);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_CYCLE, "system adopt", "cycle");
    wanted[1] = keel_spawn(world, KEEL_VALUE(keel_transform2, .rotation = 1));
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "system adopt", "scale of zero");
    cr_assert(!keel_has(world, wanted[0], keel_parent));
}

KEEL_SYSTEM(meddle, (call, call))
{
    keel_game_reparent_in_place(keel_call_game(call), KEEL_NULL_ENTITY, KEEL_NULL_ENTITY);
}

Test(reparent, it_needs_its_turn_and_its_module)
{
    build(keel_commands_module);
    keel_add_system(builder, KEEL_UPDATE, meddle);
    start();
    keel_entity child = keel_spawn(keel_game_world(game));
    assert_refused(child, KEEL_NULL_ENTITY, NOT_FOUND, "keel_hierarchy_module");
    cr_assert(!keel_commands_reparent_in_place(keel_game_commands(game), child, KEEL_NULL_ENTITY));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "add keel_transform_module");
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_LOCKED, "change a parent while systems are running");
    cr_assert(!keel_game_reparent_in_place(NULL, child, child) &&
              !keel_commands_reparent_in_place(NULL, child, child));
}
