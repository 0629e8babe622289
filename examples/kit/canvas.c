/* Sprites become quads as they arrive. The quads are kept until the next frame begins, and are sorted only
 * when something draws them, so a frame that nobody sees costs little. */
#include "kit/canvas.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum {
    ATLAS_WIDTH = 2048,
    ATLAS_HEIGHT = 2048,
    CHEQUER_SQUARES = 4,
    CHEQUER_SQUARE = 4, /* pixels */
    FIRST_CAPACITY = 1024,
};

static const char ATLAS_KEY[] = "kit.atlas";
static const kit_color WHITE = 0xffffffff;
static const kit_color MAGENTA = 0xff00ffff;
static const kit_color BLACK = 0x000000ff;

typedef struct entry {
    int layer;
    float depth;
    uint64_t key;
    size_t arrival;
    keel_asset texture;
    kit_quad quad;
} entry;

struct kit_canvas {
    const kit_screen *screen;
    kit_atlas atlas;
    keel_assets *assets;
    kit_picture square;
    kit_picture placeholder; /* for a texture that has no data */

    entry *entries;
    size_t count, capacity;
    float lag; /* how far this frame is behind the latest tick, in ticks */
    bool out_of_memory;

    kit_backend *backend;
    keel_asset refused; /* the latest texture that the backend could not make */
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
    canvas->entries[canvas->count] =
        (entry){sprite.layer, sprite.depth, sprite.key, canvas->count, sprite.picture->texture, quad};
    canvas->count++;
}

void kit_draw_rectangle(kit_canvas *canvas, kit_rectangle rectangle, kit_color color, int layer)
{
    if (rectangle.width > 0 && rectangle.height > 0)
        kit_draw(canvas,
                 (kit_sprite){.picture = &canvas->square,
                              .at = {rectangle.x + rectangle.width / 2, rectangle.y + rectangle.height / 2},
                              .scale = {rectangle.width, rectangle.height},
                              .tint = color,
                              .layer = layer});
}

