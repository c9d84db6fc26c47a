/* spvcache bisect IN: on the real passes with tests that look at the code, and on the broken one.
 */
#include "tests/cli/cli.h"

#define SHORT " --passes ssa-rewrite,eliminate-dead-code-aggressive,compact-ids"
/* The end of a command line: the fault is that the disassembly has, or lacks, a pattern. */
#define HAS(pattern) " -- sh -c 'spirv-dis --raw-id $0 | grep -E \"" pattern "\"'"
#define LACKS(pattern) " -- sh -c '! spirv-dis --raw-id $0 | grep -E \"" pattern "\"'"

/* Writes m.spv, whose main has `body` between loading %x and storing %y. */
static void assemble(const char *body)
{
    const char *text = test_format(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
        "OpEntryPoint Fragment %%main \"main\" %%in %%out\nOpExecutionMode %%main OriginUpperLeft\n"
        "OpDecorate %%in Location 0\nOpDecorate %%in Flat\nOpDecorate %%out Location 0\n"
        "OpDecorate %%spec SpecId 0\n%%void = OpTypeVoid\n%%fn = OpTypeFunction %%void\n"
        "%%uint = OpTypeInt 32 0\n%%bool = OpTypeBool\n%%spec = OpSpecConstant %%uint 3\n"
        "%%pin = OpTypePointer Input %%uint\n%%pout = OpTypePointer Output %%uint\n"
        "%%in = OpVariable %%pin Input\n%%out = OpVariable %%pout Output\n"
        "%%main = OpFunction %%void None %%fn\n%%entry = OpLabel\n%%x = OpLoad %%uint %%in\n"
        "%s\nOpStore %%out %%y\nOpReturn\nOpFunctionEnd\n",
        body);
    test_write_text("m.spvasm", text);
    shell(0, "spirv-as --target-env vulkan1.1 m.spvasm -o m.spv");
}

#define TWICE "%a = OpIMul %uint %x %spec\n%b = OpIMul %uint %x %spec\n%y = OpIAdd %uint %a %b"
#define ONE_PRODUCT " -- sh -c 'test $(spirv-dis $0 | grep -c OpIMul) = 1'"

START_TEST(names_the_pass_that_miscompiles)
{
    shell(0, "cp " MISFIRES " m.spv");
    /* The swapped select takes the difference if the condition holds no longer. */
    const char *swapped = "set -e; spirv-val $1; code=$(spirv-dis --raw-id $1)\n"
                          "difference=$(echo \"$code\" | awk '/OpISub/ {print $1}')\n"
                          "echo \"$code\" | grep \"OpSelect .* $difference$\"\n";
    test_write_text("swapped", swapped);
    const char *out = shell(0, BROKEN " bisect m.spv -- sh swapped").out.data;
    ck_assert_contains(out, "m.spv: the fault first shows after if-conversion (step ");
    ck_assert_contains(out, "run 1 of this pass)\nbefore: m.before.spv\nafter:  m.after.spv\n"
                            "avoid it with: --skip if-conversion\n");
    shell(0, "cmp m.spv " MISFIRES "; spirv-val m.before.spv; spvcache verify m.spv m.before.spv");
    ck_assert_contains(shell(1, "spvcache verify m.spv m.after.spv").out.data, "different");
    ck_assert_contains(shell(1, "spvcache bisect m.spv -- sh swapped").out.data,
                       "the optimized module does not show the fault");
}
END_TEST

START_TEST(narrows_a_shared_step_and_skips_all_that_do_the_work)
{
    assemble(TWICE);
    const char *out = shell(0, "spvcache bisect m.spv --json --out-dir x/y" ONE_PRODUCT).out.data;
    ck_assert_contains(out, "\"verdict\": \"pass\", \"pass\": \"local-redundancy-elimination\"");
    ck_assert_contains(out, "\"exact\": true, \"before\": \"x/y/m.before.spv\"");
    ck_assert_contains(out, "\"skip\": \"local-redundancy-elimination,redundancy-elimination\"");
    ck_assert_int_le(number_in_json(out, "tests"), 16);
    assert_files("x/y", "m.after.spv m.before.spv ");
    ck_assert_str_eq(
        shell(0, "for m in x/y/*; do spirv-val $m; spirv-dis $m | grep -c OpIMul; done").out.data,
        "1\n2\n");
}
END_TEST

START_TEST(follows_passes_and_skip)
{
    assemble(TWICE);
    const char *out = shell(0, "spvcache bisect - <m.spv --skip ccp "
                               "--passes ccp,merge-blocks,redundancy-elimination" ONE_PRODUCT)
                          .out.data;
    ck_assert_contains(out,
                       "after redundancy-elimination (step 2, run 1 of this pass)\nbefore: stdin.");
    ck_assert_contains(out, "--skip ccp,redundancy-elimination\n");
}
END_TEST

START_TEST(tells_the_runs_of_a_pass_apart)
{
    const char *out =
        shell(0, "spvcache bisect " MISFIRES " --passes inline-entry-points-exhaustive,"
                 "if-conversion,ssa-rewrite,"
                 "if-conversion" HAS("OpSelect "))
            .out.data;
    ck_assert_contains(out, "after if-conversion (step 4, run 2 of this pass)");
}
END_TEST

START_TEST(names_specialization_which_no_skip_avoids)
{
    assemble(TWICE);
    const char *out =
        shell(0, "spvcache bisect m.spv --spec 0=77" SHORT HAS("Constant.* 77")).out.data;
    ck_assert_contains(out, "after specialization\n");
    ck_assert_contains(out, "No --skip avoids it");
    shell(0, "spirv-val m.before.spv; spirv-val m.after.spv");
}
END_TEST

