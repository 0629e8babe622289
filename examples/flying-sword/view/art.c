/* The ground and the lights. art_figures.c has what moves. */
#include "view/art.h"

#include "view/camera.h"
#include "view/palette.h"

static kit_picture paint_tile(kit_atlas *atlas, int kind)
{
    const kit_point corner = screen_offset((vec3s){{TILE_METRES, 0, 0}});
    const float x = corner.x - 2.4f;
    const float y = corner.y - 1.2f;
    kit_sketch tile =
        kit_atlas_sketch(atlas, (kit_rectangle){-corner.x, -corner.y, 2 * corner.x, 2 * corner.y});
    const kit_ink slab = {.color = SLATE, .shade = DARK_SLATE};
    const kit_ink crack = {.color = WITH_ALPHA(GROUT, 0xb0)};
    const kit_ink carving = {.color = WITH_ALPHA(PALE_SLATE, 0xa0)};

    kit_paint_polygon(&tile, slab, {0, -y}, {x, 0}, {0, y}, {-x, 0});
    kit_paint_line(&tile, carving, 1.2f, {-x + 2, 0}, {0, -y + 1}, {x - 2, 0});
    if (kind == 1) {
        kit_paint_line(&tile, crack, 1, {-30, -20}, {-20, -9}, {-24, -2}, {-8, 6}, {-6, 14});
        kit_paint_line(&tile, crack, 0.8f, {-20, -9}, {-6, -10}, {3, -5});
    } else if (kind == 2) {
        const kit_ink moss = {.color = WITH_ALPHA(DARK_MOSS, 0xc0), .blur = 9};
        kit_paint_ellipse(&tile, moss, 30, 4, 20, 7);
        kit_paint_ellipse(&tile, moss, 10, 16, 16, 6);
    } else if (kind == 3) {
        kit_paint_line(&tile, carving, 1.4f, {0, -26}, {52, 0}, {0, 26}, {-52, 0}, {-10, -21}, {32, 0},
                       {0, 16}, {-32, 0}, {-10, -11}, {12, 0}, {0, 6}, {-10, 1});
    }
    return tile.picture;
}

static kit_picture paint_grass(kit_atlas *atlas)
{
    kit_sketch grass = kit_atlas_sketch(atlas, (kit_rectangle){-16, -20, 32, 23});
    const kit_ink blade = {.color = MOSS, .shade = DARK_MOSS};
    kit_paint_polygon(&grass, blade, {-7, 0}, {-14, -9}, {-3, 0});
    kit_paint_polygon(&grass, blade, {-4, 1}, {-7, -15}, {0, 1});
    kit_paint_polygon(&grass, blade, {-1, 1}, {3, -18}, {3, 1});
    kit_paint_polygon(&grass, blade, {2, 0}, {12, -12}, {7, 0});
    return grass.picture;
}

static kit_picture paint_petals(kit_atlas *atlas)
{
    static const kit_point places[] = {{-20, 2}, {-9, -6}, {-3, 5}, {11, -2}, {21, 6}};
    kit_sketch petals = kit_atlas_sketch(atlas, (kit_rectangle){-26, -10, 52, 20});
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++)
        kit_paint_ellipse(&petals, (kit_ink){.color = WITH_ALPHA(BLOSSOM, 0x90)}, places[i].x, places[i].y,
                          2.6f, 1.3f);
    return petals.picture;
}

static kit_sketch sketch_square(kit_atlas *atlas, float radius)
{
    return kit_atlas_sketch(atlas, (kit_rectangle){-radius, -radius, 2 * radius, 2 * radius});
}

static kit_point polar(float radius, float angle)
{
    return (kit_point){radius * cosf(angle), radius * sinf(angle)};
}

