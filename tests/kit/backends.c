/* The software backend against a plain statement of what it should draw, and both backends in a real window,
 * on an X server that each test starts for itself. */
#include "fixtures/desktop.h"
#include "stage.h"

#include "kit/window.h"

#include <SDL.h>

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

static int difference(kit_pixel one, kit_pixel other)
{
    return SDL_max(SDL_max(abs(one.red - other.red), abs(one.green - other.green)),
                   abs(one.blue - other.blue));
}

static double filtered(const kit_image *image, double x, double y, int channel)
{
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        double column = floor(x) + (corner & 1);
        double row = floor(y) + (corner >> 1);
        int index = (int)SDL_clamp(row, 0, image->height - 1) * image->width +
                    (int)SDL_clamp(column, 0, image->width - 1);
        sum +=
            (1 - fabs(x - column)) * (1 - fabs(y - row)) * ((const uint8_t *)&image->pixels[index])[channel];
    }
    return sum;
}

/* False for a pixel so near the quad's edge that it may fall either way. */
static bool expect(kit_pixel *pixel, const kit_quad *quad, const kit_image *image, int x, int y)
{
    const kit_rectangle to = quad->destination;
    double right = x + 0.5 - to.x - to.width / 2;
    double below = y + 0.5 - to.y - to.height / 2;
    double across = (right * cosf(quad->rotation) + below * sinf(quad->rotation)) / to.width;
    double down = (below * cosf(quad->rotation) - right * sinf(quad->rotation)) / to.height;
    double outside = fmax(fabs(across), fabs(down)) - 0.5;
    uint8_t above[4] = {0};
    for (int channel = 0; channel < 4 && outside < 0; channel++)
        above[channel] =
            (uint8_t)lround(filtered(image, quad->source.x + (across + 0.5) * quad->source.width - 0.5,
                                     quad->source.y + (down + 0.5) * quad->source.height - 0.5, channel) *
                            ((const uint8_t *)&quad->tint)[channel] / KIT_FULL);
    *pixel = kit_pixel_over((kit_pixel){above[0], above[1], above[2], above[3]}, *pixel);
    return fabs(outside) > 1e-4;
}

static uint32_t seed = 1;

static float roll(float lowest, float highest)
{
    seed = seed * 1664525 + 1013904223;
    return lowest + (highest - lowest) * (float)(seed >> 8) / (1 << 24);
}

static kit_pixel roll_pixel(void)
{
    return kit_pixel_from_color((kit_color)roll(0, 1 << 24) << 8 | KIT_FULL, fminf(roll(0, 2), 1));
}

Test(software, draws_any_quad_as_exact_arithmetic_would, .init = stage_open, .fini = stage_close)
{
    stage_start();
    kit_backend *backend = stage.software;
    for (int round = 0; round < 60; round++) {
        kit_image image;
        cr_assert(kit_image_create(&image, 1 + round % 13, 1 + round % 11));
        for (int i = 0; i < image.width * image.height; i++)
            image.pixels[i] = roll_pixel();
        float width = (float)image.width;
        kit_quad quad = {
            .texture = backend->make_texture(backend, &image),
            .source = {round % 4 ? 0 : width, 0, round % 4 ? width : -width, (float)image.height},
            .destination = {roll(-30, WIDTH - 20), roll(-30, HEIGHT - 20), roll(1, 120), roll(1, 120)},
            .rotation = round % 3 ? roll(-4, 4) : 0,
            .tint = round % 2 ? roll_pixel() : kit_pixel_from_color(WHITE, 1),
        };
        quad.tint.alpha = round % 5 ? quad.tint.alpha : 0;
        backend->clear(backend, 0x4080c0ff);
        backend->draw_quad(backend, &quad);
        backend->present(backend);

        int worst = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            kit_pixel expected = kit_pixel_from_color(0x4080c0ff, 1);
            if (expect(&expected, &quad, &image, i % WIDTH, i / WIDTH))
                worst = SDL_max(worst, difference(expected, stage.seen[i / WIDTH][i % WIDTH]));
        }
        cr_assert_leq(worst, 4, "in round %d, by %d", round, worst);
        backend->destroy_texture(backend, quad.texture);
        kit_image_destroy(&image);
    }
}

