/* What the two halves of the host share. A game needs only host.h. */
#ifndef KIT_HOST_PRIVATE_H
#define KIT_HOST_PRIVATE_H

#include "kit/host.h"
#include "kit/window.h"

#include <keel/modules/replay.h>

typedef struct host {
    kit_host_desc desc;
    kit_flags flags;
    char default_screenshot[FILENAME_MAX];
    kit_window *window;   /* NULL: headless */
    kit_devices *devices; /* the game's service, if there is a window */
    int ticks_awake;      /* that will run even if the game is waiting */
    keel_executor *executor;
    keel_game *game;
    keel_replay *replay; /* that is being played, if any */

    int64_t frame_began_ns;
    int64_t tick_began_ns;
    int64_t simulating_ns;
    uint64_t ticks_played;

    bool finished;
    bool broken; /* it could not run to its end */
    bool failed; /* something has been reported */
} host;

/* Acts on the host's own keys, before a frame's ticks, and stops the game's clock if there are to be none.
 * Only for a host with a window. False if a rewind has failed. */
bool kit_host_obey_keys(host *host, int64_t elapsed_ns);

#endif
