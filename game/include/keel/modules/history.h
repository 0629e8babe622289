/* History: the latest ticks with their inputs, for rewinding and for rollback netcode.
 *
 * The state is captured after each tick. Every call is for the host, between ticks. */
#ifndef KEEL_MODULES_HISTORY_H
#define KEEL_MODULES_HISTORY_H

#include <keel/game.h>

/* "keel.history" */
KEEL_API const keel_module keel_history_module;

/* An optional resource. The oldest ticks go when either limit is reached. */
typedef struct keel_history_config {
    uint32_t ticks; /* how far back it can go. 0: 120 */
    size_t bytes;   /* 0: 256 MiB */
    /* Ticks are predictions until keel_history_confirm says otherwise. Without this, each counts as confirmed
     * as soon as it has run, and can still be gone back to. */
    bool predicts;
} keel_history_config;
KEEL_OPAQUE(keel_history_config);

typedef struct keel_history_span {
    uint64_t oldest; /* the ticks whose end it can go back to */
    uint64_t newest;
    uint64_t confirmed;
    size_t bytes;
} keel_history_span;

KEEL_API keel_history_span keel_history_range(const keel_game *game);

/* Restores the end of that tick. Later ticks stay, to go forward to, until a new one runs in their place. */
KEEL_API bool keel_history_go_to(keel_game *game, uint64_t tick);

/* The end of that tick, to read or compare until the history changes; NULL if it is not held. */
KEEL_API const keel_snapshot *keel_history_snapshot(const keel_game *game, uint64_t tick);

/* The input that a tick latched, or that it has been given since. False, with no report, if it is not held.
 */
#define keel_past_input(game, tick, T, out) \
    keel_history_get_input(game, tick, KEEL_TYPE(T), KEEL_M_OUT(T, out))
KEEL_API bool keel_history_get_input(const keel_game *game, uint64_t tick, const keel_type *input, void *out);

/* Replaces a past tick's input. Nothing happens to the game until keel_history_resimulate. */
#define keel_correct_input(game, tick, T, pointer) \
    keel_history_set_input(game, tick, KEEL_TYPE(T), KEEL_M_IN(T, pointer))
KEEL_API bool keel_history_set_input(keel_game *game, uint64_t tick, const keel_type *input,
                                     const void *value);

/* Goes back to before the earliest input that really changed, and runs on to the present. `ticks`, which may
 * be NULL, receives how many it ran again. */
KEEL_API bool keel_history_resimulate(keel_game *game, uint32_t *ticks);

/* Says that this tick and those before it are final: their inputs can no longer be replaced. */
KEEL_API bool keel_history_confirm(keel_game *game, uint64_t tick);

#endif
