/* The camera, and what it means for the rules. */
#include "watched.h"

#include "view/camera.h"

static const float CLOSE = 0.01f;

Test(camera, sees_a_square_as_a_diamond_twice_as_wide_as_it_is_high)
{
    kit_point along_x = screen_offset((vec3s){{1, 0, 0}});
    kit_point along_z = screen_offset((vec3s){{0, 0, 1}});
    kit_point up = screen_offset((vec3s){{0, 1, 0}});

    cr_assert_float_eq(along_x.x, PIXELS_PER_METRE * cosf(glm_rad(45)), CLOSE);
    cr_assert_float_eq(along_x.y, along_x.x / 2, CLOSE);
    cr_assert_float_eq(along_z.x, -along_x.x, CLOSE);
    cr_assert_float_eq(along_z.y, along_x.y, CLOSE);
    cr_assert_float_eq(up.x, 0, CLOSE);
    cr_assert_float_eq(up.y, -PIXELS_PER_METRE * cosf(glm_rad(30)), CLOSE);
}

Test(camera, picks_the_point_on_the_ground_that_it_drew_at_a_pixel)
{
    const Camera camera = {.focus = {{12, 0.8f, -30}}};
    const vec3s point = {{15, 0, -37}};
    cr_assert_lt(glms_vec3_distance(camera_pick(&camera, camera_project(&camera, point)), point), CLOSE);
}

Test(camera, follows_the_player_between_ticks)
{
    field *field = open_watched((field_desc){0});
    keel_set_input(field->game, Controls, .move = {{1, 0, 0}});
    cr_assert(keel_game_advance(field->game, KEEL_SECOND * 11 / (2 * (int64_t)SECOND), NULL));

    float stride = field->tuning.player.speed / SECOND;
    cr_assert_float_eq(position_of(field, player_of(field)).x, 5 * stride, CLOSE);
    cr_assert_float_eq(keel_service(field->game, Camera)->focus.x, 4.5f * stride, CLOSE);
    close_field(field);
}

Test(camera, cannot_see_enemies_arrive)
{
    const float largest_figure = 60; /* pixels from its centre */
    Tuning tuning = standard_tuning();
    tuning.waves.first_threat = 1000;
    field *field = open_field((field_desc){.tuning = &tuning});
    play(field, 1);

    const Camera camera = {.focus = position_of(field, player_of(field))};
    entity_list enemies = list_of(field, Enemy);
    cr_assert_gt(enemies.count, 500);
    for (size_t i = 0; i < enemies.count; i++) {
        kit_point at = camera_project(&camera, position_of(field, enemies.items[i]));
        cr_assert(at.x < -largest_figure || at.x > SCREEN_WIDTH + largest_figure || at.y < -largest_figure ||
                  at.y > SCREEN_HEIGHT + largest_figure);
    }
    close_field(field);
}
