/* Puts generated shaders through the optimizer, the validator and the device. */
#ifndef SPVCACHE_TESTS_RANDOM_TRIAL_H
#define SPVCACHE_TESTS_RANDOM_TRIAL_H

#include "tests/random/shader.h"
#include "tests/support/support.h"
#include "verify/verify.h"

enum { MOST_STEPS = 4, SPIRV_VERSIONS = 7 };

typedef enum Verdict {
    PASSED,
    FAILED,
    UNDECIDED, /* the device gets the original wrong too */
    VERDICT_COUNT,
} Verdict;

typedef struct Campaign {
    uint64_t first_seed;
    uint64_t count;
    int workers;
    const char *folder; /* gets a folder for each seed that does not pass */
    bool quiet;
    /* For testing the suite itself: these spoil a module. NULL otherwise. */
    void (*spoil_original)(TestBytes code);
    void (*spoil_output)(TestBytes code);
} Campaign;

typedef struct Tally {
    uint64_t shaders[VERDICT_COUNT];
} Tally;

/* Optimizer jobs, each of which works on the output of the one before. */
typedef struct Route {
    OptimizeOptions steps[MOST_STEPS];
    int count;
} Route;

/* campaign.c */

Tally campaign_run(const Campaign *campaign);

/* trial.c */

/* Writes each file, and each line of the log, before using it, so that a crash leaves them too. */
Verdict trial_run(const Campaign *campaign, uint64_t seed, const char *folder, Verifier *verifier);

/* routes.c */

Route route_default(Dice *dice, const RandomShader *shader);
Route route_random(Dice *dice, const RandomShader *shader);
const char *step_describe(const OptimizeOptions *step);

/* compile.c */

/* To SPIR-V 1.`minor`. NULL, or glslang's complaint. */
const char *compile_shader(const char *source, int minor, bool with_lines, TestBytes *code);

#endif
