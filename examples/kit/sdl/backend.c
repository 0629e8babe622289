/* The accelerated backend. The quads of a texture go to SDL as one list of triangles.
 *
 * A few such batches are open at once. A quad may join an earlier one if it touches nothing in those that
 * come after, since the order of the two then makes no difference. So a row of panels with labels takes two
 * batches, not two for each. */
#include "kit/sdl/sdl.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPEN_BATCHES = 4,
    BATCH_QUADS = 2048,
    CORNERS = 4,
    INDICES_PER_QUAD = 6,
};

struct kit_backend_texture {
    SDL_Texture *handle;
    const kit_image *image;
};

typedef struct box {
    float left, top, right, bottom;
} box;

static const box EMPTY = {INFINITY, INFINITY, -INFINITY, -INFINITY};

typedef struct batch {
    const kit_backend_texture *texture;
    box box; /* around its quads */
    int quad_count;
    SDL_Vertex vertices[BATCH_QUADS][CORNERS];
} batch;

typedef struct sdl_backend {
    kit_backend base;
    SDL_Renderer *renderer;
    kit_point screen;
    kit_point scale; /* from the screen's pixels to the window's */
    int batch_count;
    batch batches[OPEN_BATCHES];
    int indices[BATCH_QUADS][INDICES_PER_QUAD];
} sdl_backend;

static void flush(sdl_backend *sdl)
{
    for (const batch *batch = sdl->batches; batch < sdl->batches + sdl->batch_count; batch++)
        SDL_RenderGeometry(sdl->renderer, batch->texture->handle, batch->vertices[0],
                           batch->quad_count * CORNERS, sdl->indices[0],
                           batch->quad_count * INDICES_PER_QUAD);
    sdl->batch_count = 0;
}

/* SDL's logical size would do this too, but it also rewrites mouse events, and on this backend alone. */
static void fit_window(sdl_backend *sdl)
{
    SDL_Point size = {1, 1};
    SDL_GetRendererOutputSize(sdl->renderer, &size.x, &size.y);
    kit_rectangle area = kit_fit(sdl->screen, (kit_point){(float)size.x, (float)size.y});
    SDL_RenderSetViewport(sdl->renderer,
                          &(SDL_Rect){(int)area.x, (int)area.y, (int)area.width, (int)area.height});
    sdl->scale = (kit_point){area.width / sdl->screen.x, area.height / sdl->screen.y};
}

static void clear(kit_backend *backend, kit_color color)
{
    sdl_backend *sdl = (sdl_backend *)backend;
    kit_pixel pixel = kit_pixel_from_color(color | KIT_FULL, 1);
    sdl->batch_count = 0;
    fit_window(sdl);
    /* Clearing also reaches the bars beside a picture of another shape than the window. */
    SDL_SetRenderDrawColor(sdl->renderer, 0, 0, 0, KIT_FULL);
    SDL_RenderClear(sdl->renderer);
    SDL_SetRenderDrawColor(sdl->renderer, pixel.red, pixel.green, pixel.blue, KIT_FULL);
    SDL_RenderFillRect(sdl->renderer, NULL);
}

static bool copy_rows(const kit_backend_texture *texture, int top, int bottom)
{
    const kit_image *image = texture->image;
    return SDL_UpdateTexture(texture->handle, &(SDL_Rect){0, top, image->width, bottom - top},
                             &image->pixels[(size_t)top * (size_t)image->width],
                             image->width * (int)sizeof(kit_pixel)) == 0;
}

static void update_texture(kit_backend *backend, kit_backend_texture *texture, int top, int bottom)
{
    flush((sdl_backend *)backend);
    copy_rows(texture, top, bottom);
}

static void destroy_texture(kit_backend *backend, kit_backend_texture *texture)
{
    flush((sdl_backend *)backend);
    if (texture->handle)
        SDL_DestroyTexture(texture->handle);
    free(texture);
}

static kit_backend_texture *make_texture(kit_backend *backend, const kit_image *image)
{
    SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
        SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    kit_backend_texture *texture = malloc(sizeof *texture);
    if (!texture)
        return NULL;
    texture->image = image;
    texture->handle = SDL_CreateTexture(((sdl_backend *)backend)->renderer, SDL_PIXELFORMAT_RGBA32,
                                        SDL_TEXTUREACCESS_STATIC, image->width, image->height);
    if (!texture->handle || !copy_rows(texture, 0, image->height) ||
        SDL_SetTextureBlendMode(texture->handle, premultiplied) != 0 ||
        SDL_SetTextureScaleMode(texture->handle, SDL_ScaleModeLinear) != 0) {
        destroy_texture(backend, texture);
        return NULL;
    }
    return texture;
}

