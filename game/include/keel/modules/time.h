/* Time: a fixed step, and running ticks from real time.
 *
 * Simulation time follows from the tick count alone, so it never drifts, whatever the step. The accumulator,
 * scale and pause only decide when ticks run: they are outside snapshots and hashes, and no tick can see
 * them. */
#ifndef KEEL_MODULES_TIME_H
#define KEEL_MODULES_TIME_H

#include <keel/game/system.h>

/* "keel.time" */
KEEL_API const keel_module keel_time_module;

#define KEEL_MILLISECOND INT64_C(1000000)
#define KEEL_SECOND INT64_C(1000000000)

/* An optional resource. Give a rate or a step, not both. */
typedef struct keel_time_config {
    uint32_t ticks_per_second; /* 0: 60 */
    uint32_t max_ticks;        /* that one keel_game_advance runs; time beyond them is dropped. 0: 8 */
    int64_t step_ns;
} keel_time_config;
KEEL_OPAQUE(keel_time_config);

typedef struct keel_time {
    uint64_t tick;      /* 0 in STARTUP, 1 in the first tick */
    int64_t now_ns;     /* at the end of this tick, rounded down */
    int64_t step_ns;    /* since the tick before; at 60 Hz it is 16666666 or 16666667 */
    float step_seconds; /* the same in every tick */

    /* The step as an exact ratio: `period_ticks` ticks take `period_ns`. */
    uint32_t period_ticks;
    int64_t period_ns;
} keel_time;

/* The `now_ns` of any tick. It stops at INT64_MAX, which is 292 years. */
KEEL_API int64_t keel_time_of_tick(const keel_time *time, uint64_t tick);
/* The first tick whose time has reached that moment. */
KEEL_API uint64_t keel_time_to_tick(const keel_time *time, int64_t moment_ns);

/* (time, name). Services may be injected with it. */
#define KEEL_PARAMETER_time(name) KEEL_PARAMETER(const keel_time *, name, "time", NULL, NULL, NULL)

/* The latest keel_game_advance. */
typedef struct keel_frame {
    float fraction;     /* how far real time has got towards the next tick, from 0 to 1, for interpolation */
    uint32_t ticks;     /* that it ran */
    int64_t elapsed_ns; /* the real time that it was given */
    int64_t dropped_ns; /* simulation time that it gave up, because of max_ticks */
} keel_frame;

/* (frame, name), in RENDER only. */
#define KEEL_PARAMETER_frame(name) KEEL_PARAMETER(const keel_frame *, name, "frame", NULL, NULL, NULL)

typedef struct keel_advance_desc {
    /* Asked before each tick that is due: the place to set inputs. Returning false stalls: no more ticks run
     * in this frame, and their time is kept, up to max_ticks. */
    bool (*before_tick)(keel_game *game, void *context);
    void *context;
} keel_advance_desc;

/* Takes the real time since the last call, runs the ticks that are due, and then RENDER once. For the host.
 * False if it is refused, or if a tick fails; then RENDER does not run. */
KEEL_API bool keel_game_advance(keel_game *game, int64_t elapsed_ns, const keel_advance_desc *desc);

/* The pointer stays the same for the game's life. NULL, with a report, without the module. */
KEEL_API const keel_time *keel_game_time(const keel_game *game);
/* Likewise, but for the host or RENDER; an error in the simulation and in a service's init. */
KEEL_API const keel_frame *keel_game_frame(const keel_game *game);

/* What real time is multiplied by: finite, not negative, and 1 at first. This and the calls below concern
 * keel_game_advance only. They are for the host or RENDER, and an error in the simulation. */
KEEL_API bool keel_game_set_time_scale(keel_game *game, double scale);
KEEL_API double keel_game_time_scale(const keel_game *game);
/* Real time that passes during a pause is not made up for. */
KEEL_API bool keel_game_set_paused(keel_game *game, bool paused);
/* False at first. */
KEEL_API bool keel_game_paused(const keel_game *game);
/* While paused, makes the next advance run one more tick. An error otherwise. */
KEEL_API bool keel_game_single_step(keel_game *game);

#endif
