/* The view's time. It is the run's and not the wall's, so whatever follows it stops for a pause. */
#ifndef VIEW_CLOCK_H
#define VIEW_CLOCK_H

#include <keel/game.h>

#include <math.h>

extern const keel_module clock_module;

/* When something was seen to happen. Zero is never. */
typedef struct Moment {
    float seconds;
    uint32_t story;
} Moment;

typedef struct Clock {
    Moment now;     /* a rewind, a load or a new run begins another story */
    float fraction; /* of the latest tick's motion, that this frame shows */
    bool still;     /* nothing on the field moves */

    uint64_t tick, load_count; /* as of the last frame */
    uint32_t run;
} Clock;
KEEL_SERVICE(Clock);

/* A moment of another story is for ever ago. Every passing effect is timed by this, so none can go stale. */
static inline float seconds_since(const Clock *clock, Moment moment)
{
    return moment.story == clock->now.story ? fmaxf(clock->now.seconds - moment.seconds, 0) : INFINITY;
}

/* From 1 at that moment, down to 0 after that long. */
static inline float waning(const Clock *clock, Moment moment, float seconds)
{
    return fmaxf(1 - seconds_since(clock, moment) / seconds, 0);
}

/* Swings between -1 and 1. `phase` is in radians. */
static inline float wave(const Clock *clock, float hertz, float phase)
{
    return sinf(clock->now.seconds * hertz * 6.2831853f + phase);
}

#endif
