/* One file under cases/: its settings, its expectations and its module. See README.md. */
#ifndef SPVCACHE_TESTS_PASSES_CASE_H
#define SPVCACHE_TESTS_PASSES_CASE_H

#include "passes/optimize.h"
#include "tests/passes/lines.h"
#include "tools/verify/verify.h"

#define CASES_FOLDER "tests/passes/cases"

typedef struct Case {
    const char *path;
    Lines keys;   /* "count", from "; @count 1 OpPhi" */
    Lines values; /* "1 OpPhi" */
} Case;

/* Fails on a directive that it does not know, and on a case that expects nothing. */
Case case_read(const char *path);

/* The values of every directive with that key, and of the first one or else `otherwise`. */
Lines case_values(const Case *test, const char *key);
const char *case_value(const Case *test, const char *key, const char *otherwise);
bool case_has(const Case *test, const char *key);

const char *case_environment(const Case *test);
TestBytes case_build(const Case *test);

/* A module's instructions, as expectations see them. */
Lines case_listing(const Case *test, TestBytes module);

/* options.c: what the settings ask of the default pipeline, and of a run on the device. */
OptimizeOptions case_pipeline_options(const Case *test);
VerifyOptions case_run_options(const Case *test);

/* expectations.c: the first expectation that `output` does not meet, or NULL. */
const char *case_unmet_by_pass(const Case *test, Lines input, Lines output);
const char *case_unmet_by_pipeline(const Case *test, Lines input, Lines output);

/* harness_test.c */
TCase *harness_case(void);

#endif
