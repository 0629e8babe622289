/* The games whose hashes are golden. */
#ifndef GOLDEN_SCENES_H
#define GOLDEN_SCENES_H

#include <keel/game.h>

enum {
    SCENES = 4,
    CHECKPOINTS = 4, /* evenly spaced, with the last at the scene's end */
};

typedef struct scene {
    const char *name;
    uint64_t ticks;
    void (*install)(keel_builder *builder); /* the core modules are there already */
    void (*before_tick)(keel_game *game);
    /* Whether all that the scene is meant to cover has happened by its end. */
    bool (*is_fulfilled)(const keel_game *game);
    bool sync_tested;
} scene;

extern const scene scenes[SCENES];

#endif
