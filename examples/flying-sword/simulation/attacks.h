/* The five ways to use the swords, each a module in attacks/ and a Stance of its own. */
#ifndef SIMULATION_ATTACKS_H
#define SIMULATION_ATTACKS_H

#include "simulation/swords.h"

/* Scatter: swords leave their orbit in turn, curve to a target, elites first, strike and return. */
extern const keel_module scatter_module;

KEEL_EVENT(SwordLaunched, (keel_entity, sword), (vec3s, position));

/* Focus: for all the player's mana, they gather and then pierce in a line towards the cursor. */
extern const keel_module focus_module;

KEEL_STATE(Focus, (vec3s, origin), (vec3s, direction), (float, mana), (bool, released));
KEEL_EVENT(FocusReleased, (vec3s, origin), (vec3s, direction), (float, mana));

/* Formation: they cut along a pattern round the player, for as long as the mana lasts. */
extern const keel_module formation_module;

KEEL_ENUM(Pattern, PATTERN_OCTAGON, PATTERN_LOTUS);
/* `travelled` is how far round the pattern slot 0 is, from 0 to 1. */
KEEL_STATE(Formation, (Pattern, pattern), (float, travelled));

static inline float formation_radius(const Tuning *tuning, Pattern pattern)
{
    return pattern == PATTERN_LOTUS ? tuning->formation.lotus_radius : tuning->formation.octagon_radius;
}

/* From the player to the point that is `along` the pattern, on the ground. It repeats after 1. */
vec3s formation_offset(const Tuning *tuning, Pattern pattern, float along);

/* Fusion: the player dashes the way it is facing behind a spinning cone of them, and cannot be hurt. */
extern const keel_module fusion_module;

/* Recall: they fly back, cutting as they come, to a fan behind the player, where they regain their spirit. */
extern const keel_module recall_module;

#endif
