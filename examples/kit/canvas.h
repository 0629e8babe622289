/* The canvas: RENDER systems give it sprites in any order, and it sorts, interpolates and draws them.
 *
 *   KEEL_SYSTEM(draw_coin, (service_write, kit_canvas, canvas), (service, Art, art))
 *   {
 *       kit_draw(canvas, (kit_sprite){.picture = &art->coin, .at = {400, 300}});
 *   }
 *
 *   keel_add_system(builder, KEEL_RENDER, draw_coin);
 */
#ifndef KIT_CANVAS_H
#define KIT_CANVAS_H

#include "kit/backend.h"
#include "kit/paint.h"

#include <keel/game.h>

/* "kit.canvas". It needs a kit_screen resource. */
extern const keel_module kit_canvas_module;

/* The stages on either side of RENDER. */
#define KIT_BEGIN_FRAME "kit.begin_frame"
#define KIT_PRESENT_FRAME "kit.present_frame"

typedef struct kit_screen {
    int width, height; /* whatever the window's size */
    kit_color background;
} kit_screen;
KEEL_RESOURCE(kit_screen);

typedef struct kit_canvas kit_canvas;
KEEL_SERVICE(kit_canvas);

typedef struct kit_sprite {
    const kit_picture *picture;
    kit_point at;     /* where its anchor is as of the latest tick */
    kit_point motion; /* how far it came in that tick; a frame between two ticks shows it part of the way */
    kit_point scale;  /* {0, 0}: its own size. A negative x mirrors it */
    float rotation;   /* radians, clockwise */
    kit_color tint;   /* 0: none */
    float fade;       /* from 0, as painted, to 1, unseen */
    bool glows;       /* it adds light, instead of covering what is behind it */

    /* Higher ones are drawn over lower: by layer, then depth, then key, then in the order given. A key that
     * stays with a thing, such as its entity, keeps two at one depth from flickering. */
    int layer;
    float depth;
    uint64_t key;
} kit_sprite;

void kit_draw(kit_canvas *canvas, kit_sprite sprite);
void kit_draw_rectangle(kit_canvas *canvas, kit_rectangle rectangle, kit_color color, int layer);
void kit_draw_line(kit_canvas *canvas, kit_point from, kit_point to, float width, kit_color color, int layer);

/* A white square of one pixel, anchored at its centre: scale it to a size, for a rectangle with all that a
 * sprite has. */
const kit_picture *kit_canvas_square(const kit_canvas *canvas);

/* Where to paint pictures, in a service's init or in RENDER. It holds 1024 x 1024 screen pixels. */
kit_atlas *kit_canvas_atlas(kit_canvas *canvas);

/* From now on, RENDER ends by drawing on this backend, which must outlive the game. */
void kit_canvas_attach(kit_canvas *canvas, kit_backend *backend);

/* Draws the latest frame again, in software, into a PNG file. On failure, errno says why. */
bool kit_canvas_save_png(kit_canvas *canvas, const char *path);

#endif
