/* The host: all that stands between main and a game. It reads the flags, builds the game, and runs it in a
 * window or headless. A game whose outside data all comes through inputs gets replays, the sync test, saves
 * and rewinding from it. */
#ifndef KIT_HOST_H
#define KIT_HOST_H

#include "kit/canvas.h"
#include "kit/window.h"

typedef struct kit_host_desc {
    const char *name;
    const char *about; /* opens the help */
    kit_screen screen;
    bool may_be_unseen; /* for tests: run the window's loop even with no display */

    /* The core modules are there already. The view is left out when nothing will be drawn. */
    void (*add_simulation)(keel_builder *builder);
    const keel_module *view;

    /* One of these is called before each tick, to set the game's input; neither is in a replay. The game
     * may have been rewound or loaded since the last call. */
    void (*play)(keel_game *game, const kit_devices *devices);
    void (*autoplay)(keel_game *game);

    bool (*is_over)(const keel_game *game); /* ends a headless run; a window waits for a key */
    uint64_t (*score)(const keel_game *game);
} kit_host_desc;

/* Returns the exit status: 2 for a bad command line, 1 for any other failure, otherwise 0. */
int kit_main(const kit_host_desc *desc, int count, char *const *arguments);

#endif
