/* From metres to sprites. */
#include "view/scene.h"

static const float SHADOW_FADE = 0.42f;
static const float SHADOW_FADE_PER_METRE = 0.09f;

kit_sprite scene_figure(const Scene *scene, const kit_picture *picture, Place place)
{
    const vec3s moved = scene->clock->still ? glms_vec3_zero() : glms_vec3_sub(place.now, place.before);
    return (kit_sprite){.picture = picture,
                        .at = camera_project(scene->camera, place.now),
                        .motion = screen_offset(moved),
                        .scale = {1, 1},
                        .layer = LAYER_FIGURES,
                        .depth = depth_of(place.now)};
}

kit_sprite scene_flare(const Scene *scene, const kit_picture *picture, Place place, float metres)
{
    kit_sprite flare = scene_figure(scene, picture, place);
    flare.scale = scale_to_radius(picture, metres * PIXELS_PER_METRE);
    flare.layer = LAYER_EFFECTS;
    return flare;
}

/* The camera's pitch halves its height. */
kit_sprite scene_decal(const Scene *scene, const kit_picture *picture, Place place, float metres)
{
    const Place beneath = {at_height(place.now, 0), at_height(place.before, 0)};
    kit_sprite decal = scene_flare(scene, picture, beneath, metres);
    decal.scale.y /= 2;
    decal.layer = LAYER_MARKS;
    return decal;
}

kit_sprite scene_streak(const Scene *scene, vec3s from, vec3s to, float pixels, int layer)
{
    const kit_point span = screen_offset(glms_vec3_sub(to, from));
    return (kit_sprite){.picture = &scene->art->streak,
                        .at = camera_project(scene->camera, from),
                        .scale = {hypotf(span.x, span.y), fmaxf(pixels, TINY) / STREAK_WIDTH},
                        .rotation = atan2f(span.y, span.x),
                        .layer = layer};
}

kit_sprite scene_shadow(const Scene *scene, Place place, float metres)
{
    kit_sprite shadow = scene_decal(scene, &scene->art->blot, place, metres);
    shadow.layer = LAYER_SHADOWS;
    shadow.tint = BLACK;
    shadow.fade = SHADOW_FADE + SHADOW_FADE_PER_METRE * place.now.y;
    return shadow;
}

void point_along(kit_sprite *sprite, vec3s direction, float shortest)
{
    const kit_point seen = screen_offset(direction);
    sprite->rotation = atan2f(seen.y, seen.x);
    sprite->scale.x *= fmaxf(hypotf(seen.x, seen.y) / PIXELS_PER_METRE, shortest);
}

void scene_shine(Scene *scene, kit_sprite sprite, kit_color color, float strength)
{
    sprite.glows = true;
    scene_stain(scene, sprite, color, strength);
}

void scene_stain(Scene *scene, kit_sprite sprite, kit_color color, float strength)
{
    sprite.tint = color;
    sprite.fade = 1 - strength;
    if (strength > 0)
        kit_draw(scene->canvas, sprite);
}

KEEL_SERVICE_INIT(init_scene, Scene, scene, (service_write, kit_canvas, canvas), (service, kit_font, font),
                  (service, Art, art), (service, Camera, camera), (service, Clock, clock))
{
    *scene = (Scene){canvas, font, art, camera, clock};
    return true;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Scene, .size = sizeof(Scene), .init = KEEL_FUNCTION(init_scene));
}

const keel_module scene_module = {.name = "scene", .install = install, .needs = "art, camera, kit.font"};
