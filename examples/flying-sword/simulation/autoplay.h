/* A player made of code. Like any other it stands outside the simulation: it looks, and sets the Controls. */
#ifndef SIMULATION_AUTOPLAY_H
#define SIMULATION_AUTOPLAY_H

#include <keel/game.h>

extern const keel_module autoplay_module;

/* Sets the next tick's input. For the host, between ticks. */
void autoplay(keel_game *game);

#endif
