/* flying-sword's rules, with no window and no drawing. They follow from the seed, the Tuning resource and the
 * Controls input alone, and use only exact maths, so they give the same bits anywhere.
 *
 * Lengths are in metres, with y up. */
#ifndef SIMULATION_SIMULATION_H
#define SIMULATION_SIMULATION_H

#include <keel/game.h>

/* Every feature's module. Add a Tuning resource beside it. */
extern const keel_module simulation_module;

/* A tick's stages, in order. Within one, systems that do not conflict may run at once. */
#define STAGE_SET_UP KEEL_UPDATE_FIRST /* a new run fills the world, and flushes its commands */
#define STAGE_SENSE "sense"            /* take note of where everything is */
#define STAGE_STEER KEEL_UPDATE        /* choose velocities */
#define STAGE_MOVE "move"              /* apply them */
#define STAGE_STRIKE "strike"          /* find what has hit what */
#define STAGE_RESOLVE KEEL_UPDATE_LAST /* wounds, deaths, and what follows from them */

#endif
