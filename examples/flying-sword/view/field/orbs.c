/* Gems of experience, larger when they hold more, and peaches that heal. The smallest of the drawing systems,
 * and the pattern of the others. */
#include "simulation/orbs.h"

#include "view/scene.h"

static const float SIGHT_MARGIN = 40;
static const float FADING_SECONDS = 3;
static const float BOB_PIXELS = 2.5f;

KEEL_QUERY(Orbs, (read, Orb, orb), (read, Position, position), (read, Previous, previous));

KEEL_SYSTEM(draw_orbs, (batch, Orbs, batch), (service_write, Scene, scene))
{
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        if (!camera_sees(scene->camera, place.now, SIGHT_MARGIN))
            continue;
        const bool heals = batch.orb.kind[i] == ORB_HEALTH;
        const float size = heals ? 1.15f : fminf(0.7f + 0.2f * sqrtf((float)batch.orb.points[i]), 1.6f);

        kit_sprite orb = scene_figure(scene, heals ? &scene->art->peach : &scene->art->gem, place);
        orb.scale = (kit_point){size, size};
        orb.at.y += BOB_PIXELS * wave(scene->clock, 0.7f, (float)keel_index(batch.entities[i]));
        orb.fade = batch.orb.speed[i] > 0 ? 0 : 1 - batch.orb.seconds[i] / FADING_SECONDS;
        orb.key = batch.entities[i];
        kit_draw(scene->canvas, orb);
        kit_draw(scene->canvas, scene_shadow(scene, place, 0.12f * size));
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_orbs);
}

const keel_module orb_view_module = {.name = "view.orbs", .install = install, .needs = "scene"};
