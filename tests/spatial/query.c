/* Queries whose answers can be worked out on paper. */
#include "scene.h"

enum {
    ROOM = 8
};

static keel_spatial_hit hits[ROOM];
static const keel_spatial *spatial;

static void set_up(void)
{
    build_index(1, 3);
    start();
    spatial = keel_game_spatial(game);
}

TestSuite(query, .init = set_up, .fini = tear_down);

Test(query, shapes_that_only_touch_overlap_and_a_sphere_misses_a_corner)
{
    keel_entity box = place(-10, 0, 0, .half_size = {{1, 2, 3}}, .offset = {{0, 0, 1}}, .layers = 4);
    run_ticks(1);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .centre = {{-6, 6, 0}}, .radius = 5), 1);
    cr_assert(hits[0].entity == box && hits[0].centre.z == 1 && hits[0].half_size.y == 2 &&
              hits[0].layers == 4);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .centre = {{-6, 6, 0}}, .radius = 4.99f), 0);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .centre = {{-6, 6, 0}}, .half_size = {{3, 4, 0}}), 1);
}

Test(query, nearest_goes_by_surfaces_and_breaks_ties_by_handle)
{
    keel_entity point = place(0, 2, 0, 0);
    keel_entity tied = place(-3, 0, 0, .radius = 1);
    keel_entity giant = place(100, 0, 0, .radius = 99);
    keel_entity around = place(0, 0, 1, .half_size = {{2, 2, 2}});
    place(0, 0, 2.5f, 0);
    run_ticks(1);
    cr_assert_eq(keel_nearest(spatial, hits, ROOM, .range = 2), 4);
    cr_assert(hits[0].entity == around && hits[1].entity == giant && hits[2].entity == point &&
              hits[3].entity == tied);
    cr_assert(hits[0].distance == 0 && hits[1].distance == 1 && hits[3].distance == 2);
}

static float distance_swept(vec3s from, vec3s to, float radius)
{
    return keel_sweep(spatial, hits, 1, from, to, radius) ? hits[0].distance : -1;
}

Test(query, a_sweep_meets_faces_edges_and_corners_exactly)
{
    place(0, 0, 0, .half_size = {{1, 1, 1}});
    run_ticks(1);
    cr_assert_eq(distance_swept((vec3s){{-16, 0, 0}}, (vec3s){{16, 0, 0}}, 5), 10);
    cr_assert_eq(hits[0].fraction, 10.0f / 32);
    cr_assert_eq(distance_swept((vec3s){{-16, 4, 0}}, (vec3s){{16, 4, 0}}, 5), 11);
    cr_assert_eq(distance_swept((vec3s){{-16, 3, 3}}, (vec3s){{16, 3, 3}}, 3), 14);
    cr_assert_eq(distance_swept((vec3s){{-16, 3.5f, 3.5f}}, (vec3s){{16, 3.5f, 3.5f}}, 3), -1);
    cr_assert_eq(distance_swept((vec3s){{-16, 1, 1}}, (vec3s){{16, 1, 1}}, 0), 15);
    cr_assert_eq(distance_swept((vec3s){{-50, 0, 0}}, (vec3s){{-1, 0, 0}}, 0), 49);
    cr_assert_eq(distance_swept((vec3s){{0, 0, 0}}, (vec3s){{0, 0, 0}}, 0), 0);
    cr_assert_eq(distance_swept((vec3s){{2, 0, 0}}, (vec3s){{9, 0, 0}}, 0.5f), -1);
}

Test(query, a_long_ray_finds_a_small_body)
{
    place(0, 0, 0, .radius = 0.001f);
    run_ticks(1);
    cr_assert_eq(distance_swept((vec3s){{-1e9f, 0.0009f, 0}}, (vec3s){{1e9f, 0.0009f, 0}}, 0), 1e9f);
    cr_assert_eq(distance_swept((vec3s){{-1e9f, 0.0011f, 0}}, (vec3s){{1e9f, 0.0011f, 0}}, 0), -1);
}

