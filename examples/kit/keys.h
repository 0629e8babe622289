/* The names of keys and of a gamepad's parts. */
#ifndef KIT_KEYS_H
#define KIT_KEYS_H

/* A key is known by its place on a US keyboard, whatever the layout. The numbers are USB's, as SDL's
 * scancodes are, so on SDL the keys that have no name here can be read too. */
/* clang-format off */
typedef enum kit_key {
    KIT_NO_KEY,
    KIT_KEY_A = 4, KIT_KEY_B, KIT_KEY_C, KIT_KEY_D, KIT_KEY_E, KIT_KEY_F, KIT_KEY_G, KIT_KEY_H, KIT_KEY_I,
    KIT_KEY_J, KIT_KEY_K, KIT_KEY_L, KIT_KEY_M, KIT_KEY_N, KIT_KEY_O, KIT_KEY_P, KIT_KEY_Q, KIT_KEY_R,
    KIT_KEY_S, KIT_KEY_T, KIT_KEY_U, KIT_KEY_V, KIT_KEY_W, KIT_KEY_X, KIT_KEY_Y, KIT_KEY_Z,
    KIT_KEY_1, KIT_KEY_2, KIT_KEY_3, KIT_KEY_4, KIT_KEY_5, KIT_KEY_6, KIT_KEY_7, KIT_KEY_8, KIT_KEY_9, KIT_KEY_0,
    KIT_KEY_ENTER, KIT_KEY_ESCAPE, KIT_KEY_BACKSPACE, KIT_KEY_TAB, KIT_KEY_SPACE,
    KIT_KEY_F1 = 58, KIT_KEY_F2, KIT_KEY_F3, KIT_KEY_F4, KIT_KEY_F5, KIT_KEY_F6,
    KIT_KEY_F7, KIT_KEY_F8, KIT_KEY_F9, KIT_KEY_F10, KIT_KEY_F11, KIT_KEY_F12,
    KIT_KEY_RIGHT = 79, KIT_KEY_LEFT, KIT_KEY_DOWN, KIT_KEY_UP,
    KIT_KEY_KEYPAD_ENTER = 88,
    KIT_KEY_LEFT_CONTROL = 224, KIT_KEY_LEFT_SHIFT, KIT_KEY_LEFT_ALT,
    KIT_KEY_RIGHT_CONTROL = 228, KIT_KEY_RIGHT_SHIFT, KIT_KEY_RIGHT_ALT,
    KIT_KEYS = 256,
} kit_key;

/* As on an Xbox pad. These two are in SDL's order. */
typedef enum kit_pad_button {
    KIT_NO_PAD_BUTTON = -1,
    KIT_PAD_A, KIT_PAD_B, KIT_PAD_X, KIT_PAD_Y,
    KIT_PAD_BACK, KIT_PAD_GUIDE, KIT_PAD_START,
    KIT_PAD_LEFT_STICK, KIT_PAD_RIGHT_STICK, KIT_PAD_LEFT_SHOULDER, KIT_PAD_RIGHT_SHOULDER,
    KIT_PAD_UP, KIT_PAD_DOWN, KIT_PAD_LEFT, KIT_PAD_RIGHT,
    KIT_PAD_BUTTONS,
} kit_pad_button;

typedef enum kit_pad_axis {
    KIT_AXIS_LEFT_X, KIT_AXIS_LEFT_Y, KIT_AXIS_RIGHT_X, KIT_AXIS_RIGHT_Y,
    KIT_AXIS_LEFT_TRIGGER, KIT_AXIS_RIGHT_TRIGGER,
    KIT_PAD_AXES,
} kit_pad_axis;
/* clang-format on */

#endif
