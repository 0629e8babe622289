/* The flying swords. Each has exactly one of three components, which says what it is doing and so which
 * systems steer it:
 *
 *   Orbiting  --its turn comes, and an enemy is in range-->  Hunting
 *   Hunting   --it strikes, or finds nothing to strike---->  Returning
 *   Returning --it reaches the player--------------------->  Orbiting */
#ifndef SIMULATION_SWORDS_H
#define SIMULATION_SWORDS_H

#include <keel/game.h>

/* Forges the swords and keeps them in orbit. It adds the next module. */
extern const keel_module swords_module;

/* Sends them out and brings them back. */
extern const keel_module scatter_module;

/* Its place in the orbit, counted from 0. */
KEEL_COMPONENT(Sword, (int32_t, slot));

KEEL_TAG(Orbiting);
KEEL_COMPONENT(Hunting, (keel_entity, target), (float, seconds));
KEEL_COMPONENT(Returning, (float, seconds));

/* clang-format off */
KEEL_STATE(Orbit,
    (int32_t, swords),
    (float, spin),       /* the angle of slot 0 */
    (keel_timer, timer), /* passes the turn to leave from each slot to the next */
    (int32_t, turn),     /* the first slot whose turn it is in this tick */
    (int32_t, turns));   /* and how many have one */
/* clang-format on */

#endif
