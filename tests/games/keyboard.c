/* Keyboard play through the window's own loop, on SDL's dummy driver.
 *
 * A RENDER system stands for the player and pushes key events. It waits for ticks and frames and never for
 * the clock, so a slow machine plays a slightly different game, about which the same things are true. */
#include "kit/fixtures/program.h"

#include "data/load_tuning.h"
#include "flying_sword.h"
#include "kit/notice.h"
#include "simulation/controls.h"
#include "simulation/flow.h"
#include "simulation/player.h"
#include "simulation/simulation.h"
#include "simulation/tuning.h"

#include <SDL.h>
#include <keel/modules/replay.h>

#include <cglm/struct.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_STEPS = 16,
    SMALL_SCREEN = 16,
    PATIENCE = 20000, /* frames, after which a step counts as stuck */
};

typedef enum until {
    END, /* closes the window */
    TICKS_ON,
    TICKS_BACK,
    FRAMES,
    DEFEAT,
} until;

/* Holds a key, or none, until something has happened. */
typedef struct step {
    SDL_Scancode key;
    until until;
    uint64_t count;
} step;

/* The game as a step ended. */
typedef struct sight {
    uint64_t tick;
    vec3s position;
    int32_t phase;
    char notice[TEXT_CAPACITY];
} sight;

static struct {
    const step *steps;
    size_t done;
    uint64_t frames, first_tick; /* of the present step */
    sight seen[MOST_STEPS];
} script;

static void push_key(SDL_Scancode key, SDL_EventType type)
{
    if (key != SDL_SCANCODE_UNKNOWN)
        SDL_PushEvent(&(SDL_Event){.key = {.type = type, .keysym.scancode = key}});
}

static bool is_done(step step, const sight *now)
{
    switch (step.until) {
    case TICKS_ON:
        return now->tick >= script.first_tick + step.count;
    case TICKS_BACK:
        return now->tick + step.count <= script.first_tick;
    case FRAMES:
        return script.frames >= step.count;
    default:
        return now->phase == PHASE_DEFEAT;
    }
}

KEEL_SYSTEM(follow_script, (call, call), (read, Player, player), (mode, Phase, phase))
{
    const keel_game *game = keel_call_game(call);
    sight now = {.tick = keel_game_tick(game), .position = player->position, .phase = phase->current};
    snprintf(now.notice, sizeof now.notice, "%s", kit_notice_text(game));

    if (script.frames > 0 && is_done(script.steps[script.done], &now)) {
        push_key(script.steps[script.done].key, SDL_KEYUP);
        script.seen[script.done++] = now;
        script.frames = 0;
    }
    if (script.steps[script.done].until == END || script.frames > PATIENCE) {
        SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    } else if (script.frames++ == 0) {
        script.first_tick = now.tick;
        push_key(script.steps[script.done].key, SDL_KEYDOWN);
    }
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, *flying_sword.view);
    keel_add_system(builder, KEEL_RENDER, follow_script);
}

static void play_past_the_title(keel_game *game, const kit_devices *devices)
{
    flying_sword.play(game, devices);
    if (keel_game_tick(game) == 0)
        keel_set_input(game, Controls, .confirm = true);
}

static outcome run_script(kit_host_desc game, const char *flags, const step *steps)
{
    static const keel_module scripted_view = {.name = "scripted_view", .install = install};
    game.view = &scripted_view;
    game.play = play_past_the_title;
    game.screen = (kit_screen){SMALL_SCREEN, SMALL_SCREEN, 0};
    game.may_be_unseen = true;
    memset(&script, 0, sizeof script);
    script.steps = steps;
    return run_game(&game, flags);
}

static summary play_script(kit_host_desc game, const char *flags, const step *steps)
{
    outcome result = run_script(game, flags, steps);
    cr_assert_eq(steps[script.done].until, END, "step %zu never ended: %s", script.done, result.text);
    return summary_of(result);
}

static keel_replay_info describe_recording(void)
{
    keel_replay *replay = keel_replay_load("run.replay", NULL);
    cr_assert_not_null(replay);
    keel_replay_info info = keel_replay_describe(replay);
    keel_replay_destroy(replay);
    return info;
}

static float distance_between(size_t one, size_t other)
{
    return glms_vec3_distance(script.seen[one].position, script.seen[other].position);
}

TestSuite(keyboard, .init = enter_folder, .fini = leave_folder);

Test(keyboard, play_with_a_load_and_a_rewind_replays_headless_to_the_same_hash)
{
    enum {
        WALK,
        SAVE,
        WANDER,
        LOAD,
        WALK_ON,
        REWIND,
        TURN
    };
    static const step steps[] = {
        [WALK] = {SDL_SCANCODE_D, TICKS_ON, 30},    [SAVE] = {SDL_SCANCODE_F5, FRAMES, 1},
        [WANDER] = {SDL_SCANCODE_W, TICKS_ON, 30},  [LOAD] = {SDL_SCANCODE_F9, FRAMES, 1},
        [WALK_ON] = {SDL_SCANCODE_S, TICKS_ON, 90}, [REWIND] = {SDL_SCANCODE_BACKSPACE, TICKS_BACK, 30},
        [TURN] = {SDL_SCANCODE_A, TICKS_ON, 20},    {0},
    };
    summary played = play_script(flying_sword, "--seed 4 --record run.replay --save-file game.save", steps);
    cr_assert_str_eq(script.seen[SAVE].notice, "Saved");
    cr_assert_str_eq(script.seen[LOAD].notice, "Loaded");
    cr_assert_lt(script.seen[LOAD].tick, script.seen[WANDER].tick);
    cr_assert_gt(distance_between(LOAD, WALK_ON), 5);
    cr_assert_gt(distance_between(WALK_ON, REWIND), 2);
    cr_assert_gt(distance_between(REWIND, TURN), 1);

    keel_replay_info info = describe_recording();
    cr_assert(info.complete);
    cr_assert_eq(info.first_tick, script.seen[WALK].tick);
    cr_assert_eq(info.last_tick, script.seen[TURN].tick);

    summary replayed = run_well("--headless --replay run.replay --threads 3");
    cr_assert_eq(replayed.ticks, played.ticks);
    cr_assert_eq(replayed.hash, played.hash);
}