START_TEST(names_the_preparation)
{
    assemble("%y = OpCopyObject %uint %x");
    shell(0, "sed -i '1a OpExtension \"SPV_KHR_non_semantic_info\"\\n"
             "%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"' m.spvasm\n"
             "spirv-as --target-env vulkan1.1 m.spvasm -o m.spv");
    ck_assert_contains(
        shell(0, "spvcache bisect m.spv --strip-debug" SHORT LACKS("NonSemantic")).out.data,
        "after preparation\n");
    shell(0, "cmp m.spv m.before.spv");
    const char *out = shell(1, "spvcache bisect m.spv --keep-debug -- false").out.data;
    ck_assert_contains(
        out, "the module is not optimized, so no pass is to blame\nreason: it has NonSem");
}
END_TEST

START_TEST(reaches_the_renumbering_through_valid_modules)
{
    const char *out =
        shell(0,
              "spvcache opt --freeze " VARIANTS " -o final; spvcache bisect --freeze " VARIANTS
              " --json -- sh -c 'spirv-val $0 || touch invalid; cmp final $0'; test ! -e invalid")
            .out.data;
    ck_assert_contains(out, "\"pass\": \"compact-ids\"");
    ck_assert_contains(out, "\"skip\": \"compact-ids\"");
    ck_assert_int_ge(number_in_json(out, "tests"), 8);
    shell(0, "cmp final variants.after.spv");
}
END_TEST

START_TEST(does_not_take_a_timeout_for_an_answer)
{
    const char *script = "spvcache opt a.spv" SHORT " -o final\n"
                         "spvcache opt a.spv" SHORT " --skip compact-ids -o hangs\n"
                         "spvcache bisect a.spv" SHORT " --json -- "
                         "sh -c 'cmp -s hangs $0 && exec sleep 1000; cmp final $0'";
    const char *out = shell(0, script).out.data;
    ck_assert_contains(out, "\"exact\": false");
    ck_assert(!test_contains(out, "\"skip\": \"compact-ids\""));
}
END_TEST

START_TEST(names_a_pass_that_crashes_or_fails_its_check)
{
    static const char *const cases[][2] = {{"0x0DEAD001", "reason: it died of signal 11"},
                                           {"0x0DEAD002", "reason: if-conversion failed: "}};
    mark_shader(cases[_i][0]);
    const char *out = shell(0, NO_SIGCHLD BROKEN " bisect m.spv").out.data;
    ck_assert_contains(out, "m.spv: the optimizer fails in if-conversion (step ");
    ck_assert_contains(out, cases[_i][1]);
    ck_assert_contains(out, "before: m.before.spv\navoid it with: --skip if-conversion\n");
    shell(0, "spirv-val m.before.spv; test ! -e m.after.spv");
}
END_TEST

START_TEST(says_why_there_is_no_pass_to_name)
{
    ck_assert_contains(shell(1, "spvcache bisect a.spv -- true").out.data,
                       "original already shows");
    ck_assert_contains(shell(1, "spvcache bisect a.spv --json -- false").out.data, "\"absent\"");
    ck_assert_contains(shell(1, "spvcache bisect a.spv -- ./missing").err.data, "./missing");
    ck_assert_contains(shell(1, "echo text | spvcache bisect - -- true").err.data, "spvcache: -: ");
    ck_assert_contains(shell(2, "spvcache bisect a.spv").err.data, "a test is needed");
    assert_files(".", "a.spv ");
}
END_TEST

START_TEST(blames_nothing_if_the_test_gives_two_answers)
{
    /* Run 1 is the original's first; run 5 is the first after both ends have had two. */
    const char *flaky = test_format("spvcache opt a.spv" SHORT " -o final\n"
                                    "spvcache bisect a.spv" SHORT " -- sh -c "
                                    "'echo >>runs; test $(wc -l <runs) = %d || cmp final $0'",
                                    _i ? 5 : 1);
    ck_assert_contains(shell(1, flaky).err.data, "two different answers");
    assert_files(".", "a.spv final runs ");
}
END_TEST

START_TEST(never_overwrites_the_input)
{
    ck_assert_contains(shell(1, "ln -s a.spv a.after.spv; spvcache bisect a.spv -- true").err.data,
                       "is the input itself");
    assert_holds("a.spv", sample);
}
END_TEST

TCase *bisect_case(void)
{
    TCase *tests = cli_case("bisect");
    tcase_add_test(tests, names_the_pass_that_miscompiles);
    tcase_add_test(tests, narrows_a_shared_step_and_skips_all_that_do_the_work);
    tcase_add_test(tests, follows_passes_and_skip);
    tcase_add_test(tests, tells_the_runs_of_a_pass_apart);
    tcase_add_test(tests, names_specialization_which_no_skip_avoids);
    tcase_add_test(tests, names_the_preparation);
    tcase_add_test(tests, reaches_the_renumbering_through_valid_modules);
    tcase_add_test(tests, does_not_take_a_timeout_for_an_answer);
    tcase_add_loop_test(tests, names_a_pass_that_crashes_or_fails_its_check, 0, 2);
    tcase_add_test(tests, says_why_there_is_no_pass_to_name);
    tcase_add_loop_test(tests, blames_nothing_if_the_test_gives_two_answers, 0, 2);
    tcase_add_test(tests, never_overwrites_the_input);
    return tests;
}
