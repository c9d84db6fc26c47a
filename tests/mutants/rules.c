/* Chosen faults in one sample: each is refused for its own reason, at its own instruction. */
#include "tests/mutants/rules.h"

#include <string.h>

#include "ir/grammar.h"
#include "tests/mutants/judges.h"

typedef struct Case {
    const char *old_text;
    const char *new_text;
    const char *instruction; /* NULL if the result is valid */
    const char *reason;
    int setting;
} Case;

#define ANY SETTING_UNIVERSAL
#define VULKAN SETTING_OLDEST_VULKAN

static const Case cases[] = {
    {"", "", NULL, NULL, VULKAN},
    {"OpSwitch %chosen", "OpSwitch %doubled", "OpSwitch", "does not dominate", ANY},
    {"%i %body", "%doubled %body", "OpPhi", "does not dominate", ANY},
    {"%i %body", "%i %loop", "OpPhi", "each predecessor", ANY},
    {"%first = OpLabel\nOpBranch %second", "%first = OpLabel\nOpBranch %latch", NULL, NULL, ANY},
    {"%i\nOpBranch %joined", "%i\nOpBranch %latch", "OpPhi", "each predecessor", ANY},
    {"OpSelectionMerge %joined None\n", "", "OpBranchConditional", "needs an OpSelectionMerge",
     ANY},
    {"OpSelectionMerge %switched None\n", "", "OpSwitch", "OpSelectionMerge must come", ANY},
    {"1 %first 2 %second", "1 %second 2 %first", "OpSwitch", "listed just before", ANY},
    {"OpBranch %switched", "OpBranch %loop", "OpBranch", "back edge", ANY},
    {"OpBranch %loop ; back", "OpReturn", "OpReturn", "continue construct must end", ANY},
    {"%switched = OpLabel\nOpBranch %latch\n%latch = OpLabel\nOpBranch %loop ; back",
     "%latch = OpLabel\nOpBranch %loop\n%switched = OpLabel\nOpBranch %latch", "OpLabel",
     "before its dominator", ANY},
    {"OpReturn\n", "OpReturn\n%a = OpLabel\nOpBranch %b\n%b = OpLabel\nOpBranch %a\n", "OpLabel",
     "no loop header", ANY},
    {"%twice %i", "%twice %product", "OpFunctionCall", "does not dominate", ANY},
    {"OpReturn\n", "OpReturn\n%never = OpLabel\n%sum = OpIAdd %int %product %i\nOpReturn\n", NULL,
     NULL, ANY},
    {"%yes %then", "%i %then", "OpBranchConditional", "must be a bool", ANY},
    {"%latch None", "%latch Unroll|DontUnroll", "OpLoopMerge", "DontUnroll", ANY},
    {"%twice %i", "%twice %half", "OpFunctionCall", "argument 1", ANY},
    {"%twice %i", "%twice", "OpFunctionCall", "takes 1 argument", ANY},
    {"OpReturnValue %product", "OpReturn", "OpReturn", "must return a value", ANY},
    {"OpIMul %int %x %two", "OpFunctionCall %int %twice %x", NULL, NULL, ANY},
    {"OpIMul %int %x %two", "OpFunctionCall %int %twice %x", "OpFunctionCall", "recursion", VULKAN},
    {"OpStore %depth", "%late = OpVariable %local_int Function\nOpStore %depth", "OpVariable",
     "must come first", ANY},
    {"\" %index", "\"", "OpEntryPoint", "does not list it", ANY},
    {"%depth %buffer", "%depth %depth", "OpEntryPoint", "listed twice", ANY},
    {"OriginUpperLeft", "DepthLess", "OpEntryPoint", "needs the execution mode Origin", ANY},
    {"DepthReplacing", "LocalSize 1 1 1", "OpExecutionMode", "does not suit this stage", ANY},
    {"DepthReplacing", "DepthLess", "OpEntryPoint", "DepthReplacing", VULKAN},
    {"%index Flat", "%index Location 5", "OpDecorate", "given twice", ANY},
    {"%index Flat", "%int Flat", "OpDecorate", "needs a variable", ANY},
    {"3 MatrixStride 16", "3 RowMajor", "OpMemberDecorate", "both RowMajor and ColMajor", ANY},
    {"%index Flat", "%index Centroid", "OpVariable", "must be Flat", VULKAN},
    {"%coord Location 1", "%coord Location 0", "OpEntryPoint", "share location 0", VULKAN},
    {"%coord Location 1", "%coord Location 0\nOpDecorate %coord Component 1", NULL, NULL, VULKAN},
    {"%coord Location 1", "%coord Centroid", "OpVariable", "needs a Location", VULKAN},
    {"%coord Location 1", "%coord BuiltIn FragCoord", "OpVariable", "built-in FragCoord", VULKAN},
    {"BuiltIn FragDepth", "BuiltIn PointSize", "OpStore", "no output PointSize", VULKAN},
    {"OpDecorate %buffer Binding 0", "", "OpVariable", "Binding", VULKAN},
    {"OpDecorate %Block Block", "", "OpVariable", "Block or BufferBlock", VULKAN},
    {"1 Offset 16", "1 Offset 4", NULL, NULL, VULKAN},
    {"1 Offset 16", "1 Offset 8", "OpTypeStruct", "straddles", VULKAN},
    {"1 Offset 16", "1 Offset 8", NULL, NULL, SETTING_SCALAR_LAYOUT},
    {"3 Offset 64", "3 Offset 48", "OpTypeStruct", "overlaps", SETTING_SCALAR_LAYOUT},
    {"3 Offset 64", "3 Offset 48", NULL, NULL, SETTING_ANY_LAYOUT},
    {"ArrayStride 16", "ArrayStride 4", "OpTypeArray", "multiple of 16", VULKAN},
    {"ArrayStride 16", "ArrayStride 4", NULL, NULL, SETTING_STANDARD_LAYOUT},
    {"MatrixStride 16", "MatrixStride 12", "OpTypeStruct", "MatrixStride of 12", VULKAN},
    {"MatrixStride 16", "MatrixStride 12", NULL, NULL, SETTING_SCALAR_LAYOUT},
};

START_TEST(chosen_fault)
{
    const Case *c = &cases[_i];
    const char *sample = test_read_file("tests/mutants/sample.spvasm").data;
    const char *at = strstr(sample, c->old_text);
    ck_assert_ptr_nonnull(at);
    TestBytes code = test_assemble(
        test_format("%.*s%s%s", (int)(at - sample), sample, c->new_text, at + strlen(c->old_text)),
        "vulkan1.2");
    Validation ours = our_verdict(c->setting, code);
    const char *theirs = library_verdict(c->setting, code);
    if (!c->instruction) {
        ck_assert_msg(ours.validity == VALIDITY_VALID, "%s", ours.message);
        ck_assert_msg(!theirs, "spirv-val: %s", theirs);
        return;
    }
    ck_assert_int_eq(ours.validity, VALIDITY_INVALID);
    ck_assert_contains(ours.message, c->reason);
    ck_assert_str_eq(grammar_op_name(ours.opcode), c->instruction);
    test_use_newer_tools();
    ck_assert_ptr_nonnull(theirs ? theirs : final_verdict(c->setting, code, theirs));
}
END_TEST

TCase *rules_case(void)
{
    TCase *tcase = test_case("rules");
    tcase_add_loop_test(tcase, chosen_fault, 0, TEST_COUNT(cases));
    return tcase;
}
