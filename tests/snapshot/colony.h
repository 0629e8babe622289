/* A small game that always has one of everything in flight: inputs, timers, events, random streams, watches,
 * locals, disabled systems, placeholders and pending commands. All that its systems see ends up in a Tally,
 * so that state which has no accessor shows there by the next tick. */
#ifndef TESTS_SNAPSHOT_COLONY_H
#define TESTS_SNAPSHOT_COLONY_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/game.h>

enum {
    COLONY_TIMERS = 6,
    MOST_ANTS = 512,
};

typedef enum colony_source {
    FROM_LOCAL,
    FROM_READER,
    FROM_SLOW_READER,
    FROM_DROPS,
    FROM_LISTENER,
    FROM_ALARM,
    FROM_COMMAND,
    FROM_LOST,
    FROM_GAINED,
    FROM_CHANGED,
    FROM_SWITCHED,
    FROM_TIME,
    SOURCES,
} colony_source;

KEEL_STATE(Tally, (uint64_t, sums, array(SOURCES)), (keel_timer, timers, array(COLONY_TIMERS)));

/* The values that the public API shows. */
typedef struct colony_ant {
    keel_entity entity;
    keel_entity mother;
    int32_t life;
    int32_t note;
    float heat;
    float shade;
    bool glows;
    bool named;
} colony_ant;

typedef struct colony_view {
    uint64_t tick;
    uint64_t hash;
    Tally tally;
    uint64_t latched;
    int64_t remaining_ns[COLONY_TIMERS];
    size_t timer_count;
    keel_random streams[2];
    size_t ant_count;
    colony_ant ants[MOST_ANTS];
} colony_view;

/* A running game at tick 0. */
keel_game *colony_start(keel_game_desc desc, uint64_t seed);
/* What the host does between two ticks, all of which follows from `whim`. It leaves work pending. */
void colony_prepare(keel_game *game, uint64_t whim);
void colony_look(keel_game *game, colony_view *view);
void assert_colony_is(keel_game *game, const colony_view *expected);

/* Values that own memory and are not yet destroyed. */
long colony_live_notes(void);
/* Makes the nth copy from now fail; 0: none. Returns whether the one asked for before did fail. */
bool colony_fail_copy(long nth);

#endif
