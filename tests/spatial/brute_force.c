/* Every query, in random scenes of every layout, against a look at each body in turn. */
#include "scene.h"

#include <cglm/struct.h>

TestSuite(brute_force, .fini = tear_down);

enum {
    MOST_BODIES = 1500,
    SEARCH_STEPS = 90
};

static test_dice dice;
static uint32_t dimensions;
static keel_spatial_hit bodies[MOST_BODIES]; /* by handle */
static size_t body_count;
static keel_spatial_hit expected[MOST_BODIES];
static keel_spatial_hit hits[MOST_BODIES];
static keel_spatial_hit some[MOST_BODIES];

/* Criterion's assertions are too slow for inner loops. */
#define check(condition)                                                                          \
    do {                                                                                          \
        if (!(condition))                                                                         \
            cr_assert_fail("%s: %zu bodies, %u dimensions, dice at %llx", #condition, body_count, \
                           dimensions, (unsigned long long)dice.state);                           \
    } while (0)

/* A shape that is like the scene's own, with random filters. `flat` is what it comes to. */
typedef struct probe {
    keel_overlap_desc desc;
    keel_spatial_hit flat;
    layout layout;
} probe;

static probe random_probe(layout layout)
{
    body shape = random_body(&dice, dice_one_in(&dice, 10) ? LAYOUT_CLUSTERS : layout);
    if (dice_one_in(&dice, 3))
        shape.collider.radius *= 10;
    keel_spatial_hit solid = expected_hit(&shape, 3);
    probe made = {
        {solid.centre, solid.radius, solid.half_size, 0, 0}, expected_hit(&shape, dimensions), layout};
    if (dice_one_in(&dice, 3))
        made.desc.layers = dice_below(&dice, 16);
    if (body_count && dice_one_in(&dice, 3)) {
        const keel_spatial_hit *self = &bodies[dice_below(&dice, (uint32_t)body_count)];
        made.desc.ignore = self->entity;
        made.desc.centre = made.flat.centre = self->centre;
    }
    return made;
}

static bool passes(const probe *probe, const keel_spatial_hit *body)
{
    return body->entity != probe->desc.ignore && (!probe->desc.layers || (body->layers & probe->desc.layers));
}

static int by_handle(const void *left, const void *right)
{
    const keel_spatial_hit *a = left;
    const keel_spatial_hit *b = right;
    return (a->entity > b->entity) - (a->entity < b->entity);
}

static int by_distance(const void *left, const void *right)
{
    const keel_spatial_hit *a = left;
    const keel_spatial_hit *b = right;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance)
                                      : by_handle(a, b);
}

static bool same_hits(const void *a, const void *b, size_t count)
{
    return memcmp(a, b, count * sizeof(keel_spatial_hit)) == 0;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* `ask` returns how many hits it has checked. */
static void in_every_scene(int queries, size_t (*ask)(const probe *probe))
{
    static const size_t counts[] = {0, 1, 9, 150, MOST_BODIES};
    for (uint32_t scene = 0; scene < 2 * LAYOUT_COUNT; scene++) {
        size_t checked = 0;
        layout layout = scene / 2;
        dimensions = 2 + (scene % 2);
        build_index(1, dimensions);
        start();
        body_count = 0;
        for (size_t round = 0; round < sizeof counts / sizeof *counts; round++) {
            for (; body_count < counts[round]; body_count++) {
                body body = random_body(&dice, layout);
                spawn_body(&body);
                bodies[body_count] = expected_hit(&body, dimensions);
            }
            run_ticks(1);
            for (int query = 0; query < queries; query++) {
                probe probe = random_probe(layout);
                checked += ask(&probe);
            }
        }
        cr_assert_gt(checked, 20, "scene %u has too few hits to tell", scene);
    }
}

static bool append_hit(const keel_spatial_hit *hit, void *count)
{
    some[(*(size_t *)count)++] = *hit;
    return true;
}

static size_t ask_overlap(const probe *probe)
{
    const keel_spatial *spatial = keel_game_spatial(game);
    size_t count = 0;
    for (size_t at = 0; at < body_count; at++)
        if (passes(probe, &bodies[at]) && shapes_overlap(&bodies[at], &probe->flat))
            expected[count++] = bodies[at];
    check(keel_spatial_overlap(spatial, &probe->desc, hits, MOST_BODIES) == count);

    size_t cap = dice_below(&dice, 12);
    check(keel_spatial_overlap(spatial, &probe->desc, some, cap) == least(cap, count));
    check(same_hits(some, hits, least(cap, count)));
    size_t visited = 0;
    check(keel_spatial_visit(spatial, &probe->desc, append_hit, &visited) == count);
    check(visited == count && same_hits(some, hits, count));

    qsort(hits, count, sizeof *hits, by_handle);
    check(same_hits(hits, expected, count));
    return count;
}

Test(brute_force, overlaps_agree)
{
    in_every_scene(400, ask_overlap);
}

static size_t ask_nearest(const probe *probe)
{
    float range = dice_one_in(&dice, 2) ? probe->desc.radius * 4 : 0;
    size_t wanted = dice_one_in(&dice, 20) ? MOST_BODIES : 1 + dice_below(&dice, 9);
    size_t count = 0;
    for (size_t at = 0; at < body_count; at++) {
        expected[count] = bodies[at];
        expected[count].distance = distance_to(&bodies[at], probe->flat.centre);
        count += passes(probe, &bodies[at]) && (range == 0 || expected[count].distance <= range);
    }
    qsort(expected, count, sizeof *expected, by_distance);
    count = least(count, wanted);
    check(keel_nearest(keel_game_spatial(game), hits, wanted, probe->desc.centre, range, probe->desc.layers,
                       probe->desc.ignore) == count);
    check(same_hits(hits, expected, count));
    return count;
}

Test(brute_force, nearest_bodies_agree)
{
    in_every_scene(200, ask_nearest);
}

/* The signed distance between the body and the sphere at that time, which is convex in time. */
static double clearance(const keel_sweep_desc *path, const keel_spatial_hit *body, double time)
{
    double outside = 0;
    double inside = -INFINITY;
    for (size_t axis = 0; axis < dimensions; axis++) {
        double from = path->from.raw[axis];
        double at = (from - body->centre.raw[axis]) + ((path->to.raw[axis] - from) * time);
        double gap = fabs(at) - body->half_size.raw[axis];
        outside += gap > 0 ? gap * gap : 0;
        inside = gap > inside ? gap : inside;
    }
    return (inside < 0 ? inside : sqrt(outside)) - body->radius - path->radius;
}

static double least_clearance(const keel_sweep_desc *path, const keel_spatial_hit *body, double until)
{
    double low = 0;
    double high = until;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double third = (high - low) / 3;
        if (clearance(path, body, low + third) < clearance(path, body, high - third))
            high -= third;
        else
            low += third;
    }
    return clearance(path, body, low);
}

