/* NonSemantic instructions in odd places, and what may use them. */
#include "ir/cfg.h"
#include "tests/ir/fixture.h"

static TestBytes shader(const char *annotations, const char *globals, const char *body,
                        const char *after)
{
    const char *text = test_format(
        "OpCapability Shader OpExtension \"SPV_KHR_non_semantic_info\" "
        "%%notes = OpExtInstImport \"NonSemantic.Notes\" "
        "%%printf = OpExtInstImport \"NonSemantic.DebugPrintf\" "
        "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main \"main\" "
        "OpExecutionMode %%main LocalSize 1 1 1 %%text = OpString \"%%u\" %s "
        "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%uint = OpTypeInt 32 0 "
        "%%bool = OpTypeBool %%true = OpConstantTrue %%bool %%one = OpConstant %%uint 1 %s "
        "%%main = OpFunction %%void None %%fn %%entry = OpLabel %s OpFunctionEnd %s",
        annotations, globals, body, after);
    return test_assemble(text, "vulkan1.2");
}

#define NOTE "%note = OpExtInst %uint %notes 1 "
#define PRINT(value) "%print = OpExtInst %void %printf 1 %text " value " "

static const struct {
    const char *globals, *body, *after, *cause;
} unsupported[] = {
    {PRINT("%one"), "OpReturn", "", "outside a function"},
    {"", "OpReturn", PRINT("%one"), "outside a function"},
    {NOTE, PRINT("%note") "OpReturn", "", "uses NonSemantic debug information"},
    {"", NOTE PRINT("%note") "OpReturn", "", "uses NonSemantic debug information"},
};

START_TEST(an_odd_printf_is_not_called_invalid)
{
    TestBytes code =
        shader("", unsupported[_i].globals, unsupported[_i].body, unsupported[_i].after);
    test_assert_valid_spirv(code.data, code.size);
    OptimizeResult result = fixture_optimize(code, NULL);
    ck_assert(result.status == OPTIMIZE_UNCHANGED && !result.fallback);
    ck_assert_contains(result.detail, unsupported[_i].cause);
}
END_TEST

START_TEST(a_decoration_takes_no_debug_result)
{
    TestBytes code = shader("OpDecorateId %one UniformId %note", NOTE, "OpReturn", "");
    fixture_assert_invalid(code, "outside the reach", fixture_last(code, SpvOpDecorateId));
}
END_TEST

START_TEST(naming_a_debug_set_makes_no_debug_instruction)
{
    TestBytes code = shader("", "", "OpReturn %x = OpNot %uint %notes", "");
    fixture_assert_invalid(code, "OpNot is out of place", fixture_last(code, SpvOpNot));
}
END_TEST

/* Whichever way round the CFG puts the arms, one of the two runs has them change places. */
START_TEST(a_stray_stays_behind_its_operands_when_blocks_move)
{
    FAIL_ON_RAISE();
    const char *body = test_format("OpSelectionMerge %%m None OpBranchConditional %%true %s "
                                   "%%a = OpLabel %%x = OpNot %%uint %%one OpBranch %%m "
                                   "%%stray = OpExtInst %%void %%notes 1 %%x "
                                   "%%b = OpLabel OpBranch %%m %%m = OpLabel OpReturn",
                                   _i ? "%a %b" : "%b %a");
    Module *m = fixture_read(shader("", "", body, ""));
    cfg_of(m, &m->functions[0]);
    TestBytes written = fixture_write(m, WRITE_SOURCE_IDS);
    ck_assert_uint_lt(fixture_last(written, SpvOpNot), fixture_last(written, SpvOpExtInst));
    ck_assert_uint_lt(fixture_last(written, SpvOpExtInst), fixture_last(written, SpvOpLabel));
}
END_TEST

TCase *non_semantic_case(void)
{
    TCase *tcase = test_case("non-semantic");
    tcase_add_loop_test(tcase, an_odd_printf_is_not_called_invalid, 0, TEST_COUNT(unsupported));
    tcase_add_test(tcase, a_decoration_takes_no_debug_result);
    tcase_add_test(tcase, naming_a_debug_set_makes_no_debug_instruction);
    tcase_add_loop_test(tcase, a_stray_stays_behind_its_operands_when_blocks_move, 0, 2);
    return tcase;
}
