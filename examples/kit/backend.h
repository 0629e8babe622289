/* All that drawing needs from a platform. An implementation starts its own struct with a kit_backend. */
#ifndef KIT_BACKEND_H
#define KIT_BACKEND_H

#include "kit/image.h"

/* Belongs to the backend that made it. */
typedef struct kit_backend_texture kit_backend_texture;

typedef struct kit_quad {
    kit_backend_texture *texture;
    kit_rectangle source; /* in texels, filtered linearly. A negative width mirrors it */
    kit_rectangle destination;
    float rotation; /* radians, clockwise, about the destination's centre */
    kit_pixel tint; /* multiplies each texel */
} kit_quad;

typedef struct kit_backend kit_backend;

struct kit_backend {
    void (*clear)(kit_backend *backend, kit_color color);
    /* The image must outlive it. NULL on failure. Destroy each texture before its backend. */
    kit_backend_texture *(*make_texture)(kit_backend *backend, const kit_image *image);
    /* After the image has changed, from the row `top` to just above `bottom`. */
    void (*update_texture)(kit_backend *backend, kit_backend_texture *texture, int top, int bottom);
    void (*destroy_texture)(kit_backend *backend, kit_backend_texture *texture);
    void (*draw_quad)(kit_backend *backend, const kit_quad *quad);
    void (*present)(kit_backend *backend);
    void (*destroy)(kit_backend *backend);
};

/* Draws on the processor, and needs no display. Presenting lends the finished frame to `show`. NULL if memory
 * has run out. */
kit_backend *kit_software_backend_create(int width, int height,
                                         void (*show)(const kit_image *frame, void *context), void *context);

#endif
