/* What kills leave behind. An orb lies where it fell until the player comes near, or it fades. */
#ifndef SIMULATION_ORBS_H
#define SIMULATION_ORBS_H

#include <keel/game/math.h>
#include <keel/modules/event.h>

extern const keel_module orbs_module;

KEEL_ENUM(OrbKind, ORB_EXPERIENCE, ORB_HEALTH);

/* `seconds` are those left. `speed` is 0 until the player attracts it, and from then on it does not fade. */
KEEL_COMPONENT(Orb, (OrbKind, kind), (int32_t, points), (float, seconds), (float, speed));

KEEL_EVENT(PickedUp, (OrbKind, kind), (int32_t, points), (vec3s, position));

#endif
