/* Enemies arrive in waves, from off screen, each wave with more threat to spend than the last. The boss comes
 * at boss.arrival_seconds. */
#ifndef SIMULATION_WAVES_H
#define SIMULATION_WAVES_H

#include <keel/modules/event.h>
#include <keel/modules/timer.h>

extern const keel_module waves_module;

/* `number` counts the waves that have come. */
KEEL_STATE(Waves, (int32_t, number), (keel_timer, wave_timer), (keel_timer, boss_timer));

/* A wave that is several times the usual size is on its way. */
KEEL_EVENT(Surge, (int32_t, wave));

#endif
