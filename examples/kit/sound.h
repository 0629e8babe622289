/* Loading sounds, for the mixer. */
#ifndef KIT_SOUND_H
#define KIT_SOUND_H

#include "kit/mixer.h"

/* What kit_add_sound declares. */
typedef struct kit_named_score {
    const char *key;
    kit_score score;
} kit_named_score;

const kit_named_score *kit_sound_scores(const keel_game *game, size_t *count);

/* The two halves of a loader. */
keel_asset_status kit_sound_load(keel_asset_request *request, const keel_game *game);
void kit_sound_destroy(kit_sound *sound);

#endif
