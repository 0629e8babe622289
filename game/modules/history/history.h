/* Inside the history module.
 *
 * The moments are the ends of consecutive ticks, oldest first, and then spare ones. The confirmed tick is
 * always among them, so any prediction can be run again. */
#ifndef KEEL_HISTORY_HISTORY_H
#define KEEL_HISTORY_HISTORY_H

#include "support/array.h"
#include "support/module.h"

#include <keel/modules/history.h>

#include <inttypes.h>

/* Where one input lies in a set of them. */
typedef struct history_input {
    const keel_type *type;
    const void *latched; /* the game's own */
    size_t offset;
    char *section; /* its name in a snapshot */
} history_input;

typedef struct history_moment {
    keel_snapshot *snapshot;
    unsigned char *used;   /* the set of inputs that its tick ran with */
    unsigned char *wanted; /* the same with corrections, in the same block */
    size_t bytes;
    bool stale; /* a re-simulation failed here, so it does not follow from the moment before */
} history_moment;

typedef struct keel_history {
    keel_game *game;
    const keel_allocator *allocator;
    keel_history_config config;

    ARRAY(history_input) inputs;
    size_t set_size;
    size_t set_alignment;
    unsigned char *pending; /* the host's set, during a re-simulation */

    ARRAY(history_moment) moments;
    size_t held;
    uint64_t oldest;
    uint64_t confirmed;
    size_t bytes;

    uint64_t load_count;
    bool permanent; /* the game has keel_history_module */
    bool awake;
    bool behind;   /* the latest tick is not held yet */
    bool steering; /* it is restoring or running the game itself */
    bool reported_size;
} keel_history;
KEEL_SERVICE(keel_history);

/* NULL if that tick is not held. */
static inline history_moment *moment_at(const keel_history *history, uint64_t tick)
{
    return tick - history->oldest < history->held ? &history->moments.items[tick - history->oldest] : NULL;
}

/* moments.c */

/* Holds the game's state as the newest moment, in place of that tick and later ones. */
bool kg_history_hold(keel_history *history);
/* Captures the game and its latched inputs into a moment that is there already. */
bool kg_history_fill(keel_history *history, history_moment *moment);
/* Brings the count of bytes up to date, after a moment has been captured into or restored. */
void kg_history_weigh(keel_history *history, history_moment *moment);
/* Lets go of moments until the rest fit the budget. */
void kg_history_trim(keel_history *history);
bool kg_history_is_full(const keel_history *history);
void kg_history_set_confirmed(keel_history *history, uint64_t tick);
void kg_history_release_moments(keel_history *history);

/* module.c. Both return NULL after a report. */

keel_history *kg_history_find(const keel_game *game, const char *doing);
/* For a call that needs the present tick to be held, and a game that could run another. */
keel_history *kg_history_find_idle(keel_game *game, const char *doing);

#endif
