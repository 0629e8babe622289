/* The host, with a game that only counts. A RENDER system stands for the player, and waits for frames and
 * ticks, never for the clock. */
#include "fixtures/program.h"
#include "stage.h"

#include "kit/file.h"
#include "kit/host.h"
#include "kit/notice.h"

#include <SDL.h>
#include <keel/scheduler/inspect.h>

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_STEPS = 12,
    AWAY = SDL_NUM_SCANCODES, /* in place of a key */
    CLICK,
};

enum {
    FAST,
    STRIDE,
    DATA
};

static const kit_flag own_flags[] = {
    [FAST] = {"--fast", .help = "count in hundreds"},
    [STRIDE] = {"--stride", KIT_FLAG_NUMBER, "count in these", 1, 9},
    [DATA] = {"--data", KIT_FLAG_FILE, .help = "count in this file's bytes"},
    {0},
};

KEEL_STATE(Buttons, (bool, pause), (bool, away));
KEEL_STATE(Counter, (uint64_t, count), (uint64_t, stride), (bool, paused));

KEEL_SYSTEM(count_on, (read, Buttons, buttons), (write, Counter, counter))
{
    counter->paused = buttons->away || counter->paused != buttons->pause;
    counter->count += counter->paused ? 0 : counter->stride;
}

static void add_simulation(keel_builder *builder, const kit_flags *flags)
{
    size_t stride = flags->own[STRIDE].given ? (size_t)flags->own[STRIDE].number : 1;
    const char *path = flags->own[DATA].file;
    unsigned char *data = path ? kit_read_file(path, &stride) : NULL;
    if (path && !data)
        keel_builder_fail(builder, KEEL_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));
    free(data);
    keel_add_input(builder, Buttons);
    keel_add_state(builder, Counter, .stride = flags->own[FAST].given ? 100 : stride);
    keel_add_system(builder, KEEL_UPDATE, count_on);
}

static bool profiled;

static void play(keel_game *game, const kit_devices *devices)
{
    keel_system_info system;
    for (size_t i = 0; keel_scheduler_system_at(keel_game_scheduler(game), i, &system); i++)
        profiled |= system.runs > 0;
    keel_set_input(game, Buttons, devices->keys[SDL_SCANCODE_ESCAPE].pressed, devices->away.pressed);
}

static void autoplay(keel_game *game)
{
    keel_set_input(game, Buttons, false, false);
}

static bool is_paused(const keel_game *game)
{
    return keel_state(game, Counter)->paused;
}

static uint64_t score(const keel_game *game)
{
    return keel_state(game, Counter)->count;
}

static bool is_over(const keel_game *game)
{
    return score(game) >= 5000;
}

/* Presses a key, or none, and holds it until that many ticks have passed, either way, and that many frames.
 */
typedef struct step {
    int key;
    int ticks, frames;
} step;

/* The game as a step ended. */
typedef struct sight {
    uint64_t tick, count;
    bool paused, host_paused, muted, profiled;
    char notice[64];
} sight;

static struct {
    const step *steps;
    size_t count, done;
    int frames;
    uint64_t first_tick;
    sight seen[MOST_STEPS];
} script;

static void push(int key, bool down)
{
    if (key == CLICK)
        SDL_PushEvent(&(SDL_Event){
            .button = {.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}});
    else if (key == AWAY)
        SDL_PushEvent(&(SDL_Event){
            .window = {.type = SDL_WINDOWEVENT,
                       .event = down ? SDL_WINDOWEVENT_FOCUS_LOST : SDL_WINDOWEVENT_FOCUS_GAINED}});
    else if (key)
        SDL_PushEvent(&(SDL_Event){
            .key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = (SDL_Scancode)key}});
}

static sight look(const keel_game *game)
{
    sight now = {keel_game_tick(game), score(game), is_paused(game), keel_game_paused(game),
                 .muted = kit_mixer_muted(keel_service(game, kit_mixer))};
    snprintf(now.notice, sizeof now.notice, "%s", kit_notice_text(game));
    now.profiled = profiled;
    return now;
}

KEEL_SYSTEM(follow_script, (call, call))
{
    if (script.done == script.count)
        return;
    sight now = look(keel_call_game(call));
    step step = script.steps[script.done];
    if (script.frames++ == 0) {
        script.first_tick = now.tick;
        push(step.key, true);
    } else if (script.frames > step.frames &&
               llabs((long long)(now.tick - script.first_tick)) >= step.ticks) {
        push(step.key, false);
        script.seen[script.done++] = now;
        script.frames = 0;
        if (script.done == script.count)
            SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    }
}

