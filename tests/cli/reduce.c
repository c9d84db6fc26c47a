/* spvcache reduce: its results, options and refusals. */
#include "tests/cli/reduce.h"

#include <stdlib.h>
#include <sys/stat.h>

void write_script(const char *path, const char *body)
{
    test_write_text(path, test_format("#!/bin/sh\n%s\n", body));
    ck_assert_int_eq(chmod(path, 0755), 0);
}

static void prepare(void)
{
    write_script("adds", "cksum <\"$1\" >>log; " HAS_ADD "\"$1\"");
    setenv("TMPDIR", test_temp_dir(), 1);
}

TCase *reduction_case(const char *name)
{
    TCase *tests = cli_case(name);
    tcase_add_checked_fixture(tests, prepare, NULL);
    return tests;
}

static void assert_only_the_input_was_tested_twice(const char *json)
{
    ck_assert_int_eq(count_matches(test_read_file("log").data, "\n"),
                     number_in_json(json, "tests"));
    shell(0, "[ -z \"$(tail -n +2 log | sort | uniq -d)\" ]");
}

START_TEST(the_result_is_small_valid_and_the_same_in_parallel)
{
    TestRun run = shell(0, "spvcache reduce a.spv -o b.spv --json -- ./adds");
    TestBytes result = test_read_file("b.spv");
    ck_assert_uint_lt(result.size, sample.size / 3);
    test_assert_valid_spirv(result.data, result.size);
    ck_assert_contains(test_disassemble(result.data, result.size), "OpIAdd");
    ck_assert_int_eq(number_in_json(run.out.data, "in_bytes"), sample.size);
    ck_assert_int_eq(number_in_json(run.out.data, "out_bytes"), result.size);
    ck_assert_contains(run.out.data, "\"status\": \"done\"");
    ck_assert(!test_contains(run.err.data, "tests run"));
    assert_only_the_input_was_tested_twice(run.out.data);

    shell(0, "cat a.spv | spvcache reduce - -o - -j2 -- ./adds | cmp - b.spv");
    run = shell(0, "rm log; spvcache reduce a.spv -o a.spv -j4 --json -- ./adds");
    assert_only_the_input_was_tested_twice(run.out.data);
    assert_holds("a.spv", result);
    assert_no_litter();
}

START_TEST(options_reach_the_engine)
{
    const char *json =
        shell(0, "spvcache reduce a.spv -o b.spv --step-limit 2 --json -- ./adds").out.data;
    ck_assert_int_eq(number_in_json(json, "steps"), 2);
    ck_assert_int_eq(number_in_json(json, "tests"), 4);
    ck_assert_contains(json, "\"status\": \"step-limit\"");

    shell(0, "spvcache reduce a.spv -o b.spv --finders remove-stores --target-function %4 -- true");
    TestBytes result = test_read_file("b.spv");
    const char *text = test_disassemble(result.data, result.size);
    ck_assert(!test_contains(text, "OpStore"));
    ck_assert_contains(text, "OpLoopMerge");
    ck_assert_contains(shell(0, "spvcache reduce --help").out.data,
                       "conditional-branch-to-simple-conditional-branch\n");
}

static const struct {
    int status;
    const char *arguments;
    const char *complaint;
} refusals[] = {
    {2, "a.spv -- true", "-o OUT"},
    {2, "a.spv -o b.spv", "no test"},
    {2, "a.spv -o b.spv true", "put -- before the test"},
    {2, "-o b.spv -- true", "no input"},
    {2, "a.spv -o b.spv --finders nothing -- true", "unknown finder 'nothing'"},
    {2, "a.spv -o b.spv --target-function main -- true", "'main'"},
    {2, "a.spv -o b.spv --step-limit -1 -- true", "'-1'"},
    {1, "a.spv -o b.spv --target-function 999 -- ./adds", "no function with id 999"},
    {1, "adds -o b.spv -- ./adds", "adds: "},
    {1, "a.spv -o nowhere/b.spv -- ./adds", "cannot write nowhere/b.spv"},
    {1, "a.spv -o . -- ./adds", "cannot write .: Is a directory"},
    {1, "a.spv -o b.spv -- ./missing", "cannot start the test './missing': not found"},
    {1, "a.spv -o b.spv -- adds", "put ./ before"},
    {1, "a.spv -o b.spv -- ./a.spv", "not executable"},
    {1, "a.spv -o b.spv -- ./dos", "bad interpreter '/bin/sh\\x0d'"},
    {1, "a.spv -o b.spv -- ./binary", "Exec format error"},
    {1, "a.spv -o a.spv -- false",
     "a.spv does not show the fault: the test ended with exit status 1"},
    {1, "a.spv -o b.spv -- sh -c 'kill -9 $$'", "signal 9"},
    {1, "a.spv -o b.spv -- sh -c 'seq 99999; printf \"\\033x\" >&2; false'",
     "    99999\n    \\x1bx\n"},
    {1, "a.spv -o b.spv --timeout 0.02 -- sh -c yes", "timed out on a.spv"},
    {1, "a.spv -o b.spv -- sh -c 'mkdir once'", "answers for a.spv (exit status 0, then"},
    {1, "a.spv -o b.spv -- sh -c '! rmdir once'", "answers for a.spv (exit status 1, then"},
};

