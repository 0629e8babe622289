/* Enemies arrive in waves, from off screen, each wave with more threat to spend than the last. */
#ifndef SIMULATION_WAVES_H
#define SIMULATION_WAVES_H

#include <keel/game.h>

extern const keel_module waves_module;

/* `number` counts the waves that have come. */
KEEL_STATE(Waves, (int32_t, number), (keel_timer, timer));

#endif
