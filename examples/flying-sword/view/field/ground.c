/* An endless paved courtyard. A tile's look follows from its place, so nothing is stored. */
#include "view/scene.h"

enum {
    TILES_IN_SIGHT = 11, /* from the centre of the screen, along each axis */
    GRASS_ODDS = 6,      /* one tile in this many */
    PETAL_ODDS = 7,
    DRIFTING_ODDS = 5,
    LANTERN_SPACING = 6, /* tiles */
};

static const float TILE_FREQUENCIES[TILE_KINDS] = {12, 2, 3, 1};
static const float DARKEST_TILE = 0.3f;
static const float SIGHT_MARGIN = 180; /* pixels, as far as a lantern's light reaches */
static const float LANTERN_LIGHT = 4.2f;
static const float FLAME_HEIGHT = 0.85f;
static const float DRIFT_SECONDS = 7;
static const vec3s DRIFT = {{-2.5f, 3, 1.5f}}; /* from where a petal lands to where it starts */

static void draw_lantern(Scene *scene, vec3s foot)
{
    const Art *art = scene->art;
    const float flicker = 1 + 0.08f * wave(scene->clock, 1.7f, foot.x + foot.z);
    scene_shine(scene, scene_decal(scene, &art->glow, fixed_at(foot), LANTERN_LIGHT), FLAME, 0.45f * flicker);
    kit_draw(scene->canvas, scene_shadow(scene, fixed_at(foot), 0.45f));
    kit_draw(scene->canvas, scene_figure(scene, &art->lantern, fixed_at(foot)));
    scene_shine(scene, scene_flare(scene, &art->glow, fixed_at(at_height(foot, FLAME_HEIGHT)), 0.9f), EMBER,
                0.6f * flicker);
}

static void draw_drifting_petal(Scene *scene, vec3s landing, float phase)
{
    const float left = 1 - fmodf(scene->clock->now.seconds / DRIFT_SECONDS + phase, 1);
    kit_sprite petal =
        scene_flare(scene, &scene->art->blot, fixed_at(add_scaled(landing, DRIFT, left)), 0.09f);
    petal.scale.y /= 2;
    petal.rotation = 2 * wave(scene->clock, 0.4f, phase * FULL_TURN);
    scene_stain(scene, petal, BLOSSOM, 0.8f * sinf(left * GLM_PIf));
}

static void draw_on_floor(Scene *scene, const kit_picture *picture, vec3s point)
{
    kit_sprite sprite = scene_figure(scene, picture, fixed_at(point));
    sprite.layer = LAYER_MARKS;
    kit_draw(scene->canvas, sprite);
}

static void draw_tile(Scene *scene, int32_t column, int32_t row)
{
    const vec3s centre = {{(float)column * TILE_METRES, 0, (float)row * TILE_METRES}};
    const vec3s corner = {{centre.x + TILE_METRES / 2, 0, centre.z + TILE_METRES / 2}};
    if (!camera_sees(scene->camera, centre, SIGHT_MARGIN))
        return;

    const Art *art = scene->art;
    keel_random random = keel_random_from_seed((uint64_t)(uint32_t)column << 32 | (uint32_t)row);
    const size_t kind = keel_random_weighted(&random, TILE_FREQUENCIES, TILE_KINDS);
    kit_sprite tile = scene_figure(scene, &art->tiles[kind], fixed_at(centre));
    tile.layer = LAYER_TILES;
    tile.fade = keel_random_range(&random, 0, DARKEST_TILE);
    tile.scale.x = keel_random_below(&random, 2) ? 1 : -1;
    kit_draw(scene->canvas, tile);

    if (keel_random_below(&random, GRASS_ODDS) == 0)
        draw_on_floor(scene, &art->grass, corner);
    if (keel_random_below(&random, PETAL_ODDS) == 0)
        draw_on_floor(scene, &art->petals, centre);
    if (keel_random_below(&random, DRIFTING_ODDS) == 0)
        draw_drifting_petal(scene, centre, keel_random_float(&random));
    if ((column + LANTERN_SPACING / 2) % LANTERN_SPACING == 0 &&
        (row + LANTERN_SPACING / 2) % LANTERN_SPACING == 0)
        draw_lantern(scene, centre);
}

KEEL_SYSTEM(draw_ground, (service_write, Scene, scene))
{
    const int32_t middle_column = keel_float_to_int32(roundf(scene->camera->focus.x / TILE_METRES));
    const int32_t middle_row = keel_float_to_int32(roundf(scene->camera->focus.z / TILE_METRES));
    for (int32_t row = -TILES_IN_SIGHT; row <= TILES_IN_SIGHT; row++) {
        for (int32_t column = -TILES_IN_SIGHT; column <= TILES_IN_SIGHT; column++)
            draw_tile(scene, middle_column + column, middle_row + row);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_ground, .sets = DURING_RUN);
}

const keel_module ground_view_module = {.name = "view.ground", .install = install, .needs = "scene"};
