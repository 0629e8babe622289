/* A run lasts from its first tick to the player's defeat. Each feature sets itself up on RunBegan. */
#ifndef SIMULATION_RUN_H
#define SIMULATION_RUN_H

#include <keel/game.h>

extern const keel_module run_module;

KEEL_ENUM(RunPhase, RUN_NOT_BEGUN, RUN_PLAYING, RUN_DEFEATED);

KEEL_STATE(Run, (RunPhase, phase), (uint32_t, number), (int64_t, survived_ns));

/* Sent in STAGE_SET_UP, as the last run's entities are despawned. */
KEEL_EVENT(RunBegan, (uint32_t, number));

/* Sent in STAGE_RESOLVE. */
KEEL_EVENT(RunEnded, (uint32_t, number));

/* keel_add_system(builder, STAGE_MOVE, move, .when = WHILE_PLAYING) */
KEEL_EXTERN(is_playing);
#define WHILE_PLAYING KEEL_FUNCTION(is_playing)

#endif
