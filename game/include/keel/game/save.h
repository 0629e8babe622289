/* Saving a running game, and loading it to go on bit for bit. keel/world/save.h explains the files.
 *
 * A load knows the components that the world has met, and every type that the game keeps. Name any other with
 * keel_register_component, keel_builder_type or the desc's `types`. The sections are "game", "state Score",
 * "input Keys", "local count of spawn" and "store Physics". One that the file lacks gets what it held when
 * the builder finished, before services started and STARTUP ran. */
#ifndef KEEL_GAME_SAVE_H
#define KEEL_GAME_SAVE_H

#include <keel/game/builder.h>

/* These four are for the host, between the ticks of a running game. A failed save leaves the old file. */
KEEL_API bool keel_game_save(keel_game *game, const char *path);
/* A load is a restore and then keel_game_branch, and so it also revives a game whose tick could not finish. A
 * failure leaves the game as it was, unless it is KEEL_ERROR_INCOMPLETE. `desc` may be NULL. */
KEEL_API bool keel_game_load(keel_game *game, const char *path, const keel_load_desc *desc);
/* `bytes` starts zeroed or from an earlier save, and is the caller's to end with keel_bytes_destroy. */
KEEL_API bool keel_game_save_bytes(keel_game *game, keel_bytes *bytes);
/* It keeps no pointer into `data`. */
KEEL_API bool keel_game_load_bytes(keel_game *game, const void *data, size_t size,
                                   const keel_load_desc *desc);

#endif
