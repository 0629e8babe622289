/* Scenes of bodies, and their shapes worked out with no index. */
#ifndef TESTS_SPATIAL_SCENE_H
#define TESTS_SPATIAL_SCENE_H

#include "../modules/fixture.h"

#include <keel/modules/spatial.h>

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z), toggleable);

/* A fresh `builder` with an index over that many of Position's fields. */
void build_index(uint32_t threads, uint32_t dimensions);

#define place(x, y, z, ...) \
    keel_spawn(keel_game_world(game), KEEL_VALUE(Position, x, y, z), KEEL_VALUE(keel_collider, __VA_ARGS__))

/* Ways to spoil a grid. */
typedef enum layout {
    LAYOUT_EVEN,
    LAYOUT_SPHERES,
    LAYOUT_LATTICE,  /* whole numbers, so that many bodies just touch and many distances tie */
    LAYOUT_CLUSTERS, /* heaps, far apart */
    LAYOUT_SCALES,   /* places and sizes from 2^-70 to 2^50 */
    LAYOUT_WALLS,    /* long, thin boxes and a few giants */
    LAYOUT_DISTANT,  /* where floats are as coarse as the bodies */
    LAYOUT_PILE,     /* on three spots */
    LAYOUT_COUNT,
} layout;

typedef struct body {
    keel_entity entity;
    vec3s position;
    keel_collider collider;
} body;

/* From 0 to 1. */
float random_unit(test_dice *dice);
/* It has a z even in two dimensions, and no entity. */
body random_body(test_dice *dice, layout layout);
void store_body(const body *body);
void spawn_body(body *body);

/* What a query should say of it. */
keel_spatial_hit expected_hit(const body *body, uint32_t dimensions);
bool shapes_overlap(const keel_spatial_hit *a, const keel_spatial_hit *b);
float distance_to(const keel_spatial_hit *body, vec3s point);

#endif
