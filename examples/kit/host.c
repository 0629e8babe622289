/* A run from start to end: building the game, feeding its ticks, in real time or at once, and summing up. */
#include "kit/host_private.h"

#include "kit/font.h"
#include "kit/mixer.h"
#include "kit/notice.h"
#include "kit/platform.h"
#include "kit/profiler.h"
#include "kit/rewind.h"

#include <keel/modules/sync_test.h>
#ifdef KIT_HAS_INSPECTOR
#include <keel/addons/inspector.h>
#endif

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    TICKS_WITHOUT_DISPLAY = 3600,
};

KEEL_SERVICE(host);

static void report_error(const keel_error *error, void *context)
{
    host *host = context;
    const char *name = host->desc.name;
    if (!host->failed && error->code == KEEL_ERROR_NOT_FOUND && strstr(error->message, "cannot load"))
        (void)fprintf(stderr, "%s: this file is from another game, or another version of this one\n", name);
    host->failed = true;
    host->finished |= error->code == KEEL_ERROR_DESYNC;
    (void)fprintf(stderr, "%s: %s\n", name, error->message);
    if (error->code == KEEL_ERROR_DESYNC && host->replay)
        (void)fprintf(stderr, "%s: a replay needs the same rules and tuning that it was recorded with\n",
                      name);
}

static bool open_replay(host *host)
{
    host->replay =
        keel_replay_load(host->flags.replay, &(keel_replay_desc){.on_error = {report_error, host}});
    if (!host->replay)
        return false;
    keel_replay_info info = keel_replay_describe(host->replay);
    if (!info.complete)
        (void)fprintf(stderr,
                      "%s: the recording %s was cut short; playing to its last whole tick, %" PRIu64 "\n",
                      host->desc.name, host->flags.replay, info.last_tick);
    return true;
}

static void open_window(host *host)
{
    const kit_host_desc *desc = &host->desc;
    host->window = kit_window_open(desc->name, desc->screen.width, desc->screen.height, desc->may_be_unseen);
    if (host->window)
        return;

    if (!host->flags.ticks)
        host->flags.ticks =
            host->replay ? keel_replay_describe(host->replay).last_tick : TICKS_WITHOUT_DISPLAY;
    if (!host->flags.screenshot) {
        (void)snprintf(host->default_screenshot, sizeof host->default_screenshot, "%s.png", desc->name);
        host->flags.screenshot = host->default_screenshot;
    }
    (void)fprintf(stderr, "%s: no display (%s); playing headless to tick %" PRIu64 " and saving %s\n",
                  desc->name, kit_window_problem(), host->flags.ticks, host->flags.screenshot);
}

static bool has_ticks_left(const host *host)
{
    return !host->flags.ticks || keel_game_tick(host->game) < host->flags.ticks;
}

/* False if there is to be no next tick. A replay goes first, since it also checks the tick just played. */
static bool set_input(host *host)
{
    if (host->replay)
        return keel_replay_feed(host->replay, host->game) && has_ticks_left(host);
    if (!has_ticks_left(host) || (!host->window && host->desc.is_over(host->game)))
        return false;
    if (host->flags.autoplay || !host->window)
        host->desc.autoplay(host->game);
    else
        host->desc.play(host->game, host->devices);
    return true;
}

static bool prepare_tick(keel_game *game, void *context)
{
    (void)game;
    host *host = context;
    if (host->finished || !set_input(host)) {
        host->finished = true;
        return false;
    }
    if (host->devices)
        kit_devices_settle(host->devices);
    if (host->ticks_awake > 0)
        host->ticks_awake--;
    host->tick_began_ns = kit_now_ns();
    return true;
}

static void finish_tick(void *service)
{
    host *host = service;
    if (keel_sync_test_checking(host->game))
        return;
    host->simulating_ns += kit_now_ns() - host->tick_began_ns;
    host->ticks_played++;
}

static void add_view(host *host, keel_builder *builder)
{
    keel_borrow_resource(builder, kit_screen, &host->desc.screen);
    keel_add_module(builder, kit_canvas_module);
    keel_add_module(builder, kit_font_module);
    keel_add_module(builder, kit_mixer_module);
    keel_add_module(builder, kit_input_module);
    if (host->window) {
        keel_add_service(builder, kit_window, .instance = host->window);
        keel_add_module(builder, kit_window_module);
    }
    keel_add_module(builder, *host->desc.view);
    keel_add_module(builder, kit_notice_module);
    keel_add_module(builder, kit_profiler_module);
}

/* None of what the common flags add is part of the game's state, so hashes, saves and replays do not depend
 * on them. */
static bool build_game(host *host)
{
    host->executor = keel_executor_create(&(keel_executor_desc){.threads = (uint32_t)host->flags.threads});
    if (!host->executor)
        return false;
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.executor = host->executor, .on_error = {report_error, host}});
    if (!builder)
        return false;

    if (host->flags.sync_test)
        keel_add_module(builder, keel_sync_test_module);
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = host->flags.seed);
    host->desc.add_simulation(builder, &host->flags);
    if (host->flags.record)
        keel_add_module(builder, keel_replay_module);
    if (host->window && !host->replay)
        keel_add_module(builder, kit_rewind_module);
