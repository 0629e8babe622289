/* Sprites become quads as they arrive. The quads are kept until the next frame begins, and are sorted only
 * when something draws them, so a frame that nobody sees costs little. */
#include "kit/canvas.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum {
    ATLAS_WIDTH = 2048,
    ATLAS_HEIGHT = 1024,
    FIRST_CAPACITY = 1024,
};

static const kit_color WHITE = 0xffffffff;

typedef struct entry {
    int layer;
    float depth;
    uint64_t key;
    size_t arrival;
    kit_quad quad;
} entry;

struct kit_canvas {
    const kit_screen *screen;
    kit_atlas atlas;
    kit_picture solid; /* one white pixel */

    entry *entries;
    size_t count, capacity;
    float lag; /* how far this frame is behind the latest tick, in ticks */
    bool out_of_memory;

    kit_backend *backend;
    kit_texture *texture;
};

static bool make_room(kit_canvas *canvas)
{
    if (canvas->count < canvas->capacity)
        return true;
    size_t capacity = canvas->capacity ? 2 * canvas->capacity : FIRST_CAPACITY;
    entry *entries = realloc(canvas->entries, capacity * sizeof *entries);
    if (!entries) {
        canvas->out_of_memory = true;
        return false;
    }
    canvas->entries = entries;
    canvas->capacity = capacity;
    return true;
}

static kit_quad quad_for(const kit_sprite *sprite, float lag)
{
    const kit_rectangle bounds = sprite->picture->bounds;
    kit_point scale = sprite->scale.x != 0 || sprite->scale.y != 0 ? sprite->scale : (kit_point){1, 1};
    kit_point size = {bounds.width * fabsf(scale.x), bounds.height * scale.y};

    /* A quad turns about its centre and a sprite about its anchor, so the centre swings round the anchor. */
    kit_point arm = {(bounds.x + bounds.width / 2) * scale.x, (bounds.y + bounds.height / 2) * scale.y};
    float cosine = cosf(sprite->rotation);
    float sine = sinf(sprite->rotation);
    kit_point centre = {sprite->at.x - sprite->motion.x * lag + arm.x * cosine - arm.y * sine,
                        sprite->at.y - sprite->motion.y * lag + arm.x * sine + arm.y * cosine};

    kit_quad quad = {
        .source = sprite->picture->source,
        .destination = {centre.x - size.x / 2, centre.y - size.y / 2, size.x, size.y},
        .rotation = sprite->rotation,
        .tint =
            kit_pixel_from_color(sprite->tint ? sprite->tint : WHITE, fminf(fmaxf(1 - sprite->fade, 0), 1)),
    };
    if (scale.x < 0) {
        quad.source.x += quad.source.width;
        quad.source.width = -quad.source.width;
    }
    if (sprite->glows)
        quad.tint.alpha = 0;
    return quad;
}

static bool may_be_seen(const kit_screen *screen, kit_rectangle area)
{
    /* However it is turned, it stays within this much of where it was. */
    float slack = fmaxf(area.width, area.height) / 2;
    return area.x + area.width + slack > 0 && area.x - slack < (float)screen->width &&
           area.y + area.height + slack > 0 && area.y - slack < (float)screen->height;
}

void kit_draw(kit_canvas *canvas, kit_sprite sprite)
{
    kit_quad quad = quad_for(&sprite, canvas->lag);
    if (!may_be_seen(canvas->screen, quad.destination) || !make_room(canvas))
        return;
    canvas->entries[canvas->count] = (entry){sprite.layer, sprite.depth, sprite.key, canvas->count, quad};
    canvas->count++;
}

