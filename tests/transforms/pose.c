/* What poses hold, when they are written, and the calls that read them. */
#include "scene.h"

#include <keel/modules/prefab.h>
#include <keel/modules/spatial.h>

#include <cglm/struct.h>

TestSuite(pose, .init = open_scene, .fini = tear_down);

Test(pose, scale_comes_first_then_rotation_then_position)
{
    keel_entity arm = keel_spawn(
        world, KEEL_VALUE(keel_transform2, {{10, 20}}, GLM_PI_2f, {{2, 3}}),
        KEEL_VALUE(keel_transform3, {{10, 20, 30}}, {{0, 0, GLM_SQRT1_2f, GLM_SQRT1_2f}}, {{2, 3, 4}}));
    keel_entity hand = keel_spawn(world, KEEL_AT2(1, 1), KEEL_AT3(1, 1, 1));
    keel_set_parent(game, hand, arm);
    run_ticks(1);
    assert_near(current_of(hand, false), ((frame){{{0, 2, 0}, {-3, 0, 0}, {0, 0, 1}, {7, 22, 0}}}));
    assert_near(current_of(hand, true), ((frame){{{0, 2, 0}, {-3, 0, 0}, {0, 0, 4}, {7, 22, 34}}}));
}

Test(pose, the_default_is_the_identity_and_an_omitted_scale_is_zero)
{
    keel_entity plain = keel_spawn(world, KEEL_DEFAULT(keel_transform2), KEEL_DEFAULT(keel_transform3));
    keel_entity flat = keel_spawn(world, KEEL_VALUE(keel_transform3, .position = {{1, 2, 3}}));
    run_ticks(1);
    for (int deep = 0; deep < 2; deep++)
        cr_assert_eq(gap(current_of(plain, deep), (frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}), 0);
    cr_assert_eq(gap(current_of(flat, true), (frame){.columns[3] = {1, 2, 3}}), 0);
}

Test(pose, a_parent_without_a_transform_of_that_sort_makes_a_root)
{
    keel_entity top = spawn_at(KEEL_NULL_ENTITY, 100, 0);
    keel_entity middle = keel_spawn(world, KEEL_AT3(10, 0, 0));
    keel_entity bottom = spawn_at(middle, 1, 0);
    keel_set_parent(game, middle, top);
    run_ticks(1);
    cr_assert(is_at(current_of(bottom, false), 1, 0) && is_at(current_of(middle, true), 10, 0));
}

Test(pose, the_previous_pose_trails_by_a_tick_unless_it_jumps)
{
    keel_entity cart = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    keel_entity wheel = spawn_at(cart, 0, 1);
    run_ticks(1);
    cr_assert(is_at(previous_of(wheel, false), 1, 1));
    keel_set_field(world, cart, keel_transform2, position, {2, 0});
    run_ticks(1);
    cr_assert(is_at(previous_of(wheel, false), 1, 1) && is_at(current_of(wheel, false), 2, 1));
    run_ticks(1);
    cr_assert(is_at(previous_of(wheel, false), 2, 1));

    keel_set_field(world, cart, keel_transform2, position, {50, 0});
    keel_set_field(world, cart, keel_pose2, placed, false);
    run_ticks(1);
    cr_assert(is_at(previous_of(cart, false), 50, 0) && is_at(previous_of(wheel, false), 50, 1));
}

Test(pose, it_goes_with_the_transform)
{
    keel_entity cart = spawn_at(KEEL_NULL_ENTITY, 1, 0);
    run_ticks(1);
    keel_remove(world, cart, keel_transform2);
    run_ticks(1);
    cr_assert(!keel_has(world, cart, keel_pose2));
}

KEEL_QUERY(Moved, (read, keel_pose2, pose), (changed, keel_pose2));
KEEL_QUERY(Movable, (write, keel_transform2, transform));

