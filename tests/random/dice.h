/*
 * Seeded choices. C leaves the order of arguments and operands open, so a statement rolls at most
 * once: a seed then names the same shader under every compiler.
 */
#ifndef SPVCACHE_TESTS_RANDOM_DICE_H
#define SPVCACHE_TESTS_RANDOM_DICE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Dice {
    uint64_t state;
} Dice;

/* SplitMix64. */
static inline uint64_t dice_bits(Dice *dice)
{
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* From 0 to `count` - 1. */
static inline int dice_below(Dice *dice, int count)
{
    return (int)((dice_bits(dice) >> 32) * (uint64_t)count >> 32);
}

static inline bool dice_one_in(Dice *dice, int count)
{
    return dice_below(dice, count) == 0;
}

#endif
