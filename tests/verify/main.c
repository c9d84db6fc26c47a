/* The suite for tools/verify/, and its fixture. */
#include "tests/verify/fixture.h"

#include <stdlib.h>

enum { DEADLINE_MS = 30000 };

Verifier *verifier;

static void create_verifier(void)
{
    verifier = verifier_create(DEADLINE_MS);
    ck_assert_ptr_nonnull(verifier);
}

static void destroy_verifier(void)
{
    verifier_destroy(verifier);
}

TCase *verifier_case(const char *name)
{
    TCase *tcase = test_case(name);
    tcase_add_checked_fixture(tcase, create_verifier, destroy_verifier);
    return tcase;
}

VerifyModule glsl(const char *stage, const char *source)
{
    TestBytes code = test_compile_glsl(test_format("#version 450\n%s", source), stage, "vulkan1.1");
    return (VerifyModule){code.data, code.size};
}

VerifyReport assert_verdict(VerifyModule original, VerifyModule other, VerifyVerdict verdict,
                            const char *reason)
{
    VerifyReport report;
    verify_compare(verifier, original, other, &(VerifyOptions){0}, &report);
    ck_assert_msg(report.verdict == verdict, "%s (%s), not %s", verify_verdict_name(report.verdict),
                  report.reason, verify_verdict_name(verdict));
    ck_assert_contains(report.reason, reason);
    return report;
}

int main(void)
{
    setenv("GALLIVM_PERF", "nopt", 0); /* lavapipe then compiles twice as fast */
    return test_main("verify", TEST_CASES(miscompiles_case(), inputs_case(), failures_case()));
}
