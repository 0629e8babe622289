/* The host: all that stands between main and a game. It reads the flags, builds the game, and runs it in a
 * window or headless. A game whose outside data all comes through inputs gets replays, the sync test, saves
 * and rewinding from it.
 *
 * Its keys: Backspace, or a pad's Back, rewinds; F5 saves and F9 loads; F3 shows the systems' times; M mutes;
 * and Esc, a pad's Start or losing focus pauses, unless the game has menus. */
#ifndef KIT_HOST_H
#define KIT_HOST_H

#include "kit/canvas.h"
#include "kit/flags.h"
#include "kit/input.h"

#ifndef __EMSCRIPTEN__
#include <SDL_main.h>
#endif

typedef struct kit_host_desc {
    const char *name;
    const char *about; /* opens the help */
    kit_screen screen;
    bool may_be_unseen; /* for tests: run the window's loop even with no display, and silently */

    /* The game's own, ending with one that has no name; or NULL. Their values are in kit_flags.own. A replay
     * or a save needs the same ones again, if they change the rules. */
    const kit_flag *flags;

    /* The core modules are there already. After keel_builder_fail, the program prints that message and fails.
     * The flags last as long as the game. */
    void (*add_simulation)(keel_builder *builder, const kit_flags *flags);
    /* It finds the canvas, font, mixer and devices there, and is left out when nothing will be drawn. */
    const keel_module *view;

    /* One of these is called before each tick, to set the game's input; neither is in a replay. The game
     * may have been rewound or loaded since the last call. */
    void (*play)(keel_game *game, const kit_devices *devices);
    void (*autoplay)(keel_game *game);

    /* The game has a title, a pause and an end of its own, driven through its input. Esc, Start and
     * kit_devices.away then reach `play`, and ticks go on after `is_over`. */
    bool has_menus;
    /* Optional: whether the game waits for a press, as on a pause screen. Ticks then run only for a moment
     * after each press, so that waiting does not push play out of a rewind's reach. */
    bool (*is_waiting)(const keel_game *game);

    /* Ends a headless run. Without menus, a window then waits for a press. */
    bool (*is_over)(const keel_game *game);
    uint64_t (*score)(const keel_game *game);
} kit_host_desc;

/* Returns the exit status: 2 for a bad command line, 1 for any other failure, otherwise 0. In a browser
 * the game goes on after it has returned: the desc is copied, but what it points to must be static. */
int kit_main(const kit_host_desc *desc, int count, char *const *arguments);

#endif
