/* Each kind of bad input is refused with its cause and the word at which it stands. */
#include "tests/ir/fixture.h"

static const struct {
    const char *bytes;
    size_t size;
    const char *cause;
    size_t word;
} not_modules[] = {
#define BYTES(text) text, sizeof(text) - 1
    {BYTES(""), "empty", 0},
    {BYTES("\x03\x02"), "cut short inside the header", 0},
    {BYTES("\x03\x02\x23\x07\0\0\1\0"), "cut short inside the header", 2},
    {BYTES("\x7f"
           "ELF\2\1\1\0"),
     "wrong magic number 0x464c457f", 0},
    {BYTES("#version 450\nvoid main() {}\n"), "GLSL source text", 0},
    {BYTES("; SPIR-V\nOpCapability Shader\n"), "SPIR-V assembly text", 0},
    {BYTES("404 Not Found\n"), "not a SPIR-V binary but text", 0},
};

START_TEST(other_files_are_named)
{
    TestBytes code = {(char *)not_modules[_i].bytes, not_modules[_i].size};
    fixture_assert_invalid(code, not_modules[_i].cause, not_modules[_i].word);
}
END_TEST

START_TEST(cuts_are_located)
{
    TestBytes code = fixture_shader("", "", "OpReturn");
    size_t function = fixture_last(code, SpvOpFunction);
    size_t words = code.size / 4;
    fixture_assert_invalid((TestBytes){code.data, code.size - 1}, "not whole words", words - 1);
    fixture_assert_invalid((TestBytes){code.data, code.size - 4}, "cut short inside a function",
                           words - 1);
    fixture_assert_invalid((TestBytes){code.data, (function + 2) * 4},
                           "OpFunction needs 5 words but 2 are left", function);
    fixture_assert_invalid((TestBytes){code.data, function * 4}, "is never defined",
                           fixture_last(code, SpvOpEntryPoint));
    fixture_assert_invalid((TestBytes){code.data, HEADER_WORDS * 4}, "no entry point",
                           HEADER_WORDS);
}
END_TEST

/* One word of the last instruction of a kind is overwritten. */
static const struct {
    SpvOp op;
    uint32_t word;
    uint32_t value;
    const char *cause;
} damages[] = {
    {SpvOpIAdd, 0, SpvOpIAdd, "word count of zero"},
    {SpvOpIAdd, 0, 0xffffU << 16 | SpvOpIAdd, "OpIAdd needs 65535 words"},
    {SpvOpReturn, 0, 1 << 16 | SpvOpReturnValue, "OpReturnValue has too few operands"},
    {SpvOpIAdd, 0, 5 << 16 | SpvOpNot, "OpNot has the wrong number of operands"},
    {SpvOpIAdd, 1, 50, "result type of OpIAdd is not a type"},
    {SpvOpIAdd, 2, 50, "id 50 is defined twice"},
    {SpvOpIAdd, 2, 52, "id 52 is out of range (the bound is 52)"},
    {SpvOpIAdd, 3, 0, "id 0 is out of range"},
    {SpvOpIAdd, 4, UINT32_MAX, "id 4294967295 is out of range"},
    {SpvOpIAdd, 4, 49, "id 49 is never defined"},
    {SpvOpIAdd, 4, 51, "id 51 is used outside the reach of its definition"},
    {SpvOpName, 1, 49, "id 49 is never defined"},
    {SpvOpName, 2, 0, "OpName has the wrong number of operands"},
    {SpvOpName, 3, 0x21212121, "a string has no end"},
    {SpvOpDecorate, 1, 52, "id 52 is out of range"},
    {SpvOpEntryPoint, 4, 0x21212121, "a string has no end"},
    {SpvOpEntryPoint, 2, 50, "an entry point is not a function"},
};

static TestBytes small_shader(void)
{
    return fixture_shader("OpName %51 \"total\" OpDecorate %51 RelaxedPrecision",
                          "%50 = OpConstant %uint 2", "%51 = OpIAdd %uint %one %50 OpReturn");
}

