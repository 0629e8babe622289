/* The rarer arithmetic of poses: inverting them, splitting them into transforms, and blending them. */
#include "affine.h"

keel_affine3 kg_affine_lift(keel_affine2 flat)
{
    return (keel_affine3){{{flat.x.x, flat.x.y, 0}},
                          {{flat.y.x, flat.y.y, 0}},
                          {{0, 0, 1}},
                          {{flat.position.x, flat.position.y, 0}}};
}

static float determinant(const keel_affine3 *affine)
{
    return glms_vec3_dot(affine->x, glms_vec3_cross(affine->y, affine->z));
}

bool kg_affine_invert(const keel_affine3 *affine, keel_affine3 *inverse)
{
    float scale = 1 / determinant(affine);
    if (!isnormal(scale))
        return false;
    vec3s x = glms_vec3_scale(glms_vec3_cross(affine->y, affine->z), scale);
    vec3s y = glms_vec3_scale(glms_vec3_cross(affine->z, affine->x), scale);
    vec3s z = glms_vec3_scale(glms_vec3_cross(affine->x, affine->y), scale);
    *inverse = (keel_affine3){.x = {{x.x, y.x, z.x}}, .y = {{x.y, y.y, z.y}}, .z = {{x.z, y.z, z.z}}};
    inverse->position = glms_vec3_negate(affine3_turn(inverse, affine->position));
    return isfinite(inverse->position.x + inverse->position.y + inverse->position.z);
}

/* A mirror image is put down to the y axis. */
static vec3s scale_of(const keel_affine3 *affine)
{
    return (vec3s){{glms_vec3_norm(affine->x),
                    glms_vec3_norm(affine->y) * (determinant(affine) < 0 ? -1.0f : 1.0f),
                    glms_vec3_norm(affine->z)}};
}

void kg_affine_split2(const keel_affine3 *affine, keel_transform2 *transform)
{
    vec3s scale = scale_of(affine);
    transform->position = (vec2s){{affine->position.x, affine->position.y}};
    transform->scale = (vec2s){{scale.x, scale.y}};
    if (scale.x > 0)
        transform->rotation = keel_atan2f(affine->x.y, affine->x.x);
}

/* Each row below is the quaternion times four times one of its parts. The one with the largest part loses
 * least. */
static versors rotation_of(vec3s x, vec3s y, vec3s z)
{
    const float rows[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    int best = 3;
    for (int part = 0; part < 3; part++)
        best = rows[part][part] > rows[best][best] ? part : best;
    const float *row = rows[best];
    float length = sqrtf(row[0] * row[0] + row[1] * row[1] + row[2] * row[2] + row[3] * row[3]);
    return (versors){{row[0] / length, row[1] / length, row[2] / length, row[3] / length}};
}

void kg_affine_split3(const keel_affine3 *affine, keel_transform3 *transform)
{
    vec3s scale = scale_of(affine);
    transform->position = affine->position;
    transform->scale = scale;
    if (scale.x != 0 && scale.y != 0 && scale.z != 0)
        transform->rotation =
            rotation_of(glms_vec3_divs(affine->x, scale.x), glms_vec3_divs(affine->y, scale.y),
                        glms_vec3_divs(affine->z, scale.z));
}

/* Exact at both ends, and between two that are equal, so that what stands still does not shimmer. */
static float between(float from, float to, float fraction)
{
    return fraction < 0.5f ? from + (to - from) * fraction : to - (to - from) * (1 - fraction);
}

static vec3s blend(vec3s from, vec3s to, float fraction)
{
    return (vec3s){
        {between(from.x, to.x, fraction), between(from.y, to.y, fraction), between(from.z, to.z, fraction)}};
}

static vec3s blend_axis(vec3s from, vec3s to, float fraction)
{
    vec3s axis = blend(from, to, fraction);
    float length = glms_vec3_norm(axis);
    float wanted = between(glms_vec3_norm(from), glms_vec3_norm(to), fraction);
    if (length > 0)
        return glms_vec3_scale(axis, wanted / length);
    return fraction < 0.5f ? from : to;
}

keel_affine3 keel_affine3_blend(keel_affine3 previous, keel_affine3 current, float fraction)
{
    return (keel_affine3){
        blend_axis(previous.x, current.x, fraction), blend_axis(previous.y, current.y, fraction),
        blend_axis(previous.z, current.z, fraction), blend(previous.position, current.position, fraction)};
}

keel_affine2 keel_affine2_blend(keel_affine2 previous, keel_affine2 current, float fraction)
{
    keel_affine3 blended = keel_affine3_blend(kg_affine_lift(previous), kg_affine_lift(current), fraction);
    return (keel_affine2){{{blended.x.x, blended.x.y}},
                          {{blended.y.x, blended.y.y}},
                          {{blended.position.x, blended.position.y}}};
}

vec2s keel_affine2_apply(keel_affine2 affine, vec2s point)
{
    return affine2_apply(&affine, point);
}

vec3s keel_affine3_apply(keel_affine3 affine, vec3s point)
{
    return affine3_apply(&affine, point);
}

void keel_affine3_matrix(keel_affine3 affine, float matrix[4][4])
{
    const vec3s columns[] = {affine.x, affine.y, affine.z, affine.position};
    for (int column = 0; matrix && column < 4; column++) {
        glm_vec3_copy((float *)columns[column].raw, matrix[column]);
        matrix[column][3] = column == 3 ? 1.0f : 0.0f;
    }
}
