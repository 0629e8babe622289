/* What the files that paint the art share. Each picture is painted from the back to the front. */
#ifndef VIEW_ART_BRUSH_H
#define VIEW_ART_BRUSH_H

#include "view/art/art.h"

#include <keel/game/math.h>

void paint_cultivator(Art *art, kit_atlas *atlas);
void paint_enemies(Art *art, kit_atlas *atlas);
void paint_boss(Art *art, kit_atlas *atlas);
void paint_icons(Art *art, kit_atlas *atlas);

/* How far a pose is through a stride or a wingbeat, from -1 to 1. */
static inline float swing_of(size_t pose)
{
    static const float swings[POSES] = {0, 1, 0, -1};
    return swings[pose];
}

static inline kit_ink flat(kit_color color)
{
    return (kit_ink){.color = color};
}

static inline kit_ink outlined(kit_color color, kit_color shade)
{
    return (kit_ink){.color = color, .shade = shade, .outline = INK};
}

static inline kit_ink halo(kit_color color)
{
    return (kit_ink){.color = WITH_ALPHA(color, 0x90), .blur = 6};
}

static inline kit_sketch sketch_round(kit_atlas *atlas, float radius)
{
    const float half = radius + ROUND_MARGIN;
    return kit_atlas_sketch(atlas, (kit_rectangle){-half, -half, 2 * half, 2 * half});
}

static inline kit_point polar(float radius, float angle)
{
    return (kit_point){radius * cosf(angle), radius * sinf(angle)};
}

#endif
