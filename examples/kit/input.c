/* All is read from SDL's events and nothing from its polled state, which would miss what is over within a
 * frame. */
#include "kit/input.h"

#include <SDL.h>

#include <math.h>

enum {
    MOST_PRESSES = 3 /* that wait for ticks, so that drumming through a hitch does not play on afterwards */
};

static const float DEAD_ZONE = 0.2f;

/* Apart, so that a trigger held half way does not chatter. */
static const float TRIGGER_DOWN = 0.5f;
static const float TRIGGER_UP = 0.3f;

static void move_button(kit_button *button, bool down)
{
    if (down && !button->down && button->presses < MOST_PRESSES)
        button->presses++;
    button->down = down;
    button->pressed = button->presses > 0;
    button->held = down || button->pressed;
}

static void release_button(kit_button *button)
{
    move_button(button, false);
}

static void settle_button(kit_button *button)
{
    if (button->presses > 0)
        button->presses--;
    move_button(button, button->down);
}

static void each_pad_button(kit_gamepad *pad, void (*visit)(kit_button *button))
{
    for (size_t i = 0; i < SDL_CONTROLLER_BUTTON_MAX; i++)
        visit(&pad->buttons[i]);
    visit(&pad->left_trigger);
    visit(&pad->right_trigger);
}

static void each_button(kit_devices *devices, void (*visit)(kit_button *button))
{
    for (size_t key = 0; key < SDL_NUM_SCANCODES; key++)
        visit(&devices->keys[key]);
    visit(&devices->left_button);
    visit(&devices->right_button);
    visit(&devices->touch.contact);
    visit(&devices->away);
    each_pad_button(&devices->gamepad, visit);
}

bool kit_button_take(kit_button *button)
{
    bool pressed = button->pressed;
    settle_button(button);
    return pressed;
}

void kit_devices_settle(kit_devices *devices)
{
    each_button(devices, settle_button);
}

static bool any_pressed(const kit_button *buttons, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (buttons[i].pressed)
            return true;
    }
    return false;
}

bool kit_devices_any_pressed(const kit_devices *devices)
{
    const kit_gamepad *pad = &devices->gamepad;
    return any_pressed(devices->keys, SDL_NUM_SCANCODES) || devices->left_button.pressed ||
           devices->right_button.pressed || any_pressed(pad->buttons, SDL_CONTROLLER_BUTTON_MAX) ||
           pad->left_trigger.pressed || pad->right_trigger.pressed;
}

static float push(const kit_devices *devices, SDL_Scancode letter, SDL_Scancode arrow,
                  SDL_GameControllerButton cross)
{
    return devices->keys[letter].held || devices->keys[arrow].held || devices->gamepad.buttons[cross].held;
}

