/* The generator and its distributions. Recorded games depend on every bit of these results, and on how many
 * draws each takes. */
#include "support/splitmix.h"

#include <keel/game.h>

#include <float.h>
#include <string.h>

enum {
    WORD_BITS = 64,
    SWAP_BYTES = 64,
    LOGARITHM_TERMS = 9
};

keel_random keel_random_from_seed(uint64_t seed)
{
    keel_random random;
    for (size_t index = 0; index < sizeof random.words / sizeof *random.words; index++)
        random.words[index] = splitmix(seed + (index * SPLITMIX_INCREMENT));
    return random;
}

static uint64_t rotate_left(uint64_t bits, int count)
{
    return (bits << count) | (bits >> (WORD_BITS - count));
}

uint64_t keel_random_bits(keel_random *random)
{
    if (!random)
        return 0;
    uint64_t *words = random->words;
    /* Zero is a fresh field's value, and the one state that xoshiro never leaves. */
    if (!(words[0] | words[1] | words[2] | words[3]))
        *random = keel_random_from_seed(0);

    uint64_t result = rotate_left(words[1] * 5, 7) * 9;
    uint64_t shifted = words[1] << 17;
    words[2] ^= words[0];
    words[3] ^= words[1];
    words[1] ^= words[2];
    words[0] ^= words[3];
    words[2] ^= shifted;
    words[3] = rotate_left(words[3], 45);
    return result;
}

/* In [0, highest]. Draws as many bits as that has until they fit, which on average is less than twice. */
static uint64_t draw_up_to(keel_random *random, uint64_t highest)
{
    if (!highest)
        return 0;
    for (;;) {
        uint64_t drawn = keel_random_bits(random) >> __builtin_clzll(highest);
        if (drawn <= highest)
            return drawn;
    }
}

uint64_t keel_random_below(keel_random *random, uint64_t bound)
{
    return bound ? draw_up_to(random, bound - 1) : 0;
}

int64_t keel_random_between(keel_random *random, int64_t low, int64_t high)
{
    uint64_t first = (uint64_t)(low < high ? low : high);
    uint64_t last = (uint64_t)(low < high ? high : low);
    return (int64_t)(first + draw_up_to(random, last - first));
}

float keel_random_float(keel_random *random)
{
    return (float)(int32_t)(keel_random_bits(random) >> (WORD_BITS - FLT_MANT_DIG)) * (FLT_EPSILON / 2);
}

double keel_random_double(keel_random *random)
{
    return (double)(int64_t)(keel_random_bits(random) >> (WORD_BITS - DBL_MANT_DIG)) * (DBL_EPSILON / 2);
}

float keel_random_range(keel_random *random, float low, float high)
{
    double width = (double)high - low;
    if (!(width > 0 && width <= DBL_MAX))
        return low;
    for (;;) {
        float drawn = (float)(low + (width * keel_random_double(random)));
        if (drawn < high) /* rounding can reach it */
            return drawn;
    }
}

bool keel_random_chance(keel_random *random, float probability)
{
    return keel_random_double(random) < probability;
}

/* Of a number in (0, 1), to 15 digits: ln(x) is 2 artanh((x - 1) / (x + 1)), whose series is short near 1. */
static double logarithm(double value)
{
    int doublings = 0;
    while (value < GLM_SQRT1_2) {
        value *= 2;
        doublings++;
    }
    double ratio = (value - 1) / (value + 1);
    double series = 0;
    for (int term = LOGARITHM_TERMS - 1; term >= 0; term--)
        series = (series * ratio * ratio) + (1.0 / ((2 * term) + 1));
    return (2 * ratio * series) - (doublings * GLM_LN2);
}

/* Marsaglia's polar method. It yields two values, but keeping the second would be hidden state. */
float keel_random_normal(keel_random *random, float mean, float deviation)
{
    if (!random)
        return mean;
    for (;;) {
        double x = (2 * keel_random_double(random)) - 1;
        double y = (2 * keel_random_double(random)) - 1;
        double square = (x * x) + (y * y);
        if (square > 0 && square < 1)
            return (float)(mean + (deviation * x * __builtin_sqrt(-2 * logarithm(square) / square)));
    }
}

static void swap_items(unsigned char *first, unsigned char *second, size_t size)
{
    for (size_t done = 0; done < size; done += SWAP_BYTES) {
        unsigned char held[SWAP_BYTES];
        size_t step = size - done < SWAP_BYTES ? size - done : SWAP_BYTES;
        memcpy(held, first + done, step);
        memcpy(first + done, second + done, step);
        memcpy(second + done, held, step);
    }
}

void keel_random_shuffle(keel_random *random, void *items, size_t count, size_t item_size)
{
    unsigned char *bytes = items;
    for (size_t left = count; bytes && left > 1; left--) {
        size_t chosen = (size_t)keel_random_below(random, left);
        if (chosen != left - 1)
            swap_items(bytes + (chosen * item_size), bytes + ((left - 1) * item_size), item_size);
    }
}

static double usable(float weight)
{
    return weight > 0 && weight <= FLT_MAX ? weight : 0;
}

size_t keel_random_weighted(keel_random *random, const float *weights, size_t count)
{
    double total = 0;
    for (size_t index = 0; weights && index < count; index++)
        total += usable(weights[index]);
    if (!weights || total == 0)
        return count;

    /* The target is below the total, and the same sums reach that total again, so the search ends. */
    double target = total * keel_random_double(random);
    size_t chosen = 0;
    double reached = usable(weights[0]);
    while (reached <= target && chosen + 1 < count)
        reached += usable(weights[++chosen]);
    return chosen;
}
