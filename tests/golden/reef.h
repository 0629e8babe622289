/* The reef: a scene that uses every module, every kind of field and the corners of floating point. */
#ifndef GOLDEN_REEF_H
#define GOLDEN_REEF_H

#include <keel/game.h>
#include <keel/modules/mode.h>

enum {
    FISH_LAYER = 1,
    CRAB_LAYER = 2,
};

#define REEF_RADIUS 40.0f

KEEL_MODE(Tide, EBB, FLOOD);
KEEL_STATE(Current, (vec3s, flow)); /* the input */
KEEL_COMPONENT(Place, (float, x), (float, y), (float, z));

/* How often each thing has happened. None may stay at zero. */
KEEL_STATE(Tally, (uint32_t, floods), (uint32_t, catches), (uint32_t, partings), (uint32_t, deaths),
           (uint32_t, meals), (uint32_t, songs), (uint32_t, sightings), (uint32_t, hatchings));

/* The many, whose systems run in parallel. */
extern const keel_module fish_module;

void install_reef(keel_builder *builder);
void stir_reef(keel_game *game);
bool reef_is_fulfilled(const keel_game *game);

/* A point in a cube about the origin. */
vec3s draw_point(keel_random *random, float reach);

#endif
