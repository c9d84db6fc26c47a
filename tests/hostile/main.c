/* Each shape is optimized or refused by name, in a second, 1 GB and 256 KB of stack. */
#include "tests/hostile/hostile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Processor time, which a busy machine does not use up. */
#define LIMITED "ulimit -c 0 && ulimit -t 1 && ulimit -v 1048576 && ulimit -s 256 && exec \"$@\""

/* Gives the report. `option` may be NULL. */
static const char *run_limited(const char *name, TestBytes module, const char *output,
                               const char *option)
{
    const char *input = test_temp_path("in.spv");
    test_write_file(input, module.data, module.size);
    TestRun run = test_run(TEST_ARGS("sh", "-c", LIMITED, "sh", test_built("spvcache"), "opt",
                                     "--json", input, "-o", output, option));
    const char *report = run.out.data;
    ck_assert_msg(run.status <= 1, "%s ended with status %d", name, run.status);
    ck_assert_msg(test_contains(report, "\"fallback\": false"), "%s: %s", name, report);
    return report;
}

static void run_shape(const Shape *shape, const char *option)
{
    const char *name = test_format("%s(%u)", shape->name, shape->size);
    const char *output = test_temp_path("out.spv");
    const char *report = run_limited(name, shape_build(shape), output, option);
    /* The list for a driver lacks some of the passes that refuse. */
    bool may_pass = !shape->refusal || (option && strcmp(option, "--for-driver") == 0 &&
                                        shape != &refused_for_a_driver);
    ck_assert_msg((may_pass && test_contains(report, "\"status\": \"optimized\"")) ||
                      (shape->refusal && test_contains(report, shape->refusal)),
                  "%s: %s", name, report);
    if (shape->validate) {
        TestBytes result = test_read_file(output);
        test_assert_valid_spirv(result.data, result.size);
    }
}

/* Counting through all the lists. NULL after the last shape. */
static const Shape *shape_at(int index)
{
    static const Shape *const lists[] = {call_shapes, loop_shapes, branch_shapes, data_shapes};
    for (int list = 0; list < TEST_COUNT(lists); list++)
        for (const Shape *shape = lists[list]; shape->name; shape++)
            if (index-- == 0)
                return shape;
    return NULL;
}

START_TEST(whole)
{
    run_shape(shape_at(_i), NULL);
}
END_TEST

START_TEST(variant)
{
    run_shape(shape_at(_i), "--freeze");
}
END_TEST

START_TEST(for_driver)
{
    run_shape(shape_at(_i) ? shape_at(_i) : &refused_for_a_driver, "--for-driver");
}
END_TEST

/* These may refuse other shapes than the default list does. */
static const char *const other_lists[] = {
    "--for-size",
    "--passes=legalize-hlsl",
    ("--passes=wrap-opkill,merge-return,convert-local-access-chains,strength-reduction,"
     "eliminate-dead-members,remove-unused-interface-variables,eliminate-dead-variables,"
     "eliminate-dead-input-components,convert-to-sampled-image,trim-capabilities,canonicalize-ids"),
};

START_TEST(other_passes)
{
    const Shape *shape = shape_at(_i);
    TestBytes module = shape_build(shape);
    for (int i = 0; i < TEST_COUNT(other_lists); i++)
        run_limited(test_format("%s %.24s", shape->name, other_lists[i]), module,
                    test_temp_path("out.spv"), other_lists[i]);
}
END_TEST

static void write_many(FILE *text, const char *line, int count)
{
    while (count--)
        fputs(line, text);
}

START_TEST(many_capabilities)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    write_many(text, _i ? "OpCapability Matrix\n" : "OpCapability Shader\n", 60000);
    write_many(text, "OpCapability Shader\n", 1);
    write_many(text, _i ? "OpCapability MinLod\n" : "OpExtension \"SPV_KHR_16bit_storage\"\n",
               18000);
    fputs("OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"\n"
          "OpExecutionMode %main LocalSize 1 1 1 %void = OpTypeVoid %type = OpTypeFunction %void\n"
          "%main = OpFunction %void None %type %entry = OpLabel OpReturn OpFunctionEnd",
          text);
    fclose(text);
    const char *report = run_limited("capabilities", test_assemble(source, "vulkan1.1"),
                                     test_temp_path("out.spv"), "--passes=trim-capabilities");
    free(source);
    ck_assert_contains(report, "too much work, for capabilities");
}
END_TEST

/* spvcache-opt without a pass only validates. */
static void validate_shape(const Shape *shape, bool is_valid)
{
    const char *input = test_temp_path("in.spv");
    TestBytes module = shape_build(shape);
    test_write_file(input, module.data, module.size);
    TestRun run = test_run(TEST_ARGS("sh", "-c", LIMITED, "sh", test_built("spvcache-opt"),
                                     "--target-env=vulkan1.3", input, "-o", "/dev/null"));
    ck_assert_msg(run.status <= !is_valid, "%s(%u) ended with status %d: %s", shape->name,
                  shape->size, run.status, run.err.data);
}

START_TEST(validated)
{
    validate_shape(shape_at(_i), shape_at(_i)->validate);
}
END_TEST

START_TEST(hard_to_validate)
{
    for (const Shape *shape = validator_shapes; shape->name; shape++)
        validate_shape(shape, true);
}
END_TEST

int main(void)
{
    int count = 0;
    while (shape_at(count))
        count++;
    TCase *tcase = test_case("shapes");
    tcase_add_loop_test(tcase, whole, 0, count);
    tcase_add_loop_test(tcase, for_driver, 0, count + 1);
    /* A refusal takes longest, and comes from the same code in a variant. */
    for (int i = 0; i < count; i++)
        if (test_is_torture() || !shape_at(i)->refusal)
            tcase_add_loop_test(tcase, variant, i, i + 1);
    TCase *validation = test_case("validation");
    tcase_add_loop_test(validation, validated, 0, count);
    tcase_add_test(validation, hard_to_validate);
    TCase *others = test_case("other-passes");
    tcase_add_loop_test(others, many_capabilities, 0, 2);
    if (test_is_torture())
        tcase_add_loop_test(others, other_passes, 0, count);
    return test_main("hostile", TEST_CASES(tcase, validation, others));
}
