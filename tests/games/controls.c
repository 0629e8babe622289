/* From keys, the mouse, a pad and a finger to what happens in the game, through real frames and ticks. */
#include "watched.h"

#include "simulation/attacks.h"
#include "view/camera.h"
#include "view/interface/actions.h"

#include "kit/sdl/sdl.h"

#include <stdlib.h>

static const kit_point SCREEN = {SCREEN_WIDTH, SCREEN_HEIGHT};
static const kit_point THIRD_CARD = {950, 400};
static const kit_point FOCUS_BUTTON = {464, 664};
static const kit_point FUSION_BUTTON = {728, 664};
static const kit_point PAUSE_BUTTON = {1240, 40};

static field *fight;

static void open_run(void)
{
    Tuning tuning = waveless_tuning();
    fight = open_watched((field_desc){.tuning = &tuning});
    cr_assert(keel_game_render(fight->game));
}

static void close_run(void)
{
    close_field(fight);
}

TestSuite(controls, .init = open_run, .fini = close_run);

static bool before_tick(keel_game *game, void *devices)
{
    play_by_hand(game, devices);
    kit_devices_settle(devices);
    return true;
}

static void run_frames(int frames)
{
    const keel_advance_desc desc = {before_tick, keel_service(fight->game, kit_devices)};
    for (int frame = 0; frame < frames; frame++)
        cr_assert(keel_game_advance(fight->game, KEEL_SECOND / SECOND + 1, &desc));
}

/* Three frames are enough to ask for a mode, enter it, and act in it. */
static void send(SDL_Event event)
{
    kit_devices_handle(keel_service(fight->game, kit_devices), &event, SCREEN, SCREEN);
    run_frames(3);
}

static void hold_key(SDL_Scancode key, bool down)
{
    send((SDL_Event){.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}});
}

static void tap_key(SDL_Scancode key)
{
    hold_key(key, true);
    hold_key(key, false);
}

static void tap_pad(SDL_GameControllerButton button)
{
    send((SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = (Uint8)button}});
    send((SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONUP, .button = (Uint8)button}});
}

static void push_axis(SDL_GameControllerAxis axis, float value)
{
    send((SDL_Event){.caxis = {.type = SDL_CONTROLLERAXISMOTION,
                               .axis = (Uint8)axis,
                               .value = (Sint16)(value * SDL_JOYSTICK_AXIS_MAX)}});
}

static void click(kit_point at)
{
    SDL_Event event = {
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = (int)at.x, .y = (int)at.y}};
    send(event);
    event.type = SDL_MOUSEBUTTONUP;
    send(event);
}

static void touch(SDL_EventType type, kit_point at)
{
    send((SDL_Event){.tfinger = {.type = type, .x = at.x / SCREEN.x, .y = at.y / SCREEN.y}});
}

static void lose_focus(void)
{
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_GAINED}});
}

static int32_t phase(void)
{
    return keel_mode_of(fight->game, Phase)->current;
}

static int32_t stance(void)
{
    return keel_mode_of(fight->game, Stance)->current;
}

static kit_point walked(void)
{
    return screen_offset(at_height(position_of(fight, player_of(fight)), 0));
}

static Offers gain_a_level(void)
{
    Progress *progress = keel_edit_state(fight->game, Progress);
    progress->experience = progress->level_cost;
    run_frames(3);
    cr_assert_eq(phase(), PHASE_CHOOSING);
    return *keel_state(fight->game, Offers);
}

#define assert_takes(offer, ...)                                                \
    do {                                                                        \
        const UpgradeKind kind = gain_a_level().kinds[offer];                   \
        const int32_t rank = keel_state(fight->game, Upgrades)->ranks[kind];    \
        __VA_ARGS__;                                                            \
        cr_assert_eq(phase(), PHASE_PLAYING);                                   \
        cr_assert_eq(keel_state(fight->game, Upgrades)->ranks[kind], rank + 1); \
    } while (0)