void kit_draw_line(kit_canvas *canvas, kit_point from, kit_point to, float width, kit_color color, int layer)
{
    kit_point span = {to.x - from.x, to.y - from.y};
    if (width > 0)
        kit_draw(canvas, (kit_sprite){.picture = &canvas->square,
                                      .at = {from.x + span.x / 2, from.y + span.y / 2},
                                      .scale = {hypotf(span.x, span.y), width},
                                      .rotation = atan2f(span.y, span.x),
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

/* Draws entries that share a texture. A screenshot's backend is soon gone, so textures keep no copy there. */
static bool draw_run(kit_canvas *canvas, kit_backend *backend, const entry *entries, size_t count)
{
    const kit_texture *data = keel_asset_data(canvas->assets, kit_texture, entries->texture);
    kit_texture *texture = data ? (kit_texture *)data : &canvas->atlas.texture;
    bool passing = backend != canvas->backend;
    kit_backend_texture *copy =
        passing ? backend->make_texture(backend, &texture->image) : kit_texture_upload(texture, backend);
    if (!copy)
        return false;
    for (size_t i = 0; i < count; i++) {
        kit_quad quad = entries[i].quad;
        quad.texture = copy;
        if (!data)
            quad.source = canvas->placeholder.source;
        backend->draw_quad(backend, &quad);
    }
    if (passing)
        backend->destroy_texture(backend, copy);
    return true;
}

/* Returns a texture that the backend could not make, or 0. */
static keel_asset draw_frame(kit_canvas *canvas, kit_backend *backend)
{
    const entry *entries = canvas->entries;
    keel_asset refused = 0;
    if (canvas->count > 0)
        qsort(canvas->entries, canvas->count, sizeof(entry), compare_entries);
    backend->clear(backend, canvas->screen->background);
    for (size_t first = 0, end = 0; first < canvas->count; first = end) {
        while (end < canvas->count && entries[end].texture == entries[first].texture)
            end++;
        if (!draw_run(canvas, backend, &entries[first], end - first))
            refused = entries[first].texture;
    }
    backend->present(backend);
    return refused;
}

const kit_picture *kit_canvas_square(const kit_canvas *canvas)
{
    return &canvas->square;
}

kit_atlas *kit_canvas_atlas(kit_canvas *canvas)
{
    return &canvas->atlas;
}

void kit_canvas_attach(kit_canvas *canvas, kit_backend *backend)
{
    canvas->backend = backend;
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
    if (backend) {
        draw_frame(canvas, backend);
        backend->destroy(backend);
    }
    errno = shot.error;
    return shot.error == 0;
}

static kit_pixel shade_chequer(kit_point point, const void *context)
{
    (void)context;
    int square = (int)(point.x / CHEQUER_SQUARE) + (int)(point.y / CHEQUER_SQUARE);
    return kit_pixel_from_color(square % 2 ? BLACK : MAGENTA, 1);
}

KEEL_SERVICE_INIT(init_canvas, kit_canvas, canvas, (resource, kit_screen, screen), (view_assets, assets))
{
    canvas->screen = screen;
    canvas->assets = assets;
    canvas->atlas.asset = keel_acquire(assets, kit_texture, ATLAS_KEY);
    if (!canvas->atlas.asset || !kit_image_create(&canvas->atlas.texture.image, ATLAS_WIDTH, ATLAS_HEIGHT))
        return false;

    const float side = CHEQUER_SQUARES * CHEQUER_SQUARE;
    kit_sketch chequer = kit_atlas_sketch(&canvas->atlas, (kit_rectangle){0, 0, side, side});
    kit_paint_with(&chequer, shade_chequer, NULL);
    canvas->placeholder = chequer.picture;

    /* Only the middle of the patch is used, so that its edges stay hard however far it is stretched. */
    kit_sketch patch = kit_atlas_sketch(&canvas->atlas, (kit_rectangle){-2, -2, 4, 4});
    kit_paint_ellipse(&patch, (kit_ink){.color = WHITE}, 0, 0, 4, 4);
    const kit_rectangle whole = patch.picture.source;
    canvas->square = (kit_picture){{whole.x + whole.width / 2, whole.y + whole.height / 2, 1, 1},
                                   {-0.5f, -0.5f, 1, 1},
                                   canvas->atlas.asset};
    return true;
}

static void dispose_canvas(void *service)
{
    kit_canvas *canvas = service;
    if (canvas->assets)
        keel_asset_release(canvas->assets, canvas->atlas.asset);
    kit_image_destroy(&canvas->atlas.texture.image);
    free(canvas->entries);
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
    if (canvas->atlas.overflowed)
        keel_call_fail(call, KEEL_ERROR_LIMIT, "the pictures do not all fit in an atlas of %d x %d",
                       ATLAS_WIDTH, ATLAS_HEIGHT);
    canvas->atlas.overflowed = false;

    keel_asset refused = canvas->backend ? draw_frame(canvas, canvas->backend) : 0;
    if (refused && refused != canvas->refused) {
        const char *key = keel_asset_key(canvas->assets, refused);
        keel_call_fail(call, KEEL_ERROR_LIMIT, "the backend has no room for the texture '%s'",
                       key ? key : ATLAS_KEY);
        canvas->refused = refused;
    }
}

static void install(keel_builder *builder)
{
    kit_canvas *canvas = keel_builder_allocate(builder, sizeof *canvas);
    if (!canvas)
        return;
    kit_add_texture(builder, (kit_texture_desc){.key = ATLAS_KEY, .existing = &canvas->atlas.texture});
    keel_add_service(builder, kit_canvas, .instance = canvas, .init = KEEL_FUNCTION(init_canvas),
                     .dispose = dispose_canvas);

    keel_add_stage(builder, KIT_BEGIN_FRAME, .before = KEEL_RENDER);
    keel_add_stage(builder, KIT_PRESENT_FRAME, .before = KEEL_ASSETS);
    keel_add_system(builder, KIT_BEGIN_FRAME, begin_frame);
    keel_add_system(builder, KIT_PRESENT_FRAME, present_frame);
}

const keel_module kit_canvas_module = {.name = "kit.canvas", .install = install, .needs = "keel.time"};
