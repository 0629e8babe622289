/* The game's pictures, all painted by code when it is built. Figures face right, and are anchored at the
 * centre of their bodies. */
#ifndef VIEW_ART_H
#define VIEW_ART_H

#include "kit/paint.h"
#include "simulation/tuning.h"

enum {
    POSES = 4, /* in a stride or a wingbeat */
    TILE_KINDS = 4,
};

#define TILE_METRES 2.0f

/* The radius, in pixels, of each picture that is only ever drawn scaled. */
#define DISC_RADIUS 32.0f
#define SEAL_RADIUS 100.0f

extern const keel_module art_module;

typedef struct Art {
    kit_picture cultivator[POSES];
    kit_picture enemies[ENEMY_KINDS][POSES];
    kit_picture sword; /* points right */

    kit_picture tiles[TILE_KINDS];
    kit_picture grass, petals;

    /* These are white, to be tinted. */
    kit_picture disc, glow, ring, seal, spark, vignette;
    kit_picture streak; /* one pixel long, from its anchor to the right */
} Art;
KEEL_SERVICE(Art);

void paint_figures(Art *art, kit_atlas *atlas);

#endif
