/* Runs each file under cases/ through its pass and the default pipeline. See README.md. */
#include "tests/passes/passes.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_DEADLINE_MS = 30000 };

/* The plain suite judges and runs the outputs. The sanitizers need only watch them being made. */
enum { USES_ORACLES = !TEST_SANITIZED };

static TestPaths files;

static const char *case_name(const char *path)
{
    return path + sizeof CASES_FOLDER;
}

static bool is_feature_case(const char *path)
{
    return strncmp(case_name(path), "features/", strlen("features/")) == 0;
}

static OptimizeOptions case_options(const Case *test)
{
    const char *name = case_name(test->path);
    const char *folder = test_format("%.*s", (int)strcspn(name, "/"), name);
    const char *passes =
        case_value(test, "passes", is_feature_case(test->path) ? "default" : folder);
    OptimizeOptions options = case_pipeline_options(test);
    options.passes = strcmp(passes, "default") == 0 ? NULL : passes;
    options.skip = case_value(test, "skip", NULL);
    return options;
}

/* `flag` may be NULL. */
static void assert_valid(const Case *test, const char *what, TestBytes module, const char *flag)
{
    if (!USES_ORACLES || case_has(test, "unvalidated"))
        return;
    TestRun run = test_run_with_input(
        TEST_ARGS("spirv-val", "--target-env", case_environment(test), "-", flag), module.data,
        module.size);
    ck_assert_msg(run.status == 0, "%s is invalid: %.2000s", what, run.err.data);
}

/* Another variant is made first, to show that it leaves no trace in the prepared module. The
 * checker is off, as it is for users, since it builds control-flow graphs that passes then reuse.
 */
static void assert_same_when_prepared(Optimizer *optimizer, TestBytes input,
                                      const OptimizeOptions *options, TestBytes cold)
{
    PreparedModule *prepared = prepared_module_create(input.data, input.size);
    ck_assert_ptr_nonnull(prepared);
    OptimizeResult result;
    OptimizeOptions other = {.flags = OPTIMIZE_FREEZE | OPTIMIZE_STRIP_DEBUG,
                             .spec = &(SpecValue){.id = 0, .size = 4, .bits = 3},
                             .spec_count = 1};
    optimize_prepared(optimizer, prepared, &other, &result);
    optimize_prepared(optimizer, prepared, options, &result);
    ck_assert_msg(result.size == cold.size && memcmp(result.code, cold.data, cold.size) == 0,
                  "a prepared module, with the checker off, gives other bytes");
    prepared_module_destroy(prepared);
}

static TestBytes optimized(const Case *test, const char *what, TestBytes input,
                           OptimizeOptions options)
{
    static const char *const status_names[] = {
        [OPTIMIZE_OPTIMIZED] = "optimized",
        [OPTIMIZE_UNCHANGED] = "unchanged",
        [OPTIMIZE_INVALID] = "invalid",
    };
    Optimizer *optimizer = optimizer_create();
    ck_assert_ptr_nonnull(optimizer);
    OptimizeResult result;
    OptimizeOptions checked = options;
    checked.flags |= OPTIMIZE_CHECK_EACH_PASS;
    optimize(optimizer, input.data, input.size, &checked, &result);
    TestBytes output = {memcpy(test_alloc(result.size + 1), result.code, result.size), result.size};
    if (result.status == OPTIMIZE_OPTIMIZED)
        assert_same_when_prepared(optimizer, input, &options, output);
    optimizer_destroy(optimizer);

    const char *status = status_names[result.status];
    ck_assert_msg(!result.fallback, "%s fell back: %s", what, result.detail);
    ck_assert_msg(strcmp(status, case_value(test, "status", "optimized")) == 0, "%s is %s: %s",
                  what, status, result.detail);
    ck_assert_contains(result.detail, case_value(test, "reason", ""));
    ck_assert(result.status == OPTIMIZE_OPTIMIZED || test_bytes_equal(input, output));
    if (!test_bytes_equal(input, output))
        assert_valid(test, what, output, NULL);
    return output;
}

static void assert_same_results(const Case *test, Verifier *verifier, const char *what,
                                TestBytes input, TestBytes output)
{
    if (case_has(test, "norun") || test_bytes_equal(input, output))
        return;
    VerifyOptions options = case_run_options(test);
    VerifyReport report;
    verify_compare(verifier, (VerifyModule){input.data, input.size},
                   (VerifyModule){output.data, output.size}, &options, &report);
    ck_assert_msg(report.verdict == VERIFY_IDENTICAL, "%s: %s: %s", what,
                  verify_verdict_name(report.verdict), report.reason);
    ck_assert_msg(!report.wrote_nothing, "the case writes nothing, so running it shows nothing");
}

