#include "scene.h"

void build_index(uint32_t threads, uint32_t dimensions)
{
    build_on(threads, &keel_core_module);
    keel_add_spatial(builder, .position = KEEL_TYPE(Position), .fields = dimensions == 2 ? "x, y" : NULL);
}

float random_unit(test_dice *dice)
{
    return (float)dice_below(dice, 1 << 24) / (1 << 24);
}

static float random_coordinate(test_dice *dice, layout layout, uint32_t heap_number, float scale)
{
    static const float heaps[] = {0, 9, -700, 3e6f};
    float spread = random_unit(dice) - 0.5f;
    switch (layout) {
    case LAYOUT_LATTICE:
        return floorf(spread * 30);
    case LAYOUT_CLUSTERS:
        return heaps[heap_number] + (spread * 6);
    case LAYOUT_SCALES:
        return spread * scale;
    case LAYOUT_DISTANT:
        return -8e6f + (spread * 50);
    case LAYOUT_PILE:
        return (float)(heap_number % 3) * 5;
    default:
        return spread * 50;
    }
}

static float random_size(test_dice *dice, layout layout, float scale)
{
    float size = random_unit(dice);
    switch (layout) {
    case LAYOUT_LATTICE:
        return floorf(size * 3) / 2;
    case LAYOUT_CLUSTERS:
        return size / 8;
    case LAYOUT_SCALES:
        return size * scale / 16;
    case LAYOUT_WALLS:
        return dice_one_in(dice, 300) ? size * 1e9f : dice_one_in(dice, 6) ? size * 60 : size / 4;
    default:
        return size;
    }
}

body random_body(test_dice *dice, layout layout)
{
    body made = {0};
    uint32_t heap_number = dice_below(dice, 4);
    float scale = ldexpf(1, (int)dice_below(dice, 120) - 70);
    uint32_t shape = layout == LAYOUT_SPHERES ? 1 : dice_below(dice, 4);
    bool offset = layout != LAYOUT_SCALES && layout != LAYOUT_PILE && dice_one_in(dice, 4);
    made.collider.radius = shape & 1 ? random_size(dice, layout, scale) : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        made.position.raw[axis] = random_coordinate(dice, layout, heap_number, scale);
        made.collider.half_size.raw[axis] = shape & 2 ? random_size(dice, layout, scale) : 0;
        made.collider.offset.raw[axis] = offset ? (float)dice_below(dice, 3) - 1 : 0;
    }
    made.collider.layers = dice_one_in(dice, 5) ? dice_below(dice, 16) : 2;
    return made;
}

void store_body(const body *body)
{
    keel_world *world = keel_game_world(game);
    keel_set(world, body->entity, Position, body->position.x, body->position.y, body->position.z);
    keel_set_from(world, body->entity, keel_collider, &body->collider);
}

void spawn_body(body *body)
{
    body->entity = keel_spawn(keel_game_world(game), KEEL_DEFAULT(Position));
    store_body(body);
}

keel_spatial_hit expected_hit(const body *body, uint32_t dimensions)
{
    keel_spatial_hit hit = {.entity = body->entity,
                            .radius = body->collider.radius,
                            .layers = body->collider.layers ? body->collider.layers : 1};
    for (size_t axis = 0; axis < dimensions; axis++) {
        hit.centre.raw[axis] = body->position.raw[axis] + body->collider.offset.raw[axis];
        hit.half_size.raw[axis] = body->collider.half_size.raw[axis];
    }
    return hit;
}

static float squared_gap(const keel_spatial_hit *a, const keel_spatial_hit *b)
{
    float sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float apart = fabsf(a->centre.raw[axis] - b->centre.raw[axis]);
        float gap = apart - (a->half_size.raw[axis] + b->half_size.raw[axis]);
        if (gap > 0)
            sum += gap * gap;
    }
    return sum;
}

bool shapes_overlap(const keel_spatial_hit *a, const keel_spatial_hit *b)
{
    return squared_gap(a, b) <= (a->radius + b->radius) * (a->radius + b->radius);
}

float distance_to(const keel_spatial_hit *body, vec3s point)
{
    return keel_maxf(0, sqrtf(squared_gap(body, &(keel_spatial_hit){.centre = point})) - body->radius);
}