START_TEST(damaged_words_are_located)
{
    TestBytes code = small_shader();
    size_t at = fixture_last(code, damages[_i].op);
    fixture_words(code)[at + damages[_i].word] = damages[_i].value;
    fixture_assert_invalid(code, damages[_i].cause, at);
}
END_TEST

#define IF_TRUE "OpSelectionMerge %m None OpBranchConditional %true %a %m "
#define JOIN "%a = OpLabel OpBranch %m %m = OpLabel "
#define NEXT_FUNCTION "OpFunctionEnd %f = OpFunction %void None %fn "

/* The fault lies in the last instruction of the given kind. */
static const struct {
    const char *globals;
    const char *body;
    SpvOp op;
    const char *cause;
} misshapen[] = {
    {"OpCapability Matrix", "OpReturn", SpvOpCapability, "OpCapability is out of place"},
    {"OpName %one \"one\"", "OpReturn", SpvOpName, "OpName is out of place"},
    {"", "OpSelectionMerge %m None %x = OpNot %uint %one OpBranch %m %m = OpLabel OpReturn",
     SpvOpNot, "OpNot is out of place"},
    {"%x = OpNot %uint %one", "OpReturn", SpvOpNot, "OpNot is out of place"},
    {"%p = OpTypePointer Private %uint %v = OpVariable %p !0x7fffffff %later %later = OpConstant "
     "%uint 2",
     "OpReturn", SpvOpVariable, "outside the reach"},
    {"%s = OpTypeStruct %s", "OpReturn", SpvOpTypeStruct, "outside the reach"},
    {"", "%t = OpTypeFloat 32 OpReturn", SpvOpTypeFloat, "OpTypeFloat is out of place"},
    {"", "%a = OpLabel OpReturn", SpvOpLabel, "OpLabel is out of place"},
    {"", "OpReturn OpKill", SpvOpKill, "OpKill is out of place"},
    {"", "OpSelectionMerge %m None OpKill %m = OpLabel OpReturn", SpvOpKill, "out of place"},
    {"", "OpReturn " NEXT_FUNCTION, SpvOpFunctionEnd, "a function has no body"},
    {"", "%x = OpNot %uint %one OpReturn " NEXT_FUNCTION "%l = OpLabel OpReturnValue %x",
     SpvOpReturnValue, "outside the reach"},
    {"", "OpBranch %l " NEXT_FUNCTION "%l = OpLabel OpReturn", SpvOpBranch, "not a later block"},
    {"", "OpBranchConditional %l %m %m %m = OpLabel OpReturn " NEXT_FUNCTION "%l = OpLabel OpKill",
     SpvOpBranchConditional, "outside the reach"},
    {"", "OpBranch %entry", SpvOpBranch, "not a later block"},
    {"", "OpBranch %one", SpvOpBranch, "not a later block"},
    {"", "OpBranch %a %a = OpLabel OpBranch %a", SpvOpBranch, "not its loop's header"},
    {"", "OpSwitch !1 %m %m = OpLabel OpReturn", SpvOpSwitch, "selector of OpSwitch"},
    {"", "OpSwitch %one %m !7 %m = OpLabel OpReturn", SpvOpSwitch, "wrong number of operands"},
    {"", IF_TRUE JOIN "%p = OpPhi %uint %one %a OpReturn", SpvOpPhi, "block's predecessors"},
    {"", IF_TRUE JOIN "%p = OpPhi %uint %one %a %one %a OpReturn", SpvOpPhi, "predecessors"},
    {"", IF_TRUE JOIN "%p = OpPhi %uint %one %a %true %entry OpReturn", SpvOpPhi, "needs pairs"},
    {"%g = OpTypeFunction %uint",
     IF_TRUE JOIN "%p = OpPhi %uint %one %a %f %entry OpReturn "
                  "OpFunctionEnd %f = OpFunction %uint None %g %l = OpLabel OpReturnValue %one",
     SpvOpPhi, "needs pairs"},
    {"", IF_TRUE JOIN "%x = OpNot %uint %one %p = OpPhi %uint %one %a %one %entry OpReturn",
     SpvOpPhi, "OpPhi is out of place"},
    {"",
     IF_TRUE "%a = OpLabel OpSelectionMerge %m None OpBranchConditional %true %m %m "
             "%m = OpLabel OpReturn",
     SpvOpSelectionMerge, "not properly nested"},
    {"", "OpBranch %h %h = OpLabel OpLoopMerge %m %m None OpBranch %m %m = OpLabel OpReturn",
     SpvOpLoopMerge, "continue target lies outside its loop"},
    {"",
     "OpSelectionMerge %m None OpBranchConditional %true %c %h "
     "%h = OpLabel OpLoopMerge %e %c None OpBranch %c %c = OpLabel OpBranch %h "
     "%e = OpLabel OpBranch %m %m = OpLabel OpReturn",
     SpvOpBranchConditional, "into the middle of a loop"},
};