kit_point kit_devices_direction(const kit_devices *devices)
{
    kit_point sum = devices->gamepad.left_stick;
    sum.x += push(devices, SDL_SCANCODE_D, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT) -
             push(devices, SDL_SCANCODE_A, SDL_SCANCODE_LEFT, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    sum.y += push(devices, SDL_SCANCODE_S, SDL_SCANCODE_DOWN, SDL_CONTROLLER_BUTTON_DPAD_DOWN) -
             push(devices, SDL_SCANCODE_W, SDL_SCANCODE_UP, SDL_CONTROLLER_BUTTON_DPAD_UP);
    float length = fmaxf(hypotf(sum.x, sum.y), 1);
    return (kit_point){sum.x / length, sum.y / length};
}

/* The dead zone is round, and the rest of the travel is stretched to start from 0, so a slow walk is possible
 * in any direction. */
static kit_point stick_at(float x, float y)
{
    float length = hypotf(x, y);
    if (length <= DEAD_ZONE)
        return (kit_point){0, 0};
    float scale = (fminf(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
    return (kit_point){x * scale, y * scale};
}

static void pull_trigger(kit_button *trigger, float pull)
{
    move_button(trigger, pull > (trigger->down ? TRIGGER_UP : TRIGGER_DOWN));
}

static void read_axes(kit_gamepad *pad)
{
    pad->left_stick = stick_at(pad->axes[SDL_CONTROLLER_AXIS_LEFTX], pad->axes[SDL_CONTROLLER_AXIS_LEFTY]);
    pad->right_stick = stick_at(pad->axes[SDL_CONTROLLER_AXIS_RIGHTX], pad->axes[SDL_CONTROLLER_AXIS_RIGHTY]);
    pull_trigger(&pad->left_trigger, pad->axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT]);
    pull_trigger(&pad->right_trigger, pad->axes[SDL_CONTROLLER_AXIS_TRIGGERRIGHT]);
}

static void release_pad(kit_gamepad *pad)
{
    SDL_zeroa(pad->axes);
    read_axes(pad);
    each_pad_button(pad, release_button);
}

static void plug_pad(kit_gamepad *pad, int index)
{
    if (!SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(index)) &&
        SDL_GameControllerOpen(index))
        pad->connected++;
}

static void unplug_pad(kit_gamepad *pad, SDL_JoystickID id)
{
    SDL_GameController *controller = SDL_GameControllerFromInstanceID(id);
    if (!controller)
        return;
    SDL_GameControllerClose(controller);
    pad->connected--;
    release_pad(pad);
}

static void handle_axis(kit_devices *devices, const SDL_ControllerAxisEvent *event)
{
    if (event->axis >= SDL_CONTROLLER_AXIS_MAX)
        return;
    float value = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    devices->gamepad.axes[event->axis] = value;
    read_axes(&devices->gamepad);
    if (fabsf(value) > DEAD_ZONE)
        devices->latest = KIT_GAMEPAD;
}

static void point_at(kit_devices *devices, kit_device device, kit_point at, kit_point screen,
                     kit_point window)
{
    kit_rectangle area = kit_fit(screen, window);
    devices->pointer =
        (kit_point){(at.x - area.x) * screen.x / area.width, (at.y - area.y) * screen.y / area.height};
    devices->has_pointer = true;
    devices->latest = device;
}

static void handle_mouse(kit_devices *devices, const SDL_Event *event, kit_point screen, kit_point window)
{
    bool moved = event->type == SDL_MOUSEMOTION;
    if ((moved ? event->motion.which : event->button.which) == SDL_TOUCH_MOUSEID)
        return; /* SDL's echo of a finger */
    kit_point at = moved ? (kit_point){(float)event->motion.x, (float)event->motion.y}
                         : (kit_point){(float)event->button.x, (float)event->button.y};
    point_at(devices, KIT_KEYBOARD_AND_MOUSE, at, screen, window);
    if (!moved && event->button.button == SDL_BUTTON_LEFT)
        move_button(&devices->left_button, event->type == SDL_MOUSEBUTTONDOWN);
    if (!moved && event->button.button == SDL_BUTTON_RIGHT)
        move_button(&devices->right_button, event->type == SDL_MOUSEBUTTONDOWN);
}

static void handle_finger(kit_devices *devices, const SDL_TouchFingerEvent *event, kit_point screen,
                          kit_point window)
{
    kit_touch *touch = &devices->touch;
    bool is_trackpad =
        SDL_WasInit(SDL_INIT_VIDEO) && SDL_GetTouchDeviceType(event->touchId) > SDL_TOUCH_DEVICE_DIRECT;
    bool begins = event->type == SDL_FINGERDOWN && !touch->contact.down;
    if (is_trackpad || !(begins || (touch->contact.down && event->fingerId == touch->finger)))
        return;
    point_at(devices, KIT_TOUCH, (kit_point){event->x * window.x, event->y * window.y}, screen, window);
    if (begins) {
        touch->finger = event->fingerId;
        touch->start = devices->pointer;
    }
    move_button(&touch->contact, event->type != SDL_FINGERUP);
    move_button(&devices->left_button, event->type != SDL_FINGERUP);
}

static void handle_focus(kit_devices *devices, const SDL_WindowEvent *event)
{
    if (event->event == SDL_WINDOWEVENT_FOCUS_LOST) {
        each_button(devices, release_button);
        release_pad(&devices->gamepad);
        move_button(&devices->away, true);
    } else if (event->event == SDL_WINDOWEVENT_FOCUS_GAINED) {
        release_button(&devices->away);
    }
}

void kit_devices_handle(kit_devices *devices, const SDL_Event *event, kit_point screen, kit_point window)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        if ((unsigned)event->key.keysym.scancode < SDL_NUM_SCANCODES)
            move_button(&devices->keys[event->key.keysym.scancode], event->type == SDL_KEYDOWN);
        devices->latest = KIT_KEYBOARD_AND_MOUSE;
        break;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_mouse(devices, event, screen, window);
        break;
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        handle_finger(devices, &event->tfinger, screen, window);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX)
            move_button(&devices->gamepad.buttons[event->cbutton.button],
                        event->type == SDL_CONTROLLERBUTTONDOWN);
        devices->latest = KIT_GAMEPAD;
        break;
    case SDL_CONTROLLERAXISMOTION:
        handle_axis(devices, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug_pad(&devices->gamepad, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug_pad(&devices->gamepad, event->cdevice.which);
        break;
    case SDL_WINDOWEVENT:
        handle_focus(devices, &event->window);
        break;
    default:
        break;
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_devices, .size = sizeof(kit_devices));
}

const keel_module kit_input_module = {"kit.input", install, NULL};
