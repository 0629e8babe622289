/* Projection is a dot product with each of the camera's axes. */
#include "view/camera.h"

#include "simulation/motion.h"
#include "simulation/player.h"

#define SIN_YAW 0.70710678f
#define COS_YAW 0.70710678f
#define SIN_PITCH 0.5f
#define COS_PITCH 0.8660254f

static const vec3s RIGHT = {{COS_YAW, 0, -SIN_YAW}};
static const vec3s NEARER = {{SIN_YAW, 0, COS_YAW}}; /* along the ground */

kit_point screen_offset(vec3s offset)
{
    float down = glms_vec3_dot(offset, NEARER) * SIN_PITCH - offset.y * COS_PITCH;
    return (kit_point){glms_vec3_dot(offset, RIGHT) * PIXELS_PER_METRE, down * PIXELS_PER_METRE};
}

vec3s ground_offset_for(kit_point offset)
{
    vec3s across = glms_vec3_scale(RIGHT, offset.x / PIXELS_PER_METRE);
    return add_scaled(across, NEARER, offset.y / (PIXELS_PER_METRE * SIN_PITCH));
}

kit_point camera_project(const Camera *camera, vec3s point)
{
    kit_point offset = screen_offset(glms_vec3_sub(point, camera->focus));
    return (kit_point){SCREEN_WIDTH / 2.0f + offset.x, SCREEN_HEIGHT / 2.0f + offset.y};
}

vec3s camera_pick(const Camera *camera, kit_point pixel)
{
    vec3s below_focus = {{camera->focus.x, 0, camera->focus.z}};
    kit_point origin = camera_project(camera, below_focus);
    return glms_vec3_add(below_focus, ground_offset_for((kit_point){pixel.x - origin.x, pixel.y - origin.y}));
}

kit_sprite camera_place(const Camera *camera, const kit_picture *picture, int layer, vec3s position,
                        vec3s previous)
{
    return (kit_sprite){
        .picture = picture,
        .at = camera_project(camera, position),
        .motion = screen_offset(glms_vec3_sub(position, previous)),
        .layer = layer,
        .depth = glms_vec3_dot(position, NEARER),
    };
}

KEEL_SYSTEM(follow_player, (service_write, Camera, camera), (read, Player, player),
            (lookup, Position, positions), (frame, frame))
{
    Position at;
    if (keel_read(positions, player->entity, Position, &at))
        camera->focus = glms_vec3_lerp(player->position, (vec3s){{at.x, at.y, at.z}}, frame->fraction);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Camera, .size = sizeof(Camera));
    keel_add_system(builder, KEEL_RENDER, follow_player);
}

const keel_module camera_module = {"camera", install, "player"};
