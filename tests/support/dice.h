/* A small seeded generator (SplitMix64), so that a random test plays the same way everywhere. */
#ifndef TESTS_SUPPORT_DICE_H
#define TESTS_SUPPORT_DICE_H

#include <stdbool.h>
#include <stdint.h>

/* Any seed will do: test_dice dice = {seed}; */
typedef struct test_dice {
    uint64_t state;
} test_dice;

static inline uint64_t dice_next(test_dice *dice)
{
    dice->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = dice->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From 0 to limit - 1. */
static inline uint32_t dice_below(test_dice *dice, uint32_t limit)
{
    return (uint32_t)(((dice_next(dice) >> 32) * limit) >> 32);
}

static inline bool dice_one_in(test_dice *dice, uint32_t odds)
{
    return dice_below(dice, odds) == 0;
}

#endif
