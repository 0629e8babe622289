/* A game's life: start, ticks and frames, stop. A call out of this order, or from inside another, is an
 * error. */
#ifndef KEEL_GAME_RUN_H
#define KEEL_GAME_RUN_H

#include <keel/game/builder.h>

/* Starts the services, then runs STARTUP. If a service fails, those that had started are stopped again. */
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

/* Stops the game if it is running, despawns every entity, and then disposes of the services. */
KEEL_API void keel_game_destroy(keel_game *game);

/* Ticks begun so far: 0 in STARTUP, 1 during and after the first. */
KEEL_API uint64_t keel_game_tick(const keel_game *game);

/* The world's hash, with the tick, states, latched inputs, locals, stores and which systems are disabled. For
 * the host between ticks, or an exclusive system. */
KEEL_API uint64_t keel_game_hash(const keel_game *game);

/* Switches a system, or every member of a set. For the host between ticks. */
KEEL_API bool keel_game_enable(keel_game *game, const char *name, bool enabled);

/* It belongs to the game. The host may change it between ticks. */
KEEL_API keel_world *keel_game_world(const keel_game *game);

/* For its plan, ambiguities, timings and trace (keel/scheduler/inspect.h), between ticks. */
KEEL_API const keel_scheduler *keel_game_scheduler(const keel_game *game);
/* Starts timing the systems afresh; NULL stops. For the host between ticks. */
KEEL_API bool keel_game_profile(keel_game *game, const keel_profile_desc *desc);

/* For the lists and strings of values that a module keeps. */
KEEL_API const keel_heap *keel_game_heap(const keel_game *game);
KEEL_API const keel_allocator *keel_game_allocator(const keel_game *game);
/* Reports to the game's handler, in order with its systems' errors. Any thread may use it. */
KEEL_API const keel_error_handler *keel_game_error_handler(const keel_game *game);

/* For a module that could not finish a change: as after running out of memory in a tick, no tick will run
 * until the game is restored. */
KEEL_API void keel_game_invalidate(keel_game *game);

/* Who is running, for modules whose calls are only safe at some times. */
typedef enum keel_turn {
    KEEL_TURN_HOST,      /* no stage is running */
    KEEL_TURN_EXCLUSIVE, /* an exclusive system or a service's callback has the game to itself */
    KEEL_TURN_SYSTEMS,   /* ordinary systems may be running, on any thread */
    KEEL_TURN_RENDER,
} keel_turn;

KEEL_API keel_turn keel_game_turn(const keel_game *game);

/* True in the first two turns. Otherwise it reports "cannot <doing>", and why. */
KEEL_API bool keel_game_check_exclusive(const keel_game *game, const char *doing);
/* For a module that calls its users' code, from the host or from a system: `run` has the game to itself, as
 * an exclusive system does, and so cannot tick, restore or destroy it. Refused as above; otherwise returns
 * its result. */
KEEL_API bool keel_game_run_exclusive(keel_game *game, const char *doing, bool (*run)(void *context),
                                      void *context);

/* True if a tick could run now: the game is running and it is the host's turn. Otherwise it reports
 * likewise. */
KEEL_API bool keel_game_check_idle(const keel_game *game, const char *doing);

#endif
