/* The simulation's only input. A player, the autopilot and a test all act through it, in menus too, so a seed
 * and the Controls of each tick are a whole recording. It speaks of the world, never of keys or the screen.
 */
#ifndef SIMULATION_CONTROLS_H
#define SIMULATION_CONTROLS_H

#include <keel/game.h>
#include <keel/game/math.h>

/* clang-format off */
KEEL_STATE(Controls,
    (vec3s, move),          /* along the ground; a length of 1 or more is full speed */
    (vec3s, cursor),        /* a point on the ground */
    (bool, walk_to_cursor), /* the walk goes on after this is let go, until the player arrives or moves */
    (bool, fusion),         /* for as long as it is held */

    /* The rest are presses. Each acts again in every tick that has it, so set it for one. */
    (bool, focus),
    (bool, formation),      /* begins or ends it */
    (bool, next_pattern),
    (bool, recall),
    (bool, pause),          /* pauses or resumes */
    (bool, confirm),        /* begins a run from the title, a victory or a defeat, and resumes from a pause */
    (bool, leave),          /* to the title, from a pause, a victory or a defeat */
    (int32_t, choice));     /* takes an offer, counted from 1. 0: none */
/* clang-format on */

#endif