static box join(box one, box other)
{
    return (box){SDL_min(one.left, other.left), SDL_min(one.top, other.top), SDL_max(one.right, other.right),
                 SDL_max(one.bottom, other.bottom)};
}

static bool overlap(box one, box other)
{
    return one.left < other.right && other.left < one.right && one.top < other.bottom &&
           other.top < one.bottom;
}

static batch *find_batch(sdl_backend *sdl, const kit_backend_texture *texture, box box)
{
    for (int i = sdl->batch_count - 1; i >= 0; i--) {
        batch *batch = &sdl->batches[i];
        if (batch->texture == texture && batch->quad_count < BATCH_QUADS)
            return batch;
        if (overlap(batch->box, box))
            break;
    }
    if (sdl->batch_count == OPEN_BATCHES)
        flush(sdl);
    batch *batch = &sdl->batches[sdl->batch_count++];
    batch->texture = texture;
    batch->box = EMPTY;
    batch->quad_count = 0;
    return batch;
}

static void draw_quad(kit_backend *backend, const kit_quad *quad)
{
    static const kit_point corners[CORNERS] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    sdl_backend *sdl = (sdl_backend *)backend;
    const kit_image *image = quad->texture->image;
    const kit_rectangle from = quad->source;
    const kit_rectangle to = quad->destination;
    if (!(to.width > 0 && to.height > 0))
        return;

    float cosine = cosf(quad->rotation);
    float sine = sinf(quad->rotation);
    SDL_Vertex vertices[CORNERS];
    box around = EMPTY;
    for (int i = 0; i < CORNERS; i++) {
        kit_point offset = {(corners[i].x - 0.5f) * to.width, (corners[i].y - 0.5f) * to.height};
        float x = (to.x + to.width / 2 + offset.x * cosine - offset.y * sine) * sdl->scale.x;
        float y = (to.y + to.height / 2 + offset.x * sine + offset.y * cosine) * sdl->scale.y;
        around = join(around, (box){x, y, x, y});
        vertices[i] = (SDL_Vertex){
            .position = {x, y},
            .color = {quad->tint.red, quad->tint.green, quad->tint.blue, quad->tint.alpha},
            .tex_coord = {(from.x + corners[i].x * from.width) / (float)image->width,
                          (from.y + corners[i].y * from.height) / (float)image->height},
        };
    }
    batch *batch = find_batch(sdl, quad->texture, around);
    batch->box = join(batch->box, around);
    SDL_memcpy(batch->vertices[batch->quad_count++], vertices, sizeof vertices);
}

static void present(kit_backend *backend)
{
    sdl_backend *sdl = (sdl_backend *)backend;
    flush(sdl);
    SDL_RenderPresent(sdl->renderer);
}

static void destroy(kit_backend *backend)
{
    SDL_DestroyRenderer(((sdl_backend *)backend)->renderer);
    free(backend);
}

kit_backend *kit_sdl_backend_create(int width, int height, SDL_Window *window)
{
    static const int triangles[INDICES_PER_QUAD] = {0, 1, 2, 0, 2, 3};
    sdl_backend *sdl = calloc(1, sizeof *sdl);
    if (!sdl)
        return NULL;
    sdl->base =
        (kit_backend){clear, make_texture, update_texture, destroy_texture, draw_quad, present, destroy};
    sdl->screen = (kit_point){(float)width, (float)height};
    sdl->renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    if (!sdl->renderer) {
        free(sdl);
        return NULL;
    }

    /* SDL_RENDER_DRIVER can force SDL's own software renderer, which cannot blend premultiplied pixels. */
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(sdl->renderer, &info) != 0 || !(info.flags & SDL_RENDERER_ACCELERATED)) {
        destroy(&sdl->base);
        return NULL;
    }

    for (int quad = 0; quad < BATCH_QUADS; quad++) {
        for (int i = 0; i < INDICES_PER_QUAD; i++)
            sdl->indices[quad][i] = quad * CORNERS + triangles[i];
    }
    return &sdl->base;
}
