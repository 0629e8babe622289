/* Keyboard, mouse, touch and gamepads, as one view service.
 *
 * The host lends it to a game before each tick, to be turned into the game's input. RENDER systems may read
 * it too, as for a cursor; the simulation must not. */
#ifndef KIT_INPUT_H
#define KIT_INPUT_H

#include "kit/image.h"
#include "kit/keys.h"

#include <keel/game.h>

/* "kit.input" */
extern const keel_module kit_input_module;

/* Even the shortest tap reaches a tick, and taps that come between two ticks get a tick each. */
typedef struct kit_button {
    bool held;    /* now, or for a press that has not been settled */
    bool pressed; /* for one tick of each press */
    bool down;    /* now */
    uint8_t presses;
} kit_button;

/* Every pad that is plugged in steers this one. */
typedef struct kit_gamepad {
    int connected; /* how many */
    kit_button buttons[KIT_PAD_BUTTONS];
    kit_button left_trigger, right_trigger;
    kit_point left_stick, right_stick; /* y runs down. 0 within the dead zone, and at most 1 long */
    float axes[KIT_PAD_AXES];          /* raw */
} kit_gamepad;

/* The first finger down. It also moves the pointer and holds the left button. */
typedef struct kit_touch {
    kit_button contact;
    kit_point start; /* so the drag is the pointer less this */
    int64_t finger;
} kit_touch;

typedef enum kit_device {
    KIT_KEYBOARD_AND_MOUSE,
    KIT_TOUCH,
    KIT_GAMEPAD,
} kit_device;

typedef struct kit_devices {
    kit_button keys[KIT_KEYS];
    kit_button left_button, right_button;
    kit_point pointer; /* in the game's screen pixels; beside the picture, it is off the screen */
    bool has_pointer;  /* false until the mouse or a finger has been somewhere */
    kit_touch touch;
    kit_gamepad gamepad;
    kit_button away;   /* pressed when the window loses focus, which releases all the rest */
    kit_device latest; /* that the player used, for hints and for aiming */
} kit_devices;
KEEL_SERVICE(kit_devices);

/* WASD, the arrows, the pad's cross and its left stick together. y runs down, and it is at most 1 long. */
kit_point kit_devices_direction(const kit_devices *devices);

/* `away` does not count. */
bool kit_devices_any_pressed(const kit_devices *devices);

/* ---- For a host ---- */

/* Whether the button has been pressed, which it then forgets: for what is done once, and not by a tick. */
bool kit_button_take(kit_button *button);

/* Forgets the presses that have been acted on. */
void kit_devices_settle(kit_devices *devices);

/* ---- For a platform, which gives places in the game's screen pixels ---- */

typedef enum kit_touch_phase {
    KIT_TOUCH_BEGINS,
    KIT_TOUCH_MOVES,
    KIT_TOUCH_ENDS,
} kit_touch_phase;

/* A key, button or axis that the kit has no room for is ignored. */
void kit_button_move(kit_button *button, bool down);
void kit_devices_move_key(kit_devices *devices, kit_key key, bool down);
void kit_devices_move_mouse(kit_devices *devices, kit_point at);
void kit_devices_move_finger(kit_devices *devices, int64_t finger, kit_touch_phase phase, kit_point at);
void kit_devices_move_pad_button(kit_devices *devices, kit_pad_button button, bool down);
void kit_devices_move_pad_axis(kit_devices *devices, kit_pad_axis axis, float value);
void kit_devices_release_pad(kit_devices *devices);
void kit_devices_set_focus(kit_devices *devices, bool focused);

#endif