Test(controls, keys_walk_as_the_screen_lies_command_the_swords_and_work_the_menus)
{
    tap_key(SDL_SCANCODE_W);
    cr_assert(walked().y < 0 && fabsf(walked().x) < 0.01f);
    tap_key(SDL_SCANCODE_Q);
    cr_assert_eq(stance(), STANCE_FORMATION);
    tap_key(SDL_SCANCODE_E);
    cr_assert_eq(keel_state(fight->game, Formation)->pattern, PATTERN_LOTUS);
    tap_key(SDL_SCANCODE_R);
    cr_assert_eq(stance(), STANCE_RECALL);
    hold_key(SDL_SCANCODE_SPACE, true);
    cr_assert_eq(stance(), STANCE_FUSION);
    hold_key(SDL_SCANCODE_SPACE, false);
    cr_assert_eq(stance(), STANCE_SCATTER);

    assert_takes(1, tap_key(SDL_SCANCODE_2));
    assert_takes(2, tap_key(SDL_SCANCODE_LEFT), tap_key(SDL_SCANCODE_RETURN));

    lose_focus();
    cr_assert_eq(phase(), PHASE_PAUSED);
    lose_focus();
    cr_assert_eq(phase(), PHASE_PAUSED);
    tap_key(SDL_SCANCODE_T);
    cr_assert_eq(keel_mode_of(fight->game, Screen)->current, SCREEN_TITLE);
    tap_key(SDL_SCANCODE_RETURN);
    cr_assert_eq(phase(), PHASE_PLAYING);
}

Test(controls, a_card_takes_a_click_once_it_has_been_seen_and_that_click_does_not_walk)
{
    assert_takes(2, {
        click(THIRD_CARD);
        cr_assert_eq(phase(), PHASE_CHOOSING);
        run_frames(SECOND);
        click(THIRD_CARD);
    });
    cr_assert_eq(walked().x, 0);
    click(THIRD_CARD);
    cr_assert_gt(walked().x, 0);
}

Test(controls, a_pad_walks_aims_attacks_and_chooses)
{
    push_axis(SDL_CONTROLLER_AXIS_LEFTX, -0.6f);
    cr_assert_float_eq(glms_vec3_norm(keel_state(fight->game, Controls)->move), 0.5f, 0.01f);
    push_axis(SDL_CONTROLLER_AXIS_LEFTX, 0);
    cr_assert_lt(walked().x, 0);

    push_axis(SDL_CONTROLLER_AXIS_RIGHTY, 1);
    push_axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
    cr_assert_eq(stance(), STANCE_FOCUS);
    const kit_point aimed = screen_offset(keel_state(fight->game, Focus)->direction);
    cr_assert(aimed.y > 0 && fabsf(aimed.x) < 0.01f);
    push_axis(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 1);
    cr_assert_eq(stance(), STANCE_FUSION);

    assert_takes(1, tap_pad(SDL_CONTROLLER_BUTTON_DPAD_RIGHT), tap_pad(SDL_CONTROLLER_BUTTON_A));
    assert_takes(1, push_axis(SDL_CONTROLLER_AXIS_LEFTX, 1), tap_pad(SDL_CONTROLLER_BUTTON_A));
    tap_pad(SDL_CONTROLLER_BUTTON_START);
    cr_assert_eq(phase(), PHASE_PAUSED);
}

Test(controls, a_finger_works_the_buttons_and_its_focus_aims_at_the_nearest_enemy)
{
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    cr_assert_eq(SDL_Init(SDL_INIT_VIDEO), 0); /* the kit asks SDL what kind of device a finger is on */
    add_dummy(fight, 0, -12);
    add_dummy(fight, 15, 0);
    touch(SDL_FINGERDOWN, FOCUS_BUTTON);
    touch(SDL_FINGERUP, FOCUS_BUTTON);
    cr_assert_eq(stance(), STANCE_FOCUS);
    cr_assert_float_eq(keel_state(fight->game, Focus)->direction.z, -1, 0.01f);
    cr_assert_eq(walked().y, 0);

    const kit_point far_left = {0, SCREEN.y / 2};
    touch(SDL_FINGERDOWN, FUSION_BUTTON);
    touch(SDL_FINGERMOTION, far_left);
    run_frames(SECOND);
    cr_assert_eq(stance(), STANCE_FUSION);
    cr_assert_lt(screen_offset(keel_state(fight->game, Player)->facing).x, -0.9f * PIXELS_PER_METRE);
    touch(SDL_FINGERUP, far_left);
    cr_assert_eq(stance(), STANCE_SCATTER);

    touch(SDL_FINGERDOWN, PAUSE_BUTTON);
    cr_assert_eq(phase(), PHASE_PAUSED);
    SDL_Quit();
}
