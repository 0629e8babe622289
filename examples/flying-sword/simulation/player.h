/* The cultivator, who only walks: the swords do the fighting. */
#ifndef SIMULATION_PLAYER_H
#define SIMULATION_PLAYER_H

#include <keel/game.h>
#include <keel/game/math.h>

extern const keel_module player_module;

KEEL_COMPONENT(Walker, (vec3s, facing), (vec3s, destination), (bool, has_destination));

/* The player as the tick began. Nearly every system wants this, and reading it from a state, instead of
 * looking up the Position, leaves them free to run beside systems that write components. */
KEEL_STATE(Player, (keel_entity, entity), (vec3s, position));

#endif
