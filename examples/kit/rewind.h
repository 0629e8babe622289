/* Winding a game back while a button is held, on Keel's history. */
#ifndef KIT_REWIND_H
#define KIT_REWIND_H

#include <keel/game.h>

enum {
    KIT_REWIND_TICKS = 300 /* five seconds */
};

/* "kit.rewind". It adds the history, which captures the game after every tick. */
extern const keel_module kit_rewind_module;

/* Goes back by as many ticks as that much real time would have played, or as far as it can. What is left of a
 * tick counts towards the next call. For the host, in place of a frame's ticks. */
bool kit_rewind(keel_game *game, int64_t elapsed_ns);

#endif