static void install_view(keel_builder *builder)
{
    static const kit_tone beep[] = {{.hertz = 440, .seconds = 0.1f}};
    kit_add_sound(builder, "beep", (kit_score){KIT_TONES(beep)});
    keel_add_system(builder, KEEL_RENDER, follow_script);
}

static kit_host_desc game = {
    .name = "counter",
    .about = "It counts.",
    .screen = {WIDTH, HEIGHT, BLACK},
    .flags = own_flags,
    .add_simulation = add_simulation,
    .view = &(const keel_module){.name = "view", .install = install_view},
    .play = play,
    .autoplay = autoplay,
    .is_over = is_over,
    .score = score,
};

static outcome printed;

/* Checks the exit status, and that the output has this in it. */
static void expect(const char *flags, int status, const char *fragment)
{
    printed = run_game(&game, flags);
    cr_assert(printed.status == status && strstr(printed.text, fragment), "'%s' gave %d and: %s", flags,
              printed.status, printed.text);
}

#define run_script(flags, ...) \
    run_steps(flags, (const step[]){__VA_ARGS__}, sizeof((step[]){__VA_ARGS__}) / sizeof(step))
static void run_steps(const char *flags, const step *steps, size_t count)
{
    game.may_be_unseen = true;
    script.steps = steps;
    script.count = count;
    expect(flags, 0, "hash=");
    cr_assert_eq(script.done, count);
}

/* Runs the game again, and checks that it ends as it last did. */
static void assert_same_hash(const char *flags)
{
    char hash[sizeof "hash=0123456789abcdef"];
    snprintf(hash, sizeof hash, "%.21s", strstr(printed.text, "hash="));
    expect(flags, 0, hash);
}

TestSuite(host, .init = enter_folder, .fini = leave_folder, .timeout = 120);

Test(host, a_games_own_flags_reach_its_builder_and_its_help)
{
    expect("--headless --ticks 10", 0, "ticks=10 entities=0 score=10 ");
    expect("--headless --stride=7 --ticks 10", 0, "score=70 ");
    expect("--fast --headless", 0, "ticks=50 ");
    write_text("three.txt", "abc");
    expect("--headless --ticks 10 --data three.txt", 0, "score=30 ");

    static const char *const lines[] = {"It counts.",     "--fast ",     "--stride N",        "--data FILE",
                                        "count in these", "--headless",  "--autoplay",        "--ticks N",
                                        "--seed N",       "--threads N", "--screenshot FILE", "--record FILE",
                                        "--replay FILE",  "--sync-test", "--save-file FILE",  "--help"};
    for (size_t i = 0; i < sizeof lines / sizeof lines[0]; i++)
        expect("--help", 0, lines[i]);
    cr_assert_null(strstr(printed.text, "hash="));
}

Test(host, a_game_that_cannot_be_built_says_why_and_fails)
{
    expect("--headless --data missing.json --screenshot shot.png", 1,
           "cannot read 'missing.json': No such file");
    cr_assert_null(strstr(printed.text, "hash="));
}

Test(host, a_game_cannot_take_a_common_flag)
{
    game.flags = (const kit_flag[]){{.name = "--seed"}, {0}};
    expect("--headless", 2, "the game adds --seed, which is a flag already");
}

