/* Letters have two texels to a pixel, like all painted art. Drawn at their size, each pixel is the exact mean
 * of four texels, and in a window twice as large they are still sharp. */
#include "kit/glyphs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_SIZES = 32, /* up to this, each whole size is rasterised */
    SIZE_STEP = 8,
    LARGEST_SIZE = 96,
    MOST_GLYPHS = KIT_GLYPH_SLOTS * 7 / 8,
};

static const float OUTLINE_PIXELS = 0.8f;
static const float OUTLINE_EMS = 0.03f;

uint16_t kit_glyph_size(float size)
{
    if (size <= EXACT_SIZES)
        return (uint16_t)fmaxf(roundf(size), 1);
    return (uint16_t)fminf(ceilf(size / SIZE_STEP) * SIZE_STEP, LARGEST_SIZE);
}

/* Whitens a disc, with a soft rim, but darkens nothing. */
static void stamp(kit_pixel *centre, int stride, float radius, uint8_t strength)
{
    int reach = (int)ceilf(radius);
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            float within = radius + 1 - sqrtf((float)(x * x + y * y));
            uint8_t value = within >= 1 ? strength : within > 0 ? (uint8_t)(within * strength) : 0;
            kit_pixel *pixel = &centre[y * stride + x];
            if (value > pixel->alpha)
                *pixel = (kit_pixel){value, value, value, value};
        }
    }
}

static bool is_inside(const kit_coverage *coverage, int x, int y)
{
    const uint8_t *value = &coverage->values[y * coverage->width + x];
    return x > 0 && y > 0 && x + 1 < coverage->width && y + 1 < coverage->height &&
           (value[-1] & value[1] & value[-coverage->width] & value[coverage->width]) == KIT_FULL;
}

static kit_picture paint_glyph(kit_atlas *atlas, const kit_coverage *coverage, float radius)
{
    /* A clear border keeps the filter from cutting the letter's edge. */
    int margin = (int)ceilf(radius) + KIT_DENSITY;
    kit_rectangle bounds = {(float)(coverage->left - margin) / KIT_DENSITY,
                            (float)(coverage->top - margin) / KIT_DENSITY,
                            (float)(coverage->width + 2 * margin) / KIT_DENSITY,
                            (float)(coverage->height + 2 * margin) / KIT_DENSITY};
    kit_picture picture = kit_atlas_sketch(atlas, bounds).picture;
    if (picture.source.width == 0)
        return picture;

    const kit_image *image = &atlas->texture.image;
    for (int y = 0; y < coverage->height; y++) {
        kit_pixel *row = &image->pixels[((int)picture.source.y + margin + y) * image->width +
                                        (int)picture.source.x + margin];
        for (int x = 0; x < coverage->width; x++) {
            uint8_t value = coverage->values[y * coverage->width + x];
            if (value)
                stamp(&row[x], image->width, is_inside(coverage, x, y) ? 0 : radius, value);
        }
    }
    return picture;
}

static bool is_same(kit_glyph_key one, kit_glyph_key other)
{
    return one.face_version == other.face_version && one.character == other.character &&
           one.size == other.size && one.swollen == other.swollen;
}

const kit_picture *kit_glyphs_find(kit_glyphs *glyphs, const kit_typeface *face, kit_glyph_key key)
{
    uint32_t slot =
        (key.character * 31 + key.size * 977u + (uint32_t)key.face_version * 131) * 2 + key.swollen;
    kit_glyph *glyph = &glyphs->slots[slot % KIT_GLYPH_SLOTS];
    while (glyph->key.size && !is_same(glyph->key, key))
        glyph = &glyphs->slots[++slot % KIT_GLYPH_SLOTS];

    if (!glyph->key.size && glyphs->count < MOST_GLYPHS) {
        float radius = key.swollen ? (OUTLINE_PIXELS + OUTLINE_EMS * (float)key.size) * KIT_DENSITY : 0;
        kit_coverage coverage = face->rasterise(face, key.character, (float)key.size * KIT_DENSITY);
        glyphs->count++;
        glyph->key = key;
        if (coverage.values)
            glyph->picture = paint_glyph(&glyphs->atlas, &coverage, radius);
        free(coverage.values);
    }
    return glyph->picture.source.width > 0 ? &glyph->picture : NULL;
}

void kit_glyphs_tidy(kit_glyphs *glyphs)
{
    const kit_atlas *atlas = &glyphs->atlas;
    bool crowded = atlas->overflowed || atlas->shelf_top > atlas->texture.image.height * 3 / 4 ||
                   glyphs->count > KIT_GLYPH_SLOTS * 3 / 4;
    if (!crowded)
        return;
    kit_atlas_clear(&glyphs->atlas);
    memset(glyphs->slots, 0, sizeof glyphs->slots);
    glyphs->count = 0;
}
