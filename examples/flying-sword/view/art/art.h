/* The game's pictures, all painted by code as it starts. Figures face right, and are anchored at the centre
 * of their bodies. */
#ifndef VIEW_ART_H
#define VIEW_ART_H

#include "kit/paint.h"
#include "view/palette.h"

enum {
    POSES = 4, /* in a stride or a wingbeat */
    TILE_KINDS = 4,
};

/* What the cultivator's hands are doing. */
typedef enum Gesture {
    GESTURE_GUIDING,
    GESTURE_THRUSTING,
    GESTURE_PRAYING,
    GESTURE_CALLING,
    GESTURES
} Gesture;

#define TILE_METRES 2.0f

/* In pixels. */
#define ROUND_MARGIN 2.0f /* between a round picture and its edge */
#define STREAK_WIDTH 5.0f
#define CONE_PIXELS 100.0f

extern const keel_module art_module;

typedef struct Art {
    kit_picture cultivator[GESTURES][POSES];
    kit_picture swords[ELEMENT_KINDS], drained_sword; /* they point right */
    kit_picture gem, peach;

    kit_picture enemies[ENEMY_BOSS][POSES];
    kit_picture rearing_golem, boss, boss_hand, bolt, fire_mark, fireball, ice;

    kit_picture tiles[TILE_KINDS];
    kit_picture grass, petals, lantern;

    /* The rest are white, to be tinted. */
    kit_picture disc, blot, glow, ring, hoop, shock, seal, star, vignette; /* round */
    kit_picture upgrades[UPGRADE_KINDS], skull;                            /* round */
    kit_picture spark, slash, shard;
    kit_picture streak; /* one pixel long, from its anchor to the right */
    kit_picture cone;   /* its tip is the anchor, and points right */
} Art;
KEEL_SERVICE(Art);

static inline kit_point scale_to_radius(const kit_picture *round, float pixels)
{
    const float scale = (pixels > 0.01f ? pixels : 0.01f) / (round->bounds.width / 2 - ROUND_MARGIN);
    return (kit_point){scale, scale};
}

#endif
