/* Going back in time. A game's snapshot is its world's, with the tick, states, inputs, locals, disabled
 * systems and every store: timers, events and their cursors, random streams and pending commands. Playing on
 * from a restore gives the same bits as the first time, on any number of threads.
 *
 * Resources, subscriptions and all that RENDER owns are not in it. Compare two with keel_snapshot_diff. */
#ifndef KEEL_GAME_SNAPSHOT_H
#define KEEL_GAME_SNAPSHOT_H

#include <keel/game/system.h>

/* For the host, between the ticks of a running game. Replaces what the snapshot held, and reuses its memory.
 * The snapshot is the caller's, from keel_snapshot_create. */
KEEL_API bool keel_game_capture(keel_game *game, keel_snapshot *snapshot);

/* For the host likewise. The snapshot may come from another game with the same states, locals and stores, and
 * can be restored again. Services are told afterwards, in dependency order. This also revives a game whose
 * tick could not finish. */
KEEL_API bool keel_game_restore(keel_game *game, keel_snapshot *snapshot);

/* Whether the tick in progress, or the latest, has a number that this game had reached before a restore. It
 * is for side effects that must not happen twice, such as sending a packet; the simulation must not depend on
 * it. A system can ask with (resimulating, name), a const bool *, which services can be injected with too. */
KEEL_API bool keel_game_resimulating(const keel_game *game);
#define KEEL_PARAMETER_resimulating(name) KEEL_PARAMETER(const bool *, name, "resimulating", NULL, NULL, NULL)

/* After a restore, says that the ticks to come are new and not a replay of those that were undone, as when
 * the player has wound time back. Loading a save does this itself. For the host. */
KEEL_API bool keel_game_branch(keel_game *game);

#endif