START_TEST(each_refusal_names_its_cause_and_changes_no_file)
{
    shell(0, "printf '#!/bin/sh\\r\\n' >dos; cp a.spv binary; chmod +x dos binary");
    for (int i = 0; i < TEST_COUNT(refusals); i++) {
        TestRun run =
            shell(refusals[i].status, test_format("spvcache reduce %s", refusals[i].arguments));
        ck_assert_contains(run.err.data, refusals[i].complaint);
        ck_assert_str_eq(run.out.data, "");
    }
    assert_files(".", "a.spv adds binary dos ");
    assert_holds("a.spv", sample);
    assert_no_litter();
}

/* The engine's candidates are valid, so only a stand-in for spirv-val can reject any. */
#define WITH_STAND_IN "PATH=.:$PATH spvcache reduce a.spv --json --step-limit 8 "

START_TEST(an_invalid_result_is_reduced_again_with_validation)
{
    write_script("spirv-val", "for last; do :; done; [ $(wc -c <\"$last\") -gt 900 ]");
    TestRun run = shell(0, WITH_STAND_IN "-o b.spv -- ./adds");
    ck_assert_contains(run.err.data, "rejects the result");
    ck_assert_int_gt(number_in_json(run.out.data, "invalid"), 0);
    ck_assert_uint_gt(test_read_file("b.spv").size, 900);
    assert_only_the_input_was_tested_twice(run.out.data);

    shell(0, "rm log;" WITH_STAND_IN "-o c.spv --validate -- ./adds; cmp b.spv c.spv;"
             "[ $(cut -d' ' -f2 log | sort -n | head -1) -gt 900 ]");
}

START_TEST(validation_needs_the_tool_and_rules_that_accept_the_input)
{
    TestRun run = shell(1, "PATH=$SPVCACHE_BUILD spvcache reduce a.spv -o b --validate -- ./adds");
    ck_assert_contains(run.err.data, "needs spirv-val");

    /* Vulkan forbids this origin. */
    TestBytes opengl =
        test_assemble("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                      "OpEntryPoint Fragment %f \"main\"\nOpExecutionMode %f OriginLowerLeft\n"
                      "%void = OpTypeVoid\n%unused = OpTypeBool\n%type = OpTypeFunction %void\n"
                      "%f = OpFunction %void None %type\n%b = OpLabel\nOpReturn\nOpFunctionEnd\n",
                      "spv1.3");
    test_write_file("opengl.spv", opengl.data, opengl.size);
    run = shell(0, "spvcache reduce opengl.spv -o b --validate --step-limit 1 --json -- true");
    ck_assert_int_eq(number_in_json(run.out.data, "invalid"), 0);
    ck_assert_uint_lt(test_read_file("b").size, opengl.size);

    write_script("spirv-val", "echo never; false");
    ck_assert_contains(shell(1, WITH_STAND_IN "-o c --validate -- true").err.data, "    never");
    ck_assert_contains(shell(0, WITH_STAND_IN "-o c -- true").err.data, "rejects the input");
}

TCase *reduce_case(void)
{
    TCase *tests = reduction_case("reduce");
    tcase_add_test(tests, the_result_is_small_valid_and_the_same_in_parallel);
    tcase_add_test(tests, options_reach_the_engine);
    tcase_add_test(tests, each_refusal_names_its_cause_and_changes_no_file);
    tcase_add_test(tests, an_invalid_result_is_reduced_again_with_validation);
    tcase_add_test(tests, validation_needs_the_tool_and_rules_that_accept_the_input);
    return tests;
}
