/* flying-sword's rules, with no window and no drawing. They follow from the seed, the Tuning resource and the
 * Controls input alone, and use only exact maths, so they give the same bits anywhere.
 *
 * Lengths are in metres, with y up. Events that are only for the eye and ear carry their own positions, since
 * the entities that they tell of may be gone by the time a frame is drawn. */
#ifndef SIMULATION_SIMULATION_H
#define SIMULATION_SIMULATION_H

#include <keel/game.h>
#include <keel/modules/core.h>

/* Every feature's module. Add keel_core_module and a Tuning resource beside it. */
extern const keel_module simulation_module;

/* A tick's stages, in order. Within one, systems that do not conflict may run at once. */
#define STAGE_SENSE KEEL_UPDATE_FIRST  /* take note of the controls, and of where everything is */
#define STAGE_STEER KEEL_UPDATE        /* choose velocities */
#define STAGE_MOVE "move"              /* apply them */
#define STAGE_STRIKE "strike"          /* find what has hit what */
#define STAGE_RESOLVE KEEL_UPDATE_LAST /* wounds, deaths, and what follows from them */

static inline int32_t least_of(int32_t one, int32_t other)
{
    return one < other ? one : other;
}

static inline int32_t most_of(int32_t one, int32_t other)
{
    return one > other ? one : other;
}

#endif
