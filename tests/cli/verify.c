/* spvcache verify, on the machine's Vulkan device. */
#include "tests/cli/cli.h"

#include <stdlib.h>

/* Two entry points, of which the second stores `value`. */
static void write_pair(const char *path, int value)
{
    TestBytes code = test_assemble(
        test_format("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                    "OpEntryPoint GLCompute %%1 \"idle\"\nOpEntryPoint GLCompute %%2 \"busy\"\n"
                    "OpExecutionMode %%1 LocalSize 1 1 1\nOpExecutionMode %%2 LocalSize 1 1 1\n"
                    "OpDecorate %%B Block\nOpMemberDecorate %%B 0 Offset 0\n"
                    "OpDecorate %%b DescriptorSet 0\nOpDecorate %%b Binding 0\n"
                    "%%void = OpTypeVoid\n%%f = OpTypeFunction %%void\n%%int = OpTypeInt 32 0\n"
                    "%%B = OpTypeStruct %%int\n%%p = OpTypePointer StorageBuffer %%B\n"
                    "%%b = OpVariable %%p StorageBuffer\n%%n = OpConstant %%int %d\n"
                    "%%v = OpConstantComposite %%B %%n\n"
                    "%%1 = OpFunction %%void None %%f\n%%3 = OpLabel\nOpReturn\nOpFunctionEnd\n"
                    "%%2 = OpFunction %%void None %%f\n%%4 = OpLabel\nOpStore %%b %%v\n"
                    "OpReturn\nOpFunctionEnd\n",
                    value),
        "vulkan1.1");
    test_write_file(path, code.data, code.size);
}

static void assert_says(int status, const char *arguments, const char *text)
{
    setenv("GALLIVM_PERF", "nopt", 0); /* lavapipe then compiles twice as fast */
    TestRun run = shell(status, test_format("spvcache verify -j1 %s", arguments));
    ck_assert_contains(run.out.data, text);
}

START_TEST(values_reach_both_the_optimizer_and_the_driver)
{
    assert_says(0, VARIANTS " --spec 0=true --spec 4=0.1 --spec 5=-2 --spec 6=-3 --freeze",
                "variants.spv: identical\n");
    shell(0, "spvcache opt " VARIANTS " --spec 1=41 -o frozen.spv");
    assert_says(1, VARIANTS " frozen.spv --spec 1=42",
                "different: set 0 binding 0[0], byte 20: 42, then 41");
}

START_TEST(a_miscompile_in_any_entry_point_is_caught)
{
    shell(0, "mkdir in other; cp a.spv in/lone.spv; cp a.spv in/same.spv;"
             "spvcache opt a.spv -o other/same.spv");
    write_pair("in/pair.spv", 100);
    write_pair("other/pair.spv", 101);
    assert_says(1, "in other --json",
                "\"other\": \"other/pair.spv\", \"verdict\": \"different\", \"reason\": "
                "\"entry point busy: set 0 binding 0[0], byte 0: 100, then 101\"");
    assert_says(1, "in other --entry main", "1 identical, 0 close, 0 different, 0 unstable, 2 not");
    assert_says(0, "in/pair.spv other --entry idle", "identical (the original wrote nothing");
}

START_TEST(unstable_and_not_run_are_no_passes)
{
    TestBytes clock = test_compile_glsl("#version 450\n#extension GL_ARB_shader_clock : require\n"
                                        "layout(binding = 0) buffer B { uint n; };"
                                        "void main() { n = clock2x32ARB().x; }",
                                        "comp", "vulkan1.1");
    test_write_file("clock.spv", clock.data, clock.size);
    assert_says(1, "clock.spv", "clock.spv: unstable: ");
    assert_says(1, "a.spv --timeout 0.001", "not run: the driver did not finish within 1 ms");
    assert_says(1, "- </dev/null", "-: not run: ");
    assert_says(1, "$SPVCACHE_DIR", "0 modules");
}

START_TEST(only_verify_needs_vulkan)
{
    const char *needed = shell(0, "readelf -d $SPVCACHE_BUILD/spvcache | grep NEEDED").out.data;
    ck_assert_msg(!test_contains(needed, "vulkan"), "%s", needed);
    setenv("VK_DRIVER_FILES", "none.json", 1);
    setenv("VK_ICD_FILENAMES", "none.json", 1);
    assert_says(1, "a.spv", "not run: no Vulkan");
    shell(0, "spvcache opt a.spv -o b.spv");
}

TCase *verify_case(void)
{
    TCase *tests = cli_case("verify");
    tcase_add_test(tests, values_reach_both_the_optimizer_and_the_driver);
    tcase_add_test(tests, a_miscompile_in_any_entry_point_is_caught);
    tcase_add_test(tests, unstable_and_not_run_are_no_passes);
    tcase_add_test(tests, only_verify_needs_vulkan);
    return tests;
}
