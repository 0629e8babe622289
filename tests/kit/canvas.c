/* The kit's canvas, seen through the pixels of the software backend. */
#include "kit/canvas.h"

#include "support/errors.h"

#include <math.h>

enum {
    SIZE = 40,
    MOST_SPRITES = 4,
};

static const kit_color BLACK = 0x000000ff;
static const kit_color RED = 0xff0000ff;
static const kit_color GREEN = 0x00ff00ff;
static const kit_color BLUE = 0x0000ffff;

typedef struct Scene {
    kit_sprite sprites[MOST_SPRITES];
    size_t count;
    kit_picture square; /* white, 8 pixels wide, about its anchor */
    kit_picture flag;   /* reaches 16 pixels right of its anchor: red, then green */
    kit_pixel seen[SIZE][SIZE];
} Scene;
KEEL_SERVICE(Scene);

static Scene scene;

KEEL_SERVICE_INIT(paint_scene, Scene, self, (service_write, kit_canvas, canvas))
{
    kit_sketch square = kit_atlas_sketch(kit_canvas_atlas(canvas), (kit_rectangle){-4, -4, 8, 8});
    kit_paint_ellipse(&square, (kit_ink){.color = 0xffffffff}, 0, 0, 9, 9);
    self->square = square.picture;

    kit_sketch flag = kit_atlas_sketch(kit_canvas_atlas(canvas), (kit_rectangle){0, -4, 16, 8});
    kit_paint_polygon(&flag, (kit_ink){.color = RED}, {0, -4}, {8, -4}, {8, 4}, {0, 4});
    kit_paint_polygon(&flag, (kit_ink){.color = GREEN}, {8, -4}, {16, -4}, {16, 4}, {8, 4});
    self->flag = flag.picture;
    return true;
}

KEEL_SYSTEM(draw_scene, (service, Scene, self), (service_write, kit_canvas, canvas))
{
    for (size_t i = 0; i < self->count; i++)
        kit_draw(canvas, self->sprites[i]);
}

static void keep_frame(const kit_image *frame, void *context)
{
    memcpy(((Scene *)context)->seen, frame->pixels, sizeof scene.seen);
}

static keel_game *start_game(error_log *errors, const keel_function *init)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(errors)});
    keel_add_module(builder, keel_time_module);
    keel_add_resource(builder, keel_time_config, .step_ns = KEEL_SECOND);
    keel_add_resource(builder, kit_screen, SIZE, SIZE, BLACK);
    keel_add_module(builder, kit_canvas_module);
    keel_add_service(builder, Scene, .instance = &scene, .init = init);
    keel_add_system(builder, KEEL_RENDER, draw_scene);
    keel_game *game = keel_builder_finish(builder);
    cr_assert(game && keel_game_start(game));
    return game;
}

/* Draws one frame, a quarter of the way from one tick to the next. */
#define draw(...) \
    draw_sprites((const kit_sprite[]){__VA_ARGS__}, sizeof((kit_sprite[]){__VA_ARGS__}) / sizeof(kit_sprite))
static void draw_sprites(const kit_sprite *sprites, size_t count)
{
    error_log errors = {0};
    keel_game *game = start_game(&errors, KEEL_FUNCTION(paint_scene));
    kit_backend *backend = kit_software_backend_create(SIZE, SIZE, keep_frame, &scene);
    kit_canvas_attach(keel_service(game, kit_canvas), backend);
    memcpy(scene.sprites, sprites, count * sizeof *sprites);
    scene.count = count;
    cr_assert(keel_game_advance(game, KEEL_SECOND / 4, NULL));
    keel_game_destroy(game);
    backend->destroy(backend);
    assert_no_error(&errors);
}

static kit_color seen_at(int x, int y)
{
    kit_pixel pixel = scene.seen[y][x];
    return (kit_color)pixel.red << 24 | (kit_color)pixel.green << 16 | (kit_color)pixel.blue << 8 |
           pixel.alpha;
}

