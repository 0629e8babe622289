/* The cultivator, who only walks: the swords do the fighting. */
#ifndef SIMULATION_PLAYER_H
#define SIMULATION_PLAYER_H

#include <keel/game.h>
#include <keel/game/math.h>

extern const keel_module player_module;

/* The entity also has a Position and Health, and the swords are its children. */
KEEL_TAG(Cultivator);

/* Nearly every system wants to know where the player is. Reading that from a state, instead of looking up the
 * Position, leaves them free to run beside systems that write components. */
/* clang-format off */
KEEL_STATE(Player,
    (keel_entity, entity),   /* not alive on the title screen */
    (vec3s, position),       /* as the tick began */
    (vec3s, facing),         /* along the ground, of length 1 */
    (vec3s, destination),
    (bool, has_destination),
    (float, mana),           /* these two up to the tuning's */
    (float, stamina));
/* clang-format on */

#endif
