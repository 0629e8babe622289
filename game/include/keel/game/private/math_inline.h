/* Not API: the bodies of the functions in math.h.
 *
 * They work in double, where a plain Taylor series is good to a fiftieth of a float's last place. Choices are
 * made with masks and signs, since GCC will not vectorise a conditional that has arithmetic in its arms. */
#ifndef KEEL_GAME_MATH_INLINE_H
#define KEEL_GAME_MATH_INLINE_H

#include <keel/game/math.h>

#define KEEL_M_HELPER static inline __attribute__((always_inline, unused))

KEEL_M_HELPER int32_t keel_m_bits(float value)
{
    int32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Orders floats by size, with NaN above infinity. */
KEEL_M_HELPER int32_t keel_m_magnitude(float value)
{
    return keel_m_bits(value) & INT32_MAX;
}

KEEL_M_HELPER float keel_m_choose(bool condition, float yes, float no)
{
    int32_t mask = -(int32_t)condition;
    int32_t bits = (keel_m_bits(yes) & mask) | (keel_m_bits(no) & ~mask);
    float chosen = 0;
    __builtin_memcpy(&chosen, &bits, sizeof chosen);
    return chosen;
}

/* The sine of `radians` plus `phase` times pi. */
KEEL_M_HELPER float keel_m_wave(float radians, double phase)
{
    /* The head has 29 bits, so that its product with any count of half turns in range is exact. */
    const double pi_head = 421657428.0 / 134217728.0;
    const double pi_tail = 1.984187159361080883e-9;
    /* Adding 1.5 * 2^52 rounds to a whole number, and leaves its parity in the lowest bit. */
    const double rounder = 6755399441055744.0;

    bool in_range = keel_m_magnitude(radians) <= keel_m_bits(KEEL_MAX_ANGLE);
    double angle = radians * keel_m_choose(in_range, 1, 0);
    double rounded = ((angle * GLM_1_PI) + phase) + rounder;
    double half_turns = (rounded - rounder) - phase;
    double rest = (angle - (half_turns * pi_head)) - (half_turns * pi_tail);

    double square = rest * rest;
    double series = 1.0 / 6227020800;
    series = (series * square) - (1.0 / 39916800);
    series = (series * square) + (1.0 / 362880);
    series = (series * square) - (1.0 / 5040);
    series = (series * square) + (1.0 / 120);
    series = (series * square) - (1.0 / 6);
    double sine = rest * ((series * square) + 1);

    uint64_t parity = 0;
    uint64_t bits = 0;
    __builtin_memcpy(&parity, &rounded, sizeof parity);
    __builtin_memcpy(&bits, &sine, sizeof bits);
    bits ^= parity << 63;
    __builtin_memcpy(&sine, &bits, sizeof sine);
    return (float)sine;
}

KEEL_M_EXACT float keel_sinf(float radians)
{
    return keel_m_wave(radians, 0);
}

KEEL_M_EXACT float keel_cosf(float radians)
{
    return keel_m_wave(radians, 0.5);
}

/* The arctangent of rise / run, where 0 <= rise <= run. The upper half of that range is measured from the
 * diagonal, which keeps the series short. */
KEEL_M_HELPER double keel_m_octant_angle(double rise, double run)
{
    double upper = 0.5 + __builtin_copysign(0.5, rise - (run * (GLM_SQRT2 - 1)));
    double slope = (rise - (upper * run)) / (run + (upper * rise));

    double square = slope * slope;
    double series = 1.0 / 21;
    series = (series * square) - (1.0 / 19);
    series = (series * square) + (1.0 / 17);
    series = (series * square) - (1.0 / 15);
    series = (series * square) + (1.0 / 13);
    series = (series * square) - (1.0 / 11);
    series = (series * square) + (1.0 / 9);
    series = (series * square) - (1.0 / 7);
    series = (series * square) + (1.0 / 5);
    series = (series * square) - (1.0 / 3);
    return (upper * GLM_PI_4) + (slope * ((series * square) + 1));
}

/* `angle` if `sign` is 1, and its reflection in `axis` if `sign` is -1. */
KEEL_M_HELPER double keel_m_reflect(double angle, double axis, double sign)
{
    return ((1 - sign) * axis) + (sign * angle);
}

KEEL_M_EXACT float keel_atan2f(float y, float x)
{
    bool steep = keel_m_magnitude(y) > keel_m_magnitude(x);
    float rise = __builtin_fabsf(keel_m_choose(steep, x, y));
    float run = __builtin_fabsf(keel_m_choose(steep, y, x));

    /* Infinities and the origin become finite points in the same direction. A NaN is in `run`, and stays. */
    bool endless = keel_m_bits(run) == keel_m_bits(INFINITY);
    rise = keel_m_choose(endless, keel_m_choose(keel_m_bits(rise) == keel_m_bits(INFINITY), 1, 0), rise);
    run = keel_m_choose(endless, 1, keel_m_choose(keel_m_bits(run) == 0, 1, run));

    double angle = keel_m_octant_angle(rise, run);
    angle = keel_m_reflect(angle, GLM_PI_4, keel_m_choose(steep, -1, 1));
    angle = keel_m_reflect(angle, GLM_PI_2, __builtin_copysignf(1, x));
    return __builtin_copysignf((float)angle, y);
}

KEEL_M_EXACT float keel_atanf(float slope)
{
    return keel_atan2f(slope, 1);
}

KEEL_M_EXACT float keel_minf(float a, float b)
{
    return keel_m_choose(b < a, b, a);
}

KEEL_M_EXACT float keel_maxf(float a, float b)
{
    return keel_m_choose(b > a, b, a);
}

KEEL_M_EXACT float keel_clampf(float value, float low, float high)
{
    return keel_minf(keel_maxf(low, value), high);
}

KEEL_M_EXACT int32_t keel_float_to_int32(float value)
{
    const float limit = -(float)INT32_MIN;
    int32_t whole = (int32_t)keel_m_choose(__builtin_fabsf(value) < limit, value, 0);
    return whole | (-(int32_t)(value >= limit) & INT32_MAX) | (-(int32_t)(value <= -limit) & INT32_MIN);
}

#endif
