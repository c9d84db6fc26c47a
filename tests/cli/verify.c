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

/* In a script: from here on a driver hangs, since the loader opens an idle pipe. */
#define HANG_DRIVERS                                                                               \
    "mkfifo icd.json; export VK_DRIVER_FILES=$PWD/icd.json VK_ICD_FILENAMES=$PWD/icd.json\n"

static const char *with_hung_driver(const char *arguments)
{
    return shell(1, test_format(HANG_DRIVERS "spvcache verify --timeout 0.001 %s", arguments))
        .out.data;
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

START_TEST(two_processes_give_the_verdicts_of_one)
{
    write_pair("pair.spv", 100);
    write_pair("wrong.spv", 101);
    assert_says(0, "-j2 pair.spv", "pair.spv: identical");
    assert_says(1, "-j2 pair.spv wrong.spv", "different: entry point busy: set 0 binding 0[0]");
    assert_says(1, "-j2 pair.spv a.spv", "different: entry point idle: the second run failed");
    const char *out = with_hung_driver("-j2 pair.spv");
    ck_assert_contains(out, "did not finish within 1 ms");
}

START_TEST(unstable_and_not_run_are_no_passes)
{
    TestBytes clock = test_compile_glsl("#version 450\n#extension GL_ARB_shader_clock : require\n"
                                        "layout(binding = 0) buffer B { uint n; };"
                                        "void main() { n = clock2x32ARB().x; }",
                                        "comp", "vulkan1.1");
    test_write_file("clock.spv", clock.data, clock.size);
    assert_says(1, "clock.spv", "clock.spv: unstable: ");
    const char *out = with_hung_driver("-j1 a.spv");
    ck_assert_contains(out, "not run: the driver did not finish within 1 ms");
    assert_says(1, "- </dev/null", "-: not run: ");
    assert_says(1, "$SPVCACHE_DIR", "0 modules");
}

START_TEST(only_verify_needs_vulkan)
{
    const char *needed = shell(0, "readelf -d $SPVCACHE_BUILD/spvcache | grep NEEDED").out.data;
    ck_assert_msg(!test_contains(needed, "vulkan"), "%s", needed);
    ck_assert_msg(TEST_SANITIZED || !test_contains(needed, "libm.so"), "%s", needed);
    setenv("VK_DRIVER_FILES", "none.json", 1);
    setenv("VK_ICD_FILENAMES", "none.json", 1);
    assert_says(1, "a.spv", "not run: no Vulkan");
    assert_says(1, "a.spv", "lavapipe");
    shell(0, "spvcache opt a.spv -o b.spv");
}

START_TEST(the_layer_does_not_hide_a_miscompile)
{
    const char *script = BROKEN " opt " MISFIRES " -o bad.spv\n" BROKEN
                                " run --json -- spvcache verify " MISFIRES " bad.spv";
    TestRun run = shell(1, script);
    ck_assert_contains(run.out.data, ": different");
    ck_assert_contains(run.err.data, "\"shaders\": 0,");
}

START_TEST(a_crash_of_the_optimizer_costs_one_module)
{
    mark_shader("0x0DEAD001");
    TestRun run = shell(1, "mv a.spv z.spv; " NO_SIGCHLD BROKEN " verify -j1 .");
    ck_assert_contains(run.out.data, "m.spv: not run: the optimizer failed: it died of signal 11");
    ck_assert_contains(run.out.data, "z.spv: identical");
}

/* Starts $job, and waits until its $driver hangs or it has given up. */
#define START_HUNG_DRIVER(options)                                                                 \
    HANG_DRIVERS                                                                                   \
    "spvcache verify -j1 a.spv a.spv " options " & job=$!\n"                                       \
    "until driver=$(grep -o '[0-9]*' /proc/$job/task/$job/children) &&\n"                          \
    "    grep -q libvulkan /proc/$driver/maps || test ! -e /proc/$job; do sleep 0.01; done\n"

START_TEST(a_hung_driver_dies_with_the_command)
{
    shell(0, START_HUNG_DRIVER(
                 "") "kill $job\n"
                     "while grep -qs '^State:.[^Z]' /proc/$driver/status; do sleep 0.01; done");
}

/* Only a lower bound, which a busy machine cannot break. */
START_TEST(time_spent_suspended_is_not_held_against_the_driver)
{
    const char *script = "started=$(date +%s%3N)\n" START_HUNG_DRIVER(
        "--timeout 1.5") "{ kill -STOP $job; sleep 0.7; kill -CONT $job; wait $job; } || true\n"
                         "test $(($(date +%s%3N) - started)) -ge 2000";
    ck_assert_contains(shell(0, script).out.data, "did not finish within 1500 ms");
}

TCase *verify_case(void)
{
    TCase *tests = cli_daemon_case("verify");
    tcase_add_test(tests, values_reach_both_the_optimizer_and_the_driver);
    tcase_add_test(tests, a_miscompile_in_any_entry_point_is_caught);
    tcase_add_test(tests, two_processes_give_the_verdicts_of_one);
    tcase_add_test(tests, unstable_and_not_run_are_no_passes);
    tcase_add_test(tests, only_verify_needs_vulkan);
    tcase_add_test(tests, the_layer_does_not_hide_a_miscompile);
    tcase_add_test(tests, a_crash_of_the_optimizer_costs_one_module);
    tcase_add_test(tests, a_hung_driver_dies_with_the_command);
    tcase_add_test(tests, time_spent_suspended_is_not_held_against_the_driver);
    return tests;
}
