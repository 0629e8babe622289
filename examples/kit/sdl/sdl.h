/* The parts of the kit that speak of SDL's own types. */
#ifndef KIT_SDL_SDL_H
#define KIT_SDL_SDL_H

#include "kit/backend.h"
#include "kit/input.h"

#include <SDL.h>

/* Batches quads on SDL's accelerated renderer, placed in the window by kit_fit. NULL if there is no such
 * renderer. */
kit_backend *kit_sdl_backend_create(int width, int height, SDL_Window *window);

/* Takes an event of a window of that size, in which the screen is fitted by kit_fit. */
void kit_devices_handle(kit_devices *devices, const SDL_Event *event, kit_point screen, kit_point window);

#endif
