/* Timers: an event, or recorded commands, at a later moment of simulation time.
 *
 * A timer fires at the start of the first tick whose time has reached it, so its event is read and its
 * commands are applied in that tick. A repeating one is due at exact multiples of its interval, and fires as
 * many times in a tick as it is due. Firings go in order of time, then of starting. A tick's cost follows the
 * timers that are due, however many wait; a snapshot or a hash goes through them all. */
#ifndef KEEL_MODULES_TIMER_H
#define KEEL_MODULES_TIMER_H

#include <keel/modules/commands.h>

/* "keel.timer"; it adds the time, event and commands modules. */
KEEL_API const keel_module keel_timer_module;

/* The stage before UPDATE_FIRST in which timers fire, and the name of the system that fires them. */
#define KEEL_TIMERS "keel.timers"

/* Of one timer in one tick. Past that it is reported, and its other firings wait for the next tick. */
#define KEEL_MAX_TIMER_FIRINGS 65536

/* Never 0, and never reused unless a restore undoes its start. It can be a field of a component or a
 * state. */
typedef uint64_t keel_timer;
KEEL_M_PLAIN_TYPE(keel_timer, "uint64", KEEL_KIND_UINT64);

/* The game's timers. A parameter is for its own system, while that runs. */
typedef struct keel_timers keel_timers;

/* (timers, name), and (timers_read, name) for conditions, RENDER and systems that only ask. */
#define KEEL_PARAMETER_timers_read(name) \
    KEEL_PARAMETER(const keel_timers *, name, "timers_read", NULL, NULL, NULL)
#define KEEL_PARAMETER_timers(name) KEEL_PARAMETER(keel_timers *, name, "timers", NULL, NULL, NULL)

/* For the host between ticks, and for code that has the game to itself. NULL, with a report, anywhere
 * else. */
KEEL_API keel_timers *keel_game_timers(keel_game *game);

typedef struct keel_timer_desc {
    int64_t delay_ns;    /* until it first fires. 0: the interval or, with none, the next tick */
    int64_t interval_ns; /* 0: it fires once */
    uint64_t repeats;    /* with an interval, how many times it fires in all. 0: for ever */
    keel_value event;    /* optional, and handed over; a copy is sent at each firing */
} keel_timer_desc;

/* keel_start_timer(timers, .interval_ns = KEEL_SECOND, .event = KEEL_VALUE(Wave, 1)). 0 on failure. */
#define keel_start_timer(timers, ...) \
    KEEL_M_QUIET(                     \
        keel_timer_start(KEEL_M_HANDLE(keel_timers, timers), KEEL_M_LITERAL(keel_timer_desc, __VA_ARGS__)))
KEEL_API keel_timer keel_timer_start(keel_timers *timers, const keel_timer_desc *desc);

/* Where to record the commands that each firing submits. The list is the timer's to destroy. Valid
 * until the calling system returns, or the timer is over. NULL, with a report, if the timer is over. */
KEEL_API keel_commands *keel_timer_commands(keel_timers *timers, keel_timer timer);

/* Destroys its event and commands. This and the next two return false, with no report, for a timer that is
 * over. */
KEEL_API bool keel_timer_cancel(keel_timers *timers, keel_timer timer);
/* A paused timer keeps the time that it had left. */
KEEL_API bool keel_timer_set_paused(keel_timers *timers, keel_timer timer, bool paused);
/* `remaining_ns`, until it next fires, may be NULL. */
KEEL_API bool keel_timer_pending(const keel_timers *timers, keel_timer timer, int64_t *remaining_ns);

/* How many are pending, paused ones included. */
KEEL_API size_t keel_timers_count(const keel_timers *timers);

typedef struct keel_timer_info {
    keel_timer timer;
    int64_t remaining_ns;
    int64_t interval_ns;
    uint64_t repeats; /* firings left. 0: endless */
    bool paused;
    bool has_commands;
    const keel_type *event; /* or NULL */
} keel_timer_info;

/* For tools, between ticks: steps through the pending timers, from an `after` of 0. Returns false past the
 * last, and without the module. */
KEEL_API bool keel_game_next_timer(const keel_game *game, keel_timer after, keel_timer_info *info);

#endif
