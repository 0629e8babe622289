/* The software backend. For each row it works out the span of pixels that a quad covers, and where that span
 * lies in the texture; span.c does the rest. */
#include "kit/backend.h"

#include "kit/span.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In texels. It is beyond any texture, and a row of such steps still fits the fixed point. */
static const double FURTHEST = 65536;

/* From a texel's corner. It is short by half a step of the filter's weights, which are then rounded to the
 * nearest. */
static const double TO_CENTRE = 0.5 - 0.5 / 256;

typedef struct software_backend {
    kit_backend base;
    kit_image frame;
    void (*show)(const kit_image *frame, void *context);
    void *context;
} software_backend;

static void clear(kit_backend *backend, kit_color color)
{
    kit_image *frame = &((software_backend *)backend)->frame;
    kit_span_fill(frame->pixels, frame->width * frame->height, kit_pixel_from_color(color | KIT_FULL, 1));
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

/* One of a quad's two directions: it runs from 0 to 1 between opposite sides. */
typedef struct axis {
    double at_origin; /* the centre of the first pixel */
    double per_x, per_y;
} axis;

typedef struct span {
    double first, end;
} span;

static axis axis_of(kit_point centre, double x, double y, double length)
{
    return (axis){((0.5 - centre.x) * x + (0.5 - centre.y) * y) / length + 0.5, x / length, y / length};
}

static double value_at(axis axis, int x, int y)
{
    return axis.at_origin + x * axis.per_x + y * axis.per_y;
}

/* Keeps the pixels of a row at which the axis is from 0 to just under 1. The margin settles the tie when an
 * edge runs through pixels' centres, so that quads side by side leave no gap and do not overlap. */
static span clip(span span, axis axis, int y)
{
    const double margin = 1e-6;
    double value = value_at(axis, 0, y);
    if (axis.per_x == 0) {
        value += margin * axis.per_y;
        return value >= 0 && value < 1 ? span : (struct span){0, 0};
    }
    double one = -value / axis.per_x - margin;
    double other = (1 - value) / axis.per_x - margin;
    double first = one < other ? one : other;
    double end = one < other ? other : one;
    return (struct span){first > span.first ? first : span.first, end < span.end ? end : span.end};
}

static int64_t fixed(double texels)
{
    return (int64_t)((texels > FURTHEST    ? FURTHEST
                      : texels > -FURTHEST ? texels
                                           : -FURTHEST) *
                     (double)KIT_TEXEL);
}

static int within(double coordinate, int size)
{
    return (int)fmin(fmax(coordinate, 0), size);
}

/* Whether the source is one texel among its like, as a plain rectangle's is. If so, gives its tinted colour.
 */
static bool is_plain(const kit_quad *quad, kit_pixel *color)
{
    const kit_image *texture = (const kit_image *)quad->texture;
    const kit_rectangle from = quad->source;
    if (!(from.width == 1 && from.height == 1 && from.x >= 1 && from.y >= 1 && from.x + 2 < texture->width &&
          from.y + 2 < texture->height))
        return false;
    const kit_pixel *texel = &texture->pixels[(int)(from.y + 0.5f) * texture->width + (int)(from.x + 0.5f)];
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            if (memcmp(&texel[y * texture->width + x], texel, sizeof *texel) != 0)
                return false;
        }
    }
    const kit_pixel tint = quad->tint;
    *color =
        (kit_pixel){kit_channel_scale(texel->red, tint.red), kit_channel_scale(texel->green, tint.green),
                    kit_channel_scale(texel->blue, tint.blue), kit_channel_scale(texel->alpha, tint.alpha)};
    return true;
}

static void draw_quad(kit_backend *backend, const kit_quad *quad)
{
    const kit_image *frame = &((software_backend *)backend)->frame;
    const kit_rectangle from = quad->source;
    const kit_rectangle to = quad->destination;
    if (!(to.width > 0 && to.height > 0 && isfinite(to.x + to.y + to.width + to.height + quad->rotation)))
        return;

    float cosine = cosf(quad->rotation);
    float sine = sinf(quad->rotation);
    kit_point centre = {to.x + to.width / 2, to.y + to.height / 2};
    axis across = axis_of(centre, cosine, sine, to.width);
    axis down = axis_of(centre, -sine, cosine, to.height);
    kit_walk walk = {.step_x = fixed(across.per_x * from.width), .step_y = fixed(down.per_x * from.height)};
    kit_pixel color;
    bool plain = is_plain(quad, &color);

    float reach = (fabsf(sine) * to.width + fabsf(cosine) * to.height) / 2;
    int bottom = within(centre.y + reach + 1, frame->height);
    for (int y = within(centre.y - reach, frame->height); y < bottom; y++) {
        span span = clip(clip((struct span){0, frame->width}, across, y), down, y);
        if (span.first >= span.end)
            continue;
        int left = (int)ceil(span.first);
        int count = (int)ceil(span.end) - left;
        kit_pixel *pixels = &frame->pixels[y * frame->width + left];
        if (plain) {
            kit_span_fill(pixels, count, color);
            continue;
        }
        walk.x = fixed(from.x + value_at(across, left, y) * from.width - TO_CENTRE);
        walk.y = fixed(from.y + value_at(down, left, y) * from.height - TO_CENTRE);
        kit_span_draw(pixels, count, (const kit_image *)quad->texture, walk, quad->tint);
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
