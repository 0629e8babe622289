/* An endless paved floor. A tile's look follows from its place, so nothing is stored. */
#include "view/view.h"

#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

enum {
    TILES_IN_SIGHT = 11, /* from the centre of the screen, along each axis */
    GRASS_ODDS = 7,      /* one tile in this many */
    PETAL_ODDS = 9,
};

static const float TILE_FREQUENCIES[TILE_KINDS] = {12, 2, 3, 1};
static const float DARKEST_TILE = 0.3f;

static void draw_tile(kit_canvas *canvas, const Camera *camera, const Art *art, int32_t column, int32_t row)
{
    keel_random random = keel_random_from_seed((uint64_t)(uint32_t)column << 32 | (uint32_t)row);
    vec3s centre = {{(float)column * TILE_METRES, 0, (float)row * TILE_METRES}};
    vec3s corner = {{centre.x + TILE_METRES / 2, 0, centre.z + TILE_METRES / 2}};

    const kit_picture *picture = &art->tiles[keel_random_weighted(&random, TILE_FREQUENCIES, TILE_KINDS)];
    kit_sprite tile = camera_place(camera, picture, LAYER_TILES, centre, centre);
    tile.fade = keel_random_range(&random, 0, DARKEST_TILE);
    tile.scale = (kit_point){keel_random_below(&random, 2) ? 1 : -1, 1};
    kit_draw(canvas, tile);

    if (keel_random_below(&random, GRASS_ODDS) == 0)
        kit_draw(canvas, camera_place(camera, &art->grass, LAYER_MARKS, corner, corner));
    if (keel_random_below(&random, PETAL_ODDS) == 0)
        kit_draw(canvas, camera_place(camera, &art->petals, LAYER_MARKS, centre, centre));
}

KEEL_SYSTEM(draw_ground, (service_write, kit_canvas, canvas), (service, Camera, camera), (service, Art, art))
{
    int32_t middle_column = keel_float_to_int32(roundf(camera->focus.x / TILE_METRES));
    int32_t middle_row = keel_float_to_int32(roundf(camera->focus.z / TILE_METRES));
    for (int32_t row = -TILES_IN_SIGHT; row <= TILES_IN_SIGHT; row++) {
        for (int32_t column = -TILES_IN_SIGHT; column <= TILES_IN_SIGHT; column++)
            draw_tile(canvas, camera, art, middle_column + column, middle_row + row);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_ground);
}

const keel_module ground_module = {"ground", install, "camera, art"};
