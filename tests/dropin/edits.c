/* The flags that change what a module means or carries, byte for byte beside spirv-opt's. */
#include "tests/dropin/dropin.h"

#define SET "--set-spec-const-default-value"

/* Every kind of thing that --strip-nonsemantic removes, a group, and a constant. */
static const char annotated[] = "OpCapability Shader\n"
                                "%s\n"
                                "OpExtension \"SPV_GOOGLE_decorate_string\"\n"
                                "OpExtension \"SPV_GOOGLE_hlsl_functionality1\"\n"
                                "OpExtension \"SPV_GOOGLE_user_type\"\n"
                                "OpExtension \"SPV_KHR_non_semantic_info\"\n"
                                "%%glsl = OpExtInstImport \"GLSL.std.450\"\n"
                                "%%notes = OpExtInstImport \"NonSemantic.Notes\"\n"
                                "%%printf = OpExtInstImport \"NonSemantic.DebugPrintf\"\n"
                                "OpMemoryModel Logical GLSL450\n"
                                "OpEntryPoint GLCompute %%main \"main\"\n"
                                "OpExecutionMode %%main LocalSize 1 1 1\n"
                                "%%text = OpString \"hello\"\n"
                                "OpName %%main \"main\"\n"
                                "OpName %%note \"note\"\n"
                                "OpDecorate %%count SpecId 1\n"
                                "OpDecorateString %%data UserTypeGOOGLE \"rwstructuredbuffer\"\n"
                                "OpDecorateString %%data UserSemantic \"DATA\"\n"
                                "OpMemberDecorateString %%Pair 0 UserSemantic \"FIRST\"\n"
                                "OpDecorate %%group RelaxedPrecision\n"
                                "%%group = OpDecorationGroup\n"
                                "OpGroupDecorate %%group %%size\n"
                                "%%void = OpTypeVoid\n"
                                "%%action = OpTypeFunction %%void\n"
                                "%%int = OpTypeInt 32 1\n"
                                "%%Pair = OpTypeStruct %%int %%int\n"
                                "%%pointer = OpTypePointer Private %%Pair\n"
                                "%%data = OpVariable %%pointer Private\n"
                                "%%count = OpSpecConstant %%int 5\n"
                                "%%note = OpExtInst %%void %%notes 1 %%count\n"
                                "%%main = OpFunction %%void None %%action\n"
                                "%%entry = OpLabel\n"
                                "%%size = OpExtInst %%int %%glsl SAbs %%count\n"
                                "%%printed = OpExtInst %%void %%printf 1 %%text %%size\n"
                                "OpReturn\n"
                                "OpFunctionEnd\n";

static void write_annotated(const char *path, const char *extra)
{
    TestBytes module = test_assemble(test_format(annotated, extra), "vulkan1.2");
    test_write_file(path, module.data, module.size);
}

/* The optimizer leaves a module with this alone. */
#define UNREVIEWED "OpCapability Linkage"

/* But for the header, in which spirv-opt lowers the id bound if the last id has gone. */
static void assert_same_as_spirv_opt(const char *input, const char *flags)
{
    shell(0, test_format(
                 "spirv-opt %s %s -o theirs.spv; spvcache-opt %s %s -o ours.spv\n"
                 "diff <(spirv-dis --no-header theirs.spv) <(spirv-dis --no-header ours.spv) >&2\n"
                 "cmp -i 20 theirs.spv ours.spv; spirv-val ours.spv",
                 flags, input, flags, input));
    shell(1, test_format("cmp %s ours.spv", input));
}

static const char *const on_constants[] = {
    SET " '0:true 1:-7 2:4294967295 3:0.1 4:0.1 5:0.3 6:-3 7:18446744073709551615'",
    SET "='01:-010\t0x2:0xff 3:0x1.8p1 4:-1e300 5:-1.0009 6:0x80 7:017 99:1'",
    SET " 5:1e-5 " SET " 1:2 " SET " 1:3",
    "--freeze-spec-const",
    SET " '0:true 3:2.5' --freeze-spec-const " SET " 3:9",
    "-Oconfig=<(echo " SET " 1:9)",
};

START_TEST(test_constants_match)
{
    assert_same_as_spirv_opt(VARIANTS, on_constants[_i]);
}
END_TEST