/* No device runs HLSL that is not legal yet, so spirv-opt's legal form of it stands in. */
static TestBytes runnable(const Case *test, TestBytes input)
{
    if (!case_has(test, "hlsl") || case_has(test, "norun"))
        return input;
    TestRun run = test_run_with_input(
        TEST_ARGS("spirv-opt", "--skip-validation", "--legalize-hlsl", "-", "-o", "-"), input.data,
        input.size);
    ck_assert_msg(run.status == 0, "spirv-opt failed: %.2000s", run.err.data);
    assert_valid(test, "spirv-opt's output", run.out, NULL);
    return run.out;
}

START_TEST(case_holds)
{
    static const char by_pass[] = "the pass's output";
    static const char by_pipeline[] = "the default pipeline's output";
    static const char for_driver[] = "the output for a driver";
    Case test = case_read(files.paths[_i]);
    if (is_feature_case(test.path))
        test_use_newer_tools();
    TestBytes input = case_build(&test);
    bool is_hlsl = case_has(&test, "hlsl");
    if (!*case_value(&test, "hlsl", ""))
        assert_valid(&test, "the input", input, is_hlsl ? "--before-hlsl-legalization" : NULL);
    TestBytes output = optimized(&test, by_pass, input, case_options(&test));
    if (is_hlsl && case_has(&test, "status"))
        return;
    TestBytes legal = is_hlsl ? output : input;
    TestBytes final = optimized(&test, by_pipeline, legal, case_pipeline_options(&test));
    if (case_has(&test, "status"))
        return;

    OptimizeOptions driver_options = case_pipeline_options(&test);
    driver_options.flags = (driver_options.flags & ~OPTIMIZE_FOR_SIZE) | OPTIMIZE_FOR_DRIVER;
    /* Otherwise that list declines a module with debug information. */
    if (test_contains(case_value(&test, "glslang", ""), "-gV"))
        driver_options.flags |= OPTIMIZE_STRIP_DEBUG;
    TestBytes drivers = optimized(&test, for_driver, legal, driver_options);
    if (!USES_ORACLES)
        return;

    Lines before = case_listing(&test, input);
    Lines after = case_listing(&test, output);
    const char *unmet = case_unmet_by_pass(&test, before, after);
    ck_assert_msg(!unmet, "%s fails %s\n%.20000s", by_pass, unmet, lines_join(after));
    after = case_listing(&test, final);
    unmet = case_unmet_by_pipeline(&test, before, after);
    ck_assert_msg(!unmet, "%s fails %s\n%.20000s", by_pipeline, unmet, lines_join(after));

    input = runnable(&test, input);
    Verifier *verifier = verifier_create(RUN_DEADLINE_MS);
    ck_assert_ptr_nonnull(verifier);
    if (!case_has(&test, "nothing") && !test_bytes_equal(output, final))
        assert_same_results(&test, verifier, by_pass, input, output);
    assert_same_results(&test, verifier, by_pipeline, input, final);
    if (!test_bytes_equal(drivers, final))
        assert_same_results(&test, verifier, for_driver, input, drivers);
    verifier_destroy(verifier);
}
END_TEST

START_TEST(glsl_cases_compile)
{
    for (size_t i = 0; i < files.count; i++) {
        Case test = case_read(files.paths[i]);
        if (!is_feature_case(test.path))
            case_precompile(&test);
    }
}
END_TEST

START_TEST(every_pass_has_cases)
{
    const char *name = NULL;
    const char *summary = NULL;
    for (size_t i = 0; optimizer_pass_info(i, &name, &summary); i++)
        ck_assert_msg(test_file_exists(test_format(CASES_FOLDER "/%s", name)), "%s has none", name);
    ck_assert_uint_gt(files.count, 0);
}
END_TEST

int main(void)
{
    /* Lavapipe compiles twice as fast without LLVM's optimizer. */
    setenv("GALLIVM_PERF", "nopt", 0);
    /* Loading it takes as long as a case's runs, so each case inherits it. */
    if (USES_ORACLES)
        (void)dlopen("libvulkan_lvp.so", RTLD_NOW);
    files = test_find_files(CASES_FOLDER, "");
    TCase **cases = test_alloc((files.count + 2) * sizeof(TCase *));
    cases[0] = harness_case();
    tcase_add_test(cases[0], glsl_cases_compile);
    tcase_add_test(cases[0], every_pass_has_cases);
    for (int i = 0; i < (int)files.count; i++) {
        cases[i + 1] = test_case(case_name(files.paths[i]));
        tcase_add_loop_test(cases[i + 1], case_holds, i, i + 1);
    }
    return test_main("passes", cases);
}
