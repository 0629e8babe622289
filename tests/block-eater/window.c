/* The real program in a real window. A round may end at any time on a slow machine, so where that matters,
 * the test plays another. */
#include "field.h"
#include "kit/fixtures/desktop.h"

enum {
    WIDTH = 800,
    HEIGHT = 600,
};

static uint32_t screen[HEIGHT][WIDTH]; /* 0x00RRGGBB */

static void tidy_up(void)
{
    desktop_close();
    leave_folder();
}

TestSuite(window, .init = enter_folder, .fini = tidy_up, .timeout = DESKTOP_TIMEOUT);

static void look(const char *awaited)
{
    desktop_wait(awaited);
    desktop_read(0, 0, screen[0], (size_t)WIDTH * HEIGHT);
}

static size_t count_pixels(uint32_t least_red, uint32_t most_red)
{
    size_t count = 0;
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            uint32_t red = screen[y][x] >> 16 & 0xff;
            count += red >= least_red && red <= most_red;
        }
    }
    return count;
}

/* The field is pale, and the veil of the end is dark but not as black as an empty screen. */
static bool shows_play(void)
{
    return count_pixels(200, 255) > WIDTH * HEIGHT / 2;
}

static bool shows_the_end(void)
{
    return count_pixels(40, 100) > WIDTH * HEIGHT / 2;
}

static bool shows_player_at(size_t x, size_t y)
{
    char hue = hue_of(screen[y][x] << 8);
    return hue == 'g' || hue == 'r';
}

static void lead_player_to(size_t x, size_t y)
{
    xdotool("mousemove %zu %zu", x, y);
    do {
        look("the player under the mouse");
        if (shows_the_end())
            xdotool("click 1");
    } while (!shows_player_at(x, y));
}

Test(window, the_square_follows_the_mouse_and_a_click_restarts)
{
    desktop_open(WIDTH, HEIGHT);
    desktop_start_game((char *[]){GAME, "--seed", "1", "--record", "hand.replay", NULL});
    while (!shows_play() && !shows_the_end())
        look("the window");

    lead_player_to(150, 450);
    lead_player_to(650, 100);
    cr_assert_not(shows_player_at(150, 450));

    while (!shows_the_end())
        look("the end");
    xdotool("mousemove 200 120");
    for (int i = 0; i < 20; i++) {
        look("the end stay");
        cr_assert(shows_the_end(), "only a click restarts");
    }
    xdotool("click 1");
    while (!shows_play())
        look("a new round");
    lead_player_to(200, 120);

    summary played = summary_of(desktop_stop_game());
    cr_assert_eq(run_well("--headless --replay hand.replay").hash, played.hash);
}
