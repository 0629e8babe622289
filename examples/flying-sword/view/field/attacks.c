/* The light that goes with each attack: a system for each, which runs only in its stance. What they draw
 * follows from the simulation's state alone, so a rewind or a load shows it as it was. */
#include "simulation/attacks.h"

#include "simulation/player.h"
#include "view/scene.h"

enum {
    PATTERN_STROKES = 120, /* a multiple of the octagon's sides and of the lotus's petals */
    CONE_RINGS = 4,
    FAN_RIBS = 6, /* on each side */
};

static const float APPEARING_SECONDS = 0.25f;
static const float CONE_TIP = 4; /* metres ahead of the player */
static const float CONE_METRES = 6.5f;
static const float CONE_BREADTH = 2.2f;
static const float FAN_METRES = 3.6f;
static const float FAN_STEP = 0.2f;

/* The camera follows the player between ticks, so it knows best where the figure is seen. */
static vec3s player_at(const Scene *scene, float height)
{
    return at_height(scene->camera->focus, height);
}

static void draw_beam(Scene *scene, vec3s from, vec3s to, float pixels, int layer, kit_color color,
                      float strength)
{
    scene_shine(scene, scene_streak(scene, from, to, 4 * pixels, layer), color, 0.25f * strength);
    scene_shine(scene, scene_streak(scene, from, to, pixels, layer), color, strength);
}

static void draw_cone(Scene *scene, vec3s tip, vec3s direction, float metres, float breadth, kit_color color)
{
    kit_sprite cone = scene_figure(scene, &scene->art->cone, fixed_at(tip));
    cone.layer = LAYER_TRAILS;
    cone.scale = (kit_point){metres * PIXELS_PER_METRE / CONE_PIXELS, breadth};
    point_along(&cone, direction, 0);
    scene_shine(scene, cone, color, 0.9f);
    scene_shine(scene, scene_flare(scene, &scene->art->glow, fixed_at(tip), 1.2f), color, 0.8f);
    scene_shine(scene, scene_flare(scene, &scene->art->star, fixed_at(tip), 0.5f), WHITE, 1);
}

KEEL_SYSTEM(draw_focus, (service_write, Scene, scene), (read, Focus, focus), (read, Arsenal, arsenal),
            (resource, Tuning, tuning), (time, time))
{
    const FocusTuning *spear = &tuning->focus;
    const float seconds = arsenal->seconds + scene->clock->fraction * time->step_seconds;
    if (!focus->released) {
        const vec3s feet = player_at(scene, 0);
        draw_beam(scene, feet, add_scaled(feet, focus->direction, spear->range), 2, LAYER_WARNINGS, JADE,
                  0.7f);
        scene_shine(scene,
                    scene_flare(scene, &scene->art->shock, fixed_at(player_at(scene, CUTTING_HEIGHT)),
                                1 + 12 * (spear->gather_seconds - seconds)),
                    JADE, 0.5f);
        return;
    }
    const float flown = fmaxf(seconds - spear->gather_seconds, 0) * spear->speed;
    const float left = 1 - flown / (spear->range + 1);
    const vec3s tip = add_scaled(focus->origin, focus->direction, flown + 1);
    const float power = focus->mana / (tuning->player.mana + TINY);
    draw_beam(scene, focus->origin, tip, (6 + 12 * power) * left, LAYER_TRAILS, JADE, left);
    scene_shine(scene, scene_streak(scene, focus->origin, tip, 5 * left, LAYER_TRAILS), WHITE, left);
    draw_cone(scene, tip, focus->direction, fminf(flown + 1, 8), 1 + power, JADE);
}

