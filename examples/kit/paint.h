/* Art from code: smooth shapes, painted into pictures that share one texture.
 *
 *   kit_sketch coin = kit_atlas_sketch(atlas, (kit_rectangle){-9, -9, 18, 18});
 *   kit_paint_ellipse(&coin, (kit_ink){.color = GOLD, .outline = BLACK}, 0, 0, 7, 7);
 *   art->coin = coin.picture;
 *
 * Lengths are in screen pixels, from the picture's anchor: the point that a sprite places and turns about. */
#ifndef KIT_PAINT_H
#define KIT_PAINT_H

#include "kit/texture.h"

enum {
    KIT_DENSITY = 2 /* texels to a screen pixel, so that art stays sharp when it is turned or enlarged */
};

typedef struct kit_atlas {
    kit_texture texture;
    keel_asset asset;                        /* that texture */
    int shelf_top, shelf_height, shelf_used; /* pictures fill a shelf from the left, then start the next */
    bool overflowed;                         /* a picture did not fit, and is blank */
} kit_atlas;

/* A picture that is being painted. */
typedef struct kit_sketch {
    kit_picture picture;
    kit_image *image;
    bool symmetric; /* while set, each shape is also painted mirrored, left for right */
} kit_sketch;

typedef struct kit_ink {
    kit_color color;
    kit_color shade;   /* what the colour turns to at the shape's bottom. 0: no change */
    kit_color outline; /* 0: none */
    float blur;        /* the width of a soft edge. 0: crisp */
} kit_ink;

/* Finish painting a sketch before the next frame is presented. */
kit_sketch kit_atlas_sketch(kit_atlas *atlas, kit_rectangle bounds);
void kit_atlas_clear(kit_atlas *atlas);

/* For painting a whole image, such as a texture's. The anchor is in texels. */
kit_sketch kit_image_sketch(kit_image *image, kit_point anchor);

void kit_paint_ellipse(kit_sketch *sketch, kit_ink ink, float x, float y, float radius_x, float radius_y);
void kit_paint_ring(kit_sketch *sketch, kit_ink ink, float x, float y, float radius, float width);

/* These take points: kit_paint_polygon(&sketch, ink, {0, -5}, {5, 5}, {-5, 5}). They are macros, so an ink
 * with commas in it needs a name or parentheses. */
#define KIT_POINTS(...) \
    (const kit_point[]){__VA_ARGS__}, sizeof((kit_point[]){__VA_ARGS__}) / sizeof(kit_point)
#define kit_paint_polygon(sketch, ink, ...) kit_paint_polygon_through(sketch, ink, KIT_POINTS(__VA_ARGS__))
#define kit_paint_line(sketch, ink, width, ...) \
    kit_paint_line_through(sketch, ink, width, KIT_POINTS(__VA_ARGS__))
void kit_paint_polygon_through(kit_sketch *sketch, kit_ink ink, const kit_point *points, size_t count);
void kit_paint_line_through(kit_sketch *sketch, kit_ink ink, float width, const kit_point *points,
                            size_t count);

/* For what shapes cannot do: `shader` gives the pixel to lay over each point. */
void kit_paint_with(kit_sketch *sketch, kit_pixel (*shader)(kit_point point, const void *context),
                    const void *context);

#endif
