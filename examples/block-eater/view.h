/* All that needs the kit: drawing, sound, and turning the mouse or a finger into Controls. */
#ifndef BLOCK_EATER_VIEW_H
#define BLOCK_EATER_VIEW_H

#include "kit/input.h"

#define PAPER 0xf6f2e9ff

extern const keel_module view_module;

void play(keel_game *game, const kit_devices *devices);

#endif
