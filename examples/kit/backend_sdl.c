/* The accelerated backend. Quads that follow each other on one texture go to SDL as one list of triangles. */
#include "kit/backend.h"

#include <SDL.h>

#include <math.h>
#include <stdlib.h>

enum {
    BATCH_QUADS = 2048,
    CORNERS = 4,
    INDICES_PER_QUAD = 6,
};

typedef struct sdl_backend {
    kit_backend base;
    SDL_Renderer *renderer;
    SDL_Texture *texture; /* of the waiting quads */
    int texture_width, texture_height;
    int quad_count;
    SDL_Vertex vertices[BATCH_QUADS][CORNERS];
    int indices[BATCH_QUADS][INDICES_PER_QUAD];
} sdl_backend;

static void flush(sdl_backend *sdl)
{
    if (sdl->quad_count > 0)
        SDL_RenderGeometry(sdl->renderer, sdl->texture, sdl->vertices[0], sdl->quad_count * CORNERS,
                           sdl->indices[0], sdl->quad_count * INDICES_PER_QUAD);
    sdl->quad_count = 0;
}

static void clear(kit_backend *backend, kit_color color)
{
    sdl_backend *sdl = (sdl_backend *)backend;
    kit_pixel pixel = kit_pixel_from_color(color | KIT_FULL, 1);
    sdl->quad_count = 0;
    /* Clearing also reaches the bars beside a picture of another shape than the window. */
    SDL_SetRenderDrawColor(sdl->renderer, 0, 0, 0, KIT_FULL);
    SDL_RenderClear(sdl->renderer);
    SDL_SetRenderDrawColor(sdl->renderer, pixel.red, pixel.green, pixel.blue, KIT_FULL);
    SDL_RenderFillRect(sdl->renderer, NULL);
}

static kit_texture *make_texture(kit_backend *backend, const kit_image *image)
{
    SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
        SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    SDL_Texture *texture = SDL_CreateTexture(((sdl_backend *)backend)->renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_STATIC, image->width, image->height);
    if (!texture)
        return NULL;
    if (SDL_UpdateTexture(texture, NULL, image->pixels, image->width * (int)sizeof(kit_pixel)) != 0 ||
        SDL_SetTextureBlendMode(texture, premultiplied) != 0 ||
        SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear) != 0) {
        SDL_DestroyTexture(texture);
        return NULL;
    }
    return (kit_texture *)texture;
}

static void destroy_texture(kit_backend *backend, kit_texture *texture)
{
    sdl_backend *sdl = (sdl_backend *)backend;
    flush(sdl);
    sdl->texture = NULL;
    SDL_DestroyTexture((SDL_Texture *)texture);
}

static void draw_quad(kit_backend *backend, const kit_quad *quad)
{
    static const kit_point corners[CORNERS] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    sdl_backend *sdl = (sdl_backend *)backend;
    if (sdl->texture != (SDL_Texture *)quad->texture || sdl->quad_count == BATCH_QUADS) {
        flush(sdl);
        sdl->texture = (SDL_Texture *)quad->texture;
        SDL_QueryTexture(sdl->texture, NULL, NULL, &sdl->texture_width, &sdl->texture_height);
    }

    const kit_rectangle from = quad->source;
    const kit_rectangle to = quad->destination;
    float cosine = cosf(quad->rotation);
    float sine = sinf(quad->rotation);
    SDL_Vertex *vertices = sdl->vertices[sdl->quad_count++];
    for (int i = 0; i < CORNERS; i++) {
        kit_point offset = {(corners[i].x - 0.5f) * to.width, (corners[i].y - 0.5f) * to.height};
        vertices[i] = (SDL_Vertex){
            .position = {to.x + to.width / 2 + offset.x * cosine - offset.y * sine,
                         to.y + to.height / 2 + offset.x * sine + offset.y * cosine},
            .color = {quad->tint.red, quad->tint.green, quad->tint.blue, quad->tint.alpha},
            .tex_coord = {(from.x + corners[i].x * from.width) / (float)sdl->texture_width,
                          (from.y + corners[i].y * from.height) / (float)sdl->texture_height},
        };
    }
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
    sdl->base = (kit_backend){clear, make_texture, destroy_texture, draw_quad, present, destroy};
    sdl->renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    if (!sdl->renderer) {
        free(sdl);
        return NULL;
    }

    /* SDL_RENDER_DRIVER can force SDL's own software renderer, which cannot blend premultiplied pixels. */
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(sdl->renderer, &info) != 0 || !(info.flags & SDL_RENDERER_ACCELERATED) ||
        SDL_RenderSetLogicalSize(sdl->renderer, width, height) != 0) {
        destroy(&sdl->base);
        return NULL;
    }

    for (int quad = 0; quad < BATCH_QUADS; quad++) {
        for (int i = 0; i < INDICES_PER_QUAD; i++)
            sdl->indices[quad][i] = quad * CORNERS + triangles[i];
    }
    return &sdl->base;
}
