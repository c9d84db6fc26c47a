/* The finders that edit control flow. */
#include "tests/reduce/harness.h"

START_TEST(blocks_are_joined)
{
    TestBytes code =
        assemble_valid("OpCapability Shader OpMemoryModel Logical GLSL450 "
                       "OpEntryPoint GLCompute %1 \"main\" OpExecutionMode %1 LocalSize 1 1 1 "
                       "%2 = OpTypeVoid %3 = OpTypeFunction %2 %1 = OpFunction %2 None %3 "
                       "%10 = OpLabel OpBranch %11 %11 = OpLabel OpReturn OpFunctionEnd",
                       "spv1.0");
    ck_assert_str_eq(opportunities_of(code, "merge-blocks"), "11");
    ck_assert_contains(text_of(apply_opportunities(code, "merge-blocks", 0, 1)),
                       "%10 = OpLabel\nOpReturn\n");
}
END_TEST

TCase *control_flow_case(void)
{
    TCase *tcase = test_case("control-flow");
    tcase_add_test(tcase, blocks_are_joined);
    return tcase;
}
