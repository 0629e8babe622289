/* History: the latest ticks with their inputs, for rewinding and for rollback netcode.
 *
 * The state is captured after STARTUP and each tick, into snapshots that are reused. Calls that take a const
 * game may also be made from RENDER; the others are for the host, between ticks.
 *
 * After a load, or a restore to a state that is not held, it starts afresh from there, and earlier
 * predictions are void.
 *
 * What the host changes between ticks, other than inputs, is not recorded: it is in the ticks that follow,
 * but going back or re-simulating from before it undoes it. */
#ifndef KEEL_MODULES_HISTORY_H
#define KEEL_MODULES_HISTORY_H

#include <keel/game.h>

/* "keel.history" */
KEEL_API const keel_module keel_history_module;

/* "keel.standby_history": for a tool that needs the past only now and then. It holds nothing and captures
 * nothing until it is woken. In a game that also has keel_history_module it is that history, always awake. */
KEEL_API const keel_module keel_standby_history_module;
/* Waking starts from the present tick; if that cannot be captured, the history stays on standby. Going back
 * to standby frees what was held. */
KEEL_API bool keel_history_set_awake(keel_game *game, bool awake);

/* An optional resource. The oldest ticks go when either limit is reached. */
typedef struct keel_history_config {
    uint32_t ticks; /* how far back it can go. 0: 120, or 600 for a standby history */
    size_t bytes;   /* 0: 256 MiB. One tick is held even if it is larger, which is reported once */
    /* Ticks are predictions until keel_history_confirm says otherwise. Without this, each counts as confirmed
     * as soon as it has run, and can still be gone back to. A prediction that can no longer be corrected, for
     * lack of room, is reported as KEEL_ERROR_LIMIT and confirmed as it stands. */
    bool predicts;
} keel_history_config;
KEEL_OPAQUE(keel_history_config);

typedef struct keel_history_info {
    uint64_t oldest; /* the ticks whose end it can go back to */
    uint64_t newest;
    uint64_t confirmed;
    size_t bytes; /* 0 while nothing is held */
    bool full;    /* stall: with one more, predictions would outgrow `ticks` or half of `bytes` */
} keel_history_info;

/* On standby, all three ticks are the present one. Zeros, with a report, without the module. */
KEEL_API keel_history_info keel_history_describe(const keel_game *game);

/* Makes the game as it is now, with the host's changes, the end of the present tick. Later ticks go. */
KEEL_API bool keel_history_capture(keel_game *game);

/* Restores the end of that tick, and branches there (keel_game_branch). Later ticks stay, to go forward to,
 * until a new one runs in their place. This also revives a game whose tick could not finish. */
KEEL_API bool keel_history_seek(keel_game *game, uint64_t tick);

/* The end of that tick, lent to read or compare until the history changes. NULL, with no report, if it is not
 * held. */
KEEL_API const keel_snapshot *keel_history_snapshot(const keel_game *game, uint64_t tick);

/* The input that a tick latched, or that it has been given since. False, with no report, if it is not
 * held. */
#define keel_past_input(game, tick, T, out) \
    keel_history_get_input(KEEL_M_CONST_HANDLE(keel_game, game), tick, KEEL_TYPE(T), KEEL_M_OUT(T, out))
KEEL_API bool keel_history_get_input(const keel_game *game, uint64_t tick, const keel_type *input, void *out);

/* Replaces the input of a tick that is not confirmed yet (NULL: the default). Nothing happens to the
 * game until keel_history_resimulate. */
#define keel_correct_input(game, tick, T, ...)                                              \
    KEEL_M_QUIET(keel_history_set_input(KEEL_M_HANDLE(keel_game, game), tick, KEEL_TYPE(T), \
                                        KEEL_M_VALUE(T, __VA_ARGS__)))
#define keel_correct_input_from(game, tick, T, ...) \
    keel_history_set_input(KEEL_M_HANDLE(keel_game, game), tick, KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_history_set_input(keel_game *game, uint64_t tick, const keel_type *input,
                                     const void *value);

/* Goes back to before the earliest input that really changed, and runs on to the present. Inputs that the
 * host has set for the next tick stay set. `ticks`, which may be NULL, receives how many it ran again. If it
 * fails, the game is back at the present as it was, and calling again finishes the work. */
KEEL_API bool keel_history_resimulate(keel_game *game, uint32_t *ticks);

/* Says that this tick and those before it are final: their inputs can no longer be replaced, and RENDER's
 * confirmed readers get their events. It is refused while one of them waits to be re-simulated. */
KEEL_API bool keel_history_confirm(keel_game *game, uint64_t tick);

#endif
