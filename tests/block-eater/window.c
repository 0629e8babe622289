/* The real program in a real window: xdotool is the player, and Xvfb keeps its screen in a file.
 *
 * The test waits for what it sees and never for the clock. A round may end at any time on a slow machine, so
 * where that matters, it plays another. */
#include "field.h"
#include "program.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    WIDTH = 800,
    HEIGHT = 600,
    PATIENCE = 12000, /* looks, after which the game counts as stuck */
    MICROSECONDS_PER_LOOK = 10000,

    /* An XWD file is a header of big-endian words, then colours, then pixels. */
    XWD_HEADER_SIZE = 0,
    XWD_COLOR_COUNT = 19,
    XWD_BYTES_PER_COLOR = 12,
};

static pid_t server, program;
static uint32_t screen[HEIGHT][WIDTH]; /* 0x00RRGGBB */

static pid_t start(char *const *arguments, const char *output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    pid_t child = 0;
    cr_assert_eq(posix_spawn(&child, arguments[0], &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

/* Returns its status. SDL takes the signal as a request to close the window. */
static int stop(pid_t *child)
{
    int status = -1;
    if (*child && kill(*child, SIGTERM) == 0)
        waitpid(*child, &status, 0);
    *child = 0;
    return status;
}

/* The server picks a free display, and writes its number when it is ready. */
static void start_server(void)
{
    int ends[2];
    char descriptor[16];
    char display[16] = ":";
    cr_assert_eq(pipe(ends), 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = start((char *[]){XVFB, "-displayfd", descriptor, "-screen", "0", "800x600x24", "-fbdir", ".",
                              "-nolisten", "tcp", "-nocursor", "-noreset", NULL},
                   "/dev/null");
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    cr_assert(answer && fgets(display + 1, sizeof display - 1, answer), "Xvfb did not start");
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
}

static void stop_all(void)
{
    stop(&program);
    stop(&server);
    leave_folder();
}

TestSuite(window, .init = enter_folder, .fini = stop_all);

static void xdotool(char *command, char *first, char *second)
{
    int status = -1;
    waitpid(start((char *[]){XDOTOOL, command, first, second, NULL}, "/dev/null"), &status, 0);
    cr_assert_eq(status, 0, "xdotool %s failed", command);
}

static void look(const char *awaited)
{
    static int looks;
    cr_assert_lt(looks++, PATIENCE, "never saw %s", awaited);
    usleep(MICROSECONDS_PER_LOOK);
    uint32_t header[XWD_COLOR_COUNT + 1];
    int file = open("Xvfb_screen0", O_RDONLY);
    cr_assert_eq(read(file, header, sizeof header), sizeof header);
    off_t pixels =
        ntohl(header[XWD_HEADER_SIZE]) + (off_t)ntohl(header[XWD_COLOR_COUNT]) * XWD_BYTES_PER_COLOR;
    cr_assert_eq(pread(file, screen, sizeof screen, pixels), sizeof screen);
    close(file);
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
    char across[16];
    char down[16];
    snprintf(across, sizeof across, "%zu", x);
    snprintf(down, sizeof down, "%zu", y);
    xdotool("mousemove", across, down);
    do {
        look("the player under the mouse");
        if (shows_the_end())
            xdotool("click", "1", NULL);
    } while (!shows_player_at(x, y));
}

Test(window, the_square_follows_the_mouse_and_a_click_restarts)
{
    if (!XVFB[0] || !XDOTOOL[0])
        cr_skip_test("Xvfb or xdotool is not installed");
    start_server();
    setenv("SDL_VIDEODRIVER", "x11", 1);
    /* Drawing in software needs no OpenGL on the server. */
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    program = start((char *[]){BLOCK_EATER, "--seed", "1", "--record", "hand.replay", NULL}, "printed.txt");
    while (!shows_play() && !shows_the_end())
        look("the window");

    lead_player_to(150, 450);
    lead_player_to(650, 100);
    cr_assert_not(shows_player_at(150, 450));

    while (!shows_the_end())
        look("the end");
    xdotool("mousemove", "200", "120");
    for (int i = 0; i < 20; i++) {
        look("the end stay");
        cr_assert(shows_the_end(), "only a click restarts");
    }
    xdotool("click", "1", NULL);
    while (!shows_play())
        look("a new round");
    lead_player_to(200, 120);

    cr_assert_eq(stop(&program), 0);
    FILE *printed = fopen("printed.txt", "r");
    outcome played = read_outcome(printed);
    fclose(printed);
    cr_assert_eq(run_well("--headless --replay hand.replay").hash, played.hash);
}
