/* A random shader with its inputs, and if they can be predicted the results that it must give. */
#ifndef SPVCACHE_TESTS_SUPPORT_GENERATOR_SHADER_H
#define SPVCACHE_TESTS_SUPPORT_GENERATOR_SHADER_H

#include "passes/optimize.h"
#include "tests/support/rng.h"

enum { INPUT_BINDING = 0, RESULT_BINDING = 1, DATA_BINDING = 2 };
enum { LANES = 4, INPUT_WORDS = 12, RESULT_WORDS = 4 * LANES, MOST_SPEC_VALUES = 8 };

typedef enum Stage { STAGE_COMPUTE, STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT } Stage;

typedef struct RandomShader {
    const char *source; /* GLSL */
    Stage stage;
    int least_minor; /* of the SPIR-V versions that can express it */
    int groups;      /* that make LANES invocations in all */
    uint32_t inputs[INPUT_WORDS];
    uint32_t expected[RESULT_WORDS]; /* in a buffer that starts as zeros */
    /* The results hold if these constants get these values and the others keep their defaults. */
    SpecValue spec[MOST_SPEC_VALUES];
    int spec_count;
} RandomShader;

/* A well-defined compute shader whose invocations all take the same branches. */
RandomShader shader_generate(Rng *rng);

/* Of any stage, with no `expected` or `groups`. Well defined if what it never set reads as zero. */
RandomShader grammar_generate(Rng *rng);

#endif
