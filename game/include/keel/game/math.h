/* Maths that gives the same bits on every platform, and cglm's types as fields.
 *
 * IEEE 754 fixes the results of + - * / and sqrtf, and of fabsf, floorf, ceilf, truncf, roundf, fmodf and
 * copysignf, so a simulation can use those freely. It does not fix libm's trigonometry, powers and
 * logarithms, fminf and fmaxf on zeros, or casts that are out of range. The functions here are inline and
 * have no branches, so KEEL_SIMD_ROWS loops that use them vectorise; libgame exports them too. All this needs
 * the flags that pkg-config gives, no -ffast-math, and SSE2 on 32-bit x86.
 *
 * For cglm's functions, which are slow to compile, include <cglm/cglm.h> or <cglm/struct.h> as well.
 * Exact among them: vec2 and vec3 (but not rotate, angle and fract), the integer vectors, glm_mat3_mulv,
 * glm_lerp, glm_min, glm_max and glm_clamp. Keep the rest for RENDER: it calls libm, or has SIMD paths that
 * add in another order, fuse multiplies or estimate reciprocals, as vec4, quaternions and matrices do. */
#ifndef KEEL_GAME_MATH_H
#define KEEL_GAME_MATH_H

#include <keel/world/declare.h>

#include <cglm/types-struct.h>
#include <math.h>

/* Define KEEL_ALLOW_FAST_MATH in a file that needs -ffast-math and has no part in the simulation. */
#if defined(__FAST_MATH__) && !defined(KEEL_ALLOW_FAST_MATH)
#pragma GCC warning "-ffast-math breaks replays and rollback: remove it, or define KEEL_ALLOW_FAST_MATH"
#endif

KEEL_SCALARS(vec2, KEEL_KIND_FLOAT);
KEEL_SCALARS(vec3, KEEL_KIND_FLOAT);
KEEL_SCALARS(vec4, KEEL_KIND_FLOAT);
KEEL_SCALARS(versor, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat2, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat3, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat4, KEEL_KIND_FLOAT);
KEEL_SCALARS(ivec2, KEEL_KIND_INT32);
KEEL_SCALARS(ivec3, KEEL_KIND_INT32);
KEEL_SCALARS(ivec4, KEEL_KIND_INT32);

KEEL_SCALARS(vec2s, KEEL_KIND_FLOAT);
KEEL_SCALARS(vec3s, KEEL_KIND_FLOAT);
KEEL_SCALARS(vec4s, KEEL_KIND_FLOAT);
KEEL_SCALARS(versors, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat2s, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat3s, KEEL_KIND_FLOAT);
KEEL_SCALARS(mat4s, KEEL_KIND_FLOAT);
KEEL_SCALARS(ivec2s, KEEL_KIND_INT32);
KEEL_SCALARS(ivec3s, KEEL_KIND_INT32);
KEEL_SCALARS(ivec4s, KEEL_KIND_INT32);

/* One file of libgame defines this as KEEL_API. */
#ifndef KEEL_M_EXACT
#define KEEL_M_EXACT static inline __attribute__((always_inline, unused))
#endif

/* 2^24 radians, past which neighbouring floats are a third of a turn apart. */
#define KEEL_MAX_ANGLE 16777216.0f

/* Within 0.52 units in the last place, and never outside [-1, 1]. A finite angle beyond KEEL_MAX_ANGLE counts
 * as zero; infinity and NaN give NaN. */
KEEL_M_EXACT float keel_sinf(float radians);
KEEL_M_EXACT float keel_cosf(float radians);

/* Within 0.52 units in the last place. Zeros, infinities and NaN give what they do in atan2f and atanf. */
KEEL_M_EXACT float keel_atan2f(float y, float x);
KEEL_M_EXACT float keel_atanf(float slope);

/* `a`, unless `b` is strictly beyond it: so `a` for two zeros, and if either is NaN. */
KEEL_M_EXACT float keel_minf(float a, float b);
KEEL_M_EXACT float keel_maxf(float a, float b);

/* NaN counts as `low`. If the bounds cross, the result is `high`. */
KEEL_M_EXACT float keel_clampf(float value, float low, float high);

/* Rounds towards zero, and saturates. NaN gives 0. */
KEEL_M_EXACT int32_t keel_float_to_int32(float value);

#include <keel/game/private/math_inline.h>

#endif
