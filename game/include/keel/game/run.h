/* A game's life: start, ticks and frames, stop. A call out of this order, or from inside another, is an
 * error. */
#ifndef KEEL_GAME_RUN_H
#define KEEL_GAME_RUN_H

#include <keel/game/builder.h>

/* Starts the services, then runs STARTUP. If a service fails, those that had started are stopped again, and
 * the call can be repeated. If STARTUP runs out of memory, the game is stopped for good. */
KEEL_API bool keel_game_start(keel_game *game);

/* One tick. Errors that systems report do not fail it, except for running out of memory: then the world stays
 * valid, but no tick will run until the game is restored. */
KEEL_API bool keel_game_update(keel_game *game);

/* Runs RENDER once. keel_game_advance, in the time module, does this and the ticks from real time. */
KEEL_API bool keel_game_render(keel_game *game);

/* Runs the systems of an on-demand stage now, one at a time, in their serial order. For the host between
 * ticks, and for code that has the game to itself. */
KEEL_API bool keel_game_run_stage(keel_game *game, const char *stage);

/* Runs SHUTDOWN, then stops the services. A stopped game can be read, but not started again. */
KEEL_API bool keel_game_stop(keel_game *game);

/* Stops the game if it is running, despawns every entity, and then disposes of the services. Refused
 * except from the host, outside any service's callback. True for NULL. */
KEEL_API bool keel_game_destroy(keel_game *game);

/* Ticks begun so far: 0 in STARTUP, 1 during and after the first. */
KEEL_API uint64_t keel_game_tick(const keel_game *game);

/* The world's hash, with the tick, states, latched inputs, locals, stores and which systems are disabled. For
 * code that has the game to itself, and RENDER; 0, with a report, in an ordinary system. */
KEEL_API uint64_t keel_game_hash(const keel_game *game);

/* Switches a system, or every member of a set. For the host between ticks. Snapshots and hashes cover the
 * switches, but for RENDER's. */
KEEL_API bool keel_game_enable(keel_game *game, const char *name, bool enabled);

/* It belongs to the game. The host may change it between ticks. */
KEEL_API keel_world *keel_game_world(const keel_game *game);

/* It belongs to the game too. For its plan, ambiguities, timings and trace (keel/scheduler/inspect.h),
 * between ticks. */
KEEL_API const keel_scheduler *keel_game_scheduler(const keel_game *game);
/* Starts timing the systems afresh; NULL stops. For the host between ticks. */
KEEL_API bool keel_game_profile(keel_game *game, const keel_profile_desc *desc);

#endif
