/* An orthographic camera that follows the player, turned 45 degrees and looking 30 degrees down. */
#ifndef VIEW_CAMERA_H
#define VIEW_CAMERA_H

#include "kit/canvas.h"

#include <keel/game/math.h>

enum {
    SCREEN_WIDTH = 1280,
    SCREEN_HEIGHT = 720,
};

#define PIXELS_PER_METRE 52.0f

extern const keel_module camera_module;

typedef struct Camera {
    vec3s focus; /* the point at the centre of the screen */
} Camera;
KEEL_SERVICE(Camera);

/* How an offset in the world looks on the screen. */
kit_point screen_offset(vec3s offset);

/* The offset along the ground that looks like this one. */
vec3s ground_offset_for(kit_point offset);

kit_point camera_project(const Camera *camera, vec3s point);

/* The point on the ground that is seen at this pixel. */
vec3s camera_pick(const Camera *camera, kit_point pixel);

/* A sprite for something that moved from `previous` to `position` in the latest tick, with nearer ones over
 * further. */
kit_sprite camera_place(const Camera *camera, const kit_picture *picture, int layer, vec3s position,
                        vec3s previous);

#endif
