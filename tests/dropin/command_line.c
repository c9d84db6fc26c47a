/* spvcache-opt's flags, inputs and outputs. */
#include "tests/dropin/dropin.h"

#include <string.h>

/* Each gives what `spvcache opt` does. */
static const char *const optimizing[] = {
    "spvcache-opt -O a.spv -o x.spv",
    "spvcache-opt -o x.spv a.spv -O --target-env=vulkan1.1 --skip-validation",
    "spvcache-opt --O -o x.spv <a.spv",
    "cat a.spv | spvcache-opt -O - -o - >x.spv",
    "cp a.spv x.spv; spvcache-opt -O x.spv -o x.spv",
    "ln -s $SPVCACHE_BUILD/spvcache-opt spirv-opt; ./spirv-opt -O a.spv -o x.spv",
    ("spvcache-opt -O --preserve-bindings --preserve-interface --preserve-spec-constants "
     "--relax-block-layout --scalar-block-layout --workgroup-scalar-block-layout "
     "--skip-block-layout --validate-after-all --max-id-bound=5000000 a.spv -o x.spv"),
    "printf '# --strip-debug\\n\\n -O\\ta.spv\\n-o x.spv' >c; spvcache-opt -Oconfig=c",
    "printf '# fast\\r-O\\r' >c; spvcache-opt -Oconfig=c a.spv -o x.spv",
    "printf '\\357\\273\\277-O # --strip-debug\\r\\n' >c; spvcache-opt -Oconfig=c a.spv -o x.spv",
    "printf -- '-O\\r\\n' | iconv -t UTF-16 >c; spvcache-opt -Oconfig=c a.spv -o x.spv",
};

START_TEST(test_optimizes)
{
    ck_assert_str_eq(shell(0, optimizing[_i]).err.data, "");
    assert_holds("x.spv", optimized);
}
END_TEST

/* spirv-opt takes each of these too. Beside it is the same work, done by `spvcache opt`. */
static const struct {
    const char *flags;
    const char *equivalent;
} sequences[] = {
    {"", "cat"},
    {"--ssa-rewrite --merge-blocks", "passes ssa-rewrite,merge-blocks"},
    {"--eliminate-dead-const --eliminate-local-multi-store",
     "passes eliminate-dead-const,ssa-rewrite"},
    {"--eliminate-dead-const --eliminate-local-single-store --eliminate-dead-const",
     "passes eliminate-dead-const,ssa-rewrite,eliminate-dead-const"},
    {"--scalar-replacement=0 --reduce-load-size=0.5 --compact-ids", "passes compact-ids"},
    {"--merge-blocks -O --strip-debug",
     "passes merge-blocks | spvcache opt - -o - | passes strip-debug"},
    {"$(yes -- --cfg-cleanup | head -200) --ssa-rewrite",
     "passes cfg-cleanup | passes ssa-rewrite"},
};

START_TEST(test_runs_passes_in_order)
{
    test_require_tool("spirv-opt");
    shell(0, test_format("passes() { spvcache opt --passes $1 - -o -; }; set +o pipefail\n"
                         "for tool in spirv-opt spvcache-opt; do $tool %s a.spv -o x.spv; done\n"
                         "spirv-val --target-env vulkan1.1 x.spv; (%s) <a.spv | cmp - x.spv",
                         sequences[_i].flags, sequences[_i].equivalent));
}
END_TEST

