/* A ribbon of light behind each sword in flight. The simulation has no use for where a sword has been, so a
 * service of the view notes it after every tick, and the ribbons stay smooth however few frames are drawn.
 * The notes go back as far as a rewind can, which therefore shows each ribbon as it was. */
#include "kit/rewind.h"
#include "simulation/swords.h"
#include "view/scene.h"

#include <string.h>

enum {
    TRAILS = 96, /* swords in later slots have none */
    TRAIL_TICKS = 16,
    MASSED_TRAIL_TICKS = 6, /* when the swords fly together */
    KEPT_TICKS = KIT_REWIND_TICKS + TRAIL_TICKS,
};

static const float WIDTH = 4.5f;

KEEL_QUERY(Flying, (read, Sword, sword), (without, Reserve), (optional_read, Hunting, hunting),
           (optional_read, Returning, returning), (read, Position, position));

typedef struct Sighting {
    keel_entity sword; /* null: the slot's sword was at rest */
    vec3s point;
    kit_color color;
} Sighting;

/* Where the swords were after one tick of a run, by slot. */
typedef struct Note {
    Run run;
    Sighting sightings[TRAILS];
} Note;

typedef struct Trails {
    const keel_game *game;
    keel_query *flying;
    uint64_t load_count;
    Note notes[KEPT_TICKS]; /* a ring, by the run's ticks */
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
    const Run *run = keel_state(trails->game, Run);
    const bool massed = keel_mode_of(trails->game, Stance)->current != STANCE_SCATTER;
    Note *note = &trails->notes[run->ticks % KEPT_TICKS];
    *note = (Note){.run = *run};
    KEEL_BATCHES(Flying, batch, trails->flying) {
        if (!massed && !batch.hunting.seconds && !batch.returning.seconds)
            continue;
        KEEL_ROWS(i, batch) {
            const uint32_t slot = (uint32_t)batch.sword.slot[i];
            const kit_color color = element_color(batch.sword.element[i]);
            if (slot < TRAILS && batch.sword.spirit[i] > 0)
                note->sightings[slot] = (Sighting){batch.entities[i], VECTOR_AT(batch.position, i),
                                                   batch.returning.seconds ? WITH_ALPHA(color, 0x60) : color};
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

static const Note *note_of(const Trails *trails, const Run *run, uint64_t ago)
{
    const Note *note = &trails->notes[(run->ticks - ago) % KEPT_TICKS];
    return note->run.number == run->number && note->run.ticks == run->ticks - ago ? note : NULL;
}

KEEL_SYSTEM(draw_trails, (service, Trails, trails), (service_write, Scene, scene), (read, Run, run),
            (mode, Stance, stance))
{
    const uint64_t length = stance->current == STANCE_SCATTER ? TRAIL_TICKS : MASSED_TRAIL_TICKS;
    for (uint64_t ago = 0; ago < length && ago < run->ticks; ago++) {
        const Note *newer = note_of(trails, run, ago);
        const Note *older = note_of(trails, run, ago + 1);
        const float left = 1 - (float)ago / (float)length;
        for (size_t slot = 0; older && newer && slot < TRAILS; slot++) {
            const Sighting *from = &older->sightings[slot];
            const Sighting *to = &newer->sightings[slot];
            if (!to->sword || to->sword != from->sword)
                continue;
            /* The newest piece ends where this frame shows the sword. */
            const vec3s end = glms_vec3_lerp(from->point, to->point, ago == 0 ? scene->clock->fraction : 1);
            scene_shine(scene, scene_streak(scene, from->point, end, WIDTH * left, LAYER_TRAILS), to->color,
                        0.85f * left);
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Trails, .size = sizeof(Trails), .init = KEEL_FUNCTION(init_trails),
                     .after_tick = note_swords, .restored = forget_after_load);
    keel_add_system(builder, KEEL_RENDER, draw_trails, .sets = DURING_RUN);
}

const keel_module trails_module = {.name = "view.trails", .install = install, .needs = "scene"};
