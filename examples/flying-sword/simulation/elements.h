/* The four elements. Each that the player has learnt takes every fourth sword.
 *
 *   lightning   a cut chains from enemy to enemy
 *   metal       the sword pierces, and grows with each enemy
 *   fire        a cut leaves a mark, which explodes
 *   frost       a cut slows the enemy, and those beside it */
#ifndef SIMULATION_ELEMENTS_H
#define SIMULATION_ELEMENTS_H

#include "simulation/combat.h"

extern const keel_module elements_module;

/* On enemies, with the time that is left. A mark explodes when that runs out, or its bearer dies. */
KEEL_COMPONENT(Marked, (float, seconds));
KEEL_COMPONENT(Chilled, (float, seconds));

/* One jump of a chain. */
KEEL_EVENT(Arc, (vec3s, from), (vec3s, to));
KEEL_EVENT(Explosion, (vec3s, position), (float, radius));

#endif
