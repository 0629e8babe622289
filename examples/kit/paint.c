/* A shape is known by its signed distance, negative inside. Smooth edges, blur and outlines all follow. */
#include "kit/paint.h"

#include <keel/game/math.h>

#include <math.h>
#include <string.h>

enum {
    GUTTER = 2, /* texels between pictures, so that filtering does not mix them */
};

static const float OUTLINE_WIDTH = 1.1f;
static const float LEAST_BLUR = 1.5f / KIT_DENSITY; /* that of a crisp edge */

typedef struct shape {
    float (*distance)(const struct shape *shape, kit_point point);
    const kit_point *points;
    size_t count;
    kit_point radius; /* how far it reaches beyond its points */
    float width;
} shape;

kit_sketch kit_atlas_sketch(kit_atlas *atlas, kit_rectangle bounds)
{
    int width = (int)ceilf(bounds.width * KIT_DENSITY);
    int height = (int)ceilf(bounds.height * KIT_DENSITY);
    if (atlas->shelf_used + GUTTER + width > atlas->texture.image.width) {
        atlas->shelf_top += GUTTER + atlas->shelf_height;
        atlas->shelf_height = 0;
        atlas->shelf_used = 0;
    }
    int left = atlas->shelf_used + GUTTER;
    int top = atlas->shelf_top + GUTTER;
    if (left + width > atlas->texture.image.width || top + height > atlas->texture.image.height) {
        atlas->overflowed = true;
        return (kit_sketch){.image = &atlas->texture.image};
    }

    atlas->shelf_used = left + width;
    if (height > atlas->shelf_height)
        atlas->shelf_height = height;
    kit_rectangle source = {(float)left, (float)top, (float)width, (float)height};
    bounds.width = source.width / KIT_DENSITY;
    bounds.height = source.height / KIT_DENSITY;
    kit_texture_touch(&atlas->texture, top, top + height);
    return (kit_sketch){.picture = {source, bounds, atlas->asset}, .image = &atlas->texture.image};
}

void kit_atlas_clear(kit_atlas *atlas)
{
    kit_image *image = &atlas->texture.image;
    memset(image->pixels, 0, (size_t)image->width * (size_t)image->height * sizeof(kit_pixel));
    kit_texture_touch(&atlas->texture, 0, image->height);
    *atlas = (kit_atlas){.texture = atlas->texture, .asset = atlas->asset};
}

kit_sketch kit_image_sketch(kit_image *image, kit_point anchor)
{
    kit_rectangle source = {0, 0, (float)image->width, (float)image->height};
    kit_rectangle bounds = {-anchor.x / KIT_DENSITY, -anchor.y / KIT_DENSITY, source.width / KIT_DENSITY,
                            source.height / KIT_DENSITY};
    return (kit_sketch){.picture = {source, bounds, 0}, .image = image};
}

static kit_pixel *row_of(const kit_sketch *sketch, int y)
{
    const kit_rectangle source = sketch->picture.source;
    return &sketch->image->pixels[((int)source.y + y) * sketch->image->width + (int)source.x];
}

static float centre_of_texel(float edge, int index)
{
    return edge + ((float)index + 0.5f) / KIT_DENSITY;
}

void kit_paint_with(kit_sketch *sketch, kit_pixel (*shader)(kit_point point, const void *context),
                    const void *context)
{
    const kit_rectangle source = sketch->picture.source;
    const kit_rectangle bounds = sketch->picture.bounds;
    for (int y = 0; y < (int)source.height; y++) {
        kit_pixel *row = row_of(sketch, y);
        for (int x = 0; x < (int)source.width; x++) {
            kit_point point = {centre_of_texel(bounds.x, x), centre_of_texel(bounds.y, y)};
            kit_pixel pixel = shader(point, context);
            if (pixel.alpha)
                row[x] = kit_pixel_over(pixel, row[x]);
        }
    }
}

static float coverage(float distance, float blur)
{
    float linear = keel_clampf(0.5f - distance / blur, 0, 1);
    return linear * linear * (3 - 2 * linear);
}

static kit_pixel shade(const kit_ink *ink, float distance)
{
    return kit_pixel_over(kit_pixel_from_color(ink->color, coverage(distance, ink->blur)),
                          kit_pixel_from_color(ink->outline, coverage(distance - OUTLINE_WIDTH, ink->blur)));
}

static float margin_of(const kit_ink *ink)
{
    return OUTLINE_WIDTH + ink->blur / 2;
}

/* Most of a picture is far from any one shape, and a texel's distance says how many more are. `facing` is -1
 * for the mirror image. */
