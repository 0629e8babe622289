/* Projection is a dot product with each of the camera's axes. */
#include "view/camera.h"

#include "simulation/motion.h"
#include "simulation/player.h"

#define SIN_YAW 0.70710678f
#define COS_YAW 0.70710678f
#define SIN_PITCH 0.5f
#define COS_PITCH 0.8660254f

static const float SHAKE_SECONDS = 0.35f;
static const kit_point SHAKE_HERTZ = {17, 23};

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

float depth_of(vec3s point)
{
    return glms_vec3_dot(point, NEARER);
}

bool camera_sees(const Camera *camera, vec3s point, float margin)
{
    kit_point offset = screen_offset(glms_vec3_sub(point, camera->focus));
    return fabsf(offset.x) < SCREEN_WIDTH / 2.0f + margin && fabsf(offset.y) < SCREEN_HEIGHT / 2.0f + margin;
}

static float shake_left(const Camera *camera, const Clock *clock)
{
    return camera->shake_pixels * glm_pow2(waning(clock, camera->shaken, SHAKE_SECONDS));
}

void camera_shake(Camera *camera, const Clock *clock, float pixels)
{
    if (pixels > shake_left(camera, clock)) {
        camera->shaken = clock->now;
        camera->shake_pixels = pixels;
    }
}

KEEL_SYSTEM(follow_player, (service_write, Camera, camera), (service, Clock, clock), (read, Player, player),
            (lookup, Position, positions))
{
    vec3s position;
    if (!find_position(positions, player->entity, &position))
        return;
    const float pixels = clock->still ? 0 : shake_left(camera, clock);
    const kit_point shake = {pixels * wave(clock, SHAKE_HERTZ.x, 0), pixels * wave(clock, SHAKE_HERTZ.y, 0)};
    camera->focus =
        glms_vec3_add(glms_vec3_lerp(player->position, position, clock->fraction), ground_offset_for(shake));
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Camera, .size = sizeof(Camera));
    keel_add_system(builder, KEEL_RENDER, follow_player);
}

const keel_module camera_module = {.name = "camera", .install = install, .needs = "player, clock"};
