/* Health, and the events of a fight. Any system may send a Hit; this module decides what comes of it. */
#ifndef SIMULATION_COMBAT_H
#define SIMULATION_COMBAT_H

#include <keel/game.h>
#include <keel/game/math.h>

extern const keel_module combat_module;

/* `wounded_tick` is 0 until the first wound. */
KEEL_COMPONENT(Health, (int32_t, left), (uint64_t, wounded_tick));

KEEL_EVENT(Hit, (keel_entity, victim), (int32_t, damage));

/* A hit that counted. */
KEEL_EVENT(Wound, (keel_entity, victim), (int32_t, damage), (vec3s, position));

/* Sent once for each victim. An enemy's components can be read until the tick ends; the player stays. */
KEEL_EVENT(Death, (keel_entity, victim), (vec3s, position));

#endif
