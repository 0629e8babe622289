/* Health, and the events of a fight. Any system may send a Hit; this module decides what comes of it. */
#ifndef SIMULATION_COMBAT_H
#define SIMULATION_COMBAT_H

#include "simulation/tuning.h"

#include <keel/game/math.h>
#include <keel/modules/event.h>

extern const keel_module combat_module;

KEEL_ENUM(Element, ELEMENT_NONE, ELEMENT_LIGHTNING, ELEMENT_METAL, ELEMENT_FIRE, ELEMENT_FROST);

/* An element's arcs and explosions set off nothing further. */
KEEL_ENUM(Cause, CAUSE_SWORD, CAUSE_ELEMENT, CAUSE_ENEMY);

/* `wounded_tick` is the Run's `ticks` at the latest wound, and 0 until the first. */
KEEL_COMPONENT(Health, (int32_t, left), (int32_t, full), (uint64_t, wounded_tick));

KEEL_EVENT(Hit, (keel_entity, victim), (float, damage), (Cause, cause), (Element, element), (bool, critical));

/* A hit that counted. The player's wounds are those with CAUSE_ENEMY. */
KEEL_EVENT(Wound, (keel_entity, victim), (int32_t, damage), (vec3s, position), (Cause, cause),
           (Element, element), (bool, critical), (bool, fatal));

/* Of an enemy, which despawns as the tick ends. The player's is PHASE_DEFEAT, and the entity stays. */
KEEL_EVENT(Death, (keel_entity, victim), (EnemyKind, kind), (vec3s, position), (Element, element));

/* Gives the player health. */
KEEL_EVENT(Healing, (int32_t, points));

#endif
