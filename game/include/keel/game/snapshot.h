/* Going back in time. A game's snapshot is its world's, with the tick, states, inputs, locals, disabled
 * systems and every store: timers, events and their cursors, random streams and pending commands. Playing on
 * from a restore gives the same bits as the first time, on any number of threads.
 *
 * Resources, subscriptions and all that RENDER owns are not in it. Compare two with keel_snapshot_diff. */
#ifndef KEEL_GAME_SNAPSHOT_H
#define KEEL_GAME_SNAPSHOT_H

#include <keel/game/builder.h>

/* Both are for the host, between the ticks of a running game. */
KEEL_API bool keel_game_capture(keel_game *game, keel_snapshot *snapshot);

/* The snapshot may come from another game with the same states, locals and stores. Services are told
 * afterwards, in dependency order. This also revives a game whose tick could not finish. */
KEEL_API bool keel_game_restore(keel_game *game, keel_snapshot *snapshot);

#endif
