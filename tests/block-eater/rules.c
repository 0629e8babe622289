/* Each number of the rules that does not depend on chance, on both sides of its boundary. */
#include "field.h"

static const float CLOSE = 1e-4f;

static field *game;

static void open_field(void)
{
    game = field_open_empty(1, NULL);
}

static void close_field(void)
{
    field_close(game);
}

TestSuite(rules, .init = open_field, .fini = close_field);

Test(rules, the_player_starts_in_the_centre_with_20_health)
{
    square player = field_player(game);
    cr_assert(player.at.x == 400 && player.at.y == 300);
    cr_assert_eq(player.health, 19, "20, less the first tick's loss");
}

Test(rules, the_player_follows_the_controls_within_800_by_600)
{
    const Position cases[][2] = {
        {{12.5f, 580}, {12.5f, 580}}, {{-40, -1}, {0, 0}}, {{801, 1e9f}, {800, 600}}, {{NAN, 7}, {0, 7}}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        keel_set_input(game->game, Controls, .x = cases[i][0].x, .y = cases[i][0].y);
        field_play(game, 1);
        Position at = field_player(game).at;
        cr_assert(at.x == cases[i][1].x && at.y == cases[i][1].y, "case %zu", i);
    }
}

Test(rules, health_falls_by_its_band_and_gives_the_size)
{
    const struct {
        float health, loss;
    } cases[] = {{0.02f, 0.01f},  {0.699f, 0.01f}, {0.7f, 0.03f},    {1.999f, 0.03f}, {2, 0.07f},
                 {9.999f, 0.07f}, {10, 0.15f},     {19.999f, 0.15f}, {20, 1},         {45, 1}};
    const keel_entity both[] = {field_player(game).entity, field_add(game, 50, 50, 1)};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        field_set_health(game, both[0], cases[i].health);
        field_set_health(game, both[1], cases[i].health);
        field_play(game, 1);
        for (size_t j = 0; j < 2; j++) {
            square after = field_square(game, both[j]);
            cr_assert_float_eq(after.health, cases[i].health - cases[i].loss, CLOSE, "case %zu", i);
            cr_assert_eq(after.size, after.health);
        }
    }
}

Test(rules, a_square_without_health_keeps_its_size)
{
    keel_entity lasting = field_add(game, 50, 50, 25);
    field_play(game, 100);
    cr_assert_eq(field_square(game, lasting).size, 25);
}

Test(rules, a_square_vanishes_below_0_and_not_at_it)
{
    keel_entity fading = field_add(game, 50, 50, 1);
    field_set_health(game, fading, 0.01f);
    field_play(game, 1);
    cr_assert_eq(field_square(game, fading).health, 0);
    field_play(game, 1);
    cr_assert_not(keel_alive(game->world, fading));
    cr_assert_eq(field_score(game), 0);
}

Test(rules, the_game_ends_below_0_and_not_at_it)
{
    field_set_health(game, field_player(game).entity, 0.01f);
    field_play(game, 2);
    cr_assert_not(field_is_over(game));
    field_play(game, 1);
    cr_assert(field_is_over(game));
}

Test(rules, a_bite_changes_health_by_the_size_of_what_is_eaten)
{
    /* `after` is before the same tick's decay. */
    const struct {
        float health, size, after, loss;
    } cases[] = {
        {5, 4, 13, 0.15f},        /* 12 - size */
        {5, 12, 5, 0.07f},        /* nothing gained or lost */
        {8, 12.5f, 7, 0.07f},     /* -0.5, and 0.5 more */
        {8, 14, 4, 0.07f},        /* -2, and 2 more */
        {9, 15, 4, 0.07f},        /* still -2, and 3 more */
        {15, 17, 8, 0.07f},       /* -2, and 5 more */
        {15, 30, 8, 0.07f},       /* and never worse */
        {5, 1.3f, 15.7f, 0.15f},  /* too large for the bonus */
        {5, 1.299f, 24.701f, 1},  /* 9 more */
        {18.999f, 1, 38.999f, 1}, /* just under 30 before the bonus */
        {19, 1, 30, 1},           /* at 30 */
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        field_clear(game);
        field_bite(game, cases[i].health, cases[i].size);
        cr_assert_float_eq(field_player(game).health, cases[i].after - cases[i].loss, CLOSE, "case %zu", i);
        cr_assert_eq(field_score(game), i + 1);
    }
}

