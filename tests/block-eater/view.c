/* What is drawn and heard, and how a finger steers, with no window. */
#include "block-eater/view.h"

#include "field.h"
#include "kit/fixtures/folder.h"
#include "kit/font.h"
#include "kit/mixer.h"

#include "kit/sdl/sdl.h"
#include <stb_image.h>

enum {
    WIDTH = 800,
    HEIGHT = 600,
};

static field *game;
static unsigned char *frame;

static void install(keel_builder *builder)
{
    keel_add_resource(builder, kit_screen, WIDTH, HEIGHT, PAPER);
    keel_add_module(builder, kit_canvas_module);
    keel_add_module(builder, kit_font_module);
    keel_add_module(builder, view_module);
}

static void open_view(void)
{
    static const keel_module seen = {.name = "seen", .install = install};
    enter_folder();
    game = field_open_empty(1, &seen);
}

static void close_view(void)
{
    stbi_image_free(frame);
    field_close(game);
    SDL_Quit();
    leave_folder();
}

TestSuite(view, .init = open_view, .fini = close_view);

static void draw(void)
{
    cr_assert(keel_game_render(game->game));
    cr_assert(kit_canvas_save_png(keel_service(game->game, kit_canvas), "frame.png"));
    int width = 0;
    int height = 0;
    stbi_image_free(frame);
    frame = stbi_load("frame.png", &width, &height, NULL, 3);
    cr_assert(frame && width == WIDTH && height == HEIGHT);
}

static uint32_t pixel(size_t x, size_t y)
{
    const unsigned char *rgb = &frame[3 * (y * WIDTH + x)];
    return (uint32_t)rgb[0] << 24 | (uint32_t)rgb[1] << 16 | (uint32_t)rgb[2] << 8 | 0xff;
}

/* Takes away what a bite has spawned, which could hide the field or be eaten. */
static uint32_t field_color(void)
{
    field_clear(game);
    draw();
    return pixel(5, 5);
}

Test(view, a_square_is_twice_its_size_across_inside_its_outline)
{
    keel_set_input(game->game, Controls, .x = 100, .y = 100);
    field_set_health(game, field_player(game).entity, 21);
    field_play(game, 1);
    draw();
    Paint paint = field_player(game).paint;
    cr_assert(pixel(80, 80) == paint.color && pixel(119, 119) == paint.color);
    cr_assert(pixel(79, 100) == paint.outline && pixel(100, 120) == paint.outline);
    cr_assert_eq(pixel(123, 100), PAPER);
}

Test(view, the_field_flashes_for_100_ms_in_one_colour_for_a_good_bite_and_another_for_a_bad)
{
    const float sizes[] = {12, 12.01f};
    uint32_t flashes[2];
    cr_assert_eq(field_color(), PAPER);
    for (size_t i = 0; i < 2; i++) {
        field_bite(game, 15, sizes[i]);
        flashes[i] = field_color();
        cr_assert_neq(flashes[i], PAPER);
        field_play(game, 5);
        cr_assert_eq(field_color(), flashes[i], "six ticks show it");
        field_play(game, 1);
        cr_assert_eq(field_color(), PAPER);
    }
    cr_assert_neq(flashes[0], flashes[1]);
    field_bite(game, 15, 1);
    cr_assert_eq(field_color(), flashes[0]);
}

/* In the band that holds the score alone. */
static size_t ink_of_final_score(uint32_t score)
{
    keel_edit_state(game->game, Round)->score = score;
    draw();
    size_t ink = 0;
    for (size_t y = 240; y < 360; y++) {
        for (size_t x = 0; x < WIDTH; x++)
            ink += pixel(x, y) == PAPER;
    }
    return ink;
}

Test(view, the_end_shows_the_score)
{
    field_set_health(game, field_player(game).entity, 0);
    field_play(game, 2);
    size_t one_digit = ink_of_final_score(8);
    cr_assert_gt(one_digit, 500);
    cr_assert_float_eq((double)ink_of_final_score(888) / (double)one_digit, 3, 0.3);
}

/* The sum of squares of the next two seconds, by which every sound has ended. */
static double listen(void)
{
    static float samples[2 * 2 * KIT_SAMPLE_RATE];
    cr_assert(keel_game_render(game->game));
    kit_mixer_render(keel_service(game->game, kit_mixer), samples, (size_t)2 * KIT_SAMPLE_RATE);
    double energy = 0;
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++)
        energy += samples[i] * samples[i];
    field_clear(game);
    return energy;
}

Test(view, a_good_bite_a_bad_one_and_the_end_each_sound_once)
{
    cr_assert_eq(listen(), 0);
    field_bite(game, 15, 5);
    double good = listen();
    field_bite(game, 15, 20);
    double bad = listen();
    field_set_health(game, field_player(game).entity, 0);
    field_play(game, 2);
    double end = listen();
    cr_assert(good > 1 && bad > 1 && end > 1);
    cr_assert(fabs(good - bad) > 1 && fabs(good - end) > 1 && fabs(bad - end) > 1);
    field_play(game, 10);
    cr_assert_eq(listen(), 0);
}

/* A tick with that event, whose place is a share of the window. */
static Position touch(kit_devices *devices, SDL_EventType type, float x, float y)
{
    const kit_point size = {WIDTH, HEIGHT};
    kit_devices_handle(devices, &(SDL_Event){.tfinger = {.type = type, .x = x, .y = y}}, size, size);
    play(game->game, devices);
    kit_devices_settle(devices);
    field_play(game, 1);
    return field_player(game).at;
}

Test(view, the_player_waits_in_the_centre_then_follows_a_drag_and_a_tap_restarts)
{
    static kit_devices devices;
    cr_assert_eq(SDL_Init(SDL_INIT_VIDEO), 0); /* the kit asks SDL what kind of device a finger is on */
    Position at = touch(&devices, SDL_FIRSTEVENT, 0, 0);
    cr_assert(at.x == 400 && at.y == 300);
    touch(&devices, SDL_FINGERDOWN, 0.5f, 0.5f);
    at = touch(&devices, SDL_FINGERMOTION, 0.25f, 0.75f);
    cr_assert(at.x == 200 && at.y == 450);

    field_set_health(game, field_player(game).entity, 0);
    for (int tick = 0; tick < 5; tick++)
        touch(&devices, SDL_FINGERMOTION, 0.25f, 0.75f);
    touch(&devices, SDL_FINGERUP, 0.25f, 0.75f);
    cr_assert(field_is_over(game), "a drag that outlasts the round does not restart it");
    touch(&devices, SDL_FINGERDOWN, 0.5f, 0.5f);
    touch(&devices, SDL_FINGERUP, 0.5f, 0.5f);
    cr_assert_not(field_is_over(game));
}
