/* The window, and the keyboard and mouse that come with it. */
#ifndef KIT_WINDOW_H
#define KIT_WINDOW_H

#include "kit/backend.h"

#include <SDL_scancode.h>

typedef struct kit_button {
    bool held;    /* now, or at any moment since kit_devices_settle: even the shortest tap reaches a tick */
    bool pressed; /* it went down in that time */
    bool down;    /* now */
} kit_button;

typedef struct kit_devices {
    kit_button keys[SDL_NUM_SCANCODES]; /* by their place on the keyboard, whatever its layout */
    kit_button left_button, right_button;
    kit_point pointer; /* in the game's screen pixels */
} kit_devices;

/* Forgets the presses that have been acted on. */
void kit_devices_settle(kit_devices *devices);

/* Whether the key has been pressed, which it then forgets: for what is done once, and not by a tick. */
bool kit_devices_take(kit_devices *devices, SDL_Scancode key);

bool kit_devices_any_pressed(const kit_devices *devices);

typedef struct kit_window kit_window;

/* NULL if there is no display to open it on; kit_window_problem then says why. With `may_be_unseen`, one
 * of SDL's drivers that show nothing will do. */
kit_window *kit_window_open(const char *title, int width, int height, bool may_be_unseen);
const char *kit_window_problem(void);
void kit_window_close(kit_window *window);

/* The accelerated backend if there is one, otherwise the software one. It is the window's to destroy. */
kit_backend *kit_window_backend(const kit_window *window);

/* Brings `devices` up to date. False once the player has asked to close the window. */
bool kit_window_poll(kit_window *window, kit_devices *devices);

#endif