static void draw_tiles(void)
{
    for (int row = 0; row < 10; row++) {
        for (int column = 0; column < 10; column++)
            kit_draw_rectangle(stage.canvas,
                               (kit_rectangle){(float)column * 3.5f, (float)row * 3.5f, 3.5f, 3.5f},
                               0xffffff80, 0);
    }
}

Test(software, quads_side_by_side_leave_no_gap_and_do_not_overlap, .init = stage_open, .fini = stage_close)
{
    stage_start();
    stage_draw(draw_tiles);
    for (int i = 0; i < 35 * 35; i++)
        cr_assert_eq(seen_at(i % 35, i / 35), 0x808080ff, "at %d, %d", i % 35, i / 35);
}

static kit_window *window;
static kit_devices devices;

static SDL_Window *handle(void)
{
    SDL_Window *found = NULL;
    for (Uint32 id = 1; id < 16 && !found; id++)
        found = SDL_GetWindowFromID(id);
    return found;
}

/* These would be unloaded with the window, and what their globals point to would then count as leaked. */
static void keep_libraries(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        return;
    for (char line[FILENAME_MAX]; fgets(line, sizeof line, maps);) {
        line[strcspn(line, "\n")] = '\0';
        if (strstr(line, ".so"))
            dlopen(strchr(line, '/'), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
    fclose(maps);
}

static void open_window(const char *renderer)
{
    desktop_open(800, 600);
    setenv("SDL_RENDER_DRIVER", renderer, 1);
    setenv("LP_NUM_THREADS", "0", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    window = kit_window_open("test", WIDTH, HEIGHT, false);
    cr_assert_not_null(window, "%s", kit_window_problem());
    keep_libraries();
    cr_assert_eq(SDL_GetRenderer(handle()) != NULL, strcmp(renderer, "opengl") == 0);
    stage_start();
}

static void close_window(void)
{
    stage_close();
    kit_window_close(window);
    desktop_close();
}

TestSuite(window, .init = stage_open, .fini = close_window, .timeout = DESKTOP_TIMEOUT);

/* Mesa's software renderer keeps a frame after presenting it. */
static void read_window(kit_pixel *pixels, int width, int height)
{
    SDL_Renderer *renderer = SDL_GetRenderer(handle());
    int pitch = width * (int)sizeof(kit_pixel);
    if (renderer) {
        SDL_RenderSetViewport(renderer, NULL);
        cr_assert_eq(SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, pixels, pitch), 0);
        return;
    }
    SDL_Surface *surface = SDL_GetWindowSurface(handle());
    cr_assert(surface->w == width && surface->h == height);
    SDL_ConvertPixels(width, height, surface->format->format, surface->pixels, surface->pitch,
                      SDL_PIXELFORMAT_RGBA32, pixels, pitch);
}

static kit_picture leaf;
static int frame;

/* Panels and labels lie over each other, so batches that were drawn out of order would show. */
static void draw_scene(void)
{
    kit_canvas *canvas = stage.canvas;
    kit_draw_rectangle(canvas, (kit_rectangle){0, 0, WIDTH, HEIGHT}, 0x203040ff, -1);
    seed = 1;
    for (int i = 0; i < 2500; i++) {
        float size = i < 2450 ? 0.2f : roll(0.5f, 2);
        kit_point at = {roll(0, WIDTH), 0};
        at.y = roll(0, HEIGHT);
        kit_draw(canvas, (kit_sprite){&leaf, at, .scale = {i % 2 ? size : -size, size},
                                      .rotation = (float)(i % 7), .tint = i % 3 ? 0 : 0x80c0ffff,
                                      .fade = (float)(i % 4) / 5, .glows = i % 5 == 0});
    }
    for (int i = 0; i < 9; i++) {
        kit_point at = {(float)(10 + i * 24), (float)(i < 5 ? 5 + i * 26 : 80 + i * 11)};
        kit_draw_rectangle(canvas, (kit_rectangle){at.x, at.y, 100, 22}, 0x602020ff, 1);
        kit_print(canvas, stage.font,
                  (kit_text){{at.x + 4, at.y + 4}, (float)(13 + frame), .layer = 1, .outline = BLACK},
                  "Sword %d", i);
    }
    kit_draw_line(canvas, (kit_point){200, 10}, (kit_point){310, 90}, 3, WHITE, 2);
}

Test(window, the_two_backends_draw_a_scene_nearly_alike)
{
    static kit_pixel accelerated[HEIGHT][WIDTH];
    open_window("opengl");
    kit_sketch sketch = kit_atlas_sketch(kit_canvas_atlas(stage.canvas), (kit_rectangle){-4, -10, 28, 20});
    kit_paint_polygon(&sketch, ((kit_ink){0x60e080ff, 0x208040ff, BLACK, 0}), {0, 0}, {8, -7}, {21, 2},
                      {6, 6});
    leaf = sketch.picture;

    /* The second frame has new letters, which must reach the texture that the first one made. */
    kit_canvas_attach(stage.canvas, kit_window_backend(window));
    stage_draw(draw_scene);
    frame++;
    stage_draw(draw_scene);
    read_window(accelerated[0], WIDTH, HEIGHT);
    kit_canvas_attach(stage.canvas, stage.software);
    stage_draw(draw_scene);

    int total = 0;
    int far_apart = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int apart = difference(accelerated[i / WIDTH][i % WIDTH], stage.seen[i / WIDTH][i % WIDTH]);
        total += apart;
        far_apart += apart > 8;
    }
    cr_assert_eq(seen_at(255, 50), WHITE);
    cr_assert_leq(total, WIDTH * HEIGHT, "they differ by %d in all", total);
    cr_assert_leq(far_apart, 20, "%d pixels are far apart", far_apart);
}

static void draw_mark(void)
{
    kit_draw_rectangle(stage.canvas, (kit_rectangle){-50, -50, WIDTH + 100, HEIGHT + 100}, BLUE, 0);
    kit_draw_rectangle(stage.canvas, (kit_rectangle){100, 50, 10, 10}, RED, 0);
}

/* Twice the size, with bars 50 pixels wide. */
static void check_resizing(const char *renderer)
{
    static kit_pixel pixels[2 * HEIGHT][2 * WIDTH + 100];
    open_window(renderer);
    kit_canvas_attach(stage.canvas, kit_window_backend(window));
    stage_draw(draw_mark);
    SDL_SetWindowSize(handle(), 2 * WIDTH + 100, 2 * HEIGHT);
    SDL_WarpMouseInWindow(handle(), 260, 110);
    for (int i = 0; i < 3 || devices.pointer.x != 105 || devices.pointer.y != 55; i++) {
        cr_assert_lt(i, 2000, "the pointer is at %g, %g", devices.pointer.x, devices.pointer.y);
        cr_assert(kit_window_poll(window, &devices));
        stage_draw(draw_mark);
    }

    read_window(pixels[0], 2 * WIDTH + 100, 2 * HEIGHT);
    static const struct {
        int x, y;
        kit_color color;
    } expected[] = {{49, 0, BLACK},   {50, 0, BLUE},   {689, 399, BLUE}, {690, 399, BLACK},
                    {249, 100, BLUE}, {250, 100, RED}, {269, 119, RED},  {269, 120, BLUE}};
    for (size_t i = 0; i < sizeof expected / sizeof expected[0]; i++)
        cr_assert_eq(color_of(pixels[expected[i].y][expected[i].x]) | KIT_FULL, expected[i].color,
                     "at %d, %d", expected[i].x, expected[i].y);
}

Test(window, resizing_keeps_the_proportions_and_the_pointer_when_accelerated)
{
    check_resizing("opengl");
}

Test(window, resizing_keeps_the_proportions_and_the_pointer_in_software)
{
    check_resizing("software");
}
