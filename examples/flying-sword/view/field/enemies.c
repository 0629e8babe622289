/* Every enemy but the boss. One system draws their bodies, and a small one for each further component adds
 * what that component means. There may be 20,000, so each asks first whether the camera can see it. */
#include "simulation/enemies.h"

#include "simulation/boss.h"
#include "simulation/elements.h"
#include "simulation/player.h"
#include "view/scene.h"

enum {
    FLASH_TICKS = 8,
    CHEVRONS = 7,
};

static const uint64_t POSE_TICKS[ENEMY_BOSS] = {5, 9, 14, 10};
static const float SIGHT_MARGIN = 110;
static const float RUSHING_LEAN = 0.3f;
static const float BAR_WIDTH = 56;
static const float BAR_RISE = 68;

KEEL_QUERY(Bodies, (read, Enemy, enemy), (without, Boss), (read, keel_collider, body), (read, Health, health),
           (read, Position, position), (read, Previous, previous), (optional_read, Charge, charge),
           (optional_read, Chilled, chilled), (optional_read, Empowered, empowered));
KEEL_QUERY(Chargers, (read, Charge, charge), (read, keel_collider, body), (read, Position, position),
           (read, Previous, previous));
KEEL_QUERY(Wraiths, (read, Aura, aura), (read, Health, health), (read, Position, position),
           (read, Previous, previous));
KEEL_QUERY(Burning, (read, Marked, marked), (without, Boss), (read, keel_collider, body),
           (read, Position, position), (read, Previous, previous));

static void pose_golem(Scene *scene, kit_sprite *figure, const Charge *charge)
{
    const float across = screen_offset(charge->direction).x / PIXELS_PER_METRE;
    if (charge->step == CHARGE_WINDING_UP) {
        figure->picture = &scene->art->rearing_golem;
        figure->at.x += 2 * wave(scene->clock, 14, 0);
        figure->tint = kit_color_mix(WHITE, FLAME, 0.25f);
    } else if (charge->step == CHARGE_RUSHING) {
        figure->rotation = RUSHING_LEAN * across;
    } else if (charge->step == CHARGE_RESTING) {
        figure->picture = &scene->art->enemies[ENEMY_GOLEM][0];
        figure->tint = MIST;
    }
}

static void draw_frost(Scene *scene, kit_sprite figure, Place place, float radius)
{
    scene_shine(scene, figure, AZURE, 0.4f);
    kit_sprite ice = scene_decal(scene, &scene->art->ice, place, radius);
    ice.scale.y = ice.scale.x;
    ice.layer = LAYER_FIGURES;
    ice.key = figure.key;
    kit_draw(scene->canvas, ice);
}

KEEL_SYSTEM(draw_enemies, (batch, Bodies, batch), (service_write, Scene, scene), (read, Player, player),
            (read, Run, run))
{
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        const EnemyKind kind = batch.enemy.kind[i];
        if (kind >= ENEMY_BOSS || !camera_sees(scene->camera, place.now, SIGHT_MARGIN))
            continue;
        const float radius = batch.body.radius[i];
        kit_draw(scene->canvas, scene_shadow(scene, place, 1.15f * radius));
        if (batch.empowered.seconds)
            scene_shine(scene, scene_decal(scene, &scene->art->shock, place, 1.4f * radius), CURSE, 0.6f);

        /* Its index puts each one out of step with the others. */
        const size_t pose = (run->ticks / POSE_TICKS[kind] + keel_index(batch.entities[i])) % POSES;
        kit_sprite figure = scene_figure(scene, &scene->art->enemies[kind][pose], place);
        figure.scale.x = screen_offset(ground_offset(place.now, player->position)).x < 0 ? -1 : 1;
        figure.key = batch.entities[i];
        figure.tint = batch.chilled.seconds ? ICE : WHITE;
        if (batch.charge)
            pose_golem(scene, &figure, &batch.charge[i]);
        kit_draw(scene->canvas, figure);
        if (batch.chilled.seconds)
            draw_frost(scene, figure, place, radius);

        /* Adding its own light to it whitens a figure. The tough are cut so often that theirs must be faint.
         */
        const float flash = wound_flash(run, batch.health.wounded_tick[i], FLASH_TICKS);
        scene_shine(scene, figure, WHITE, kind < ENEMY_GOLEM ? flash : 0.45f * flash);
    }
}

