/* The way from the title to a victory or a defeat, and round again. A request for a mode takes effect in the
 * next tick, so the game must go on ticking in all of them. */
#ifndef SIMULATION_FLOW_H
#define SIMULATION_FLOW_H

#include <keel/game.h>
#include <keel/modules/mode.h>

extern const keel_module flow_module;

/* The title's world is empty. */
KEEL_MODE(Screen, SCREEN_TITLE, SCREEN_RUN);

/* Within SCREEN_RUN. The battlefield stays through all of them, and moves only in the first. */
KEEL_MODE(Phase, PHASE_PLAYING, PHASE_PAUSED, PHASE_CHOOSING, PHASE_VICTORY, PHASE_DEFEAT);

/* `ticks` and `elapsed_ns` count only play. `number` counts runs from 1. */
KEEL_STATE(Run, (uint32_t, number), (uint64_t, ticks), (int64_t, elapsed_ns));

/* The stage in which each feature sets itself up, the set of the systems that a pause stops, and the
 * component of everything that must not outlive the run. */
#define ON_NEW_RUN KEEL_ON_ENTER(Screen, SCREEN_RUN)
#define WHILE_PLAYING KEEL_IN_MODE(Phase, PHASE_PLAYING)
#define ENDS_WITH_RUN KEEL_ENDS_WITH(Screen, SCREEN_RUN)

#endif
