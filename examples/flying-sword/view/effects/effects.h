/* Passing effects: sparks, debris, flashes and lightning. Start one, and it takes care of itself. */
#ifndef VIEW_EFFECTS_H
#define VIEW_EFFECTS_H

#include "view/scene.h"

extern const keel_module effects_module;

typedef struct Effects Effects;
KEEL_SERVICE(Effects);

/* clang-format off */
KEEL_ENUM(Look,
    LOOK_SPARK,     /* thrown light */
    LOOK_SHARD,     /* thrown matter, which comes to rest on the ground */
    LOOK_MOTE,      /* light that drifts */
    LOOK_SLASH,
    LOOK_FLASH,
    LOOK_BLAST,     /* a ball of fire */
    LOOK_WAVE,      /* a ring that spreads over the ground */
    LOOK_PILLAR,
    LOOK_LIGHTNING);

KEEL_COMPONENT(Effect,
    (Look, look),
    (vec3s, position),
    (uint32_t, color),
    (float, metres),  /* its radius */
    (float, seconds),
    (vec3s, vector),  /* its velocity or, for lightning, the way to its other end */
    struct_layout);
/* clang-format on */

/* Nothing comes of one that is off the screen, or one too many. */
void start_effect(Effects *effects, Effect effect);

/* Starts that many, thrown upwards and outwards at up to that speed. The busier the screen, the fewer. */
void start_burst(Effects *effects, Effect effect, int count, float speed);

#endif
