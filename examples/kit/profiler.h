/* An overlay that lists the slowest systems, with the time that each takes to run once. */
#ifndef KIT_PROFILER_H
#define KIT_PROFILER_H

#include <keel/game.h>

/* "kit.profiler" */
extern const keel_module kit_profiler_module;

/* Both are for the host, between frames. Systems are timed only while the overlay is shown. */
void kit_profiler_toggle(keel_game *game);
void kit_profiler_update(keel_game *game, int64_t elapsed_ns);

#endif