/* The lane that a golem will charge down. Its chevrons light up in turn, and the last means now. */
static void draw_lane(Scene *scene, vec3s start, vec3s path, float radius, float progress)
{
    const vec3s ahead = glms_vec3_scale_as(path, radius);
    const vec3s aside = sideways(ahead);
    for (int side = -1; side <= 1; side += 2) {
        const vec3s edge = add_scaled(start, aside, (float)side);
        scene_stain(scene, scene_streak(scene, edge, glms_vec3_add(edge, path), 2.5f, LAYER_WARNINGS),
                    CINNABAR, 0.8f);
        for (int i = 1; i <= CHEVRONS; i++) {
            const float along = (float)i / CHEVRONS;
            const vec3s point = add_scaled(start, path, along);
            const vec3s wing = add_scaled(glms_vec3_sub(point, ahead), aside, 0.75f * (float)side);
            const bool lit = along <= progress + 1.0f / CHEVRONS;
            scene_stain(scene, scene_streak(scene, wing, point, lit ? 6 : 3, LAYER_WARNINGS),
                        lit ? FLAME : CINNABAR, lit ? 0.95f : 0.45f);
        }
    }
    const vec3s end = glms_vec3_add(start, path);
    const kit_point across = screen_offset(aside);
    scene_stain(scene, scene_streak(scene, start, end, 1.4f * hypotf(across.x, across.y), LAYER_MARKS),
                CINNABAR, 0.12f + 0.2f * progress);
}

KEEL_SYSTEM(draw_charges, (batch, Chargers, batch), (service_write, Scene, scene), (resource, Tuning, tuning))
{
    const float length = tuning->charge.speed * tuning->charge.seconds;
    KEEL_ROWS(i, batch) {
        const Charge *charge = &batch.charge[i];
        const Place place = PLACE_OF(batch, i);
        if (charge->step == CHARGE_WINDING_UP) {
            const float progress = 1 - charge->seconds / (tuning->charge.wind_up_seconds + TINY);
            draw_lane(scene, at_height(place.now, 0), glms_vec3_scale(charge->direction, length),
                      batch.body.radius[i], progress);
            scene_shine(scene, scene_flare(scene, &scene->art->glow, place, 1.6f), FLAME, progress);
        } else if (charge->step == CHARGE_RUSHING) {
            kit_sprite wake = scene_flare(scene, &scene->art->glow,
                                          shifted(place, glms_vec3_scale(charge->direction, -1.5f)), 3);
            wake.scale.y /= 2;
            wake.layer = LAYER_WARNINGS;
            point_along(&wake, charge->direction, 0);
            scene_shine(scene, wake, FLAME, 0.9f);
        }
    }
}

static void draw_health_bar(Scene *scene, Place place, float share)
{
    kit_sprite bar = scene_figure(scene, kit_canvas_square(scene->canvas), place);
    bar.layer = LAYER_NUMBERS;
    bar.at.y -= BAR_RISE;
    bar.scale = (kit_point){BAR_WIDTH + 2, 6};
    scene_stain(scene, bar, INK, 1);
    bar.at.x -= BAR_WIDTH * (1 - share) / 2;
    bar.scale = (kit_point){BAR_WIDTH * share, 4};
    scene_stain(scene, bar, CURSE, 1);
}

KEEL_SYSTEM(draw_auras, (batch, Wraiths, batch), (service_write, Scene, scene), (resource, Tuning, tuning))
{
    const Art *art = scene->art;
    const float radius = tuning->aura.radius;
    KEEL_ROWS(i, batch) {
        const Place place = PLACE_OF(batch, i);
        if (!camera_sees(scene->camera, place.now, radius * PIXELS_PER_METRE))
            continue;
        const float pulse = 1 - batch.aura.seconds[i] / (tuning->aura.pulse_seconds + TINY);
        scene_shine(scene, scene_decal(scene, &art->hoop, place, radius), CURSE, 0.4f);
        scene_shine(scene, scene_decal(scene, &art->shock, place, radius * sqrtf(fmaxf(pulse, 0))), CURSE,
                    0.4f * (1 - pulse * pulse));
        draw_health_bar(scene, place, (float)batch.health.left[i] / (float)batch.health.full[i]);
    }
}

/* A mark swells as its fuse burns down. */
KEEL_SYSTEM(draw_fire_marks, (batch, Burning, batch), (service_write, Scene, scene),
            (resource, Tuning, tuning))
{
    KEEL_ROWS(i, batch) {
        const Place place =
            shifted(PLACE_OF(batch, i), glms_vec3_scale(UPWARDS, batch.body.radius[i] + 0.5f));
        const float burnt = 1 - batch.marked.seconds[i] / (tuning->fire.fuse_seconds + TINY);
        kit_draw(scene->canvas, scene_flare(scene, &scene->art->fire_mark, place, 0.24f + 0.14f * burnt));
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_enemies);
    keel_add_system(builder, KEEL_RENDER, draw_charges);
    keel_add_system(builder, KEEL_RENDER, draw_auras);
    keel_add_system(builder, KEEL_RENDER, draw_fire_marks);
}

const keel_module enemy_view_module = {.name = "view.enemies", .install = install, .needs = "scene"};
