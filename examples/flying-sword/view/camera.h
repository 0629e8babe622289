/* An orthographic camera that follows the player, turned 45 degrees and looking 30 degrees down. */
#ifndef VIEW_CAMERA_H
#define VIEW_CAMERA_H

#include "kit/image.h"
#include "view/clock.h"

#include <keel/game/math.h>

enum {
    SCREEN_WIDTH = 1280,
    SCREEN_HEIGHT = 720,
};

#define PIXELS_PER_METRE 52.0f

extern const keel_module camera_module;

typedef struct Camera {
    vec3s focus; /* the point at the centre of the screen */
    Moment shaken;
    float shake_pixels;
} Camera;
KEEL_SERVICE(Camera);

/* How an offset in the world looks on the screen. */
kit_point screen_offset(vec3s offset);

/* The offset along the ground that looks like this one. */
vec3s ground_offset_for(kit_point offset);

kit_point camera_project(const Camera *camera, vec3s point);

/* The point on the ground that is seen at this pixel. */
vec3s camera_pick(const Camera *camera, kit_point pixel);

/* Higher is nearer. */
float depth_of(vec3s point);

/* Whether the point is on the screen, or within that many pixels of it. */
bool camera_sees(const Camera *camera, vec3s point, float margin);

/* A shake dies away in a moment, and a weaker one does not cut a stronger one short. */
void camera_shake(Camera *camera, const Clock *clock, float pixels);

#endif
