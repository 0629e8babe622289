/* Positions, from whatever component a game has. */
#include "scene.h"

#include <keel/modules/transform.h>

#include <cglm/struct.h>

TestSuite(source, .fini = tear_down);

KEEL_STRUCT(Pair, (float, u), (float, v));
KEEL_STRUCT(Pose, (int32_t, flags), (vec3, position));
#define POSES (int8_t, kind), (Pose, previous), (Pose, current), (Pair, path, array(2)), (vec2s, flat)
KEEL_COMPONENT(Columns, POSES);
KEEL_COMPONENT(Structs, POSES, struct_layout);

/* The body asked about is in a later row, so that a wrong stride shows. */
static void expect_centre(keel_value value, const char *fields, vec3s centre)
{
    build_on(1, NULL);
    keel_add_spatial(builder, value.type, fields);
    start();
    keel_spawn(keel_game_world(game), (keel_value){.type = value.type}, KEEL_DEFAULT(keel_collider));
    keel_spawn(keel_game_world(game), value, KEEL_VALUE(keel_collider, .layers = 2));
    run_ticks(1);
    keel_spatial_hit hit;
    cr_assert_eq(keel_nearest(keel_game_spatial(game), &hit, 1, .layers = 2), 1);
    cr_assert(glms_vec3_eqv(hit.centre, centre), "%s", fields);
}

Test(source, fields_can_be_listed_nested_and_indexed_in_either_layout)
{
    const keel_value values[] = {
        KEEL_VALUE(Columns, 1, {1, {1, 2, 3}}, {1, {4, 5, 6}}, {{7, 8}, {9, 10}}, {{11, 12}}),
        KEEL_VALUE(Structs, 1, {1, {1, 2, 3}}, {1, {4, 5, 6}}, {{7, 8}, {9, 10}}, {{11, 12}})};
    for (size_t at = 0; at < 2; at++) {
        expect_centre(values[at], "current.position", (vec3s){{4, 5, 6}});
        expect_centre(values[at], "current.position[0], current.position[2]", (vec3s){{4, 6, 0}});
        expect_centre(values[at], "flat", (vec3s){{11, 12, 0}});
        expect_centre(values[at], "path[1]", (vec3s){{9, 10, 0}});
        expect_centre(values[at], " path[0].v,flat ", (vec3s){{8, 11, 12}});
    }
    expect_centre(KEEL_VALUE(Position, 1, 2, 3), NULL, (vec3s){{1, 2, 3}});
    expect_centre(KEEL_VALUE(Position, 1, NAN, 3), "z, x", (vec3s){{3, 1, 0}});
}

KEEL_COMPONENT(LateColumns, (vec2s, at), (bool, placed));
KEEL_COMPONENT(LateStructs, (vec2s, at), (bool, placed), struct_layout);
KEEL_COMPONENT(Ranked, (vec2s, at), (int32_t, placed));

static size_t bodies_after_a_tick(void)
{
    keel_spatial_hit hits[4];
    run_ticks(1);
    return keel_nearest(keel_game_spatial(game), hits, 4, .range = 10);
}

Test(source, a_position_makes_a_body_only_while_it_is_placed)
{
    const keel_value values[] = {KEEL_VALUE(LateColumns, {{1, 1}}, true),
                                 KEEL_VALUE(LateStructs, {{1, 1}}, true)};
    for (size_t at = 0; at < 2; at++) {
        build_on(1, NULL);
        keel_add_spatial(builder, values[at].type, "at");
        start();
        keel_world *world = keel_game_world(game);
        keel_entity late =
            keel_spawn(world, (keel_value){.type = values[at].type}, KEEL_DEFAULT(keel_collider));
        keel_spawn(world, values[at], KEEL_DEFAULT(keel_collider));
        cr_assert_eq(bodies_after_a_tick(), 1);
        keel_entity_write(world, late, values[at].type, KEEL_WHOLE, values[at].data);
        cr_assert_eq(bodies_after_a_tick(), 2);
    }

    build_on(1, NULL);
    keel_add_spatial(builder, KEEL_TYPE(Ranked), "at");
    start();
    keel_spawn(keel_game_world(game), KEEL_DEFAULT(Ranked), KEEL_DEFAULT(keel_collider));
    cr_assert_eq(bodies_after_a_tick(), 1);
}

Test(source, new_poses_do_not_touch_at_the_origin)
{
    build_on(1, &keel_transform_module);
    keel_add_spatial(builder, KEEL_TYPE(keel_pose2), "current.position");
    start();
    for (int side = -1; side <= 1; side += 2)
        keel_spawn(keel_game_world(game), KEEL_AT2(5.0f * (float)side, 0), KEEL_DEFAULT(keel_pose2),
                   KEEL_VALUE(keel_collider, .radius = 1, .contacts = 1));
    size_t count = 0;
    cr_assert_eq(bodies_after_a_tick(), 0);
    cr_assert_null(keel_spatial_contacts(keel_game_spatial(game), KEEL_NULL_ENTITY, &count));
    cr_assert_eq(bodies_after_a_tick(), 2);
}

Test(source, poses_need_the_module_that_places_them)
{
    for (int deep = 0; deep < 2; deep++) {
        build_on(1, NULL);
        keel_add_spatial(builder, deep ? KEEL_TYPE(keel_pose3) : KEEL_TYPE(keel_pose2), "current.position");
        finish_fails();
        assert_error(&errors, KEEL_ERROR_NOT_FOUND, "spatial_poses", "keel.transform");
    }
    build_on(1, NULL);
    keel_add_spatial(builder, KEEL_TYPE(keel_pose2), "current.position");
    keel_add_module(builder, keel_transform_module);
    start();
}

static void refuse(const keel_type *component, const char *fields)
{
    build_on(1, NULL);
    cr_assert_not(keel_add_spatial(builder, component, fields));
    finish_fails();
}

Test(source, a_path_that_leads_nowhere_is_named)
{
    const char *const paths[] = {"postion",  "current.", "flat[2]",          "flat[", "flat[]", "flat[0]x",
                                 "flat[-1]", "path.u",   "flat[4294967296]", "[0]"};
    for (size_t at = 0; at < sizeof paths / sizeof *paths; at++) {
        refuse(KEEL_TYPE(Columns), paths[at]);
        assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Columns has no field", paths[at]);
    }
}

Test(source, anything_but_two_floats_or_three_is_refused)
{
    const char *const lists[] = {"", "flat[0]", "flat, flat", "kind, flat", "current", "path", NULL};
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) {
        refuse(KEEL_TYPE(Structs), lists[at]);
        assert_error(&errors, KEEL_ERROR_TYPE, "Structs", "not two floats or three");
    }
    refuse(KEEL_TYPE(Ping), NULL);
    assert_error(&errors, KEEL_ERROR_TYPE, "Ping", "not two floats or three");
    refuse(NULL, "x, y");
    assert_error(&errors, KEEL_ERROR_ARGUMENT, ".position = KEEL_TYPE(Position)");
}
