/* The cultivator, with a gesture for each stance, in a pool of light that is easy to find. */
#include "simulation/player.h"

#include "simulation/attacks.h"
#include "view/scene.h"

enum {
    STRIDE_TICKS = 7, /* that a pose is held */
    HURT_TICKS = 14,
};

static const Gesture GESTURE_OF[] = {
    [STANCE_SCATTER] = GESTURE_GUIDING,   [STANCE_FOCUS] = GESTURE_THRUSTING,
    [STANCE_FORMATION] = GESTURE_PRAYING, [STANCE_FUSION] = GESTURE_THRUSTING,
    [STANCE_RECALL] = GESTURE_CALLING,
};

static const float SIZE = 1.1f;
static const float LIGHT_METRES = 7;
static const float SEAL_METRES = 1.3f;
static const float MARKER_METRES = 0.35f;
static const float HOVER_PIXELS = 12;
static const float DASH_LEAN = 0.75f; /* radians */
static const float FALLEN_PIXELS = 30;

KEEL_QUERY(Players, (with, Cultivator), (read, Position, position), (read, Previous, previous),
           (read, Health, health));

static void draw_footing(Scene *scene, const Player *player, Place place, float radius)
{
    const Art *art = scene->art;
    scene_shine(scene, scene_decal(scene, &art->glow, place, LIGHT_METRES), JADE, 0.26f);
    scene_shine(scene, scene_decal(scene, &art->seal, place, SEAL_METRES), JADE, 0.4f);
    if (player->has_destination)
        scene_shine(scene, scene_decal(scene, &art->ring, fixed_at(player->destination), MARKER_METRES), GOLD,
                    1);
    kit_draw(scene->canvas, scene_shadow(scene, place, 1.3f * radius));
}

KEEL_SYSTEM(draw_player, (batch, Players, batch), (service_write, Scene, scene), (resource, Tuning, tuning),
            (read, Player, player), (read, Focus, focus), (read, Run, run), (mode, Stance, stance))
{
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        draw_footing(scene, player, place, tuning->player.radius);

        const bool fallen = batch.health.left[i] == 0;
        const size_t pose = glms_vec3_eqv(place.now, place.before) ? 0 : run->ticks / STRIDE_TICKS % POSES;
        const vec3s facing = stance->current == STANCE_FOCUS ? focus->direction : player->facing;
        const float side = screen_offset(facing).x < -1 ? -1 : 1;
        kit_sprite figure =
            scene_figure(scene, &scene->art->cultivator[GESTURE_OF[stance->current]][pose], place);
        figure.scale = (kit_point){side * SIZE, SIZE};
        if (fallen) {
            figure.rotation = -side * GLM_PI_2f;
            figure.at.y += FALLEN_PIXELS;
        } else if (stance->current == STANCE_FUSION) {
            figure.rotation = DASH_LEAN * screen_offset(facing).x / PIXELS_PER_METRE;
        } else if (stance->current == STANCE_FORMATION) {
            figure.at.y -= HOVER_PIXELS + 3 * wave(scene->clock, 0.8f, 0);
        }

        if (!fallen)
            figure.tint =
                kit_color_mix(WHITE, CINNABAR, wound_flash(run, batch.health.wounded_tick[i], HURT_TICKS));

        /* Over everything on the field, since the player must never be lost in a crowd. */
        figure.layer = LAYER_NUMBERS;
        figure.depth = -INFINITY;
        kit_draw(scene->canvas, figure);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_player, .sets = DURING_RUN);
}

const keel_module player_view_module = {.name = "view.player", .install = install, .needs = "scene"};