START_TEST(misshapen_modules_are_located)
{
    TestBytes code = fixture_shader("", misshapen[_i].globals, misshapen[_i].body);
    ck_assert_ptr_nonnull(test_spirv_error(code.data, code.size));
    fixture_assert_invalid(code, misshapen[_i].cause, fixture_last(code, misshapen[_i].op));
}
END_TEST

/* These keep their operands alive, even in a function that has been removed. */
START_TEST(modes_and_decorations_take_no_local_operands)
{
    const char *body = "%x = OpNot %uint %one OpReturn";
    TestBytes code = fixture_shader("OpExecutionModeId %main LocalSizeId %one %one %x", "", body);
    fixture_assert_invalid(code, "outside the reach", fixture_last(code, SpvOpExecutionModeId));
    code = fixture_shader("OpDecorateId %one UniformId %x", "", body);
    fixture_assert_invalid(code, "outside the reach", fixture_last(code, SpvOpDecorateId));
    code = fixture_shader("OpExecutionModeId %main LocalSizeId %one %one %main", "", body);
    fixture_assert_invalid(code, "outside the reach", fixture_last(code, SpvOpExecutionModeId));
    code = fixture_shader("OpDecorateId %one UniformId %main", "", body);
    fixture_assert_invalid(code, "outside the reach", fixture_last(code, SpvOpDecorateId));
    fixture_assert_optimized(fixture_shader("OpDecorateId %x UniformId %one", "", body));
}
END_TEST

START_TEST(a_malformed_version_is_invalid_but_a_newer_one_is_not)
{
    TestBytes code = small_shader();
    fixture_words(code)[1] = 0x00010001;
    fixture_assert_invalid(code, "malformed version", 1);
    fixture_words(code)[1] = 0x00010700;
    OptimizeResult result = fixture_optimize(code, NULL);
    ck_assert(result.status == OPTIMIZE_UNCHANGED && !result.fallback);
    ck_assert_int_eq(result.reason, REASON_VERSION);
    ck_assert_contains(result.detail, "version 1.7");
}
END_TEST

TCase *bad_input_case(void)
{
    TCase *tcase = test_case("bad input");
    tcase_add_loop_test(tcase, other_files_are_named, 0, TEST_COUNT(not_modules));
    tcase_add_test(tcase, cuts_are_located);
    tcase_add_loop_test(tcase, damaged_words_are_located, 0, TEST_COUNT(damages));
    tcase_add_loop_test(tcase, misshapen_modules_are_located, 0, TEST_COUNT(misshapen));
    tcase_add_test(tcase, modes_and_decorations_take_no_local_operands);
    tcase_add_test(tcase, a_malformed_version_is_invalid_but_a_newer_one_is_not);
    return tcase;
}
