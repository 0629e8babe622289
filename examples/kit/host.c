/* The two loops, windowed and headless, and what comes before and after them. */
#include "kit/host.h"

#include "kit/flags.h"

#include <SDL.h>

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    TICKS_WITHOUT_DISPLAY = 3600,
    SHORTEST_FRAME_MS = 4, /* for displays that do not hold a frame back */
};

typedef struct host {
    const kit_host_desc *desc;
    kit_flags flags;
    char default_screenshot[FILENAME_MAX];
    kit_window *window; /* NULL: headless */
    kit_devices devices;
    keel_executor *executor;
    keel_game *game;
    int64_t tick_began_ns;
    int64_t simulating_ns;
    bool failed; /* something has been reported */
} host;
KEEL_SERVICE(host);

static int64_t now_ns(void)
{
    uint64_t count = SDL_GetPerformanceCounter();
    uint64_t frequency = SDL_GetPerformanceFrequency();
    return (int64_t)(count / frequency * KEEL_SECOND + count % frequency * KEEL_SECOND / frequency);
}

static void report_error(const keel_error *error, void *context)
{
    host *host = context;
    host->failed = true;
    (void)fprintf(stderr, "%s: %s\n", host->desc->name, error->message);
}

static void open_window(host *host)
{
    const kit_host_desc *desc = host->desc;
    host->window = kit_window_open(desc->name, desc->screen.width, desc->screen.height);
    if (host->window)
        return;

    if (!host->flags.ticks)
        host->flags.ticks = TICKS_WITHOUT_DISPLAY;
    if (!host->flags.screenshot) {
        (void)snprintf(host->default_screenshot, sizeof host->default_screenshot, "%s.png", desc->name);
        host->flags.screenshot = host->default_screenshot;
    }
    (void)fprintf(stderr, "%s: no display (%s); playing %" PRIu64 " ticks headless and saving %s\n",
                  desc->name, kit_window_problem(), host->flags.ticks, host->flags.screenshot);
}

static bool has_ticks_left(const host *host)
{
    return !host->flags.ticks || keel_game_tick(host->game) < host->flags.ticks;
}

static bool prepare_tick(keel_game *game, void *context)
{
    host *host = context;
    if (!has_ticks_left(host))
        return false;
    if (host->flags.autoplay || !host->window)
        host->desc->autoplay(game);
    else
        host->desc->play(game, &host->devices);
    kit_devices_settle(&host->devices);
    host->tick_began_ns = now_ns();
    return true;
}

static void finish_tick(void *service)
{
    host *host = service;
    host->simulating_ns += now_ns() - host->tick_began_ns;
}

static bool start_game(host *host)
{
    host->executor = keel_executor_create(&(keel_executor_desc){.threads = (uint32_t)host->flags.threads});
    if (!host->executor)
        return false;
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.executor = host->executor, .on_error = {report_error, host}});
    if (!builder)
        return false;

    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = host->flags.seed);
    keel_add_service(builder, host, .instance = host, .after_tick = finish_tick);
    host->desc->add_simulation(builder);
    if (host->window || host->flags.screenshot) {
        keel_borrow_resource(builder, kit_screen, &host->desc->screen);
        keel_add_module(builder, kit_canvas_module);
        keel_add_module(builder, *host->desc->view);
    }
    host->game = keel_builder_finish(builder);
    return host->game && keel_game_start(host->game);
}

/* With a view, RENDER follows every tick, so that the screenshot has the trails and sparks that lead up to
 * it.
 */
static bool run_headless(host *host)
{
    while (!host->desc->is_over(host->game) && prepare_tick(host->game, host)) {
        if (!keel_game_update(host->game) || !keel_game_render(host->game))
            return false;
    }
    return true;
}

static bool run_frame(host *host, int64_t elapsed_ns)
{
    bool paused = keel_game_paused(host->game);
    if (host->devices.keys[SDL_SCANCODE_ESCAPE].pressed) {
        keel_game_set_paused(host->game, !paused);
        kit_devices_settle(&host->devices);
    } else if (paused) {
        kit_devices_settle(&host->devices);
    }
    return keel_game_advance(host->game, elapsed_ns, &(keel_advance_desc){prepare_tick, host});
}

static bool run_in_window(host *host)
{
    if (!kit_canvas_attach(keel_service(host->game, kit_canvas), kit_window_backend(host->window))) {
        (void)fprintf(stderr, "%s: cannot make a texture: %s\n", host->desc->name, kit_window_problem());
        return false;
    }
    int64_t previous_ns = now_ns();
    while (has_ticks_left(host) && kit_window_poll(host->window, &host->devices)) {
        int64_t began_ns = now_ns();
        if (!run_frame(host, began_ns - previous_ns))
            return false;
        previous_ns = began_ns;

        int64_t spent_ms = (now_ns() - began_ns) / KEEL_MILLISECOND;
        if (spent_ms < SHORTEST_FRAME_MS)
            SDL_Delay((uint32_t)(SHORTEST_FRAME_MS - spent_ms));
    }
    return true;
}

static bool save_screenshot(const host *host)
{
    const char *path = host->flags.screenshot;
    if (!path || kit_canvas_save_png(keel_service(host->game, kit_canvas), path))
        return true;
    (void)fprintf(stderr, "%s: cannot save the screenshot '%s': %s\n", host->desc->name, path,
                  strerror(errno));
    return false;
}

static void print_summary(const host *host)
{
    uint64_t ticks = keel_game_tick(host->game);
    double ms_per_tick = ticks ? (double)host->simulating_ns / KEEL_MILLISECOND / (double)ticks : 0;
    printf("ticks=%" PRIu64 " entities=%zu score=%" PRIu64 " hash=%016" PRIx64 " ms_per_tick=%.3f\n", ticks,
           keel_world_count(keel_game_world(host->game)), host->desc->score(host->game),
           keel_game_hash(host->game), ms_per_tick);
}

static bool run(host *host)
{
    if (!host->flags.headless)
        open_window(host);
    if (!start_game(host) || !(host->window ? run_in_window(host) : run_headless(host)))
        return false;
    bool saved = save_screenshot(host);
    print_summary(host);
    return saved;
}

int kit_main(const kit_host_desc *desc, int count, char *const *arguments)
{
    host host = {.desc = desc};
    if (!kit_flags_parse(&host.flags, desc->name, count, arguments))
        return EXIT_USAGE;
    if (host.flags.help) {
        printf("Usage: %s [FLAGS]\n\n%s\n\n", desc->name, desc->about);
        kit_flags_describe(stdout);
        return EXIT_SUCCESS;
    }

    bool finished = run(&host);
    keel_game_destroy(host.game);
    keel_executor_destroy(host.executor);
    kit_window_close(host.window);
    return finished && !host.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