Test(keyboard, a_recording_that_ends_in_a_rewind_ends_there_also_under_the_sync_test)
{
    static const step steps[] = {
        {SDL_SCANCODE_D, TICKS_ON, 60}, {SDL_SCANCODE_BACKSPACE, TICKS_BACK, 20}, {0}};
    summary played = play_script(flying_sword, "--record run.replay --sync-test", steps);
    cr_assert_lt(played.ticks, script.seen[0].tick);
    cr_assert_eq(run_well("--headless --replay run.replay").hash, played.hash);
}

Test(keyboard, autoplay_goes_on_from_a_save_that_a_new_program_loads)
{
    static const step loading[] = {{SDL_SCANCODE_F9, FRAMES, 1}, {0, FRAMES, PATIENCE}, {0}};
    static const step waiting[] = {{0, TICKS_ON, 40}, {SDL_SCANCODE_F5, FRAMES, 1}, {0}};
    play_script(flying_sword, "--autoplay --seed 6 --save-file game.save", waiting);

    outcome result = run_script(flying_sword, "--autoplay --ticks 150 --save-file game.save", loading);
    cr_assert_eq(summary_of(result).hash, run_well("--headless --seed 6 --ticks 150").hash);
}

Test(keyboard, play_goes_on_after_a_load_that_fails)
{
    static const step steps[] = {{SDL_SCANCODE_F9, FRAMES, 1}, {SDL_SCANCODE_D, TICKS_ON, 10}, {0}};
    assert_outcome(run_script(flying_sword, "--save-file game.save", steps), 0, "No such file");
    cr_assert_str_eq(script.seen[0].notice, "There is no save yet");
    cr_assert_gt(distance_between(0, 1), 0);

    write_text("game.save", "Dear diary, today I played a game.");
    assert_outcome(run_script(flying_sword, "--save-file game.save", steps), 0, "game.save");
    cr_assert_str_eq(script.seen[0].notice, "The save could not be loaded");
    cr_assert_gt(distance_between(0, 1), 0);
}

Test(keyboard, a_replay_in_the_window_ignores_the_keys_and_stops_at_its_end)
{
    static const step steps[] = {{SDL_SCANCODE_D, TICKS_ON, 10},
                                 {SDL_SCANCODE_F9, FRAMES, 1},
                                 {SDL_SCANCODE_BACKSPACE, FRAMES, PATIENCE},
                                 {0}};
    summary recorded = run_well("--headless --ticks 90 --seed 8 --record run.replay");
    outcome result = run_script(flying_sword, "--replay run.replay", steps);
    cr_assert_eq(script.done, 2);
    cr_assert_eq(summary_of(result).hash, recorded.hash);
}

static void add_hopeless_simulation(keel_builder *builder, const kit_flags *flags)
{
    (void)flags;
    Tuning tuning;
    cr_assert(load_tuning(&tuning, NULL, NULL));
    tuning.player.health = 1;
    tuning.swords.at_first = 0;
    tuning.waves.arrival_distance = 3;
    keel_builder_add_resource(builder, KEEL_TYPE(Tuning), &tuning);
    keel_add_module(builder, simulation_module);
}

Test(keyboard, a_defeat_waits_to_be_rewound_or_begun_again)
{
    enum {
        LOSE,
        WAIT,
        REWIND,
        LOSE_AGAIN,
        BEGIN
    };
    static const step steps[] = {
        [LOSE] = {0, DEFEAT, 0},
        [WAIT] = {0, FRAMES, 30},
        [REWIND] = {SDL_SCANCODE_BACKSPACE, TICKS_BACK, 15},
        [LOSE_AGAIN] = {0, DEFEAT, 0},
        [BEGIN] = {SDL_SCANCODE_RETURN, TICKS_ON, 2},
        {0},
    };
    kit_host_desc hopeless = flying_sword;
    hopeless.add_simulation = add_hopeless_simulation;
    summary played = play_script(hopeless, "--record run.replay", steps);
    cr_assert_eq(script.seen[WAIT].tick, script.seen[LOSE].tick);
    cr_assert_eq(script.seen[REWIND].phase, PHASE_PLAYING);
    cr_assert_eq(script.seen[BEGIN].phase, PHASE_PLAYING);

    outcome replayed = run_game(&hopeless, "--headless --replay run.replay");
    cr_assert_eq(summary_of(replayed).hash, played.hash);
}
