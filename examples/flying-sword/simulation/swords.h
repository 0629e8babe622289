/* The flying swords. The stance says which attack steers them, and this module does what all attacks share:
 * forging, cutting, spirit and the reserves. */
#ifndef SIMULATION_SWORDS_H
#define SIMULATION_SWORDS_H

#include "simulation/combat.h"
#include "simulation/flow.h"
#include "simulation/motion.h"

extern const keel_module swords_module;
extern const keel_module cutting_module;

/* Within SCREEN_RUN. Each of the others ends by going back to the first. */
KEEL_MODE(Stance, STANCE_SCATTER, STANCE_FOCUS, STANCE_FORMATION, STANCE_FUSION, STANCE_RECALL);

#define WHILE_IN(...) WHILE_PLAYING ", " KEEL_IN_MODE(Stance, __VA_ARGS__)

/* clang-format off */
KEEL_COMPONENT(Sword,
    (int32_t, slot),    /* its place among those that fight, or among the reserves, from 0 */
    (vec3s, heading),   /* where its tip points, of length 1 */
    (float, spirit),    /* from Arsenal.full_spirit down to 0, when it is drained and cuts weakly */
    (float, size),      /* 1, or more for metal that has pierced */
    (Element, element));

KEEL_STATE(Arsenal,
    (int32_t, swords),   /* that fight */
    (int32_t, reserves),
    (float, full_spirit),
    (float, seconds),    /* of play in the present stance */
    (float, might));     /* of each cut in it. 0: only swords that are Hunting cut */
/* clang-format on */

/* It rests over the player's back, and no attack uses it. */
KEEL_TAG(Reserve);

/* In STANCE_SCATTER. A sword with neither of these is in orbit. A hunt begins with a leap, which cuts
 * nothing. */
#define LEAP_SECONDS 0.15f
KEEL_COMPONENT(Hunting, (keel_entity, target), (float, seconds), (int32_t, cuts_left));
KEEL_COMPONENT(Returning, (float, seconds));

/* The enemies that it was touching a tick ago. It must leave one before it can cut it again. */
#define MOST_TOUCHED 8
KEEL_COMPONENT(Touching, (keel_entity, enemies, array(MOST_TOUCHED)), struct_layout);

KEEL_EVENT(StanceTaken, (Stance, stance), (vec3s, position));
/* The player asked for it with too little mana or stamina. */
KEEL_EVENT(StanceRefused, (Stance, stance));
KEEL_EVENT(SwordsSwapped, (keel_entity, drained), (keel_entity, rested), (vec3s, position));

/* The swords that an attack steers. */
KEEL_QUERY(Fighting, (write, Sword, sword), (without, Reserve), (read, Position, position),
           (write, Velocity, velocity));

/* The height at which a sword meets every kind of enemy. */
#define CUTTING_HEIGHT 1.0f

/* Counts 0, 1, -1, 2, -2..., so that any number of swords stand evenly about a middle. */
static inline float from_the_middle(int32_t place)
{
    const int32_t steps = (place + 1) / 2;
    return (float)(place % 2 ? steps : -steps);
}

#endif
