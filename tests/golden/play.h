/* The ways to play a scene. Each says on stderr why it has failed, and fails if the game reports anything. */
#ifndef GOLDEN_PLAY_H
#define GOLDEN_PLAY_H

#include "scenes.h"

typedef struct play_desc {
    uint32_t threads;
    bool sync_test;
    const char *folder; /* optional: of a replay of it, and a save from its middle */
} play_desc;

/* The hashes at the checkpoints that were passed. The others are 0. */
typedef struct outcome {
    uint64_t hashes[CHECKPOINTS];
} outcome;

uint64_t checkpoint_tick(const scene *scene, int checkpoint);

/* It writes those files. */
bool play_from_start(const scene *scene, play_desc desc, outcome *outcome);

/* These read them. */
bool play_from_save(const scene *scene, play_desc desc, outcome *outcome);
bool play_replay(const scene *scene, play_desc desc, outcome *outcome);

#endif
