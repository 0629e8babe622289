/* A ribbon of light behind each sword in flight. The simulation has no use for where a sword has been, so a
 * service of the view notes it after every tick, and the ribbons stay smooth however few frames are drawn. */
#include "view/view.h"

#include "simulation/motion.h"
#include "simulation/swords.h"
#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

#include <string.h>

enum {
    TRAILS = 128, /* swords in later slots have none */
    TRAIL_TICKS = 20,
};

static const float HEAD_FADE = 0.05f;

KEEL_QUERY(Flying, (read, Sword, sword), (without, Orbiting), (read, Position, position));

typedef struct Trail {
    uint64_t tick; /* of its newest point */
    size_t length;
    vec3s points[TRAIL_TICKS]; /* one a tick, the newest first */
} Trail;

typedef struct Trails {
    keel_query *flying;
    const keel_time *time;
    Trail by_slot[TRAILS];
} Trails;
KEEL_SERVICE(Trails);

KEEL_SERVICE_INIT(init_trails, Trails, trails, (query, Flying, flying), (time, time))
{
    trails->flying = flying;
    trails->time = time;
    return true;
}

static void extend(Trail *trail, vec3s point, uint64_t tick)
{
    if (tick != trail->tick + 1)
        trail->length = 0;
    memmove(&trail->points[1], trail->points, sizeof trail->points - sizeof trail->points[0]);
    trail->points[0] = point;
    trail->length += trail->length < TRAIL_TICKS;
    trail->tick = tick;
}

static void extend_trails(void *service)
{
    Trails *trails = service;
    KEEL_BATCHES(Flying, batch, trails->flying) {
        KEEL_ROWS(i, batch) {
            if (batch.sword.slot[i] < TRAILS)
                extend(&trails->by_slot[batch.sword.slot[i]], VECTOR_AT(batch.position, i),
                       trails->time->tick);
        }
    }
}

KEEL_SYSTEM(draw_trails, (service, Trails, trails), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art), (time, time))
{
    for (const Trail *trail = trails->by_slot; trail < trails->by_slot + TRAILS; trail++) {
        uint64_t idle_ticks = time->tick - trail->tick;
        for (size_t i = 1; i < trail->length && idle_ticks < TRAIL_TICKS - i; i++) {
            kit_point from = camera_project(camera, trail->points[i]);
            kit_point to = camera_project(camera, trail->points[i - 1]);
            float age = (float)(idle_ticks + i) / TRAIL_TICKS;
            kit_draw(canvas, (kit_sprite){.picture = &art->streak,
                                          .at = from,
                                          .scale = {hypotf(to.x - from.x, to.y - from.y), 1 - age},
                                          .rotation = atan2f(to.y - from.y, to.x - from.x),
                                          .tint = JADE,
                                          .fade = glm_lerp(HEAD_FADE, 1, age),
                                          .glows = true,
                                          .layer = LAYER_TRAILS});
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Trails, .size = sizeof(Trails), .init = KEEL_FUNCTION(init_trails),
                     .after_tick = extend_trails);
    keel_add_system(builder, KEEL_RENDER, draw_trails);
}

const keel_module trails_module = {"trails", install, "camera, art"};
