#include "scene.h"

keel_world *world;
const keel_links *hierarchy;

void build_scene(uint32_t threads)
{
    build_on(threads, &keel_transform_module);
}

void start_scene(void)
{
    start();
    world = keel_game_world(game);
    hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
}

void open_scene(void)
{
    build_scene(1);
    start_scene();
}

bool is_posed(keel_entity entity, bool deep)
{
    return !keel_has(world, entity, keel_hidden) &&
           (deep ? keel_has(world, entity, keel_transform3) : keel_has(world, entity, keel_transform2));
}

static void carry2(keel_entity entity, double vector[3], bool is_point)
{
    keel_transform2 local;
    keel_get(world, entity, keel_transform2, &local);
    double angle = local.rotation;
    double x = vector[0] * local.scale.x;
    double y = vector[1] * local.scale.y;
    vector[0] = x * cos(angle) - y * sin(angle) + (is_point ? local.position.x : 0);
    vector[1] = x * sin(angle) + y * cos(angle) + (is_point ? local.position.y : 0);
}

/* v + 2u × (u × v + wv), for the quaternion (u, w). */
static void carry3(keel_entity entity, double vector[3], bool is_point)
{
    keel_transform3 local;
    keel_get(world, entity, keel_transform3, &local);
    const float *u = local.rotation.raw;
    double inner[3];
    for (int axis = 0; axis < 3; axis++)
        vector[axis] *= local.scale.raw[axis];
    for (int axis = 0, next = 1, last = 2; axis < 3; next = last, last = axis++)
        inner[axis] = u[next] * vector[last] - u[last] * vector[next] + u[3] * vector[axis];
    for (int axis = 0, next = 1, last = 2; axis < 3; next = last, last = axis++)
        vector[axis] +=
            2 * (u[next] * inner[last] - u[last] * inner[next]) + (is_point ? local.position.raw[axis] : 0);
}

frame reference(keel_entity entity, bool deep)
{
    frame pose = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (; is_posed(entity, deep); entity = keel_links_target(hierarchy, entity))
        for (int column = 0; column < 4; column++)
            (deep ? carry3 : carry2)(entity, pose.columns[column], column == 3);
    return pose;
}

static frame stored(keel_entity entity, bool deep, uint32_t field)
{
    keel_affine2 flat;
    keel_affine3 full;
    if (!keel_entity_get_field(world, entity, deep ? KEEL_TYPE(keel_pose3) : KEEL_TYPE(keel_pose2), field,
                               deep ? (void *)&full : (void *)&flat))
        return (frame){{{NAN}}};
    if (!deep)
        return (frame){
            {{flat.x.x, flat.x.y}, {flat.y.x, flat.y.y}, {0, 0, 1}, {flat.position.x, flat.position.y}}};
    return (frame){{{full.x.x, full.x.y, full.x.z},
                    {full.y.x, full.y.y, full.y.z},
                    {full.z.x, full.z.y, full.z.z},
                    {full.position.x, full.position.y, full.position.z}}};
}

frame current_of(keel_entity entity, bool deep)
{
    return stored(entity, deep, KEEL_FIELD(keel_pose2, current));
}

frame previous_of(keel_entity entity, bool deep)
{
    return stored(entity, deep, KEEL_FIELD(keel_pose2, previous));
}

double gap(frame a, frame b)
{
    double difference = 0;
    double size = 1;
    for (int column = 0; column < 4; column++) {
        for (int axis = 0; axis < 3; axis++) {
            double apart = fabs(a.columns[column][axis] - b.columns[column][axis]);
            if (!isfinite(apart))
                return INFINITY;
            difference = fmax(difference, apart);
            size = fmax(size, fabs(a.columns[column][axis]));
        }
    }
    return difference / size;
}

static float draw(test_dice *dice, float low, float high)
{
    return low + (high - low) * ((float)dice_below(dice, 4096) / 4096);
}

void scramble(test_dice *dice, keel_entity entity, bool deep, scaling scaling)
{
    keel_transform3 local;
    float size = draw(dice, 0.7f, 1.4f);
    for (int axis = 0; axis < 3; axis++) {
        local.position.raw[axis] = draw(dice, -5, 5);
        size = scaling == EVEN_SCALE ? size : draw(dice, 0.7f, 1.4f);
        local.scale.raw[axis] = dice_one_in(dice, 4) ? -size : size;
    }
    float square = 0;
    for (int part = 0; part < 4; part++) {
        local.rotation.raw[part] = draw(dice, -1, 1);
        square += local.rotation.raw[part] * local.rotation.raw[part];
    }
    for (int part = 0; part < 4; part++)
        local.rotation.raw[part] /= sqrtf(square);
    if (deep)
        keel_set_from(world, entity, keel_transform3, &local);
    else
        keel_set(world, entity, keel_transform2, {{local.position.x, local.position.y}}, 7 * local.rotation.w,
                 {{local.scale.x, local.scale.y}});
}

keel_entity spawn_at(keel_entity parent, float x, float y)
{
    keel_entity entity = keel_spawn(world, KEEL_AT2(x, y));
    keel_set_parent(game, entity, parent);
    return entity;
}

bool is_at(frame pose, double x, double y)
{
    return fabs(pose.columns[3][0] - x) < 1e-5 && fabs(pose.columns[3][1] - y) < 1e-5;
}