/* The eight trigrams in a ring: the bits of each one's number say which of its three lines are broken. */
static kit_picture paint_seal(kit_atlas *atlas)
{
    kit_sketch seal = sketch_square(atlas, SEAL_RADIUS + 2);
    const kit_ink ink = {.color = WHITE};
    kit_paint_ring(&seal, ink, 0, 0, SEAL_RADIUS, 2.5f);
    kit_paint_ring(&seal, ink, 0, 0, 60, 1.5f);
    for (unsigned trigram = 0; trigram < 8; trigram++) {
        float angle = (float)trigram * GLM_PI_4f;
        for (unsigned line = 0; line < 3; line++) {
            float radius = 70 + 9 * (float)line;
            float gap = (trigram >> line) & 1u ? 0.07f : 0;
            kit_paint_line(&seal, ink, 3.5f, polar(radius, angle - 0.22f), polar(radius, angle - gap));
            kit_paint_line(&seal, ink, 3.5f, polar(radius, angle + gap), polar(radius, angle + 0.22f));
        }
    }
    return seal.picture;
}

static kit_pixel shade_glow(kit_point point, const void *context)
{
    (void)context;
    float nearness = fmaxf(1 - hypotf(point.x, point.y) / DISC_RADIUS, 0);
    return kit_pixel_from_color(WHITE, nearness * nearness);
}

static kit_pixel shade_vignette(kit_point point, const void *context)
{
    (void)context;
    return kit_pixel_from_color(WHITE, glm_smoothstep(0.45f, 1.5f, hypotf(point.x, point.y) / DISC_RADIUS));
}

static kit_picture paint_shaded(kit_atlas *atlas, kit_pixel (*shader)(kit_point point, const void *context))
{
    kit_sketch sketch = sketch_square(atlas, DISC_RADIUS + 2);
    kit_paint_with(&sketch, shader, NULL);
    return sketch.picture;
}

static void paint_lights(Art *art, kit_atlas *atlas)
{
    art->glow = paint_shaded(atlas, shade_glow);
    art->vignette = paint_shaded(atlas, shade_vignette);
    art->seal = paint_seal(atlas);

    kit_sketch disc = sketch_square(atlas, DISC_RADIUS + 7);
    kit_paint_ellipse(&disc, (kit_ink){.color = WHITE, .blur = 12}, 0, 0, DISC_RADIUS, DISC_RADIUS);
    art->disc = disc.picture;

    kit_sketch ring = sketch_square(atlas, DISC_RADIUS + 2);
    kit_paint_ring(&ring, (kit_ink){.color = WHITE, .blur = 2}, 0, 0, DISC_RADIUS, 3);
    art->ring = ring.picture;

    kit_sketch spark = kit_atlas_sketch(atlas, (kit_rectangle){-10, -4, 20, 8});
    kit_paint_polygon(&spark, (kit_ink){.color = WHITE}, {-9, 0}, {2, -2.2f}, {9, 0}, {2, 2.2f});
    art->spark = spark.picture;

    /* A slice from the middle of a soft line, so that streaks laid end to end show no joints. */
    kit_sketch line = kit_atlas_sketch(atlas, (kit_rectangle){-2, -6, 4, 12});
    const kit_ink soft = {.color = WHITE, .blur = 5};
    kit_paint_line(&line, soft, 5, {-10, 0}, {10, 0});
    art->streak = line.picture;
    art->streak.source.x += art->streak.source.width / 2;
    art->streak.source.width = 1;
    art->streak.bounds.x = 0;
    art->streak.bounds.width = 1;
}

KEEL_SERVICE_INIT(init_art, Art, art, (service_write, kit_canvas, canvas))
{
    kit_atlas *atlas = kit_canvas_atlas(canvas);
    paint_figures(art, atlas);
    for (int kind = 0; kind < TILE_KINDS; kind++)
        art->tiles[kind] = paint_tile(atlas, kind);
    art->grass = paint_grass(atlas);
    art->petals = paint_petals(atlas);
    paint_lights(art, atlas);
    return true;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Art, .size = sizeof(Art), .init = KEEL_FUNCTION(init_art));
}

const keel_module art_module = {"art", install, "kit.canvas"};