static void paint_row(const kit_sketch *sketch, int y, kit_ink ink, const shape *shape, float facing)
{
    const kit_rectangle bounds = sketch->picture.bounds;
    const float width = sketch->picture.source.width;
    const float margin = margin_of(&ink);
    const kit_pixel solid = shade(&ink, -ink.blur);
    kit_pixel *row = row_of(sketch, y);
    for (int x = 0; x < (int)width; x++) {
        kit_point point = {facing * centre_of_texel(bounds.x, x), centre_of_texel(bounds.y, y)};
        float distance = shape->distance(shape, point);
        if (distance > margin)
            x += (int)keel_minf((distance - margin) * KIT_DENSITY, width);
        else
            row[x] = kit_pixel_over(distance < -ink.blur / 2 ? solid : shade(&ink, distance), row[x]);
    }
}

static void paint(kit_sketch *sketch, kit_ink ink, shape shape)
{
    float top = INFINITY;
    float bottom = -INFINITY;
    for (size_t i = 0; i < shape.count; i++) {
        top = fminf(top, shape.points[i].y - shape.radius.y);
        bottom = fmaxf(bottom, shape.points[i].y + shape.radius.y);
    }
    ink.blur = fmaxf(ink.blur, LEAST_BLUR);

    for (int y = 0; y < (int)sketch->picture.source.height; y++) {
        float level = centre_of_texel(sketch->picture.bounds.y, y);
        if (level < top - margin_of(&ink) || level > bottom + margin_of(&ink))
            continue;
        kit_ink row_ink = ink;
        if (ink.shade)
            row_ink.color = kit_color_mix(ink.color, ink.shade, (level - top) / (bottom - top));
        paint_row(sketch, y, row_ink, &shape, 1);
        if (sketch->symmetric)
            paint_row(sketch, y, row_ink, &shape, -1);
    }
}

static float length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

/* An estimate: the implicit function over its gradient. It is exact for circles. */
static float ellipse_distance(const shape *ellipse, kit_point point)
{
    float x = (point.x - ellipse->points[0].x) / ellipse->radius.x;
    float y = (point.y - ellipse->points[0].y) / ellipse->radius.y;
    float level = length(x, y);
    float slope = length(x / ellipse->radius.x, y / ellipse->radius.y);
    return slope > 0 ? level * (level - 1) / slope : -fminf(ellipse->radius.x, ellipse->radius.y);
}

static float ring_distance(const shape *ring, kit_point point)
{
    return fabsf(ellipse_distance(ring, point) + ring->width / 2) - ring->width / 2;
}

/* Squared, so that a shape takes one root and not one for each side. */
static inline float segment_distance_squared(kit_point from, kit_point to, kit_point point)
{
    kit_point span = {to.x - from.x, to.y - from.y};
    kit_point offset = {point.x - from.x, point.y - from.y};
    float squared = span.x * span.x + span.y * span.y;
    float along = squared > 0 ? keel_clampf((offset.x * span.x + offset.y * span.y) / squared, 0, 1) : 0;
    kit_point gap = {offset.x - span.x * along, offset.y - span.y * along};
    return gap.x * gap.x + gap.y * gap.y;
}

static float line_distance(const shape *line, kit_point point)
{
    float nearest = INFINITY;
    for (size_t i = 0; i < line->count; i++)
        nearest =
            keel_minf(nearest, segment_distance_squared(line->points[i ? i - 1 : 0], line->points[i], point));
    return sqrtf(nearest) - line->width / 2;
}

static float polygon_distance(const shape *polygon, kit_point point)
{
    float nearest = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < polygon->count; i++) {
        kit_point from = polygon->points[i];
        kit_point to = polygon->points[i + 1 < polygon->count ? i + 1 : 0];
        nearest = keel_minf(nearest, segment_distance_squared(from, to, point));
        if ((from.y > point.y) != (to.y > point.y) &&
            point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y))
            inside = !inside;
    }
    return inside ? -sqrtf(nearest) : sqrtf(nearest);
}

void kit_paint_ellipse(kit_sketch *sketch, kit_ink ink, float x, float y, float radius_x, float radius_y)
{
    kit_point centre = {x, y};
    paint(
        sketch, ink,
        (shape){.distance = ellipse_distance, .points = &centre, .count = 1, .radius = {radius_x, radius_y}});
}

void kit_paint_ring(kit_sketch *sketch, kit_ink ink, float x, float y, float radius, float width)
{
    kit_point centre = {x, y};
    paint(sketch, ink,
          (shape){.distance = ring_distance,
                  .points = &centre,
                  .count = 1,
                  .radius = {radius, radius},
                  .width = width});
}

void kit_paint_polygon_through(kit_sketch *sketch, kit_ink ink, const kit_point *points, size_t count)
{
    paint(sketch, ink, (shape){.distance = polygon_distance, .points = points, .count = count});
}

void kit_paint_line_through(kit_sketch *sketch, kit_ink ink, float width, const kit_point *points,
                            size_t count)
{
    kit_point radius = {width / 2, width / 2};
    paint(sketch, ink,
          (shape){
              .distance = line_distance, .points = points, .count = count, .radius = radius, .width = width});
}
