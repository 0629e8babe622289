/* The software backend. Each pixel that a quad may cover is mapped back into the texture and sampled
 * there. */
#include "kit/backend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WEIGHT_ONE = 256, /* filter weights are in fixed point */
    SPREAD_SHIFT = 24,
};

static const uint64_t SPREAD_MASK = 0x00ff00ff00ff00ff;

typedef struct software_backend {
    kit_backend base;
    kit_image frame;
    void (*show)(const kit_image *frame, void *context);
    void *context;
} software_backend;

static void clear(kit_backend *backend, kit_color color)
{
    kit_image *frame = &((software_backend *)backend)->frame;
    kit_pixel pixel = kit_pixel_from_color(color | KIT_FULL, 1);
    for (int i = 0; i < frame->width * frame->height; i++)
        frame->pixels[i] = pixel;
}

/* A texture is the image itself, so there is nothing to copy, update or free. */
static kit_backend_texture *make_texture(kit_backend *backend, const kit_image *image)
{
    (void)backend;
    return (kit_backend_texture *)image;
}

static void update_texture(kit_backend *backend, kit_backend_texture *texture, int top, int bottom)
{
    (void)backend;
    (void)texture;
    (void)top;
    (void)bottom;
}

static void destroy_texture(kit_backend *backend, kit_backend_texture *texture)
{
    (void)backend;
    (void)texture;
}

static int clamp(int value, int low, int high)
{
    int capped = value < high ? value : high;
    return capped > low ? capped : low;
}

/* A pixel with its channels spread over 16 bits each, so that one multiplication weighs all four. */
static uint64_t spread(const kit_pixel *pixel)
{
    uint32_t bits;
    memcpy(&bits, pixel, sizeof bits);
    return (bits | (uint64_t)bits << SPREAD_SHIFT) & SPREAD_MASK;
}

static kit_pixel gather(uint64_t channels)
{
    uint32_t bits = (uint32_t)(channels | channels >> SPREAD_SHIFT);
    kit_pixel pixel;
    memcpy(&pixel, &bits, sizeof pixel);
    return pixel;
}

static uint64_t mix(uint64_t from, uint64_t to, unsigned weight)
{
    return (from * (WEIGHT_ONE - weight) + to * weight) / WEIGHT_ONE & SPREAD_MASK;
}

static uint64_t sample(const kit_image *texture, float x, float y)
{
    unsigned fixed_x = (unsigned)clamp((int)((x - 0.5f) * WEIGHT_ONE), 0, (texture->width - 1) * WEIGHT_ONE);
    unsigned fixed_y = (unsigned)clamp((int)((y - 0.5f) * WEIGHT_ONE), 0, (texture->height - 1) * WEIGHT_ONE);
    unsigned across = fixed_x % WEIGHT_ONE;
    unsigned down = fixed_y % WEIGHT_ONE;

    /* A neighbour with no weight is not read, which keeps the last row and column in bounds. */
    const kit_pixel *upper =
        &texture->pixels[fixed_y / WEIGHT_ONE * (size_t)texture->width + fixed_x / WEIGHT_ONE];
    const kit_pixel *lower = down ? upper + texture->width : upper;
    size_t next = across ? 1 : 0;
    return mix(mix(spread(upper), spread(upper + next), across),
               mix(spread(lower), spread(lower + next), across), down);
}

static kit_pixel tinted(kit_pixel texel, kit_pixel tint)
{
    return (kit_pixel){kit_channel_scale(texel.red, tint.red), kit_channel_scale(texel.green, tint.green),
                       kit_channel_scale(texel.blue, tint.blue), kit_channel_scale(texel.alpha, tint.alpha)};
}

static int within(float coordinate, int size)
{
    return (int)fminf(fmaxf(coordinate, 0), (float)size);
}

static void draw_quad(kit_backend *backend, const kit_quad *quad)
{
    /* Copies, since the compiler must assume that writing a pixel can change anything behind a pointer. */
    const kit_image frame = ((software_backend *)backend)->frame;
    const kit_image texture = *(const kit_image *)quad->texture;
    const kit_pixel tint = quad->tint;
    const kit_rectangle from = quad->source;
    const kit_rectangle to = quad->destination;
    if (!(to.width > 0 && to.height > 0))
        return;

    float cosine = cosf(quad->rotation);
    float sine = sinf(quad->rotation);
    kit_point centre = {to.x + to.width / 2, to.y + to.height / 2};
    kit_point reach = {(fabsf(cosine) * to.width + fabsf(sine) * to.height) / 2,
                       (fabsf(sine) * to.width + fabsf(cosine) * to.height) / 2};
    int left = within(centre.x - reach.x, frame.width);
    int right = within(centre.x + reach.x + 1, frame.width);
    int top = within(centre.y - reach.y, frame.height);
    int bottom = within(centre.y + reach.y + 1, frame.height);

    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            kit_point offset = {(float)x + 0.5f - centre.x, (float)y + 0.5f - centre.y};
            float across = (offset.x * cosine + offset.y * sine) / to.width + 0.5f;
            float down = (offset.y * cosine - offset.x * sine) / to.height + 0.5f;
            if (!(across >= 0 && across < 1 && down >= 0 && down < 1))
                continue;
            uint64_t texel = sample(&texture, from.x + across * from.width, from.y + down * from.height);
            kit_pixel *pixel = &frame.pixels[y * frame.width + x];
            if (texel)
                *pixel = kit_pixel_over(tinted(gather(texel), tint), *pixel);
        }
    }
}

static void present(kit_backend *backend)
{
    software_backend *software = (software_backend *)backend;
    software->show(&software->frame, software->context);
}

static void destroy(kit_backend *backend)
{
    kit_image_destroy(&((software_backend *)backend)->frame);
    free(backend);
}

kit_backend *kit_software_backend_create(int width, int height,
                                         void (*show)(const kit_image *frame, void *context), void *context)
{
    software_backend *software = malloc(sizeof *software);
    if (!software || !kit_image_create(&software->frame, width, height)) {
        free(software);
        return NULL;
    }
    software->base =
        (kit_backend){clear, make_texture, update_texture, destroy_texture, draw_quad, present, destroy};
    software->show = show;
    software->context = context;
    return &software->base;
}
