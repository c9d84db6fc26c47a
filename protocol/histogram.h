/* Times in nanoseconds on a fixed scale: four buckets for each doubling, from 256 ns to 69 s. */
#ifndef SPVCACHE_PROTOCOL_HISTOGRAM_H
#define SPVCACHE_PROTOCOL_HISTOGRAM_H

#include <stdint.h>

enum { HISTOGRAM_STEPS = 4, HISTOGRAM_BUCKETS = 28 * HISTOGRAM_STEPS };

/* The first and the last bucket also take what is off the scale. */
typedef struct Histogram {
    uint64_t buckets[HISTOGRAM_BUCKETS];
} Histogram;

void histogram_add(Histogram *histogram, uint64_t nanoseconds, uint64_t count);

/* The longest time that belongs in that bucket. */
uint64_t histogram_limit(int bucket);

uint64_t histogram_count(const Histogram *histogram);

/* The middle of the bucket with that percentile, so within an eighth of it. 0 if it is empty. */
uint64_t histogram_percentile(const Histogram *histogram, unsigned percent);

#endif