Test(query, infinite_sizes_reach_from_corner_to_corner)
{
    const float most = KEEL_MAX_COORDINATE;
    const vec3s corner = {{most, most, most}};
    place(-most, -most, -most, .radius = -0.0f);
    place(most, most, most, .radius = most, .half_size = corner);
    run_ticks(1);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, corner, INFINITY), 2);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, corner, 0, {{INFINITY, INFINITY, INFINITY}}), 2);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, corner, most), 1);
    cr_assert_eq(keel_nearest(spatial, hits, ROOM, corner, INFINITY), 2);
    cr_assert_eq(keel_sweep(spatial, hits, ROOM, corner, corner, INFINITY), 2);
    cr_assert_eq(keel_sweep(spatial, hits, ROOM, corner, {{-most, -most, -most}}), 2);
}

static bool stop_at_third(const keel_spatial_hit *hit, void *count)
{
    (void)hit;
    return ++*(int *)count < 3;
}

Test(query, a_visitor_can_stop_early)
{
    for (int n = 0; n < 500; n++)
        place(n, 0, 0, .radius = 1, .layers = 1 + (n % 2));
    run_ticks(1);
    int count = 0;
    cr_assert_eq(keel_spatial_visit(spatial, &(keel_overlap_desc){.radius = 1000}, stop_at_third, &count), 3);
    cr_assert_eq(count, 3);
}

Test(query, bodies_stay_where_they_were_until_the_next_rebuild)
{
    keel_entity moved = place(0, 0, 0, .radius = 1);
    keel_entity dead = place(0, 0, 0, .radius = 1);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .radius = 1), 0);
    run_ticks(1);
    keel_set(keel_game_world(game), moved, Position, 50);
    keel_despawn(keel_game_world(game), dead);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .radius = 1), 2);
    run_ticks(1);
    cr_assert_eq(keel_overlap(spatial, hits, ROOM, .radius = 1), 0);
}

KEEL_QUERY(Placed, (write, Position, position));

KEEL_SYSTEM(step_right, (batch, Placed, batch))
{
    KEEL_ROWS(i, batch)
        batch.position.x[i]++;
}

KEEL_SYSTEM(note_nearest, (spatial, index), (call, call))
{
    keel_spatial_hit hit;
    note("%s:%g", keel_call_name(call), keel_nearest(index, &hit, 1, .range = 0) ? hit.distance : -1);
}

KEEL_CONDITION(has_bodies, (spatial, index))
{
    keel_spatial_hit hit;
    return keel_overlap(index, &hit, 1, .radius = INFINITY);
}

Test(query, the_rebuild_can_be_placed_repeated_and_cleared)
{
    build_on(1, NULL);
    keel_add_system(builder, KEEL_UPDATE, note_nearest, .name = "after", .after = KEEL_SPATIAL);
    keel_add_spatial(builder, KEEL_TYPE(Position), .stage = KEEL_UPDATE, .after = "step_right");
    keel_add_system(builder, KEEL_UPDATE, step_right);
    keel_add_system(builder, KEEL_UPDATE_FIRST, note_nearest, .name = "before");
    keel_add_system(builder, KEEL_UPDATE_LAST, step_right, .name = "step_again");
    keel_add_system(builder, KEEL_UPDATE_LAST, keel_spatial_rebuild);
    keel_add_system(builder, KEEL_UPDATE_POST, keel_spatial_clear, .disabled = true);
    keel_add_system(builder, KEEL_RENDER, note_nearest, .name = "drawn", .when = KEEL_FUNCTION(has_bodies));
    start();
    place(0, 0, 0, 0);
    run_ticks(1);
    keel_game_render(game);
    assert_trace("before:-1 after:1 drawn:2");
    keel_game_enable(game, "keel_spatial_clear", true);
    run_ticks(2);
    keel_game_render(game);
    assert_trace("before:2 after:3 before:-1 after:5");
}
