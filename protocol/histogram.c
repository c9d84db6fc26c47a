/* A bucket's number is the time's exponent, followed by the two bits after its first. */
#include "protocol/histogram.h"

enum { LEAST_EXPONENT = 8, STEP_BITS = 2 };

static uint64_t width_of(int bucket)
{
    return UINT64_C(1) << (bucket / HISTOGRAM_STEPS + LEAST_EXPONENT - STEP_BITS);
}

uint64_t histogram_limit(int bucket)
{
    return width_of(bucket) * (uint64_t)(HISTOGRAM_STEPS + bucket % HISTOGRAM_STEPS + 1);
}

static int bucket_of(uint64_t nanoseconds)
{
    if (nanoseconds <= histogram_limit(0)) {
        return 0;
    }
    uint64_t below = nanoseconds - 1; /* a limit belongs to its own bucket */
    int exponent = 63 - __builtin_clzll(below);
    int step = (int)((below >> (exponent - STEP_BITS)) % HISTOGRAM_STEPS);
    int bucket = (exponent - LEAST_EXPONENT) * HISTOGRAM_STEPS + step;
    return bucket < HISTOGRAM_BUCKETS ? bucket : HISTOGRAM_BUCKETS - 1;
}

void histogram_add(Histogram *histogram, uint64_t nanoseconds, uint64_t count)
{
    histogram->buckets[bucket_of(nanoseconds)] += count;
}

uint64_t histogram_count(const Histogram *histogram)
{
    uint64_t count = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        count += histogram->buckets[i];
    }
    return count;
}

uint64_t histogram_percentile(const Histogram *histogram, unsigned percent)
{
    uint64_t wanted = histogram_count(histogram) * percent;
    uint64_t seen = 0;
    for (int i = 0; i < HISTOGRAM_BUCKETS; i++) {
        seen += histogram->buckets[i];
        if (seen > 0 && seen * 100 >= wanted) {
            return histogram_limit(i) - width_of(i) / 2;
        }
    }
    return 0;
}
