/* Textures, as counted assets of the view.
 *
 *   art->logo = keel_acquire(assets, kit_texture, "logo.png");     in a service's init; release it in dispose
 *
 *   kit_picture logo = kit_texture_picture(assets, art->logo);      in RENDER
 *   kit_draw(canvas, (kit_sprite){.picture = &logo, .at = {400, 300}});
 *
 * A key that kit_add_texture has not named is the path of a PNG file. One that cannot be loaded is reported,
 * and drawn as a magenta chequer. Small art that is painted by code belongs in the canvas's atlas (paint.h).
 */
#ifndef KIT_TEXTURE_H
#define KIT_TEXTURE_H

#include "kit/backend.h"

#include <keel/modules/asset.h>

/* "kit.texture" */
extern const keel_module kit_texture_module;

typedef struct kit_texture {
    kit_image image;
    int changed_top, changed_bottom; /* the rows that differ from the copy */
    kit_backend *backend;
    kit_backend_texture *copy;
} kit_texture;
KEEL_ASSET(kit_texture);

/* A part of a texture, and how large it is drawn. */
typedef struct kit_picture {
    kit_rectangle source; /* in texels */
    kit_rectangle
        bounds; /* in screen pixels, about the anchor: the point that a sprite places and turns about */
    keel_asset texture; /* not a reference */
} kit_picture;

/* Give one of the three sources. */
typedef struct kit_texture_desc {
    const char *key;

    void (*paint)(kit_image *image); /* it starts transparent */
    int width, height;

    const unsigned char *png; /* borrowed: an embedded file */
    size_t png_size;

    kit_texture *existing; /* borrowed */
} kit_texture_desc;

/* Says what a key stands for. Nothing is loaded until it is acquired. */
void kit_add_texture(keel_builder *builder, kit_texture_desc desc);

/* The whole texture, a texel to a pixel, anchored at its centre. */
kit_picture kit_texture_picture(const keel_assets *assets, keel_asset texture);

/* After changing the rows from `top` to just above `bottom`. */
void kit_texture_touch(kit_texture *texture, int top, int bottom);

/* The backend's copy, made or brought up to date. NULL if the backend cannot make one. */
kit_backend_texture *kit_texture_upload(kit_texture *texture, kit_backend *backend);

#endif
