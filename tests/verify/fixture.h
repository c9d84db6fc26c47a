/* What the tests of tools/verify/ share. */
#ifndef SPVCACHE_TESTS_VERIFY_FIXTURE_H
#define SPVCACHE_TESTS_VERIFY_FIXTURE_H

#include "tests/support/support.h"
#include "tools/verify/verify.h"

/* Lives for the length of each test of a `verifier_case`. */
extern Verifier *verifier;
TCase *verifier_case(const char *name);

/* Compiles `source`, which lacks its #version line. */
VerifyModule glsl(const char *stage, const char *source);

/* Compares with default options, and asserts the verdict and a part of the reason. */
VerifyReport assert_verdict(VerifyModule original, VerifyModule other, VerifyVerdict verdict,
                            const char *reason);

TCase *miscompiles_case(void);
TCase *inputs_case(void);
TCase *failures_case(void);

#endif
