/* The real shaders on a Vulkan device, before and after the lists for a build and a driver. */
#include "tests/corpus/corpus.h"

#include "passes/optimize.h"
#include "tools/verify/verify.h"

#include <stdio.h>
#include <stdlib.h>

enum { LEAST_RUN_PERCENT = 80, DEADLINE_MS = 60000, LONG_TEST_SECONDS = 3600 };

static VerifyReport verify_shader(Verifier *verifier, Optimizer *optimizer, const Shader *shader,
                                  OptimizeOptions options)
{
    OptimizeResult result;
    optimize(optimizer, shader->code.data, shader->code.size, &options, &result);
    VerifyReport report;
    verify_compare(verifier, (VerifyModule){shader->code.data, shader->code.size},
                   (VerifyModule){result.code, result.size}, &(VerifyOptions){0}, &report);
    return report;
}

/* A third of the packaged shaders build ray tracing trees through addresses held in integers.
 * Nothing tells what those point to, so they take long to compile and then crash the driver. */
static bool is_set_aside(int corpus_index, const Shader *shader)
{
    return corpus_index == 0 &&
           test_contains(spirv_tools_disassemble(shader->code), "OpConvertUToPtr");
}

START_TEST(no_module_differs_and_most_run)
{
    const Corpus *corpus = corpus_get(_i / 2);
    OptimizeOptions options = {.flags = _i % 2 ? OPTIMIZE_FOR_DRIVER : 0};
    setenv("GALLIVM_PERF", "nopt", 0); /* lavapipe then compiles twice as fast */
    Verifier *verifier = verifier_create(DEADLINE_MS);
    Optimizer *optimizer = optimizer_create();
    ck_assert(verifier && optimizer);
    size_t runnable = 0, ran = 0, different = 0, set_aside = 0;
    for (size_t i = 0; i < corpus->count; i++) {
        if (is_set_aside(_i / 2, &corpus->shaders[i])) {
            set_aside++;
            continue;
        }
        VerifyReport report = verify_shader(verifier, optimizer, &corpus->shaders[i], options);
        if (report.entry_count == 0)
            continue; /* no compute, vertex or fragment shader */
        runnable++;
        ran += report.verdict <= VERIFY_CLOSE && !report.wrote_nothing;
        different += report.verdict == VERIFY_DIFFERENT;
        if (report.verdict > VERIFY_CLOSE)
            fprintf(stderr, "%s: %s: %s\n", corpus->shaders[i].path,
                    verify_verdict_name(report.verdict), report.reason);
    }
    optimizer_destroy(optimizer);
    verifier_destroy(verifier);
    fprintf(stderr, "%s: %zu of %zu ran, wrote something and agreed; %zu more were not tried\n",
            corpus->folder, ran, runnable, set_aside);
    ck_assert_uint_eq(different, 0);
    ck_assert_uint_gt(ran, 0);
    ck_assert_uint_ge(100 * ran, LEAST_RUN_PERCENT * runnable);
}
END_TEST

TCase *verify_case(void)
{
    TCase *tcase = corpus_test_case("verify");
    tcase_set_timeout(tcase, LONG_TEST_SECONDS);
    tcase_add_loop_test(tcase, no_module_differs_and_most_run, 0, 2 * corpus_count());
    return tcase;
}
