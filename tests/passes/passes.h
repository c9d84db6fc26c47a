/* What a case's settings ask for, and whether its expectations are met. */
#ifndef SPVCACHE_TESTS_PASSES_PASSES_H
#define SPVCACHE_TESTS_PASSES_PASSES_H

#include "passes/optimize.h"
#include "tests/support/pass_case/case.h"
#include "tools/verify/verify.h"

/* options.c: what the settings ask of the default pipeline, and of a run on the device. */
OptimizeOptions case_pipeline_options(const Case *test);
VerifyOptions case_run_options(const Case *test);

/* expectations.c: the first expectation that `output` does not meet, or NULL. */
const char *case_unmet_by_pass(const Case *test, Lines input, Lines output);
const char *case_unmet_by_pipeline(const Case *test, Lines input, Lines output);

/* precompile.c: leaves the case's module for case_build to find, if glslang's library can make it.
 */
void case_precompile(const Case *test);

/* harness_test.c */
TCase *harness_case(void);

#endif
