/* One save file for each game, in the folder where the system keeps a user's data. */
#ifndef KIT_QUICKSAVE_H
#define KIT_QUICKSAVE_H

#include <keel/game.h>

typedef struct kit_save_slot {
    const char *game_name;
    const char *path; /* NULL: the usual place */
} kit_save_slot;

/* Each tells the player how it went, in a notice. A failure changes nothing, and its cause goes to the game's
 * error handler. */
void kit_quicksave(keel_game *game, kit_save_slot slot);
void kit_quickload(keel_game *game, kit_save_slot slot);

#endif
