/* The ground and the lights, and the service that holds all the pictures. */
#include "kit/canvas.h"
#include "view/art/brush.h"
#include "view/camera.h"

#include <cglm/util.h>

/* The radii at which round pictures are painted. */
static const float SMALL = 36;
static const float LARGE = 100;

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

/* Anchored at its foot. */
static kit_picture paint_lantern(kit_atlas *atlas)
{
    kit_sketch lantern = kit_atlas_sketch(atlas, (kit_rectangle){-24, -68, 48, 76});
    const kit_ink stone = outlined(ASH, DARK_SLATE);
    const kit_ink paper = {.color = SILK, .shade = EMBER};
    kit_paint_polygon(&lantern, stone, {-13, -5}, {0, -10}, {13, -5}, {13, 0}, {0, 6}, {-13, 0});
    kit_paint_polygon(&lantern, stone, {-4, -28}, {4, -28}, {5, -4}, {0, -2}, {-5, -4});
    kit_paint_polygon(&lantern, stone, {-9, -48}, {9, -48}, {9, -31}, {13, -30}, {0, -23}, {-13, -30},
                      {-9, -31});
    lantern.symmetric = true;
    kit_paint_polygon(&lantern, paper, {1.2f, -44}, {7, -45}, {7, -33}, {1.2f, -30.5f});
    lantern.symmetric = false;
    kit_paint_polygon(&lantern, stone, {0, -61}, {8, -53}, {21, -52}, {16, -46}, {0, -43}, {-16, -46},
                      {-21, -52}, {-8, -53});
    kit_paint_ellipse(&lantern, stone, 0, -62, 2.6f, 3.4f);
    return lantern.picture;
}

/* The eight trigrams in a ring: the bits of each one's number say which of its three lines are broken. */
static kit_picture paint_seal(kit_atlas *atlas)
{
    kit_sketch seal = sketch_round(atlas, LARGE);
    const kit_ink ink = {.color = WHITE};
    kit_paint_ring(&seal, ink, 0, 0, LARGE, 2.5f);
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

/* Each of these is how bright a round picture is, from its centre, at 0, to its rim, at 1. */
typedef float Profile(float distance);

static float glow_profile(float distance)
{
    return glm_pow2(fmaxf(1 - distance, 0));
}

static float blot_profile(float distance)
{
    return 1 - glm_smoothstep(0.65f, 1, distance);
}

static float shock_profile(float distance)
{
    return powf(fminf(distance, 1), 7) * (1 - glm_smoothstep(0.97f, 1, distance));
}

static float vignette_profile(float distance)
{
    return glm_smoothstep(0.55f, 1.5f, distance);
}

typedef struct Radial {
    Profile *profile;
    float radius;
} Radial;

static kit_pixel shade_radial(kit_point point, const void *context)
{
    const Radial *radial = context;
    return kit_pixel_from_color(WHITE, radial->profile(hypotf(point.x, point.y) / radial->radius));
}

static kit_picture paint_radial(kit_atlas *atlas, Profile *profile, float radius)
{
    kit_sketch sketch = sketch_round(atlas, radius);
    kit_paint_with(&sketch, shade_radial, &(Radial){profile, radius});
    return sketch.picture;
}

static kit_picture paint_ring(kit_atlas *atlas, float radius, float width)
{
    kit_sketch ring = sketch_round(atlas, radius);
    kit_paint_ring(&ring, flat(WHITE), 0, 0, radius, width);
    return ring.picture;
}

/* Brightest at its tip and along its sides, like a bow wave. */
static kit_pixel shade_cone(kit_point point, const void *context)
{
    (void)context;
    const float back = -point.x / CONE_PIXELS;
    if (back <= 0 || back >= 1)
        return (kit_pixel){0};
    const float aside = fabsf(point.y) / (CONE_PIXELS / 2 * powf(back, 0.75f));
    const float across = (0.35f + 0.65f * aside * aside) * (1 - glm_smoothstep(0.88f, 1, aside));
    return kit_pixel_from_color(WHITE, across * (1 - back));
}

static void paint_lights(Art *art, kit_atlas *atlas)
{
    kit_sketch cone =
        kit_atlas_sketch(atlas, (kit_rectangle){-CONE_PIXELS, -CONE_PIXELS / 2, CONE_PIXELS, CONE_PIXELS});
    kit_paint_with(&cone, shade_cone, NULL);
    art->cone = cone.picture;

    art->glow = paint_radial(atlas, glow_profile, SMALL);
    art->blot = paint_radial(atlas, blot_profile, SMALL);
    art->vignette = paint_radial(atlas, vignette_profile, SMALL);
    art->ring = paint_ring(atlas, SMALL, 2.4f);

    kit_sketch disc = sketch_round(atlas, SMALL);
    kit_paint_ellipse(&disc, flat(WHITE), 0, 0, SMALL, SMALL);
    art->disc = disc.picture;

    kit_sketch star = sketch_round(atlas, 20);
    kit_paint_polygon(&star, flat(WHITE), {0, -20}, {2.5f, -2.5f}, {20, 0}, {2.5f, 2.5f}, {0, 20},
                      {-2.5f, 2.5f}, {-20, 0}, {-2.5f, -2.5f});
    art->star = star.picture;

    kit_sketch slash = sketch_round(atlas, 30);
    kit_paint_polygon(&slash, flat(WHITE), {-30, 4}, {-12, -2.5f}, {0, -3.5f}, {12, -2.5f}, {30, 4},
                      {10, 0.8f}, {-10, 0.8f});
    art->slash = slash.picture;

    kit_sketch spark = sketch_round(atlas, 9);
    kit_paint_polygon(&spark, flat(WHITE), {-9, 0}, {3, -1.8f}, {9, 0}, {3, 1.8f});
    art->spark = spark.picture;

    kit_sketch shard = sketch_round(atlas, 6);
    kit_paint_polygon(&shard, outlined(WHITE, MIST), {-5, -2}, {1, -4.5f}, {5.5f, 1}, {-1, 4});
    art->shard = shard.picture;

    /* A slice from the middle of a soft line, so that streaks laid end to end show no joints. */
    kit_sketch line = kit_atlas_sketch(atlas, (kit_rectangle){-2, -6, 4, 12});
    const kit_ink soft = {.color = WHITE, .blur = 5};
    kit_paint_line(&line, soft, STREAK_WIDTH, {-10, 0}, {10, 0});
    art->streak = line.picture;
    art->streak.source.x += art->streak.source.width / 2;
    art->streak.source.width = 1;
    art->streak.bounds.x = 0;
    art->streak.bounds.width = 1;
}

/* The atlas fills row by row, so the tallest go first. */
KEEL_SERVICE_INIT(init_art, Art, art, (service_write, kit_canvas, canvas))
{
    kit_atlas *atlas = kit_canvas_atlas(canvas);
    paint_boss(art, atlas);
    art->seal = paint_seal(atlas);
    art->hoop = paint_ring(atlas, LARGE, 1.6f);
    art->shock = paint_radial(atlas, shock_profile, LARGE);
    paint_enemies(art, atlas);
    paint_cultivator(art, atlas);
    paint_lights(art, atlas);
    for (int kind = 0; kind < TILE_KINDS; kind++)
        art->tiles[kind] = paint_tile(atlas, kind);
    art->lantern = paint_lantern(atlas);
    art->grass = paint_grass(atlas);
    art->petals = paint_petals(atlas);
    paint_icons(art, atlas);
    return true;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Art, .size = sizeof(Art), .init = KEEL_FUNCTION(init_art));
}

const keel_module art_module = {.name = "art", .install = install, .needs = "kit.canvas"};