START_TEST(test_only_frozen_constants_are_folded)
{
    const char *script = "spvcache-opt " SET " 0:true %s -O " VARIANTS " -o x.spv\n"
                         "spirv-val x.spv; spirv-dis x.spv";
    const char *open = shell(0, test_format(script, "")).out.data;
    ck_assert_contains(open, "OpSpecConstantTrue");
    ck_assert_int_eq(count_matches(open, "SpecId"), 8);
    const char *frozen = shell(0, test_format(script, "--freeze-spec-const")).out.data;
    ck_assert_int_eq(count_matches(frozen, "Spec"), 0);
    ck_assert_contains(frozen, " %uint_777\n");
}
END_TEST

/* spirv-opt passes over these in silence. */
START_TEST(test_refuses_values_that_do_not_fit)
{
    static const char *const pairs[] = {"0:1",    "1:1.5", "1:08",  "2:-1",
                                        "3:0x10", "3:inf", "5:1e6", "6:128"};
    for (int i = 0; i < TEST_COUNT(pairs); i++)
        assert_refused(
            (Refusal){test_format("spvcache-opt " SET " %s " VARIANTS " -o x.spv", pairs[i]),
                      test_format(SET " %s: ", pairs[i])});
    TestRun run = shell(0, "spvcache-opt " SET " 99:1 " VARIANTS " -o x.spv");
    ck_assert_contains(run.err.data, "no specialization constant has id 99");
}
END_TEST

START_TEST(test_strips_what_spirv_opt_does)
{
    write_annotated("m.spv", _i ? UNREVIEWED : "");
    const char *stripped = shell(0, "spvcache-opt --strip-nonsemantic m.spv -o x.spv\n"
                                    "spirv-val x.spv; spirv-dis x.spv")
                               .out.data;
    static const char *const gone[] = {"Semantic", "GOOGLE", "OpExtension", "%note",
                                       "OpExtInst %void"};
    for (int i = 0; i < TEST_COUNT(gone); i++)
        ck_assert_msg(!test_contains(stripped, gone[i]), "%s stayed", gone[i]);
    assert_same_as_spirv_opt("m.spv", "--strip-reflect " SET " 1:6 --freeze-spec-const");
}
END_TEST

START_TEST(test_takes_either_byte_order)
{
    write_annotated("m.spv", "");
    shell(0, "objcopy -I binary -O binary --reverse-bytes=4 m.spv swapped.spv\n"
             "edit() { spvcache-opt --strip-nonsemantic " SET " 1:6 $1.spv -o $1.out; }\n"
             "edit m; edit swapped; cmp m.out swapped.out");
}
END_TEST

START_TEST(test_debug_information_goes_only_when_asked)
{
    write_annotated("m.spv", "");
    assert_refused((Refusal){"spvcache-opt --flatten-decorations m.spv -o x.spv",
                             "cannot honour --flatten-decorations: optimizing would lose"});
    TestRun run =
        shell(0, "spvcache-opt --flatten-decorations --strip-nonsemantic m.spv -o - | spirv-dis");
    ck_assert_contains(run.out.data, "RelaxedPrecision");
    ck_assert_int_eq(count_matches(run.out.data, "Group"), 0);
    run = shell(0, "spvcache-opt -O --strip-debug --strip-nonsemantic m.spv -o - | spirv-dis");
    ck_assert_str_eq(run.err.data, "");
    ck_assert_int_eq(count_matches(run.out.data, "OpName"), 0);
}
END_TEST

START_TEST(test_strip_debug_keeps_the_other_non_semantic_sets)
{
    write_annotated("m.spv", "");
    TestRun run = shell(0, "spvcache-opt -O --strip-debug m.spv -o y.spv\n"
                           "spirv-opt --strip-debug m.spv -o - | cmp - y.spv; spirv-dis y.spv");
    ck_assert_contains(run.err.data, "would lose the instructions of NonSemantic.Notes");
    ck_assert_int_eq(count_matches(run.out.data, "OpExtInst %void"), 2);
    ck_assert_int_eq(count_matches(run.out.data, "OpName"), 0);
}
END_TEST

START_TEST(test_strip_debug_refuses_to_leave_a_use_dangling)
{
    write_annotated("m.spv", UNREVIEWED);
    shell(0, "spirv-dis m.spv | sed -e 's/NonSemantic.Notes/&.DebugInfo/' "
             "-e '/= OpExtInst %void .* 1 %[0-9]* %/s/$/ %note/' | "
             "spirv-as --target-env vulkan1.2 -o m.spv -");
    assert_refused((Refusal){"spvcache-opt --strip-debug m.spv -o x.spv",
                             "cannot honour --strip-debug: an instruction that stays uses"});
}
END_TEST