#ifdef KIT_HAS_INSPECTOR
    if (host->flags.inspect) {
        /* An edit would part the game from its replay. */
        keel_add_resource(builder, keel_inspector_config, .port = host->flags.inspect_port,
                          .title = host->desc.name, .read_only = host->replay != NULL);
        keel_add_module(builder, keel_inspector_module);
    }
#endif
    keel_add_service(builder, host, .instance = host, .after_tick = finish_tick);

    if (host->window || host->flags.screenshot)
        add_view(host, builder);
    host->game = keel_builder_finish(builder);
    return host->game != NULL;
}

static bool start_game(host *host)
{
    keel_game *game = host->game;
    if (!keel_game_start(game))
        return false;
    if (host->replay &&
        !keel_replay_seek(host->replay, game, keel_replay_describe(host->replay).first_tick, NULL))
        return false;
    return !host->flags.record ||
           keel_recording_start(game, host->flags.record, &(keel_recording_desc){.note = host->desc.name});
}

/* With a view, RENDER follows every tick, so the screenshot has the trails and sparks that lead up to it. */
static bool run_headless(host *host)
{
    while (prepare_tick(host->game, host)) {
        if (!keel_game_update(host->game) || !keel_game_render(host->game))
            return false;
    }
    return true;
}

/* With no window, this is for the inspector, whose user needs time to look, and can pause and step. */
static bool next_frame(void *context)
{
    host *host = context;
    if (host->finished || (host->window && !kit_window_poll(host->window, host->devices)))
        return false;
    int64_t elapsed_ns = kit_now_ns() - host->frame_began_ns;
    host->frame_began_ns += elapsed_ns;
    host->broken = (host->window && !kit_host_obey_keys(host, elapsed_ns)) ||
                   !keel_game_advance(host->game, elapsed_ns, &(keel_advance_desc){prepare_tick, host});
    return !host->broken;
}

static bool save_screenshot(const host *host)
{
    const char *path = host->flags.screenshot;
    if (!path || kit_canvas_save_png(keel_service(host->game, kit_canvas), path))
        return true;
    (void)fprintf(stderr, "%s: cannot save the screenshot '%s': %s\n", host->desc.name, path,
                  strerror(errno));
    return false;
}

static void print_summary(const host *host)
{
    if (host->flags.sync_test && !keel_sync_test_mismatch(host->game))
        printf("sync test: no mismatch in %" PRIu64 " ticks\n", keel_sync_test_count(host->game));
    double played = (double)host->ticks_played;
    double ms_per_tick = played > 0 ? (double)host->simulating_ns / KEEL_MILLISECOND / played : 0;
    printf("ticks=%" PRIu64 " entities=%zu score=%" PRIu64 " hash=%016" PRIx64 " ms_per_tick=%.3f\n",
           keel_game_tick(host->game), keel_world_count(keel_game_world(host->game)),
           host->desc.score(host->game), keel_game_hash(host->game), ms_per_tick);
}

static bool begin(host *host)
{
    if (host->flags.replay && !open_replay(host))
        return false;
    if (!host->flags.headless)
        open_window(host);
    return build_game(host) && start_game(host);
}

/* Frees the host, and returns the exit status. */
static int end(void *context)
{
    host *host = context;
    bool ran = !host->broken && save_screenshot(host);
    if (!host->broken)
        print_summary(host);
    keel_game_destroy(host->game);
    keel_replay_destroy(host->replay);
    keel_executor_destroy(host->executor);
    kit_window_close(host->window);
    int status = ran && !host->failed ? EXIT_SUCCESS : EXIT_FAILURE;
    free(host);
    return status;
}

static int run_in_real_time(host *host)
{
    if (host->window)
        host->devices = keel_service(host->game, kit_devices);
    if (host->window && !host->desc.may_be_unseen)
        (void)kit_mixer_open_device(keel_service(host->game, kit_mixer)); /* without one it plays silently */
    host->frame_began_ns = kit_now_ns();
    return kit_run_loop((kit_loop){next_frame, end, host});
}

int kit_main(const kit_host_desc *desc, int count, char *const *arguments)
{
    kit_flags flags;
    if (!kit_flags_parse(&flags, desc->name, desc->flags, count, arguments))
        return EXIT_USAGE;
    if (flags.help) {
        printf("Usage: %s [FLAGS]\n\n%s\n\n", desc->name, desc->about);
        kit_flags_describe(stdout, desc->flags);
        return EXIT_SUCCESS;
    }

    host *host = malloc(sizeof *host);
    if (!host) {
        (void)fprintf(stderr, "%s: out of memory\n", desc->name);
        return EXIT_FAILURE;
    }
    *host = (struct host){.desc = *desc, .flags = flags};
    bool begun = begin(host);
    if (begun && (host->window || flags.inspect))
        return run_in_real_time(host);
    host->broken = !begun || !run_headless(host);
    return end(host);
}
