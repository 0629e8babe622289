/* The half of the browser's backends that they share. It gathers quads, and hands the page each run that has
 * one texture, since a call into JavaScript costs more than a quad does. */
#include "kit/web/backend.h"

#include <emscripten.h>

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_QUADS = 2048
};

static_assert(sizeof(kit_quad) == 44 && offsetof(kit_quad, tint) == 40, "program.js has this layout too");

/* The page knows a texture by its address, and holds all else. */
struct kit_backend_texture {
    char unused;
};

typedef struct web_backend {
    kit_backend base;
    int quad_count;
    kit_quad quads[MOST_QUADS];
} web_backend;

/* clang-format off */
EM_JS(void, page_clear, (int red, int green, int blue), { Module.page.backend.clear(red, green, blue); })
EM_JS(bool, page_make_texture, (const void *texture, const void *address, int width, int height), {
    return Module.page.backend.makeTexture(texture, {address, width, height});
})
EM_JS(void, page_update_texture, (const void *texture, int top, int bottom), {
    Module.page.backend.updateTexture(texture, top, bottom);
})
EM_JS(void, page_destroy_texture, (const void *texture), { Module.page.backend.destroyTexture(texture); })
EM_JS(void, page_draw_quads, (const void *texture, const void *quads, int count), {
    Module.page.backend.drawQuads(texture, quads, count);
})
/* clang-format on */

static void flush(kit_backend *backend)
{
    web_backend *web = (web_backend *)backend;
    if (web->quad_count > 0)
        page_draw_quads(web->quads[0].texture, web->quads, web->quad_count);
    web->quad_count = 0;
}

static void clear(kit_backend *backend, kit_color color)
{
    kit_pixel pixel = kit_pixel_from_color(color | KIT_FULL, 1);
    ((web_backend *)backend)->quad_count = 0;
    page_clear(pixel.red, pixel.green, pixel.blue);
}

static kit_backend_texture *make_texture(kit_backend *backend, const kit_image *image)
{
    (void)backend;
    kit_backend_texture *texture = calloc(1, sizeof *texture);
    if (texture && page_make_texture(texture, image->pixels, image->width, image->height))
        return texture;
    free(texture);
    return NULL;
}

static void update_texture(kit_backend *backend, kit_backend_texture *texture, int top, int bottom)
{
    flush(backend);
    page_update_texture(texture, top, bottom);
}

static void destroy_texture(kit_backend *backend, kit_backend_texture *texture)
{
    flush(backend);
    page_destroy_texture(texture);
    free(texture);
}

static void draw_quad(kit_backend *backend, const kit_quad *quad)
{
    web_backend *web = (web_backend *)backend;
    if (!(quad->destination.width > 0 && quad->destination.height > 0))
        return;
    if (web->quad_count == MOST_QUADS || quad->texture != web->quads[0].texture)
        flush(backend);
    web->quads[web->quad_count++] = *quad;
}

static void destroy(kit_backend *backend)
{
    free(backend);
}

kit_backend *kit_web_backend_create(void)
{
    web_backend *web = calloc(1, sizeof *web);
    if (!web)
        return NULL;
    /* The browser shows the canvas when the frame's callback returns, so to present is only to flush. */
    web->base =
        (kit_backend){clear, make_texture, update_texture, destroy_texture, draw_quad, flush, destroy};
    return &web->base;
}