void kit_draw_rectangle(kit_canvas *canvas, kit_rectangle rectangle, kit_color color, int layer)
{
    if (rectangle.width > 0 && rectangle.height > 0)
        kit_draw(canvas, (kit_sprite){.picture = &canvas->solid,
                                      .at = {rectangle.x, rectangle.y},
                                      .scale = {rectangle.width, rectangle.height},
                                      .tint = color,
                                      .layer = layer});
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left;
    const entry *b = right;
    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static void draw_frame(kit_canvas *canvas, kit_backend *backend, kit_texture *texture)
{
    if (canvas->count > 0)
        qsort(canvas->entries, canvas->count, sizeof(entry), compare_entries);
    backend->clear(backend, canvas->screen->background);
    for (size_t i = 0; i < canvas->count; i++) {
        canvas->entries[i].quad.texture = texture;
        backend->draw_quad(backend, &canvas->entries[i].quad);
    }
    backend->present(backend);
}

kit_atlas *kit_canvas_atlas(kit_canvas *canvas)
{
    return &canvas->atlas;
}

static void detach(kit_canvas *canvas)
{
    if (canvas->texture)
        canvas->backend->destroy_texture(canvas->backend, canvas->texture);
}

bool kit_canvas_attach(kit_canvas *canvas, kit_backend *backend)
{
    kit_texture *texture = backend->make_texture(backend, &canvas->atlas.image);
    if (!texture)
        return false;
    detach(canvas);
    canvas->backend = backend;
    canvas->texture = texture;
    return true;
}

typedef struct screenshot {
    const char *path;
    int error;
} screenshot;

static void save_frame(const kit_image *frame, void *context)
{
    screenshot *shot = context;
    shot->error = kit_image_save_png(frame, shot->path) ? 0 : errno;
}

bool kit_canvas_save_png(kit_canvas *canvas, const char *path)
{
    screenshot shot = {path, ENOMEM};
    kit_backend *backend =
        kit_software_backend_create(canvas->screen->width, canvas->screen->height, save_frame, &shot);
    kit_texture *texture = backend ? backend->make_texture(backend, &canvas->atlas.image) : NULL;
    if (texture) {
        draw_frame(canvas, backend, texture);
        backend->destroy_texture(backend, texture);
    }
    if (backend)
        backend->destroy(backend);
    errno = shot.error;
    return shot.error == 0;
}

KEEL_SERVICE_INIT(init_canvas, kit_canvas, canvas, (resource, kit_screen, screen))
{
    canvas->screen = screen;
    if (!kit_image_create(&canvas->atlas.image, ATLAS_WIDTH, ATLAS_HEIGHT))
        return false;

    /* Only the middle of the patch is used, so that its edges stay hard however far it is stretched. */
    kit_sketch patch = kit_atlas_sketch(&canvas->atlas, (kit_rectangle){-2, -2, 4, 4});
    kit_paint_ellipse(&patch, (kit_ink){.color = WHITE}, 0, 0, 4, 4);
    const kit_rectangle whole = patch.picture.source;
    canvas->solid =
        (kit_picture){{whole.x + whole.width / 2, whole.y + whole.height / 2, 1, 1}, {0, 0, 1, 1}};
    return true;
}

static void dispose_canvas(void *service)
{
    kit_canvas *canvas = service;
    detach(canvas);
    kit_image_destroy(&canvas->atlas.image);
    free(canvas->entries);
}

KEEL_SYSTEM(check_atlas, (service, kit_canvas, canvas), (call, call))
{
    if (canvas->atlas.overflowed)
        keel_call_fail(call, KEEL_ERROR_LIMIT, "the pictures do not all fit in an atlas of %d x %d",
                       ATLAS_WIDTH, ATLAS_HEIGHT);
}

KEEL_SYSTEM(begin_frame, (service_write, kit_canvas, canvas), (frame, frame))
{
    canvas->count = 0;
    canvas->out_of_memory = false;
    canvas->lag = 1 - frame->fraction;
}

KEEL_SYSTEM(present_frame, (service_write, kit_canvas, canvas), (call, call))
{
    if (canvas->out_of_memory)
        keel_call_fail(call, KEEL_ERROR_LIMIT, "there was memory for only %zu sprites", canvas->count);
    if (canvas->backend)
        draw_frame(canvas, canvas->backend, canvas->texture);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_canvas, .size = sizeof(kit_canvas), .init = KEEL_FUNCTION(init_canvas),
                     .dispose = dispose_canvas);
    keel_add_system(builder, KEEL_STARTUP, check_atlas);

    keel_add_stage(builder, "kit.begin_frame", .before = KEEL_RENDER);
    keel_add_stage(builder, "kit.present_frame", .after = KEEL_RENDER);
    keel_add_system(builder, "kit.begin_frame", begin_frame);
    keel_add_system(builder, "kit.present_frame", present_frame);
}

const keel_module kit_canvas_module = {"kit.canvas", install, "keel.time"};
