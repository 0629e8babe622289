/* A ribbon of light behind each sword in flight. The simulation has no use for where a sword has been, so a
 * service of the view notes it after every tick, and the ribbons stay smooth however few frames are drawn.
 * The notes go back as far as a rewind can, which therefore shows each ribbon as it was. */
#include "view/view.h"

#include "kit/rewind.h"
#include "simulation/motion.h"
#include "simulation/swords.h"
#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

#include <string.h>

enum {
    TRAILS = 128, /* swords in later slots have none */
    TRAIL_TICKS = 20,
    KEPT_TICKS = KIT_REWIND_TICKS + TRAIL_TICKS,
};

static const float HEAD_FADE = 0.05f;

KEEL_QUERY(Flying, (read, Sword, sword), (any_of, Hunting, Returning), (read, Position, position));

/* Where the swords were after one tick, by slot. */
typedef struct Note {
    uint64_t tick;
    bool flying[TRAILS];
    vec3s points[TRAILS];
} Note;

typedef struct Trails {
    const keel_game *game;
    keel_query *flying;
    uint64_t load_count;
    Note notes[KEPT_TICKS]; /* a ring, by tick */
} Trails;
KEEL_SERVICE(Trails);

KEEL_SERVICE_INIT(init_trails, Trails, trails, (query, Flying, flying), (call, call))
{
    trails->game = keel_call_game(call);
    trails->flying = flying;
    return true;
}

static void note_swords(void *service)
{
    Trails *trails = service;
    uint64_t tick = keel_game_tick(trails->game);
    Note *note = &trails->notes[tick % KEPT_TICKS];
    *note = (Note){.tick = tick};
    KEEL_BATCHES(Flying, batch, trails->flying) {
        KEEL_ROWS(i, batch) {
            uint32_t slot = (uint32_t)batch.sword.slot[i];
            if (slot < TRAILS) {
                note->flying[slot] = true;
                note->points[slot] = VECTOR_AT(batch.position, i);
            }
        }
    }
}

/* A loaded game may have ticks of the same numbers, but they belong to another story. */
static void forget_after_load(void *service)
{
    Trails *trails = service;
    if (trails->load_count != keel_game_load_count(trails->game))
        memset(trails->notes, 0, sizeof trails->notes);
    trails->load_count = keel_game_load_count(trails->game);
}

static const Note *note_of(const Trails *trails, uint64_t tick)
{
    const Note *note = &trails->notes[tick % KEPT_TICKS];
    return note->tick == tick ? note : NULL;
}

static kit_sprite streak_between(const Art *art, kit_point from, kit_point to, float age)
{
    return (kit_sprite){.picture = &art->streak,
                        .at = from,
                        .scale = {hypotf(to.x - from.x, to.y - from.y), 1 - age},
                        .rotation = atan2f(to.y - from.y, to.x - from.x),
                        .tint = JADE,
                        .fade = glm_lerp(HEAD_FADE, 1, age),
                        .glows = true,
                        .layer = LAYER_TRAILS};
}

KEEL_SYSTEM(draw_trails, (service, Trails, trails), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art), (time, time))
{
    for (uint64_t ago = 1; ago < TRAIL_TICKS && ago < time->tick; ago++) {
        const Note *older = note_of(trails, time->tick - ago);
        const Note *newer = note_of(trails, time->tick - ago + 1);
        for (size_t slot = 0; older && newer && slot < TRAILS; slot++) {
            if (older->flying[slot] && newer->flying[slot])
                kit_draw(canvas, streak_between(art, camera_project(camera, older->points[slot]),
                                                camera_project(camera, newer->points[slot]),
                                                (float)ago / TRAIL_TICKS));
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Trails, .size = sizeof(Trails), .init = KEEL_FUNCTION(init_trails),
                     .after_tick = note_swords, .restored = forget_after_load);
    keel_add_system(builder, KEEL_RENDER, draw_trails);
}

const keel_module trails_module = {"trails", install, "camera, art"};