static size_t written_in_a_tick(keel_query *moved)
{
    run_ticks(1);
    size_t count = 0;
    KEEL_BATCHES(Moved, batch, moved)
        count += batch.count;
    return count;
}

/* Each has a table to itself, since `changed` goes by chunks. */
Test(pose, only_what_moved_is_written_and_all_is_quiet_two_ticks_later)
{
    keel_entity root = spawn_at(KEEL_NULL_ENTITY, 0, 0);
    keel_entity arm = spawn_at(root, 1, 0);
    keel_entity hand = spawn_at(arm, 1, 0);
    keel_entity loner = spawn_at(KEEL_NULL_ENTITY, 0, 0);
    keel_add(world, spawn_at(root, 0, 1), Ping);
    keel_query *moved = keel_query_create(world, KEEL_TYPE(Moved));
    cr_assert_eq(written_in_a_tick(moved), 5);
    cr_assert_eq(written_in_a_tick(moved), 0);

    const keel_entity movers[] = {hand, arm, root, loner};
    const size_t subtrees[] = {1, 2, 4, 1};
    for (int index = 0; index < 4; index++) {
        keel_set_field(world, movers[index], keel_transform2, rotation, 1);
        cr_assert_eq(written_in_a_tick(moved), subtrees[index]);
        cr_assert_eq(written_in_a_tick(moved), subtrees[index]);
        cr_assert_eq(written_in_a_tick(moved), 0);
    }

    KEEL_BATCHES(Movable, batch, keel_query_create(world, KEEL_TYPE(Movable)))
        batch.transform.scale[0].x = 1;
    cr_assert_eq(written_in_a_tick(moved), 0);

    keel_set_field(world, root, keel_transform2, rotation, NAN);
    written_in_a_tick(moved);
    written_in_a_tick(moved);
    cr_assert_eq(written_in_a_tick(moved), 0);
}

Test(pose, a_very_deep_chain_is_right_in_one_tick_from_either_end)
{
    const int depth = 200000;
    for (int upwards = 0; upwards < 2; upwards++) {
        open_scene();
        keel_entity first = spawn_at(KEEL_NULL_ENTITY, 1, 0);
        keel_entity last = first;
        for (int level = 1; level < depth; level++) {
            keel_entity next = spawn_at(upwards ? KEEL_NULL_ENTITY : last, 1, 0);
            if (upwards)
                keel_set_parent(game, last, next);
            last = next;
        }
        run_ticks(1);
        keel_set_field(world, upwards ? last : first, keel_transform2, position, {1, 5});
        run_ticks(1);
        cr_assert(is_at(previous_of(upwards ? first : last, false), depth, 0));
        cr_assert(is_at(current_of(upwards ? first : last, false), depth, 5));
    }
}

Test(pose, a_template_has_none_and_its_instance_has_one_in_the_tick_of_its_command)
{
    build_scene(1);
    keel_add_module(builder, keel_prefab_module);
    start_scene();
    keel_entity prefab = keel_define_prefab(game, "cart", KEEL_DEFAULT(keel_transform2));
    keel_define_child(game, prefab, "wheel", KEEL_AT2(0, 1));
    keel_commands *commands = keel_game_commands(game);
    keel_entity cart =
        keel_cmd_instantiate(commands, "cart", KEEL_WITH_FIELD(keel_transform2, position, {4, 0}));
    run_ticks(1);
    cr_assert(!keel_has(world, prefab, keel_pose2));
    cr_assert(is_at(previous_of(keel_links_find(hierarchy, cart, "wheel"), false), 4, 1));

    const keel_edit elsewhere[] = {KEEL_WITH_FIELD(keel_transform2, position, {9, 0})};
    keel_entity clone = keel_commands_clone_tree(commands, cart, elsewhere, 1);
    run_ticks(1);
    cr_assert(is_at(previous_of(keel_links_find(hierarchy, clone, "wheel"), false), 9, 1));
}