static const Refusal shared_refusals[] = {
    {"-O a.spv", "-o is needed"},
    {"-O a.spv -o", "-o needs a file"},
    {"a.spv -o x.spv -o x.spv", "-o is given twice"},
    {"a.spv a.spv -o x.spv", "more than one input"},
    {"missing.spv -o x.spv", "missing.spv: cannot read"},
    {"a.spv -o missing/x.spv", "cannot write missing/x.spv"},
    {"-o x.spv < <(head -c 102 a.spv)", "standard input: cut short"},
    {"-O3 a.spv -o x.spv", "unknown flag '-O3'"},
    {"--target-env vulkan1.1 a.spv -o x.spv", "--target-env: needs =ENV"},
    {"--target-env=vulkan1.0 a.spv -o x.spv", "1.3"},
    {"--max-id-bound=100 a.spv -o x.spv", "--max-id-bound=100"},
    {"--scalar-replacement=x a.spv -o x.spv", "--scalar-replacement=x"},
    {"--ccp,merge-blocks a.spv -o x.spv", "unknown flag"},
    {"-Oconfig=missing a.spv -o x.spv", "-Oconfig=missing: cannot read"},
    {"-Oconfig=<(echo -Oconfig=c) a.spv -o x.spv", "another -Oconfig"},
    {"a.spv -o x.spv --set-spec-const-default-value", "needs \"ID:VALUE"},
    {"a.spv -o x.spv --set-spec-const-default-value ' '", "needs \"ID:VALUE"},
    {"a.spv -o x.spv --set-spec-const-default-value 1=2", "needs ID:VALUE"},
    {"a.spv -o x.spv --set-spec-const-default-value '1:2 01:3'", "given twice"},
};

START_TEST(test_fails_where_spirv_opt_does)
{
    assert_both_refuse("opt", shared_refusals[_i]);
}
END_TEST

static const Refusal own_refusals[] = {
    {"spvcache-opt --target-env=opencl2.0 a.spv -o x.spv", "--target-env=opencl2.0"},
    {"spvcache-opt --reduce-load-size=1,ccp a.spv -o x.spv", "must be one number"},
    {"spvcache-opt --\u00e9$'\\xff' a.spv -o x.spv", "unknown flag '--\u00e9\\xff'"},
    {"spvcache-opt --ccp=3 a.spv -o x.spv", "--ccp=3"},
    {"spvcache-opt -O --loop-fission=4 a.spv -o x.spv", "--loop-fission=4 is not supported"},
    {"spvcache-opt -Oconfig=a.spv a.spv -o x.spv", "it is not text"},
    {"spvcache-opt --code-sink a.spv -o x.spv", "--code-sink is not supported"},
    {"spvcache-opt a.spv -o - >/dev/full", "No space left"},
    {"spvcache-opt --version >/dev/full", "cannot write to standard output"},
};

START_TEST(test_refuses)
{
    assert_refused(own_refusals[_i]);
}
END_TEST

/* Whatever the installed spirv-opt offers is in our help and works, or is an error that names it.
 */
START_TEST(test_ignores_no_flag)
{
    const char *help = shell(0, "spvcache-opt --help").out.data;
    char *flags = shell(0, "spirv-opt --help | grep -oP '^  \\K--[\\w-]+(?![\\w=-]| \")'").out.data;
    ck_assert_int_gt(count_matches(flags, "\n"), 60);
    for (const char *flag = strtok(flags, "\n"); flag; flag = strtok(NULL, "\n")) {
        TestRun run = test_run(TEST_ARGS("spvcache-opt", flag, "a.spv", "-o", "-"));
        bool is_listed = test_contains(help, test_format(" %s ", flag));
        ck_assert_msg(run.status == !is_listed, "%s: status %d", flag, run.status);
        bool prints = !strcmp(flag, "--print-all") || !strcmp(flag, "--time-report");
        if (is_listed)
            ck_assert_msg(run.out.size > 0 && (prints || !run.err.size), "%s: %s", flag,
                          run.err.data);
        else
            ck_assert_contains(run.err.data, test_format("%s is not supported", flag));
    }
}
END_TEST

TCase *command_line_case(void)
{
    TCase *tests = cli_case("command_line");
    tcase_add_loop_test(tests, test_optimizes, 0, TEST_COUNT(optimizing));
    tcase_add_loop_test(tests, test_runs_passes_in_order, 0, TEST_COUNT(sequences));
    tcase_add_loop_test(tests, test_fails_where_spirv_opt_does, 0, TEST_COUNT(shared_refusals));
    tcase_add_loop_test(tests, test_refuses, 0, TEST_COUNT(own_refusals));
    tcase_add_test(tests, test_ignores_no_flag);
    return tests;
}
