/* The exact maths functions, against libm's doubles. */
#include "fixture.h"

#include <cglm/cglm.h>

TestSuite(math, .fini = tear_down);

enum {
    SAMPLES = 1000000,
    BIT_STRIDE = 1021
};

static const double stated_error = 0.52;

static float from_bits(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static bool same(float a, float b)
{
    return bits_of(a) == bits_of(b) || (isnan(a) && isnan(b));
}

/* In units of the last place. */
static double error_of(float result, double truth)
{
    int exponent = 0;
    frexp(truth, &exponent);
    double error =
        fabs(result - truth) / ldexp(1, (exponent < FLT_MIN_EXP ? FLT_MIN_EXP : exponent) - FLT_MANT_DIG);
    return isnan(error) ? INFINITY : error;
}

static double wave_error(float angle)
{
    if (fabsf(keel_sinf(angle)) > 1 || fabsf(keel_cosf(angle)) > 1)
        return INFINITY;
    return fmax(error_of(keel_sinf(angle), sin((double)angle)),
                error_of(keel_cosf(angle), cos((double)angle)));
}

Test(math, sine_and_cosine_keep_their_bound_over_the_whole_range)
{
    double worst = wave_error(KEEL_MAX_ANGLE);
    for (uint32_t bits = 0; bits <= bits_of(KEEL_MAX_ANGLE); bits += BIT_STRIDE)
        worst = fmax(worst, fmax(wave_error(from_bits(bits)), wave_error(-from_bits(bits))));
    cr_assert_leq(worst, stated_error);
}

Test(math, sine_and_cosine_keep_their_bound_at_their_zeros_and_peaks)
{
    double worst = 0;
    for (int quarter_turns = 0; quarter_turns < SAMPLES; quarter_turns++)
        worst = fmax(worst, wave_error((float)(quarter_turns * GLM_PI_2)));
    cr_assert_leq(worst, stated_error);
}

Test(math, sine_and_cosine_are_defined_everywhere)
{
    cr_assert(same(keel_sinf(-0.0f), -0.0f) && same(keel_sinf(0), 0) && keel_cosf(0) == 1);
    cr_assert(keel_sinf(nextafterf(KEEL_MAX_ANGLE, INFINITY)) == 0 && keel_cosf(-FLT_MAX) == 1);
    cr_assert(isnan(keel_sinf(INFINITY)) && isnan(keel_cosf(-INFINITY)));
    cr_assert(isnan(keel_sinf(NAN)) && isnan(keel_cosf(NAN)));
}

Test(math, the_arctangent_keeps_its_bound_in_every_direction_and_at_every_scale)
{
    test_dice dice = {1};
    double worst = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        uint32_t y_bits = (uint32_t)dice_next(&dice);
        /* Every other pair is within a factor of 16, with any signs. */
        uint32_t x_bits = y_bits ^ ((uint32_t)dice_next(&dice) & (sample % 2 ? 0x81ffffffu : UINT32_MAX));
        float y = from_bits(y_bits);
        float x = from_bits(x_bits);
        if (isnan(x) || isnan(y))
            continue;
        worst = fmax(worst, error_of(keel_atan2f(y, x), atan2((double)y, (double)x)));
        worst = fmax(worst, error_of(keel_atanf(y), atan((double)y)));
    }
    cr_assert_leq(worst, stated_error);
}

Test(math, the_arctangent_treats_special_values_as_the_standard_does)
{
    const float values[] = {0, -0.0f, 1, -1, FLT_MAX, -FLT_MAX, FLT_TRUE_MIN, INFINITY, -INFINITY, NAN};
    const size_t count = sizeof values / sizeof *values;
    for (size_t pair = 0; pair < count * count; pair++) {
        float y = values[pair / count];
        float x = values[pair % count];
        cr_assert(same(keel_atan2f(y, x), (float)atan2((double)y, (double)x)), "at (%g, %g)", x, y);
    }
}

