/* The boss, a warning for each of his attacks, and his bolts. */
#include "simulation/boss.h"

#include "view/scene.h"

enum {
    FLASH_TICKS = 4,
};

static const float HOVER_PIXELS = 14;
static const float STANDING_OUT = 2; /* metres, within which servants in front of him do not hide him */
static const kit_point HALO_OFFSET = {0, -92};
static const kit_point RESTING_HAND = {128, 0};
static const kit_point RAISED_HAND = {138, -125};
static const float ARROW_INSET = 70; /* from the edge of the screen */

KEEL_QUERY(Bosses, (read, Boss, boss), (read, Health, health), (read, Position, position),
           (read, Previous, previous));
KEEL_QUERY(Bolts, (with, Bolt), (read, Position, position), (read, Previous, previous));

static kit_sprite beside(kit_sprite sprite, const kit_picture *picture, kit_point offset)
{
    sprite.picture = picture;
    sprite.at = (kit_point){sprite.at.x + offset.x, sprite.at.y + offset.y};
    return sprite;
}

/* `menace` goes from 0 to 1 through a wind-up. */
static void draw_king(Scene *scene, Place place, float menace, float flash, kit_color color)
{
    const Art *art = scene->art;
    kit_sprite body = scene_figure(scene, &art->boss, place);
    body.depth += STANDING_OUT;
    body.at.y -= HOVER_PIXELS + 5 * wave(scene->clock, 0.4f, 0);
    kit_draw(scene->canvas, scene_shadow(scene, place, 2.1f));
    scene_shine(scene, scene_decal(scene, &art->glow, place, 7), color, 0.4f);

    kit_sprite halo = beside(body, &art->glow, HALO_OFFSET);
    halo.scale = scale_to_radius(halo.picture, 260);
    scene_shine(scene, halo, color, 0.6f + 0.4f * menace);
    halo.picture = &art->seal;
    halo.scale = scale_to_radius(halo.picture, 122 + 16 * menace);
    halo.rotation = 0.3f * scene->clock->now.seconds;
    scene_shine(scene, halo, color, 0.9f);

    kit_draw(scene->canvas, body);
    scene_shine(scene, body, WHITE, 0.2f * flash);

    const float lift = glm_smoothstep(0, 0.4f, menace);
    for (int side = -1; side <= 1; side += 2) {
        const kit_point offset = {(float)side * glm_lerp(RESTING_HAND.x, RAISED_HAND.x, lift),
                                  glm_lerp(RESTING_HAND.y, RAISED_HAND.y, lift) +
                                      7 * wave(scene->clock, 0.5f, (float)side)};
        kit_sprite hand = beside(body, &art->boss_hand, offset);
        hand.scale.x = (float)side;
        hand.rotation = (float)side * glm_lerp(2.5f, 0.3f, lift);
        kit_draw(scene->canvas, hand);
        hand.picture = &art->glow;
        hand.scale = scale_to_radius(hand.picture, 70);
        scene_shine(scene, hand, color, menace);
    }
}

static void draw_warning(Scene *scene, const Tuning *tuning, BossAttack attack, vec3s feet, vec3s aim,
                         float menace)
{
    const Art *art = scene->art;
    const float radius = tuning->enemies.boss.radius;
    if (attack == BOSS_SUMMON) {
        scene_shine(scene, scene_decal(scene, &art->seal, fixed_at(feet), radius + 2.5f), ORCHID, menace);
    } else if (attack == BOSS_VOLLEY) {
        for (int32_t i = 0; i < tuning->boss.bolts; i++) {
            const vec3s spoke = boss_spoke(feet, aim, i, tuning->boss.bolts);
            const vec3s end = add_scaled(feet, spoke, radius + 6 * menace);
            scene_shine(scene, scene_streak(scene, add_scaled(feet, spoke, radius), end, 3, LAYER_WARNINGS),
                        CURSE, 0.8f);
        }
    } else {
        /* The blow lands when the inner circle fills the outer. */
        const float reach = tuning->boss.slam_radius;
        scene_stain(scene, scene_decal(scene, &art->disc, fixed_at(aim), reach * menace), CINNABAR, 0.4f);
        scene_stain(scene, scene_decal(scene, &art->shock, fixed_at(aim), reach), CINNABAR, 0.9f);
        scene_shine(scene, scene_decal(scene, &art->hoop, fixed_at(aim), reach), EMBER, 1);
    }
}

static void point_off_screen(Scene *scene, vec3s position)
{
    const kit_point away = screen_offset(glms_vec3_sub(position, scene->camera->focus));
    const float reach = fminf((SCREEN_WIDTH / 2.0f - ARROW_INSET) / fabsf(away.x),
                              (SCREEN_HEIGHT / 2.0f - 2 * ARROW_INSET) / fabsf(away.y));
    kit_sprite sign = {.picture = &scene->art->glow,
                       .at = {SCREEN_WIDTH / 2.0f + away.x * reach, SCREEN_HEIGHT / 2.0f + away.y * reach},
                       .scale = {1.4f, 1.4f},
                       .layer = LAYER_INTERFACE};
    scene_shine(scene, sign, CURSE, 0.8f + 0.2f * wave(scene->clock, 2, 0));
    sign.picture = &scene->art->skull;
    kit_draw(scene->canvas, sign);
}

KEEL_SYSTEM(draw_boss, (batch, Bosses, batch), (service_write, Scene, scene), (resource, Tuning, tuning),
            (read, Run, run))
{
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        const bool winding_up = batch.boss.winding_up[i];
        const float menace =
            winding_up ? 1 - batch.boss.seconds[i] / (tuning->boss.wind_up_seconds + TINY) : 0;
        const bool enraged = is_enraged(batch.health.left[i], batch.health.full[i]);
        draw_king(scene, place, menace, wound_flash(run, batch.health.wounded_tick[i], FLASH_TICKS),
                  enraged ? CINNABAR : CURSE);
        if (winding_up)
            draw_warning(scene, tuning, batch.boss.attack[i], at_height(place.now, 0), batch.boss.aim[i],
                         menace);
        if (!camera_sees(scene->camera, place.now, ARROW_INSET))
            point_off_screen(scene, place.now);
    }
}

KEEL_SYSTEM(draw_bolts, (batch, Bolts, batch), (service_write, Scene, scene), (resource, Tuning, tuning))
{
    const float radius = tuning->boss.bolt_radius;
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        const vec3s heading = glms_vec3_normalize(glms_vec3_sub(place.now, place.before));
        kit_draw(scene->canvas, scene_shadow(scene, place, radius));

        kit_sprite tail = scene_flare(scene, &scene->art->glow,
                                      shifted(place, glms_vec3_scale(heading, -radius)), 5 * radius);
        tail.scale.y /= 2;
        point_along(&tail, heading, 0.5f);
        scene_shine(scene, tail, CURSE, 1);

        /* Nothing may hide what hurts. */
        kit_sprite bolt = scene_flare(scene, &scene->art->bolt, place, 0.8f * radius);
        bolt.layer = LAYER_NUMBERS;
        kit_draw(scene->canvas, bolt);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_boss);
    keel_add_system(builder, KEEL_RENDER, draw_bolts);
}

const keel_module boss_view_module = {.name = "view.boss", .install = install, .needs = "scene"};
