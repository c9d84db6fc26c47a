/* An entry for each way in which Fossilize writes a structure. They name the usual objects. */
#ifndef SPVCACHE_TESTS_SUPPORT_FOZ_SAMPLES_H
#define SPVCACHE_TESTS_SUPPORT_FOZ_SAMPLES_H

#include "tests/support/foz_writer.h"

/* Their hashes. All their stages name the module 1. */
typedef enum FozSampleHash {
    SAMPLE_DXVK = 2,
    SAMPLE_BORDER_SAMPLER,
    SAMPLE_VIDEO_SAMPLER,
    SAMPLE_SET_LAYOUT,
    SAMPLE_RENDER_PASS_2,
    SAMPLE_LIBRARY,
    SAMPLE_LINKED,
    SAMPLE_RAY_TRACING,
    SAMPLE_HEAP_COMPUTE,
} FozSampleHash;

typedef struct FozSample {
    FozSampleHash hash;
    FozTag tag;
    const char *collection;
    const char *members;
} FozSample;

extern const FozSample foz_samples[]; /* ends with one that has no members */

uint64_t foz_write_sample(FozWriter *writer, const FozSample *sample);

#endif