Test(pose, the_spatial_index_can_follow_it)
{
    for (int deep = 0; deep < 2; deep++) {
        build_scene(1);
        keel_add_spatial(builder, deep ? KEEL_TYPE(keel_pose3) : KEEL_TYPE(keel_pose2), "current.position",
                         KEEL_UPDATE_POST, KEEL_TRANSFORMS);
        start_scene();
        keel_entity knight = keel_spawn(world, KEEL_AT2(10, 0), KEEL_AT3(10, 0, 5));
        keel_entity sword =
            keel_spawn(world, KEEL_AT2(0, 2), KEEL_AT3(0, 2, 0), KEEL_VALUE(keel_collider, 0.5f));
        keel_set_parent(game, sword, knight);
        run_ticks(1);
        keel_spatial_hit hit;
        cr_assert(keel_overlap(keel_game_spatial(game), &hit, 1, {{10, 2, 5}}) && hit.entity == sword);
        cr_assert_eq(keel_overlap(keel_game_spatial(game), &hit, 1, {{10, 2, 0}}), !deep);
    }
}

Test(pose, blending_keeps_the_length_of_axes_as_they_turn)
{
    const keel_affine2 from = {{{2, 0}}, {{0, 1}}, {{0, 0}}};
    const keel_affine2 to = {{{0, 2}}, {{-3, 0}}, {{8, 4}}};
    keel_affine2 half = keel_affine2_blend(from, to, 0.5f);
    cr_assert(half.position.x == 4 && half.position.y == 2);
    cr_assert_float_eq(half.x.x, GLM_SQRT2, 1e-6);
    cr_assert_float_eq(half.x.y, GLM_SQRT2, 1e-6);
    cr_assert_float_eq(glms_vec2_norm(half.y), 2, 1e-6);

    const keel_affine2 opposite = {{{-2, 0}}, {{0, -1}}, {{0, 0}}};
    cr_assert_eq(glms_vec2_norm(keel_affine2_blend(from, opposite, 0.5f).x), 2);
}

static bool same(keel_affine3 a, keel_affine3 b)
{
    return glms_vec3_eqv(a.x, b.x) && glms_vec3_eqv(a.y, b.y) && glms_vec3_eqv(a.z, b.z) &&
           glms_vec3_eqv(a.position, b.position);
}

Test(pose, blending_is_exact_at_its_ends_and_for_what_stands_still)
{
    const keel_affine3 pose = {
        {{0.6f, 0.8f, 0}}, {{-0.8f, 0.6f, 0}}, {{0, 0, 1.7f}}, {{1234.567f, 0.1f, -7}}};
    const keel_affine3 nothing = {.position = {{1e6f, 0, 0}}};
    cr_assert(same(keel_affine3_blend(nothing, pose, 0), nothing) &&
              same(keel_affine3_blend(nothing, pose, 1), pose));
    cr_assert(same(keel_affine3_blend(pose, nothing, 0), pose) &&
              same(keel_affine3_blend(pose, nothing, 1), nothing));
    for (int step = 0; step <= 100; step++)
        cr_assert(same(keel_affine3_blend(pose, pose, step / 100.0f), pose));
}

Test(pose, points_and_matrices_agree_with_cglm)
{
    const keel_affine3 pose = {{{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}}, {{10, 11, 12}}};
    mat4 matrix;
    vec4 expected;
    keel_affine3_matrix(pose, matrix);
    glm_mat4_mulv(matrix, (vec4){1, 10, 100, 1}, expected);
    vec3s point = keel_affine3_apply(pose, (vec3s){{1, 10, 100}});
    cr_assert(glm_vec3_eqv(point.raw, expected) && point.x == 751 && expected[3] == 1);
    vec2s flat = keel_affine2_apply((keel_affine2){{{1, 2}}, {{3, 4}}, {{5, 6}}}, (vec2s){{1, 10}});
    cr_assert(flat.x == 36 && flat.y == 48);
}
