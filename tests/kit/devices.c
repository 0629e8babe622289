/* Keyboard, mouse, touch and gamepad, through SDL's event queue and its virtual joystick. */
#include "stage.h"

#include "kit/window.h"

#include <SDL.h>

#include <math.h>

static const float CLOSE = 0.01f;

static kit_window *window;
static kit_devices devices;

static void poll(void)
{
    cr_assert(kit_window_poll(window, &devices));
}

static void open_window(void)
{
    enter_folder();
    window = kit_window_open("test", WIDTH, HEIGHT, true);
    cr_assert_not_null(window);
    poll();
}

static void close_window(void)
{
    kit_window_close(window);
    leave_folder();
}

TestSuite(devices, .init = open_window, .fini = close_window);

static void send(SDL_Event event)
{
    cr_assert_eq(SDL_PushEvent(&event), 1);
    poll();
}

static void key(SDL_Scancode key, SDL_EventType type)
{
    send((SDL_Event){.key = {.type = type, .keysym.scancode = key}});
}

static void finger(SDL_FingerID finger, SDL_EventType type, float x, float y)
{
    send((SDL_Event){.tfinger = {.type = type, .fingerId = finger, .x = x, .y = y}});
}

static void assert_point(kit_point point, float x, float y)
{
    cr_assert(fabsf(point.x - x) < CLOSE && fabsf(point.y - y) < CLOSE, "(%g, %g) is not (%g, %g)", point.x,
              point.y, x, y);
}

Test(devices, each_tap_between_two_ticks_gets_a_tick)
{
    const kit_button *q = &devices.keys[SDL_SCANCODE_Q];
    for (int tap = 0; tap < 2; tap++) {
        key(SDL_SCANCODE_Q, SDL_KEYDOWN);
        key(SDL_SCANCODE_Q, SDL_KEYUP);
    }
    for (int tick = 0; tick < 2; tick++) {
        cr_assert(q->pressed && q->held && !q->down && kit_devices_any_pressed(&devices));
        kit_devices_settle(&devices);
    }
    cr_assert_not(q->pressed || q->held || kit_devices_any_pressed(&devices));
}

Test(devices, a_held_key_is_pressed_once_however_it_repeats)
{
    key(SDL_SCANCODE_W, SDL_KEYDOWN);
    kit_devices_settle(&devices);
    key(SDL_SCANCODE_W, SDL_KEYDOWN);
    cr_assert(devices.keys[SDL_SCANCODE_W].held && !devices.keys[SDL_SCANCODE_W].pressed);
    key(SDL_SCANCODE_RIGHT, SDL_KEYDOWN);
    assert_point(kit_devices_direction(&devices), 0.707f, -0.707f);
}

Test(devices, losing_focus_releases_everything_and_says_so_once)
{
    key(SDL_SCANCODE_W, SDL_KEYDOWN);
    send((SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT}});
    kit_devices_settle(&devices);
    cr_assert(devices.right_button.held);
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
    cr_assert_not(devices.keys[SDL_SCANCODE_W].held || devices.right_button.held);
    cr_assert(devices.away.pressed && !kit_devices_any_pressed(&devices));
    kit_devices_settle(&devices);
    cr_assert(devices.away.held && !devices.away.pressed);
    send((SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_GAINED}});
    cr_assert_not(devices.away.held);
}

Test(devices, the_first_finger_drags_the_pointer)
{
    cr_assert_not(devices.has_pointer);
    finger(7, SDL_FINGERDOWN, 0.25f, 0.5f);
    finger(8, SDL_FINGERDOWN, 0.9f, 0.9f);
    finger(7, SDL_FINGERMOTION, 0.5f, 0.25f);
    finger(8, SDL_FINGERUP, 0.9f, 0.9f);
    send((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .which = SDL_TOUCH_MOUSEID}});
    assert_point(devices.touch.start, 80, 100);
    assert_point(devices.pointer, 160, 50);
    cr_assert(devices.has_pointer && devices.touch.contact.down && devices.left_button.down);
    cr_assert_eq(devices.latest, KIT_TOUCH);
    finger(7, SDL_FINGERUP, 0.5f, 0.25f);
    cr_assert_not(devices.touch.contact.down || devices.left_button.down);
}

static SDL_Joystick *plug(void)
{
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
    cr_assert_geq(index, 0, "%s", SDL_GetError());
    poll();
    SDL_Joystick *joystick = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    cr_assert_not_null(joystick, "the kit has not opened it");
    return joystick;
}

static void tilt(SDL_Joystick *joystick, SDL_GameControllerAxis axis, float value)
{
    SDL_JoystickSetVirtualAxis(joystick, axis, (Sint16)(value * SDL_JOYSTICK_AXIS_MAX));
    poll();
}

Test(devices, a_stick_has_a_round_dead_zone_and_a_trigger_does_not_chatter)
{
    SDL_Joystick *joystick = plug();
    tilt(joystick, SDL_CONTROLLER_AXIS_LEFTX, 0.15f);
    assert_point(devices.gamepad.left_stick, 0, 0);
    tilt(joystick, SDL_CONTROLLER_AXIS_LEFTX, 0.6f);
    assert_point(kit_devices_direction(&devices), 0.5f, 0);
    tilt(joystick, SDL_CONTROLLER_AXIS_RIGHTX, -1);
    tilt(joystick, SDL_CONTROLLER_AXIS_RIGHTY, 1);
    assert_point(devices.gamepad.right_stick, -0.707f, 0.707f);
    cr_assert_eq(devices.latest, KIT_GAMEPAD);

    /* The joystick's axis runs from -1, released, to 1. */
    static const float pulls[] = {-1, -0.2f, 0.2f, -0.2f, -0.6f};
    for (int i = 0; i < 5; i++) {
        tilt(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, pulls[i]);
        cr_assert_eq(devices.gamepad.right_trigger.down, i == 2 || i == 3, "at %d", i);
    }
}

Test(devices, an_unplugged_pad_lets_go_and_can_come_back)
{
    const kit_button *a = &devices.gamepad.buttons[SDL_CONTROLLER_BUTTON_A];
    int others = devices.gamepad.connected;
    for (int round = 0; round < 2; round++) {
        SDL_Joystick *joystick = plug();
        cr_assert_eq(devices.gamepad.connected, others + 1);
        SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
        tilt(joystick, SDL_CONTROLLER_AXIS_LEFTY, -1);
        cr_assert(a->pressed);
        assert_point(devices.gamepad.left_stick, 0, -1);
        kit_devices_settle(&devices);

        SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
        poll();
        cr_assert_eq(devices.gamepad.connected, others);
        cr_assert_not(a->held);
        assert_point(devices.gamepad.left_stick, 0, 0);
    }
}
