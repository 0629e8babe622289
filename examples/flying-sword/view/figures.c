/* The player, the enemies and the swords, each over a shadow that shows where it is and how high. */
#include "view/view.h"

#include "simulation/combat.h"
#include "simulation/enemies.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/swords.h"
#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

enum {
    FLASH_TICKS = 10,
    STRIDE_TICKS = 7, /* that the player holds a pose */
};

static const uint64_t POSE_TICKS[ENEMY_KINDS] = {5, 9, 14, 9, 14};
static const float SHADOW_FADE = 0.45f;
static const float SHADOW_FADE_PER_METRE = 0.08f;
static const float SEAL_METRES = 1.5f;
static const float SEAL_FADE = 0.65f;
static const float LIGHT_METRES = 6;
static const float LIGHT_FADE = 0.8f;
static const float MARKER_METRES = 0.3f;
static const float SWORD_SHADOW_WIDTH = 0.09f;
static const float SHORTEST_SWORD = 0.6f; /* of its length, when it points at the camera */

KEEL_QUERY(Players, (with, Cultivator), (read, Position, position), (read, Previous, previous),
           (read, Health, health));
KEEL_QUERY(Enemies, (read, Enemy, enemy), (read, keel_collider, body), (read, Position, position),
           (read, Previous, previous), (read, Health, health));
KEEL_QUERY(Swords, (read, Sword, sword), (read, Position, position), (read, Previous, previous));

/* A round picture, laid flat on the ground under something. The camera's pitch halves its height. */
static kit_sprite lay_flat(const Camera *camera, const kit_picture *picture, float scale, vec3s position,
                           vec3s previous)
{
    position.y = 0;
    previous.y = 0;
    kit_sprite sprite = camera_place(camera, picture, LAYER_MARKS, position, previous);
    sprite.scale = (kit_point){scale, scale / 2};
    return sprite;
}

static kit_sprite shadow_of(const Camera *camera, const Art *art, float radius, vec3s position,
                            vec3s previous)
{
    kit_sprite shadow =
        lay_flat(camera, &art->disc, radius * PIXELS_PER_METRE / DISC_RADIUS, position, previous);
    shadow.layer = LAYER_SHADOWS;
    shadow.tint = WITH_ALPHA(0, KIT_FULL);
    shadow.fade = SHADOW_FADE + SHADOW_FADE_PER_METRE * position.y;
    return shadow;
}

static void draw_light(kit_canvas *canvas, kit_sprite sprite, kit_color color, float fade)
{
    sprite.glows = true;
    sprite.tint = color;
    sprite.fade = fade;
    kit_draw(canvas, sprite);
}

/* 1 in the tick of a wound, falling to 0. */
static float flash(uint64_t wounded_tick, uint64_t tick)
{
    return wounded_tick ? fmaxf(1 - (float)(tick - wounded_tick) / FLASH_TICKS, 0) : 0;
}

static kit_point facing(vec3s direction)
{
    return (kit_point){screen_offset(direction).x < -1 ? -1 : 1, 1};
}

KEEL_SYSTEM(draw_player, (batch, Players, batch), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art), (resource, Tuning, tuning),
            (read, Player, player), (read, Run, run))
{
    const float disc_metre = PIXELS_PER_METRE / DISC_RADIUS;
    const float seal_metre = PIXELS_PER_METRE / SEAL_RADIUS;
    KEEL_ROWS(i, batch) {
        vec3s position = VECTOR_AT(batch.position, i);
        vec3s previous = VECTOR_AT(batch.previous, i);
        vec3s destination = player->destination;
        draw_light(canvas, lay_flat(camera, &art->glow, LIGHT_METRES * disc_metre, position, previous), JADE,
                   LIGHT_FADE);
        draw_light(canvas, lay_flat(camera, &art->seal, SEAL_METRES * seal_metre, position, previous), JADE,
                   SEAL_FADE);
        if (player->has_destination)
            draw_light(canvas,
                       lay_flat(camera, &art->ring, MARKER_METRES * disc_metre, destination, destination),
                       GOLD, 0);
        kit_draw(canvas, shadow_of(camera, art, tuning->player.radius, position, previous));

        size_t pose = glms_vec3_eqv(position, previous) ? 0 : run->ticks / STRIDE_TICKS % POSES;
        kit_sprite figure = camera_place(camera, &art->cultivator[pose], LAYER_FIGURES, position, previous);
        figure.scale = facing(player->facing);
        figure.key = batch.entities[i];
        figure.tint = flash(batch.health.wounded_tick[i], run->ticks) > 0 ? CINNABAR : WHITE;
        kit_draw(canvas, figure);
    }
}

KEEL_SYSTEM(draw_enemies, (batch, Enemies, batch), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art), (read, Player, player), (read, Run, run))
{
    KEEL_ROWS(i, batch) {
        vec3s position = VECTOR_AT(batch.position, i);
        vec3s previous = VECTOR_AT(batch.previous, i);
        kit_draw(canvas, shadow_of(camera, art, batch.body.radius[i], position, previous));

        /* Its index puts each one out of step with the others. */
        EnemyKind kind = batch.enemy.kind[i];
        size_t pose = (run->ticks / POSE_TICKS[kind] + keel_index(batch.entities[i])) % POSES;
        kit_sprite figure =
            camera_place(camera, &art->enemies[kind][pose], LAYER_FIGURES, position, previous);
        figure.scale = facing(ground_offset(position, player->position));
        figure.key = batch.entities[i];
        kit_draw(canvas, figure);

        float brightness = flash(batch.health.wounded_tick[i], run->ticks);
        if (brightness > 0)
            draw_light(canvas, figure, WHITE, 1 - brightness);
    }
}

/* Turns a sprite that points right to point along a direction, and foreshortens it. */
static void aim(kit_sprite *sprite, vec3s direction, float shortest)
{
    kit_point seen = screen_offset(direction);
    sprite->rotation = atan2f(seen.y, seen.x);
    sprite->scale.x *= fmaxf(hypotf(seen.x, seen.y) / PIXELS_PER_METRE, shortest);
}

KEEL_SYSTEM(draw_swords, (batch, Swords, batch), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art))
{
    KEEL_ROWS(i, batch) {
        vec3s position = VECTOR_AT(batch.position, i);
        vec3s previous = VECTOR_AT(batch.previous, i);
        vec3s direction = batch.sword.heading[i];

        kit_sprite shadow =
            shadow_of(camera, art, art->sword.bounds.width / 2 / PIXELS_PER_METRE, position, previous);
        shadow.scale.y = SWORD_SHADOW_WIDTH;
        aim(&shadow, (vec3s){{direction.x, 0, direction.z}}, SWORD_SHADOW_WIDTH);
        kit_draw(canvas, shadow);

        kit_sprite sword = camera_place(camera, &art->sword, LAYER_FIGURES, position, previous);
        sword.scale = (kit_point){1, 1};
        sword.key = batch.entities[i];
        aim(&sword, direction, SHORTEST_SWORD);
        kit_draw(canvas, sword);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_player);
    keel_add_system(builder, KEEL_RENDER, draw_enemies);
    keel_add_system(builder, KEEL_RENDER, draw_swords);
}

const keel_module figures_module = {"figures", install, "camera, art"};
