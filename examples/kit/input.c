/* The devices' state, which a platform's events move and a host's ticks settle. */
#include "kit/input.h"

#include <math.h>
#include <string.h>

enum {
    MOST_PRESSES = 3 /* that wait for ticks, so that drumming through a hitch does not play on afterwards */
};

static const float DEAD_ZONE = 0.2f;

/* Apart, so that a trigger held half way does not chatter. */
static const float TRIGGER_DOWN = 0.5f;
static const float TRIGGER_UP = 0.3f;

void kit_button_move(kit_button *button, bool down)
{
    if (down && !button->down && button->presses < MOST_PRESSES)
        button->presses++;
    button->down = down;
    button->pressed = button->presses > 0;
    button->held = down || button->pressed;
}

static void release_button(kit_button *button)
{
    kit_button_move(button, false);
}

static void settle_button(kit_button *button)
{
    if (button->presses > 0)
        button->presses--;
    kit_button_move(button, button->down);
}

static void each_pad_button(kit_gamepad *pad, void (*visit)(kit_button *button))
{
    for (size_t i = 0; i < KIT_PAD_BUTTONS; i++)
        visit(&pad->buttons[i]);
    visit(&pad->left_trigger);
    visit(&pad->right_trigger);
}

static void each_button(kit_devices *devices, void (*visit)(kit_button *button))
{
    for (size_t key = 0; key < KIT_KEYS; key++)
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
    return any_pressed(devices->keys, KIT_KEYS) || devices->left_button.pressed ||
           devices->right_button.pressed || any_pressed(pad->buttons, KIT_PAD_BUTTONS) ||
           pad->left_trigger.pressed || pad->right_trigger.pressed;
}

static float push(const kit_devices *devices, kit_key letter, kit_key arrow, kit_pad_button cross)
{
    return devices->keys[letter].held || devices->keys[arrow].held || devices->gamepad.buttons[cross].held;
}

kit_point kit_devices_direction(const kit_devices *devices)
{
    kit_point sum = devices->gamepad.left_stick;
    sum.x += push(devices, KIT_KEY_D, KIT_KEY_RIGHT, KIT_PAD_RIGHT) -
             push(devices, KIT_KEY_A, KIT_KEY_LEFT, KIT_PAD_LEFT);
    sum.y += push(devices, KIT_KEY_S, KIT_KEY_DOWN, KIT_PAD_DOWN) -
             push(devices, KIT_KEY_W, KIT_KEY_UP, KIT_PAD_UP);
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
    kit_button_move(trigger, pull > (trigger->down ? TRIGGER_UP : TRIGGER_DOWN));
}

static void read_axes(kit_gamepad *pad)
{
    pad->left_stick = stick_at(pad->axes[KIT_AXIS_LEFT_X], pad->axes[KIT_AXIS_LEFT_Y]);
    pad->right_stick = stick_at(pad->axes[KIT_AXIS_RIGHT_X], pad->axes[KIT_AXIS_RIGHT_Y]);
    pull_trigger(&pad->left_trigger, pad->axes[KIT_AXIS_LEFT_TRIGGER]);
    pull_trigger(&pad->right_trigger, pad->axes[KIT_AXIS_RIGHT_TRIGGER]);
}

void kit_devices_release_pad(kit_devices *devices)
{
    kit_gamepad *pad = &devices->gamepad;
    memset(pad->axes, 0, sizeof pad->axes);
    read_axes(pad);
    each_pad_button(pad, release_button);
}

void kit_devices_move_pad_button(kit_devices *devices, kit_pad_button button, bool down)
{
    if ((unsigned)button < KIT_PAD_BUTTONS)
        kit_button_move(&devices->gamepad.buttons[button], down);
    devices->latest = KIT_GAMEPAD;
}

void kit_devices_move_pad_axis(kit_devices *devices, kit_pad_axis axis, float value)
{
    if ((unsigned)axis >= KIT_PAD_AXES)
        return;
    devices->gamepad.axes[axis] = value;
    read_axes(&devices->gamepad);
    if (fabsf(value) > DEAD_ZONE)
        devices->latest = KIT_GAMEPAD;
}

void kit_devices_move_key(kit_devices *devices, kit_key key, bool down)
{
    if ((unsigned)key < KIT_KEYS)
        kit_button_move(&devices->keys[key], down);
    devices->latest = KIT_KEYBOARD_AND_MOUSE;
}

static void point_at(kit_devices *devices, kit_device device, kit_point at)
{
    devices->pointer = at;
    devices->has_pointer = true;
    devices->latest = device;
}

void kit_devices_move_mouse(kit_devices *devices, kit_point at)
{
    point_at(devices, KIT_KEYBOARD_AND_MOUSE, at);
}

void kit_devices_move_finger(kit_devices *devices, int64_t finger, kit_touch_phase phase, kit_point at)
{
    kit_touch *touch = &devices->touch;
    bool begins = phase == KIT_TOUCH_BEGINS && !touch->contact.down;
    if (!begins && !(touch->contact.down && finger == touch->finger))
        return;
    point_at(devices, KIT_TOUCH, at);
    if (begins) {
        touch->finger = finger;
        touch->start = at;
    }
    kit_button_move(&touch->contact, phase != KIT_TOUCH_ENDS);
    kit_button_move(&devices->left_button, phase != KIT_TOUCH_ENDS);
}

void kit_devices_set_focus(kit_devices *devices, bool focused)
{
    if (!focused) {
        each_button(devices, release_button);
        kit_devices_release_pad(devices);
    }
    kit_button_move(&devices->away, !focused);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_devices, .size = sizeof(kit_devices));
}

const keel_module kit_input_module = {.name = "kit.input", .install = install};