KEEL_SYSTEM(draw_formation, (service_write, Scene, scene), (read, Formation, formation),
            (read, Arsenal, arsenal), (resource, Tuning, tuning))
{
    const Art *art = scene->art;
    const vec3s centre = player_at(scene, 0);
    const float strength = fminf(arsenal->seconds / APPEARING_SECONDS, 1);
    const float radius = formation_radius(tuning, formation->pattern);
    scene_shine(scene, scene_decal(scene, &art->glow, fixed_at(centre), 1.4f * radius), EMBER,
                0.3f * strength);
    scene_shine(scene, scene_decal(scene, &art->shock, fixed_at(centre), 1.06f * radius), GOLD,
                0.16f * strength);

    scene_shine(scene, scene_decal(scene, &art->seal, fixed_at(centre), 2.7f), GOLD, 0.35f * strength);

    vec3s from = glms_vec3_add(centre, formation_offset(tuning, formation->pattern, 0));
    for (int stroke = 1; stroke <= PATTERN_STROKES; stroke++) {
        const float along = (float)stroke / PATTERN_STROKES;
        const vec3s to = glms_vec3_add(centre, formation_offset(tuning, formation->pattern, along));
        draw_beam(scene, from, to, 2.5f, LAYER_WARNINGS, GOLD, 0.5f * strength);
        from = to;
    }
}

KEEL_SYSTEM(draw_fusion, (service_write, Scene, scene), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning))
{
    const vec3s centre = player_at(scene, CUTTING_HEIGHT);
    const vec3s tip = add_scaled(centre, player->facing, CONE_TIP);
    const float wake = fminf(arsenal->seconds * tuning->fusion.speed, CONE_METRES);
    draw_beam(scene, add_scaled(centre, player->facing, -wake), centre, 9, LAYER_TRAILS, GOLD, 0.25f);
    draw_cone(scene, tip, player->facing, CONE_METRES, CONE_BREADTH, EMBER);
    draw_cone(scene, tip, player->facing, CONE_TIP + wake, 0.8f * CONE_BREADTH, GOLD);

    /* Rings run back from the tip and widen, as the thread of a drill seems to. */
    for (int i = 0; i < CONE_RINGS; i++) {
        const float back = fmodf(3 * scene->clock->now.seconds + (float)i / CONE_RINGS, 1);
        const vec3s point = add_scaled(tip, player->facing, -back * CONE_METRES);
        kit_sprite ring = scene_flare(scene, &scene->art->ring, fixed_at(point), 0.2f + 1.7f * back);
        ring.scale.x *= 0.35f;
        point_along(&ring, player->facing, 1);
        scene_shine(scene, ring, GOLD, 1 - back);
    }
}

KEEL_SYSTEM(draw_recall, (service_write, Scene, scene), (read, Player, player), (read, Arsenal, arsenal),
            (resource, Tuning, tuning))
{
    const vec3s centre = player_at(scene, CUTTING_HEIGHT);
    const float progress = fminf(arsenal->seconds / (tuning->recall.seconds + TINY), 1);
    const float strength = sinf(progress * GLM_PIf);
    const float behind = atan2f(-player->facing.z, -player->facing.x);
    for (int rib = -FAN_RIBS; rib <= FAN_RIBS; rib++) {
        const vec3s outwards = ground_direction(behind + FAN_STEP * (float)rib);
        kit_sprite ray =
            scene_flare(scene, &scene->art->glow, fixed_at(add_scaled(centre, outwards, 0.7f * FAN_METRES)),
                        FAN_METRES / 1.5f);
        ray.scale.y /= 6;
        ray.layer = LAYER_TRAILS;
        point_along(&ray, outwards, 0);
        scene_shine(scene, ray, JADE, 0.45f * strength);
    }
    const float inwards = 1 - fmodf(2 * progress, 1);
    scene_shine(scene, scene_decal(scene, &scene->art->shock, fixed_at(centre), 1 + 5 * inwards), JADE,
                0.5f * strength * (1 - inwards));
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_focus, .sets = KEEL_IN_MODE(Stance, STANCE_FOCUS));
    keel_add_system(builder, KEEL_RENDER, draw_formation, .sets = KEEL_IN_MODE(Stance, STANCE_FORMATION));
    keel_add_system(builder, KEEL_RENDER, draw_fusion, .sets = KEEL_IN_MODE(Stance, STANCE_FUSION));
    keel_add_system(builder, KEEL_RENDER, draw_recall, .sets = KEEL_IN_MODE(Stance, STANCE_RECALL));
}

const keel_module attack_view_module = {.name = "view.attacks", .install = install, .needs = "scene"};
