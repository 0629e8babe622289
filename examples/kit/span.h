/* The software backend's inner loops, each over a run of pixels in one row. */
#ifndef KIT_SPAN_H
#define KIT_SPAN_H

#include "kit/image.h"

/* Texels are counted in fixed point, with this for 1. */
#define KIT_TEXEL INT64_C(0x100000000)

/* A straight walk through a texture, a step for each pixel. At whole numbers are the texels' centres. */
typedef struct kit_walk {
    int64_t x, y;
    int64_t step_x, step_y;
} kit_walk;

/* Both lay their pixels over those that are there. A walk may leave the texture, whose edges then repeat. */
void kit_span_fill(kit_pixel *pixels, int count, kit_pixel color);
void kit_span_draw(kit_pixel *pixels, int count, const kit_image *texture, kit_walk walk, kit_pixel tint);

#endif
