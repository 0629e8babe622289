/* The real program in a real window. The test sees what a player could: the pixels, the program's messages,
 * and the saves that F5 writes. */
#include "kit/fixtures/desktop.h"
#include "rules/field.h"

#include "view/camera.h"
#include "view/palette.h"

#include <SDL_rect.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LIKENESS = 30 /* in each channel */
};

#define THE_WINDOW "search --onlyvisible --name '^flying-sword$' "

static const kit_point MANA_BAR = {200, 53};
static const kit_point GO_ON_BUTTON = {420, 545};
static const kit_point GO_ON_CORNER = {374, 520};
static const kit_point BEGIN_CORNER = {199, 353};
static const kit_point NOTICE_STRIP = {300, 592};

static kit_rectangle picture = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}; /* where the server shows the screen */
static field *reader;

static SDL_Point on_server(kit_point point)
{
    return (SDL_Point){(int)(picture.x + point.x * picture.width / SCREEN_WIDTH),
                       (int)(picture.y + point.y * picture.height / SCREEN_HEIGHT)};
}

static void click(kit_point point, int button)
{
    xdotool("mousemove %d %d click %d", on_server(point).x, on_server(point).y, button);
}

static kit_pixel pixel_at(kit_point point)
{
    uint32_t pixel = 0;
    desktop_read(on_server(point).x, on_server(point).y, &pixel, 1);
    return kit_pixel_from_color(pixel << 8 | KIT_FULL, 1);
}

static bool shows(kit_point point, kit_color color)
{
    kit_pixel seen = pixel_at(point);
    kit_pixel wanted = kit_pixel_from_color(color, 1);
    return abs(seen.red - wanted.red) < LIKENESS && abs(seen.green - wanted.green) < LIKENESS &&
           abs(seen.blue - wanted.blue) < LIKENESS;
}

static const keel_game *saved_game(void)
{
    unlink("game.save");
    xdotool("key F5");
    AWAIT(access("game.save", R_OK) == 0);
    cr_assert(keel_game_load(reader->game, "game.save", NULL));
    return reader->game;
}

/* From where the run began, in pixels. */
static kit_point walked(void)
{
    return screen_offset(at_height(keel_state(saved_game(), Player)->position, 0));
}

/* With no enemies and no recovery, nothing changes but what the test does, however long that takes. */
static void begin_a_run(void)
{
    write_text("calm.json", "{\"waves\": {\"most_enemies\": 0}, \"player\": {\"mana_recovery\": 0}}");
    desktop_open(SCREEN_WIDTH, SCREEN_HEIGHT);
    desktop_start_game(
        (char *[]){GAME, "--tuning", "calm.json", "--save-file", "game.save", "--threads", "1", NULL});
    reader = open_field((field_desc){0});

    AWAIT(shows(BEGIN_CORNER, GOLD));
    xdotool(THE_WINDOW "windowfocus --sync");
    xdotool("key Return");
    AWAIT(shows(MANA_BAR, AZURE));
}

static void close_the_game(void)
{
    cr_assert_gt(summary_of(desktop_stop_game()).ticks, 0);
    close_field(reader);
}

static void tidy_up(void)
{
    desktop_close();
    leave_folder();
}

TestSuite(window, .init = enter_folder, .fini = tidy_up, .timeout = DESKTOP_TIMEOUT);

Test(window, keys_and_clicks_begin_move_attack_and_pause)
{
    begin_a_run();

    const int ground = pixel_at(NOTICE_STRIP).blue;
    xdotool("key F9");
    AWAIT(strstr(desktop_printed().text, "game.save") && strstr(desktop_printed().text, "No such file"));
    while (pixel_at(NOTICE_STRIP).blue > ground / 2) {
        xdotool("key F9"); /* the notice passes, and might be missed */
        desktop_wait("the notice that there is no save");
    }

    xdotool("keydown d");
    AWAIT(walked().x > 50);
    xdotool("keyup d");
    cr_assert_float_eq(walked().y, 0, 1);
    click((kit_point){SCREEN_WIDTH / 2.0f, 200}, 1);
    AWAIT(walked().y < -150);

    click((kit_point){100, 400}, 3);
    AWAIT(keel_state(saved_game(), Player)->mana == 0);
    cr_assert_lt(screen_offset(keel_state(reader->game, Focus)->direction).x, 0);
    AWAIT(!shows(MANA_BAR, AZURE));

    xdotool("key Escape");
    AWAIT(shows(GO_ON_CORNER, GOLD));
    const uint64_t ticks = keel_state(saved_game(), Run)->ticks;
    cr_assert_eq(keel_state(saved_game(), Run)->ticks, ticks);
    xdotool("key Escape");
    AWAIT(keel_state(saved_game(), Run)->ticks > ticks);
    close_the_game();
}

Test(window, lost_focus_pauses_and_a_resized_window_keeps_its_shape_and_its_buttons)
{
    begin_a_run();
    xdotool("search --maxdepth 0 --name '' windowfocus --sync");
    AWAIT(shows(GO_ON_CORNER, GOLD));

    xdotool(THE_WINDOW "windowfocus --sync windowsize --sync 640 600 windowmove 0 0");
    picture = (kit_rectangle){0, 120, 640, 360};
    AWAIT(shows(GO_ON_CORNER, GOLD));
    const kit_point above = {SCREEN_WIDTH / 2.0f, -40};
    cr_assert_eq(pixel_at(above).blue, 0);

    /* A menu ignores the clicks of its first moment. */
    while (!shows(MANA_BAR, AZURE)) {
        click(GO_ON_BUTTON, 1);
        desktop_wait("the run to go on");
    }
    cr_assert_eq(keel_mode_of(saved_game(), Phase)->current, PHASE_PLAYING);
    close_the_game();
}