START_TEST(test_unsupported_module)
{
    write_annotated("m.spv", UNREVIEWED);
    TestRun run = shell(0, "spvcache-opt -O --ccp m.spv -o y.spv; cmp m.spv y.spv");
    ck_assert_str_eq(
        run.err.data,
        "spvcache: m.spv: warning: not optimized: capability Linkage is not supported\n");
    assert_refused((Refusal){"spvcache-opt --flatten-decorations m.spv -o x.spv",
                             "cannot honour --flatten-decorations"});
    shell(1, "spvcache-opt --freeze-spec-const --flatten-decorations y.spv -o y.spv");
    shell(0, "cmp m.spv y.spv");
}
END_TEST

START_TEST(test_strips_debug_from_unsupported_module)
{
    write_annotated("m.spv", UNREVIEWED);
    shell(0, "spirv-dis m.spv | sed -e '/= OpString/a %file = OpString \"secret\"\\n"
             "OpSource GLSL 450 %file \"secret\"' -e '/= OpLabel/a OpLine %file 1 1' | "
             "spirv-as --target-env vulkan1.2 -o m.spv -; grep -q secret m.spv");
    assert_same_as_spirv_opt("m.spv", "--strip-debug");
    shell(0, "spvcache-opt -O --strip-debug m.spv -o y.spv; cmp y.spv ours.spv; grep hello y.spv");
    shell(1, "grep secret y.spv");

    shell(0, "echo '#version 450\nvoid main() { int secret = 1; }' >m.comp\n"
             "glslangValidator -V -gVS m.comp -o m.spv\n"
             "spirv-dis m.spv | sed '/OpCapability Shader/a " UNREVIEWED "' |"
             "  spirv-as --target-env vulkan1.0 -o m.spv -; grep -q DebugInfo m.spv\n"
             "spvcache-opt --strip-debug m.spv -o y.spv; spirv-val y.spv");
    shell(1, "grep -e secret -e NonSemantic -e non_semantic y.spv");
}
END_TEST

/* The string has id 1, which is also the mask of a volatile access. */
START_TEST(test_takes_no_literal_for_the_use_of_a_string)
{
    shell(0, "echo 'OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450"
             "  %1 = OpString \"secret\" %2 = OpTypeVoid %3 = OpTypeFunction %2"
             "  %4 = OpTypeInt 32 0 %5 = OpUndef %4 %6 = OpFunction %2 None %3 %7 = OpLabel"
             "  OpCooperativeMatrixStoreNV %5 %5 %5 %5 Volatile OpReturn OpFunctionEnd' |"
             "spirv-as --preserve-numeric-ids -o m.spv -; grep -q secret m.spv;"
             "spvcache-opt --skip-validation --strip-debug m.spv -o y.spv");
    shell(1, "grep secret y.spv");
}
END_TEST

START_TEST(test_removes_dont_inline)
{
    shell(0, "echo '#version 450\nlayout(binding = 0) buffer B { int n; };"
             "void add() { n++; } void main() { add(); }' >m.comp; glslangValidator -V m.comp\n"
             "spirv-dis comp.spv | sed '/^ *%add/s/None/DontInline|Const/' |"
             "  spirv-as --target-env vulkan1.0 -o m.spv -");
    assert_same_as_spirv_opt("m.spv", "--remove-dont-inline");
}
END_TEST

TCase *edits_case(void)
{
    TCase *tests = cli_case("edits");
    tcase_add_loop_test(tests, test_constants_match, 0, TEST_COUNT(on_constants));
    tcase_add_test(tests, test_only_frozen_constants_are_folded);
    tcase_add_test(tests, test_refuses_values_that_do_not_fit);
    tcase_add_loop_test(tests, test_strips_what_spirv_opt_does, 0, 2);
    tcase_add_test(tests, test_takes_either_byte_order);
    tcase_add_test(tests, test_debug_information_goes_only_when_asked);
    tcase_add_test(tests, test_strip_debug_keeps_the_other_non_semantic_sets);
    tcase_add_test(tests, test_strip_debug_refuses_to_leave_a_use_dangling);
    tcase_add_test(tests, test_unsupported_module);
    tcase_add_test(tests, test_strips_debug_from_unsupported_module);
    tcase_add_test(tests, test_takes_no_literal_for_the_use_of_a_string);
    tcase_add_test(tests, test_removes_dont_inline);
    return tests;
}
