/* A game with transforms, and a reference for poses that shares no arithmetic with the module. */
#ifndef TESTS_TRANSFORMS_SCENE_H
#define TESTS_TRANSFORMS_SCENE_H

#include "../modules/fixture.h"

#include <keel/modules/transform.h>

extern keel_world *world;
extern const keel_links *hierarchy;

void build_scene(uint32_t threads);
void start_scene(void);
/* Both of those, on one thread. */
void open_scene(void);

/* The three axes and then the origin. A 2D pose has the identity for z. */
typedef struct frame {
    double columns[4][3];
} frame;

/* Whether the module should give the entity a pose of that sort. */
bool is_posed(keel_entity entity, bool deep);
/* From the transforms and links as they are, with libm and in double precision. */
frame reference(keel_entity entity, bool deep);
frame current_of(keel_entity entity, bool deep);
frame previous_of(keel_entity entity, bool deep);
/* The largest difference between their numbers, as a share of the largest number. */
double gap(frame a, frame b);
#define assert_near(a, b) cr_assert_lt(gap(a, b), 1e-4, "they differ by %g", gap(a, b))

typedef enum scaling {
    ANY_SCALE,
    EVEN_SCALE, /* the same size on each axis, mirrored or not */
} scaling;

/* Sets a random transform, with the same bits on every platform. */
void scramble(test_dice *dice, keel_entity entity, bool deep, scaling scaling);
keel_entity spawn_at(keel_entity parent, float x, float y);
bool is_at(frame pose, double x, double y);

#endif
