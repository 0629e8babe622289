/* The swords, each over a shadow that shows where it is and how high. One shines in its element's colour,
 * dims as its spirit goes, and is grey when it has none. */
#include "simulation/swords.h"

#include "simulation/player.h"
#include "view/scene.h"

static const float SIZE = 0.95f;
static const float RESERVE_SIZE = 0.55f;
static const float RESERVE_FADE = 0.3f;
static const float SIGHT_MARGIN = 120;
static const float SHORTEST = 0.75f; /* of its length, when it points at the camera */
static const float SHADOW_LENGTH = 0.55f;
static const float SHADOW_WIDTH = 0.2f; /* of that length */
static const float WEARY = 0.35f;       /* the part of its spirit at which it starts to dim */

KEEL_QUERY(Swords, (read, Sword, sword), (optional_read, Reserve, reserve), (read, Position, position),
           (read, Previous, previous));

static void draw_sword_shadow(Scene *scene, Place place, vec3s heading, float size)
{
    kit_sprite shadow = scene_shadow(scene, place, SHADOW_LENGTH * size);
    shadow.scale.y *= SHADOW_WIDTH;
    point_along(&shadow, at_height(heading, 0), SHADOW_WIDTH);
    kit_draw(scene->canvas, shadow);
}

/* Tip to hilt along a pattern, swords would look like a rope. Turned outwards, they are the teeth of a saw.
 */
static vec3s bristling(vec3s heading, vec3s from_player)
{
    const vec3s outwards =
        glms_vec3_normalize(glms_vec3_sub(glms_vec3_normalize(from_player), sideways(heading)));
    return direction_or(add_scaled(outwards, heading, 0.25f), heading);
}

KEEL_SYSTEM(draw_swords, (batch, Swords, batch), (service_write, Scene, scene), (read, Arsenal, arsenal),
            (read, Player, player), (mode, Stance, stance))
{
    const Art *art = scene->art;
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        if (!camera_sees(scene->camera, place.now, SIGHT_MARGIN))
            continue;
        const float spirit = batch.sword.spirit[i];
        const float size = batch.reserve ? RESERVE_SIZE : SIZE * sqrtf(batch.sword.size[i]);
        const bool bristles = stance->current == STANCE_FORMATION && !batch.reserve;
        const vec3s heading =
            bristles ? bristling(batch.sword.heading[i], ground_offset(player->position, place.now))
                     : batch.sword.heading[i];
        kit_sprite sword = scene_figure(
            scene, spirit > 0 ? &art->swords[batch.sword.element[i]] : &art->drained_sword, place);
        sword.scale = (kit_point){size, size};
        sword.layer = batch.reserve ? LAYER_TRAILS : LAYER_SWORDS;
        sword.key = batch.entities[i];
        if (spirit > 0)
            sword.tint = kit_color_mix(MIST, WHITE, fminf(spirit / (WEARY * arsenal->full_spirit), 1));
        sword.fade = batch.reserve ? RESERVE_FADE : 0;
        point_along(&sword, heading, SHORTEST);
        kit_draw(scene->canvas, sword);
        if (!batch.reserve)
            draw_sword_shadow(scene, place, heading, size);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_swords, .sets = DURING_RUN);
}

const keel_module sword_view_module = {.name = "view.swords", .install = install, .needs = "scene"};
