/* What every drawing system needs, in one service, and the ways to put a picture into the world. Each of
 * those gives a sprite, which the caller may change before it draws it. */
#ifndef VIEW_SCENE_H
#define VIEW_SCENE_H

#include "kit/font.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "view/art/art.h"
#include "view/camera.h"
#include "view/view.h"

extern const keel_module scene_module;

/* For the `sets` of systems that draw the field. */
#define DURING_RUN KEEL_IN_MODE(Screen, SCREEN_RUN)

typedef struct Scene {
    kit_canvas *canvas;
    const kit_font *font;
    const Art *art;
    const Camera *camera;
    const Clock *clock;
} Scene;
KEEL_SERVICE(Scene);

/* Where something is, and where it was a tick before. A frame shows it in between. */
typedef struct Place {
    vec3s now, before;
} Place;

/* Of a row, in a batch that has `position` and `previous`. */
#define PLACE_OF(batch, row) ((Place){VECTOR_AT((batch).position, row), VECTOR_AT((batch).previous, row)})

static inline Place fixed_at(vec3s point)
{
    return (Place){point, point};
}

static inline Place shifted(Place place, vec3s offset)
{
    return (Place){glms_vec3_add(place.now, offset), glms_vec3_add(place.before, offset)};
}

/* From 1 in the tick of a wound, down to 0 after that many. */
static inline float wound_flash(const Run *run, uint64_t wounded_tick, int ticks)
{
    return wounded_tick ? fmaxf(1 - (float)(run->ticks - wounded_tick) / (float)ticks, 0) : 0;
}

/* Upright, at its own size, with nearer ones over further. */
kit_sprite scene_figure(const Scene *scene, const kit_picture *picture, Place place);

/* A round picture of that radius: in the air and facing the camera, or flat on the ground beneath. */
kit_sprite scene_flare(const Scene *scene, const kit_picture *picture, Place place, float metres);
kit_sprite scene_decal(const Scene *scene, const kit_picture *picture, Place place, float metres);

/* A soft line. */
kit_sprite scene_streak(const Scene *scene, vec3s from, vec3s to, float pixels, int layer);

/* It is fainter under something higher. */
kit_sprite scene_shadow(const Scene *scene, Place place, float metres);

/* Turns a sprite that points right to point along a direction of length 1, and foreshortens it, though never
 * to less than the part `shortest` of its length. */
void point_along(kit_sprite *sprite, vec3s direction, float shortest);

/* These draw a white picture in a colour, with a strength from 0 to 1: as light, or as paint. */
void scene_shine(Scene *scene, kit_sprite sprite, kit_color color, float strength);
void scene_stain(Scene *scene, kit_sprite sprite, kit_color color, float strength);

#endif
