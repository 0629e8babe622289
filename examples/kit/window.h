/* The window: where the canvas is shown, and where the devices' events come from. */
#ifndef KIT_WINDOW_H
#define KIT_WINDOW_H

#include "kit/backend.h"
#include "kit/input.h"

/* "kit.window". It shows the canvas in the game's kit_window service, which the host lends it:
 *
 *   keel_add_service(builder, kit_window, .instance = window);
 *   keel_add_module(builder, kit_window_module);
 */
extern const keel_module kit_window_module;

typedef struct kit_window kit_window;
KEEL_SERVICE(kit_window);

/* NULL if there is no display to open it on; kit_window_problem then says why. With `may_be_unseen`, one
 * of SDL's drivers that show nothing will do. Close it after its game has been destroyed. */
kit_window *kit_window_open(const char *title, int width, int height, bool may_be_unseen);
const char *kit_window_problem(void);
void kit_window_close(kit_window *window);

/* An accelerated backend if there is one, otherwise the fallback. It is the window's to destroy. */
kit_backend *kit_window_backend(const kit_window *window);

/* Brings `devices` up to date. False once the player has asked to close the window. */
bool kit_window_poll(kit_window *window, kit_devices *devices);

#endif
