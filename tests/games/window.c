/* The real program in a real window, on an X server of the test's own, worked by xdotool.
 *
 * The test sees what a player could: the server's pixels, the program's messages, and the saves that F5
 * writes. It waits for those and never for the clock, so only the suite's timeout limits how slow a machine
 * may be. */
#include "arena.h"
#include "program.h"

#include "simulation/attacks.h"
#include "view/camera.h"
#include "view/palette.h"

#include <SDL_rect.h>

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    POLL_MICROSECONDS = 20000,
    LIKENESS = 30, /* in each channel */
    NOT_RUN = 127,
};

/* The words of an XWD file's header that say where its pixels are. */
enum {
    XWD_HEADER_SIZE = 0,
    XWD_BYTES_PER_LINE = 12,
    XWD_COLORS = 19,
    XWD_WORDS = 25,
    XWD_COLOR_SIZE = 12,
};

static const kit_point MANA_BAR = {200, 53};
static const kit_point GO_ON_BUTTON = {420, 545};
static const kit_point GO_ON_CORNER = {374, 520};
static const kit_point BEGIN_CORNER = {199, 353};
static const kit_point NOTICE_STRIP = {300, 592};

static pid_t server, game;
static kit_rectangle picture = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}; /* where the server shows the screen */
static arena *reader;

static pid_t start(char *const *arguments, const char *output)
{
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child > 0)
        return child;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* a test that times out is killed before it can tidy up */
#endif
    int file = open(output, O_WRONLY | O_CREAT | O_APPEND, S_IRUSR | S_IWUSR);
    if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && dup2(file, STDERR_FILENO) >= 0)
        execv(arguments[0], arguments);
    _exit(NOT_RUN);
}

static int stop(pid_t *process)
{
    int status = 0;
    if (*process > 0 && kill(*process, SIGTERM) == 0)
        waitpid(*process, &status, 0);
    *process = 0;
    return status;
}

static outcome printed(void)
{
    outcome result = {0};
    FILE *file = fopen("game.txt", "r");
    if (file) {
        result.text[fread(result.text, 1, sizeof result.text - 1, file)] = '\0';
        fclose(file);
    }
    return result;
}

static void wait_a_little(void)
{
    cr_assert_eq(waitpid(game, NULL, WNOHANG), 0, "the game has ended: %s", printed().text);
    usleep(POLL_MICROSECONDS);
}

#define AWAIT(condition) \
    while (!(condition)) \
    wait_a_little()

__attribute__((format(printf, 1, 2))) static bool try_xdotool(const char *format, ...)
{
    char command[TEXT_CAPACITY];
    int length = snprintf(command, sizeof command, ">/dev/null 2>&1 '%s' ", XDOTOOL);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + length, sizeof command - (size_t)length, format, arguments);
    va_end(arguments);
    return system(command) == 0; /* NOLINT(cert-env33-c): the command is the test's own */
}

#define xdotool(...) cr_assert(try_xdotool(__VA_ARGS__))
#define THE_WINDOW "search --onlyvisible --name '^flying-sword$' "

static SDL_Point on_server(kit_point point)
{
    return (SDL_Point){(int)(picture.x + point.x * picture.width / SCREEN_WIDTH),
                       (int)(picture.y + point.y * picture.height / SCREEN_HEIGHT)};
}

static void click(kit_point point, int button)
{
    xdotool("mousemove %d %d click %d", on_server(point).x, on_server(point).y, button);
}

/* The server keeps its pixels in a file. */
static kit_pixel pixel_at(kit_point point)
{
    uint32_t header[XWD_WORDS];
    uint32_t pixel = 0;
    int file = open("Xvfb_screen0", O_RDONLY);
    cr_assert_eq(pread(file, header, sizeof header, 0), (ssize_t)sizeof header);
    off_t place = (off_t)ntohl(header[XWD_HEADER_SIZE]) + (off_t)ntohl(header[XWD_COLORS]) * XWD_COLOR_SIZE +
                  (off_t)ntohl(header[XWD_BYTES_PER_LINE]) * on_server(point).y +
                  (off_t)sizeof pixel * on_server(point).x;
    cr_assert_eq(pread(file, &pixel, sizeof pixel, place), (ssize_t)sizeof pixel);
    close(file);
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

/* The server picks a free display, and writes its number when it is ready. */
static void start_server(void)
{
    int ends[2];
    char descriptor[16];
    char display[16] = ":";
    cr_assert_eq(pipe(ends), 0);
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = start((char *[]){XVFB, "-displayfd", descriptor, "-screen", "0", "1280x720x24", "-fbdir", ".",
                              "-nolisten", "tcp", "-noreset", NULL},
                   "server.txt");
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    cr_assert(answer && fgets(display + 1, sizeof display - 1, answer), "Xvfb did not start");
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
}

/* With no enemies and no recovery, nothing changes but what the test does, however long that takes. */
static void begin_a_run(void)
{
    if (!XVFB[0] || !XDOTOOL[0])
        cr_skip_test("Xvfb or xdotool is not installed");
    start_server();
    setenv("SDL_VIDEODRIVER", "x11", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1);
    /* The game is to leave the desktop's buses alone, and to free what libdbus would otherwise seem to leak.
     */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
    setenv("SDL_SHUTDOWN_DBUS_ON_QUIT", "1", 1);
    write_file("calm.json", "{\"waves\": {\"most_enemies\": 0}, \"player\": {\"mana_recovery\": 0}}");
    game = start(
        (char *[]){FLYING_SWORD, "--tuning", "calm.json", "--save-file", "game.save", "--threads", "1", NULL},
        "game.txt");
    reader = arena_open((arena_desc){0});

    AWAIT(shows(BEGIN_CORNER, GOLD));
    xdotool(THE_WINDOW "windowfocus --sync");
    xdotool("key Return");
    AWAIT(shows(MANA_BAR, AZURE));
}

static void close_the_game(void)
{
    int status = stop(&game);
    outcome result = printed();
    cr_assert(WIFEXITED(status), "%s", result.text);
    result.status = WEXITSTATUS(status);
    cr_assert_gt(summary_of(&result).ticks, 0);
    arena_close(reader);
}

static void tidy_up(void)
{
    stop(&game);
    stop(&server);
    leave_folder();
}

TestSuite(window, .init = enter_folder, .fini = tidy_up, .timeout = 400);

Test(window, keys_and_clicks_begin_move_attack_and_pause)
{
    begin_a_run();

    const int ground = pixel_at(NOTICE_STRIP).blue;
    xdotool("key F9");
    AWAIT(strstr(printed().text, "game.save") && strstr(printed().text, "No such file"));
    while (pixel_at(NOTICE_STRIP).blue > ground / 2) {
        xdotool("key F9"); /* the notice passes, and might be missed */
        wait_a_little();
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
        wait_a_little();
    }
    cr_assert_eq(keel_mode_of(saved_game(), Phase)->current, PHASE_PLAYING);
    close_the_game();
}
