/* A module that is not optimized, although something was to be stripped, frozen or dropped. */
#include "tests/cli/cli.h"

#define NO_DAEMON "SPVCACHE_SOCKET=$PWD/a.spv "

static void write_module(const char *capability, const char *declarations)
{
    TestBytes module = test_assemble(
        test_format("OpCapability Shader %s OpExtension \"SPV_KHR_non_semantic_info\" "
                    "%%printf = OpExtInstImport \"NonSemantic.DebugPrintf\" "
                    "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main \"main\" %s "
                    "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%int = OpTypeInt 32 1 "
                    "%%n = OpSpecConstant %%int 1 %%main = OpFunction %%void None %%fn "
                    "%%entry = OpLabel %%print = OpExtInst %%void %%printf 1 %%text "
                    "OpReturn OpFunctionEnd",
                    capability, declarations),
        "vulkan1.1");
    test_write_file("m.spv", module.data, module.size);
}

#define TEXT "%text = OpString \"printed\" "
#define EVERYTHING                                                                                 \
    "OpEntryPoint Vertex %main \"other\" " TEXT "OpName %n \"secret\" OpDecorate %n SpecId 3"

static const struct {
    const char *capability, *before, *command, *cause;
} causes[] = {
    {"OpCapability Linkage", "true", "spvcache opt", "capability Linkage"},
    {"OpCapability Linkage", "objcopy -I binary -O binary --reverse-bytes=4 m.spv", "spvcache get",
     "capability Linkage"},
    {"", "spvcache deny add m.spv", "spvcache get", "denied by the user"},
    {"", "true", NO_DAEMON "spvcache get", "is not a socket"},
};

static const struct {
    const char *option, *complaint;
} requests[] = {
    {"--strip-debug", "cannot strip the debug information: "},
    {"--passes ccp,strip-debug", "cannot strip the debug information: "},
    {"--passes legalize-hlsl", "cannot legalize it: "},
    {"--spec 3=2", "cannot set the specialization constants: "},
    {"--freeze", "cannot freeze the specialization constants: "},
    {"--entry main", "cannot keep only that entry point: "},
};

START_TEST(what_was_not_done_is_an_error_and_nothing_is_written)
{
    write_module(causes[_i].capability, EVERYTHING);
    shell(0, causes[_i].before);
    const char *command = test_format("%s m.spv -o b.spv --json", causes[_i].command);
    for (int i = 0; i < TEST_COUNT(requests); i++) {
        TestRun run = shell(1, test_format("%s %s", command, requests[i].option));
        ck_assert_contains(run.err.data, requests[i].complaint);
        ck_assert_contains(run.err.data, causes[_i].cause);
        ck_assert_contains(run.out.data, "\"status\": \"invalid\"");
        ck_assert(!test_file_exists("b.spv"));
    }
    shell(0, test_format("%s --spec 4=2; cmp m.spv b.spv", command));
}

START_TEST(with_nothing_to_do_the_original_is_the_result)
{
    write_module(causes[_i].capability, TEXT);
    shell(0, causes[_i].before);
    shell(0, test_format("%s m.spv -o b.spv --strip-debug --spec 3=2 --freeze --entry main;"
                         "cmp m.spv b.spv",
                         causes[_i].command));
}

START_TEST(a_string_that_nothing_prints_is_debug_information)
{
    write_module("OpCapability Linkage", TEXT "%path = OpString \"secret\"");
    shell(1, "spvcache opt m.spv -o b.spv --strip-debug");
}

START_TEST(stripping_keeps_a_non_semantic_set_that_is_not_for_debugging)
{
    write_module("",
                 TEXT "%path = OpString \"secret\" OpName %n \"secret\" OpDecorate %n SpecId 3");
    shell(0, "spirv-dis m.spv | sed s/DebugPrintf/Reflection/ | spirv-as --target-env vulkan1.1 -o "
             "m.spv -");
    for (int i = 0; i < 2; i++) {
        const char *command = test_format("spvcache %s m.spv -o b.spv --json", i ? "get" : "opt");
        TestRun run = shell(0, test_format("%s --strip-debug; spirv-dis b.spv", command));
        ck_assert_contains(run.out.data, "only stripped");
        ck_assert_contains(run.out.data, "OpString \"printed\"");
        ck_assert_contains(run.out.data, "OpExtInst %void");
        ck_assert(!test_contains(run.out.data, "secret"));
        shell(0, test_format("%s; cmp m.spv b.spv", command));
        run = shell(1, test_format("%s --strip-debug --freeze", command));
        ck_assert_contains(run.err.data, "would lose the instructions of NonSemantic.Reflection");
    }
}

START_TEST(non_semantic_debug_information_stays_unless_it_is_stripped)
{
    shell(0, "echo '#version 450\nlayout(constant_id = 0) const int secret = 1;"
             "void main() { int x = secret; }' >m.comp; glslangValidator -V -gVS m.comp -o m.spv");
    shell(0, "for c in 'spvcache opt' 'spvcache get' 'spvcache opt --freeze' 'spvcache-opt -O'"
             "    'spvcache-opt -Os' 'spvcache-opt --ssa-rewrite'; do"
             "  $c m.spv -o b.spv; spirv-val b.spv; spirv-dis b.spv >b.txt; rm b.spv;"
             "  grep 'int x = secret' b.txt; grep DebugValue b.txt;"
             "done");
    shell(0, "for c in 'spvcache opt --keep-debug' 'spvcache get --keep-debug'"
             "    'spvcache opt --for-driver'; do"
             "  $c m.spv -o b.spv; cmp m.spv b.spv; rm b.spv;"
             "done");
    ck_assert_contains(shell(1, "spvcache opt m.spv -o b.spv --freeze --keep-debug").err.data,
                       "to be kept as it is");
    TestRun run = shell(0, "spvcache opt m.spv -o b.spv --strip-debug;"
                           "spvcache get m.spv -o c.spv --strip-debug; cmp b.spv c.spv;"
                           "spvcache-opt -O --strip-debug m.spv -o d.spv;"
                           "spvcache opt m.spv -o e.spv --passes strip-debug;"
                           "for f in b d e; do spirv-dis $f.spv; done");
    ck_assert_str_eq(run.err.data, "");
    ck_assert(!test_contains(run.out.data, "secret") && !test_contains(run.out.data, "Debug"));
    run = shell(0, "spvcache-opt -O --strip-nonsemantic m.spv -o - | spirv-dis");
    ck_assert_contains(run.out.data, "OpName");
    ck_assert(!test_contains(run.out.data, "OpVariable") && !test_contains(run.out.data, "Debug"));
}

TCase *unmet_case(void)
{
    TCase *tests = cli_daemon_case("unmet");
    tcase_add_loop_test(tests, what_was_not_done_is_an_error_and_nothing_is_written, 0,
                        TEST_COUNT(causes));
    tcase_add_loop_test(tests, with_nothing_to_do_the_original_is_the_result, 0,
                        TEST_COUNT(causes));
    tcase_add_test(tests, a_string_that_nothing_prints_is_debug_information);
    tcase_add_test(tests, stripping_keeps_a_non_semantic_set_that_is_not_for_debugging);
    tcase_add_test(tests, non_semantic_debug_information_stays_unless_it_is_stripped);
    return tests;
}
