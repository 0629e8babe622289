/* The arithmetic of poses. cglm's matrix and quaternion functions differ between processors, so it is spelt
 * out. */
#ifndef KG_AFFINE_H
#define KG_AFFINE_H

#include <keel/modules/transform.h>

#include <cglm/struct.h>

#define INLINE static inline __attribute__((always_inline))

INLINE keel_affine2 affine2_of(vec2s position, float rotation, vec2s scale)
{
    float sine = keel_sinf(rotation);
    float cosine = keel_cosf(rotation);
    return (keel_affine2){
        {{cosine * scale.x, sine * scale.x}}, {{-sine * scale.y, cosine * scale.y}}, position};
}

INLINE vec2s affine2_turn(const keel_affine2 *affine, vec2s vector)
{
    return (vec2s){
        {affine->x.x * vector.x + affine->y.x * vector.y, affine->x.y * vector.x + affine->y.y * vector.y}};
}

INLINE vec2s affine2_apply(const keel_affine2 *affine, vec2s point)
{
    return glms_vec2_add(affine2_turn(affine, point), affine->position);
}

INLINE keel_affine2 affine2_then(const keel_affine2 *inner, const keel_affine2 *outer)
{
    return (keel_affine2){affine2_turn(outer, inner->x), affine2_turn(outer, inner->y),
                          affine2_apply(outer, inner->position)};
}

/* A quaternion of all zeros gives no rotation. */
INLINE keel_affine3 affine3_of(vec3s position, versors rotation, vec3s scale)
{
    float x = rotation.x;
    float y = rotation.y;
    float z = rotation.z;
    float w = rotation.w;
    float x2 = x + x;
    float y2 = y + y;
    float z2 = z + z;
    return (keel_affine3){
        glms_vec3_scale((vec3s){{1 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2}}, scale.x),
        glms_vec3_scale((vec3s){{x * y2 - w * z2, 1 - (x * x2 + z * z2), y * z2 + w * x2}}, scale.y),
        glms_vec3_scale((vec3s){{x * z2 + w * y2, y * z2 - w * x2, 1 - (x * x2 + y * y2)}}, scale.z),
        position,
    };
}

INLINE vec3s affine3_turn(const keel_affine3 *affine, vec3s vector)
{
    return glms_vec3_add(
        glms_vec3_add(glms_vec3_scale(affine->x, vector.x), glms_vec3_scale(affine->y, vector.y)),
        glms_vec3_scale(affine->z, vector.z));
}

INLINE vec3s affine3_apply(const keel_affine3 *affine, vec3s point)
{
    return glms_vec3_add(affine3_turn(affine, point), affine->position);
}

INLINE keel_affine3 affine3_then(const keel_affine3 *inner, const keel_affine3 *outer)
{
    return (keel_affine3){affine3_turn(outer, inner->x), affine3_turn(outer, inner->y),
                          affine3_turn(outer, inner->z), affine3_apply(outer, inner->position)};
}

/* A 2D pose is a 3D one in the plane z = 0, which lets rare work be written once. */
keel_affine3 kg_affine_lift(keel_affine2 flat);

/* False if it squashes space flat. */
bool kg_affine_invert(const keel_affine3 *affine, keel_affine3 *inverse);

/* The nearest transform. Where an axis has no length, the rotation is left as it is. */
void kg_affine_split2(const keel_affine3 *affine, keel_transform2 *transform);
void kg_affine_split3(const keel_affine3 *affine, keel_transform3 *transform);

#endif