static kit_sprite square(kit_color tint, int layer, float depth, uint64_t key)
{
    return (kit_sprite){
        .picture = &scene.square, .at = {20, 20}, .tint = tint, .layer = layer, .depth = depth, .key = key};
}

Test(canvas, sorts_by_layer_then_depth_then_key_then_arrival)
{
    draw(square(RED, 1, 0, 0), square(GREEN, 0, 9, 9));
    cr_assert_eq(seen_at(20, 20), RED);
    draw(square(GREEN, 0, 1, 0), square(RED, 0, 0, 9));
    cr_assert_eq(seen_at(20, 20), GREEN);
    draw(square(BLUE, 0, 0, 1), square(RED, 0, 0, 0));
    cr_assert_eq(seen_at(20, 20), BLUE);
    draw(square(BLUE, 0, 0, 0), square(RED, 0, 0, 0));
    cr_assert_eq(seen_at(20, 20), RED);
}

Test(canvas, shows_a_moving_sprite_part_of_the_way_between_ticks)
{
    draw({.picture = &scene.square, .at = {30, 20}, .motion = {20, 0}, .tint = RED});
    cr_assert_eq(seen_at(10, 20), BLACK);
    cr_assert_eq(seen_at(11, 20), RED);
    cr_assert_eq(seen_at(18, 20), RED);
    cr_assert_eq(seen_at(19, 20), BLACK);
}

Test(canvas, turns_and_mirrors_a_sprite_about_its_anchor)
{
    draw({.picture = &scene.flag, .at = {20, 20}, .rotation = (float)M_PI / 2});
    cr_assert_eq(seen_at(20, 24), RED);
    cr_assert_eq(seen_at(20, 32), GREEN);
    cr_assert_eq(seen_at(32, 20), BLACK);

    draw({.picture = &scene.flag, .at = {20, 20}, .scale = {-1, 1}});
    cr_assert_eq(seen_at(16, 20), RED);
    cr_assert_eq(seen_at(8, 20), GREEN);
    cr_assert_eq(seen_at(24, 20), BLACK);
}

Test(canvas, blends_a_faded_sprite_and_adds_a_glowing_one)
{
    draw(square(RED, 0, 0, 0), {.picture = &scene.square, .at = {20, 20}, .tint = BLUE, .fade = 0.2f});
    cr_assert_eq(seen_at(20, 20), 0x3300ccff);
    draw(square(RED, 0, 0, 0), {.picture = &scene.square, .at = {20, 20}, .tint = BLUE, .glows = true});
    cr_assert_eq(seen_at(20, 20), RED | BLUE);
}

Test(canvas, clips_sprites_to_the_screen)
{
    draw({.picture = &scene.square, .at = {0, 0}, .tint = RED},
         {.picture = &scene.square, .at = {SIZE, SIZE}, .tint = GREEN},
         {.picture = &scene.square, .at = {-1e30f, 5}}, {.picture = &scene.square, .at = {NAN, 5}});
    cr_assert_eq(seen_at(0, 0), RED);
    cr_assert_eq(seen_at(SIZE - 1, SIZE - 1), GREEN);
    cr_assert_eq(seen_at(SIZE - 1, 0), BLACK);
    cr_assert_eq(seen_at(0, SIZE - 1), BLACK);
}

KEEL_SERVICE_INIT(paint_too_much, Scene, self, (service_write, kit_canvas, canvas))
{
    kit_sketch huge = kit_atlas_sketch(kit_canvas_atlas(canvas), (kit_rectangle){0, 0, 5000, 10});
    kit_paint_ellipse(&huge, (kit_ink){.color = RED}, 0, 0, 5000, 10);
    return true;
}

Test(canvas, reports_art_that_does_not_fit)
{
    error_log errors = {0};
    keel_game *game = start_game(&errors, KEEL_FUNCTION(paint_too_much));
    cr_assert(keel_game_render(game));
    keel_game_destroy(game);
    assert_error(&errors, KEEL_ERROR_LIMIT, "do not all fit", "atlas");
}