Test(host, a_bad_flag_or_value_is_named)
{
    static const struct {
        const char *flags, *message;
    } mistakes[] = {
        {"--slow", "unknown flag '--slow'"},
        {"--tick 5", "unknown flag '--tick'"},
        {"--headless stray", "unknown flag 'stray'"},
        {"--headless=yes", "--headless takes no value, but was given 'yes'"},
        {"--fast=yes", "--fast takes no value"},
        {"--stride 10", "--stride needs a whole number from 1 to 9, not '10'"},
        {"--data", "--data needs a file name"},
        {"--data a --record a", "--record and --data name the same file"},
        {"--ticks", "--ticks needs a number"},
        {"--ticks --headless", "--ticks needs a number"},
        {"--ticks 0", "--ticks needs a whole number from 1 to 18446744073709551615, not '0'"},
        {"--ticks 12x", "not '12x'"},
        {"--seed -1", "--seed needs a whole number from 0 to 18446744073709551615, not '-1'"},
        {"--seed 18446744073709551616", "not '18446744073709551616'"},
        {"--threads 257", "--threads needs a whole number from 1 to 256, not '257'"},
        {"--screenshot=", "--screenshot needs a file name"},
        {"--replay", "--replay needs a file name"},
        {"--replay a --seed 1", "--replay cannot go with --seed"},
        {"--autoplay --replay a", "--replay cannot go with --autoplay"},
        {"--replay a --save-file b", "--replay cannot go with --save-file"},
        {"--headless --save-file a", "--headless cannot go with --save-file"},
        {"--replay a --record a", "--record and --replay name the same file, 'a'"},
        {"--record new --screenshot ./new", "--screenshot and --record name the same file"},
        {"--replay a --screenshot a", "--screenshot and --replay name the same file"},
        {"--save-file a --record a", "--record and --save-file name the same file"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; i++)
        expect(mistakes[i].flags, 2, mistakes[i].message);
}

Test(host, the_view_leaves_the_hash_alone)
{
    expect("--headless --ticks 20", 0, "hash=");
    assert_same_hash("--headless --ticks 20 --screenshot shot.png");
    cr_assert_eq(access("shot.png", R_OK), 0);
    game.may_be_unseen = true;
    assert_same_hash("--ticks 20 --autoplay");
}

Test(host, with_no_display_it_says_so_plays_headless_and_saves_a_screenshot)
{
    expect("", 0, "no display");
    cr_assert(strstr(printed.text, "ticks=3600 ") && access("counter.png", R_OK) == 0);
    expect("--headless --ticks 1 --screenshot missing/shot.png", 1, "'missing/shot.png': No such file");
}

Test(host, with_no_display_a_replay_plays_to_its_end_however_long)
{
    expect("--headless --ticks 3700 --record run.replay", 0, "ticks=3700 ");
    assert_same_hash("--replay run.replay");
    cr_assert(strstr(printed.text, "no display") && strstr(printed.text, "ticks=3700 "), "%s", printed.text);
}

Test(host, without_menus_escape_and_lost_focus_stop_the_ticks)
{
    run_script("", {SDL_SCANCODE_ESCAPE, 0, 1}, {0, 0, 12}, {SDL_SCANCODE_ESCAPE, 2, 0}, {AWAY, 0, 1},
               {0, 0, 12}, {CLICK, 2, 0});
    const sight *seen = script.seen;
    cr_assert(seen[0].host_paused && seen[1].tick == seen[0].tick);
    cr_assert_not(seen[2].host_paused || seen[2].paused);
    cr_assert(seen[4].host_paused && seen[4].tick == seen[3].tick);
    cr_assert_not(seen[5].host_paused);
}

Test(host, a_game_with_menus_owns_escape_and_still_rewinds_saves_and_replays)
{
    enum {
        PLAY,
        SAVE,
        PLAY_ON,
        PAUSE,
        LOAD,
        GO_ON,
        LEAVE,
        REWIND
    };
    game.has_menus = true;
    run_script("--record run.replay --sync-test --save-file game.save", [PLAY] = {0, 3, 0},
               [SAVE] = {SDL_SCANCODE_F5, 0, 1}, [PLAY_ON] = {0, 12, 0},
               [PAUSE] = {SDL_SCANCODE_ESCAPE, 10, 0}, [LOAD] = {SDL_SCANCODE_F9, 0, 1}, [GO_ON] = {0, 30, 0},
               [LEAVE] = {AWAY, 2, 0}, [REWIND] = {SDL_SCANCODE_BACKSPACE, 20, 0});
    const sight *seen = script.seen;
    cr_assert_str_eq(seen[SAVE].notice, "Saved");
    cr_assert(seen[PAUSE].paused && !seen[PAUSE].host_paused && seen[PAUSE].count < seen[PAUSE].tick);
    cr_assert_str_eq(seen[LOAD].notice, "Loaded");
    cr_assert(!seen[LOAD].paused && seen[LOAD].tick < seen[PAUSE].tick);
    cr_assert(seen[LEAVE].paused && !seen[LEAVE].host_paused);
    cr_assert(!seen[REWIND].paused && seen[REWIND].tick < seen[LEAVE].tick);
    cr_assert(strstr(printed.text, "no mismatch"));
    assert_same_hash("--headless --replay run.replay");
}

Test(host, a_waiting_game_ticks_only_after_a_press)
{
    game.has_menus = true;
    game.is_waiting = is_paused;
    run_script("", {SDL_SCANCODE_ESCAPE, 3, 0}, {0, 0, 30}, {SDL_SCANCODE_ESCAPE, 10, 0});
    cr_assert(script.seen[1].paused && script.seen[1].tick == script.seen[0].tick);
    cr_assert_not(script.seen[2].paused);
}

Test(host, its_keys_load_mute_and_profile)
{
    run_script("", {SDL_SCANCODE_F9, 0, 1}, {SDL_SCANCODE_M, 0, 1}, {SDL_SCANCODE_M, 0, 1},
               {SDL_SCANCODE_F3, 20, 0});
    const sight *seen = script.seen;
    cr_assert_str_eq(seen[0].notice, "There is no save yet");
    cr_assert_str_eq(seen[1].notice, "Sound off");
    cr_assert(seen[1].muted && !seen[2].muted);
    cr_assert(!seen[2].profiled && seen[3].profiled);
}
