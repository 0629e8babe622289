/* The simulation's only input. A player, the autopilot and a test all act through it, so a seed and the
 * Controls of each tick are a whole recording. It speaks of the world, never of keys or the screen. */
#ifndef SIMULATION_CONTROLS_H
#define SIMULATION_CONTROLS_H

#include <keel/game.h>
#include <keel/game/math.h>

/* clang-format off */
KEEL_STATE(Controls,
    (vec3s, move),          /* along the ground; a length of 1 or more is full speed */
    (vec3s, cursor),        /* a point on the ground */
    (bool, walk_to_cursor), /* the walk goes on after this is let go, until the player arrives or moves */
    (bool, confirm));       /* after a defeat, begins a new run */
/* clang-format on */

#endif