Test(math, minimum_maximum_and_clamp_settle_zeros_and_nan)
{
    cr_assert(keel_minf(2, -3) == -3 && keel_minf(-3, 2) == -3 && keel_maxf(2, -3) == 2 &&
              keel_maxf(-3, 2) == 2);
    cr_assert(same(keel_minf(0, -0.0f), 0) && same(keel_maxf(-0.0f, 0), -0.0f));
    cr_assert(keel_minf(1, NAN) == 1 && keel_maxf(1, NAN) == 1 && isnan(keel_minf(NAN, 1)));
    cr_assert(keel_clampf(5, 1, 3) == 3 && keel_clampf(-5, 1, 3) == 1 && keel_clampf(2, 1, 3) == 2);
    cr_assert(keel_clampf(NAN, 1, 3) == 1 && keel_clampf(2, 3, 1) == 1);
}

Test(math, conversion_truncates_and_saturates)
{
    cr_assert(keel_float_to_int32(2.9f) == 2 && keel_float_to_int32(-2.9f) == -2);
    cr_assert(keel_float_to_int32(2147483520.0f) == 2147483520 &&
              keel_float_to_int32(-2147483520.0f) == -2147483520);
    cr_assert(keel_float_to_int32(2147483648.0f) == INT32_MAX && keel_float_to_int32(INFINITY) == INT32_MAX);
    cr_assert(keel_float_to_int32(-2147483648.0f) == INT32_MIN && keel_float_to_int32(-FLT_MAX) == INT32_MIN);
    cr_assert(keel_float_to_int32(NAN) == 0 && keel_float_to_int32(-NAN) == 0);
}

KEEL_COMPONENT(Sample, (float, input), (float, sine), (float, cosine), (float, angle), (int32_t, whole));
KEEL_QUERY(Samples, (write, Sample, sample));

KEEL_SYSTEM(evaluate, (batch, Samples, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        float input = batch.sample.input[i];
        batch.sample.sine[i] = keel_sinf(input);
        batch.sample.cosine[i] = keel_cosf(input);
        batch.sample.angle[i] = keel_atan2f(input, 3);
        batch.sample.whole[i] = keel_float_to_int32(keel_clampf(input, -1e20f, 1e20f));
    }
}

/* The constant records today's results, so that another compiler or platform, or a change, shows. */
Test(math, vector_and_scalar_code_give_the_recorded_bits)
{
    build_on(1, NULL);
    keel_add_system(builder, KEEL_UPDATE, evaluate);
    start();
    enum {
        COUNT = 20000
    };
    static keel_entity entities[COUNT];
    test_dice dice = {2};
    for (size_t index = 0; index < COUNT; index++)
        entities[index] =
            keel_spawn(keel_game_world(game), KEEL_VALUE(Sample, from_bits((uint32_t)dice_next(&dice))));
    run_ticks(1);

    test_dice digest = {0};
    for (size_t index = 0; index < COUNT; index++) {
        Sample got = {0};
        cr_assert(keel_get(keel_game_world(game), entities[index], Sample, &got));
        cr_assert(same(got.sine, keel_sinf(got.input)) && same(got.cosine, keel_cosf(got.input)));
        cr_assert(same(got.angle, keel_atan2f(got.input, 3)));
        cr_assert_eq(got.whole, isnan(got.input) ? INT32_MIN : keel_float_to_int32(got.input));
        if (isfinite(got.input))
            digest.state = dice_next(&digest) + bits_of(got.sine) + (3 * (uint64_t)bits_of(got.cosine)) +
                           (5 * (uint64_t)bits_of(got.angle));
    }
    cr_assert_eq(digest.state, UINT64_C(0x675a004b2c119844), "the digest is %llx",
                 (unsigned long long)digest.state);
}

KEEL_COMPONENT(Pose, (vec3, position), (versor, rotation), (mat4s, matrix), (ivec2, cell));

Test(math, the_types_of_cglm_are_fields)
{
    build_on(1, NULL);
    start();
    keel_entity entity =
        keel_spawn(keel_game_world(game), KEEL_VALUE(Pose, .position = {1, 2, 3}, .cell = {4, 5}));
    Pose pose = {0};
    cr_assert(keel_get(keel_game_world(game), entity, Pose, &pose));
    cr_assert(glm_vec3_dot(pose.position, pose.position) == 14 && pose.cell[1] == 5);

    const keel_field *matrix = keel_type_find_field(KEEL_TYPE(Pose), "matrix");
    cr_assert(matrix->type->kind == KEEL_KIND_FLOAT && keel_field_length(matrix) == 16);
}
