/*
 * Seeded choices. C leaves the order of arguments and operands open, so a statement draws at most
 * once: a seed then names the same shader under every compiler.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_RNG_H
#define SPVCACHE_TESTS_SUPPORT_RNG_H

#include <stdbool.h>
#include <stdint.h>

typedef struct Rng {
    uint64_t state;
} Rng;

/* SplitMix64. */
static inline uint64_t rng_bits(Rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* From 0 to `count` - 1. */
static inline int rng_below(Rng *rng, int count)
{
    return (int)((rng_bits(rng) >> 32) * (uint64_t)count >> 32);
}

static inline bool rng_one_in(Rng *rng, int count)
{
    return rng_below(rng, count) == 0;
}

#endif