Test(rules, squares_overlap_when_closer_than_their_sizes_on_both_axes)
{
    const struct {
        float x, y;
        bool eaten;
    } cases[] = {{14.9f, 14.9f, true}, {-14.9f, -14.9f, true}, {15, 0, false},
                 {-15, 0, false},      {0, 15, false},         {0, -15, false}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        field_clear(game);
        field_set_health(game, field_player(game).entity, 10);
        keel_entity food = field_add(game, 400 + cases[i].x, 300 + cases[i].y, 5);
        field_play(game, 1);
        cr_assert_eq(!keel_alive(game->world, food), cases[i].eaten, "case %zu", i);
    }
}

Test(rules, the_player_eats_one_square_a_tick)
{
    for (int i = 0; i < 40; i++) /* too many for any to spawn */
        field_add(game, 400, 300, 11);
    for (uint32_t tick = 1; tick <= 5; tick++) {
        field_play(game, 1);
        cr_assert_eq(field_score(game), tick);
        cr_assert_eq(keel_query_count(game->food), 40 - tick);
    }
}

Test(rules, a_tick_moves_the_player_then_bites_then_decays)
{
    keel_entity food = field_add(game, 100, 100, 1);
    field_set_health(game, food, 0.005f);
    field_set_health(game, field_player(game).entity, 0.005f);
    keel_set_input(game->game, Controls, .x = 100, .y = 100);
    field_play(game, 1);
    cr_assert_eq(field_score(game), 1, "both would have starved in this tick");
    cr_assert_float_eq(field_player(game).health, 12 + 9 - 1, CLOSE);
}

Test(rules, the_player_is_green_above_10_health_and_otherwise_red)
{
    const struct {
        float health;
        char hue;
    } cases[] = {{40, 'g'}, {10.151f, 'g'}, {10.15f, 'r'}, {1, 'r'}};
    cr_assert_eq(cases[2].health - 0.15f, 10, "this case lands on the boundary");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        field_set_health(game, field_player(game).entity, cases[i].health);
        field_play(game, 1);
        cr_assert_eq(hue_of(field_player(game).paint.color), cases[i].hue, "case %zu", i);
    }
}

Test(rules, a_square_turns_from_black_to_blue_as_it_shrinks_to_12)
{
    keel_entity shrinking = field_add(game, 50, 50, 1);
    field_set_health(game, shrinking, 12.151f);
    field_play(game, 1);
    cr_assert_eq(hue_of(field_square(game, shrinking).paint.color), 'k');
    field_set_health(game, shrinking, 12.15f);
    field_play(game, 1);
    square after = field_square(game, shrinking);
    cr_assert_eq(after.size, 12);
    cr_assert_eq(hue_of(after.paint.color), 'b');
    cr_assert_neq(after.paint.outline, after.paint.color);
}

Test(rules, a_restart_is_ignored_during_play)
{
    keel_entity player = field_player(game).entity;
    keel_set_input(game->game, Controls, 400, 300, .restart = true);
    field_play(game, 3);
    cr_assert_eq(field_player(game).entity, player);
}

Test(rules, the_end_keeps_the_field_and_score_until_a_restart)
{
    keel_entity left = field_add(game, 50, 50, 1);
    field_set_health(game, left, 15);
    field_bite(game, 3, 30);
    keel_set_input(game->game, Controls, .x = 50, .y = 50);
    field_play(game, 300);
    cr_assert(field_is_over(game));
    cr_assert_eq(field_score(game), 1);
    cr_assert_float_eq(field_square(game, left).health, 14.85f, CLOSE);
    cr_assert_eq(field_player(game).size, 0);

    keel_set_input(game->game, Controls, 400, 300, .restart = true);
    field_play(game, 2);
    cr_assert_not(field_is_over(game));
    cr_assert_not(keel_alive(game->world, left));
    cr_assert_eq(field_score(game), 0);
    cr_assert_eq(keel_query_count(game->food), 20);
    cr_assert_eq(field_player(game).health, 19);
}