/* A miss never dips into the body. A hit touches it at its fraction, and has not dipped into it before. */
static void check_against_path(const probe *probe, const keel_sweep_desc *path, const keel_spatial_hit *body,
                               const keel_spatial_hit *hit)
{
    double length = 0;
    for (size_t axis = 0; axis < dimensions; axis++)
        length = hypot(length, (double)path->to.raw[axis] - path->from.raw[axis]);
    double at_start = clearance(path, body, 0);
    double size = body->radius + path->radius + glms_vec3_max(body->half_size);
    double tolerance = (1e-12 * (length + size + fabs(at_start))) + 1e-18;
    if (!hit) {
        check(!passes(probe, body) || at_start > length || least_clearance(path, body, 1) > -tolerance);
        return;
    }
    double rounding = 2e-7 * hit->fraction * length;
    check(passes(probe, body) && hit->fraction >= 0 && hit->fraction <= 1);
    check(clearance(path, body, hit->fraction) <= tolerance + rounding);
    check(hit->fraction == 0 || least_clearance(path, body, hit->fraction) >= -tolerance - rounding);
    check(fabs(hit->distance - (hit->fraction * length)) <= tolerance + rounding);
    keel_spatial_hit shape = *hit;
    shape.distance = shape.fraction = 0;
    check(same_hits(&shape, body, 1));
}

static size_t ask_sweep(const probe *probe)
{
    const keel_spatial *spatial = keel_game_spatial(game);
    keel_sweep_desc path = {probe->desc.centre, random_probe(probe->layout).desc.centre, probe->desc.radius,
                            probe->desc.layers, probe->desc.ignore};
    for (size_t axis = 0; axis < 3; axis++)
        if (dice_one_in(&dice, 4))
            path.to.raw[axis] = path.from.raw[axis];

    size_t count = keel_spatial_sweep(spatial, &path, hits, MOST_BODIES);
    for (size_t at = 1; at < count; at++)
        check(by_distance(&hits[at - 1], &hits[at]) < 0);
    size_t cap = 1 + dice_below(&dice, 3);
    check(keel_spatial_sweep(spatial, &path, some, cap) == least(cap, count));
    check(same_hits(some, hits, least(cap, count)));

    qsort(hits, count, sizeof *hits, by_handle);
    size_t next = 0;
    for (size_t at = 0; at < body_count; at++) {
        bool hit = next < count && hits[next].entity == bodies[at].entity;
        check_against_path(probe, &path, &bodies[at], hit ? &hits[next++] : NULL);
    }
    check(next == count);
    return count;
}

Test(brute_force, sweeps_agree)
{
    in_every_scene(60, ask_sweep);
}
