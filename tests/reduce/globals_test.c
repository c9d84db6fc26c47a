/* The finders that work outside functions, and modules that the optimizer would refuse. */
#include "tests/reduce/reduction.h"

#define SHADER "OpCapability Shader "
#define LOGICAL "OpMemoryModel Logical GLSL450 "
#define COMPUTE "OpEntryPoint GLCompute %1 \"main\" OpExecutionMode %1 LocalSize 1 1 1 "
#define TYPES "%2 = OpTypeVoid %3 = OpTypeFunction %2 %4 = OpTypeInt 32 0 %5 = OpTypeFloat 32 "
#define MAIN(body) "%1 = OpFunction %2 None %3 %9 = OpLabel " body " OpReturn OpFunctionEnd "

typedef struct Example {
    const char *finder;
    const char *before;
    const char *after; /* once all its opportunities are applied as one chunk */
} Example;

/* clang-format off */
#define PRINTF_PREAMBLE \
    SHADER "OpExtension \"SPV_KHR_non_semantic_info\" " \
    "%10 = OpExtInstImport \"NonSemantic.DebugPrintf\" " LOGICAL COMPUTE "%11 = OpString \"hi\" "
#define FRAGMENT \
    SHADER LOGICAL "OpEntryPoint Fragment %1 \"main\" %20 %21 %22 " \
    "OpExecutionMode %1 OriginUpperLeft OpExecutionMode %1 DepthReplacing "
#define FRAGMENT_REST \
    "OpDecorate %20 Flat OpDecorate %20 Location 0 OpDecorate %21 Location 1 " \
    "OpDecorate %22 BuiltIn FragDepth " TYPES "%10 = OpTypePointer Input %4 " \
    "%11 = OpTypePointer Input %5 %12 = OpTypePointer Output %5 %13 = OpTypeStruct %4 " \
    "%20 = OpVariable %10 Input %21 = OpVariable %11 Input %22 = OpVariable %12 Output " \
    MAIN("%30 = OpLoad %5 %21 OpStore %22 %30")
#define BUFFER "OpDecorate %10 Block OpDecorate %20 DescriptorSet 0 OpDecorate %20 Binding 0 " \
    "OpDecorate %6 ArrayStride 4 " TYPES "%6 = OpTypeRuntimeArray %4 "
#define BUFFER_REST "%11 = OpTypePointer StorageBuffer %10 %12 = OpTypePointer StorageBuffer %5 " \
    "%20 = OpVariable %11 StorageBuffer %7 = OpConstant %4 0 %8 = OpConstant %4 1 "
#define RIGID "%6 = OpConstant %4 1 %10 = OpTypeStruct %4 %4 %11 = OpTypeStruct %4 %5 " \
    "%12 = OpTypeStruct %4 %5 %13 = OpTypeStruct %11 %4 %14 = OpTypeStruct %12 %4 " \
    "%15 = OpUndef %13 " MAIN("%30 = OpIAddCarry %10 %6 %6 %31 = OpCopyLogical %14 %15")
#define CLOCK "OpCapability Int64 OpCapability ShaderClockKHR "
#define CLOCK_REST "OpExtension \"SPV_KHR_shader_clock\" " LOGICAL COMPUTE TYPES \
    "%6 = OpTypeInt 64 0 %7 = OpConstant %4 3 " MAIN("%30 = OpReadClockKHR %6 %7")
#define VULKAN_MODEL "OpCapability VulkanMemoryModel "
#define QUEUE_BARRIER "OpMemoryModel Logical Vulkan " COMPUTE TYPES \
    "%6 = OpConstant %4 5 %7 = OpConstant %4 72 " MAIN("OpMemoryBarrier %6 %7")
#define VOTE_REST LOGICAL COMPUTE TYPES "%6 = OpTypeBool %7 = OpConstant %4 3 " \
    MAIN("%30 = OpGroupNonUniformElect %6 %7")

static const Example examples[] = {
    {"remove-debug-information",
     SHADER "OpExtension \"SPV_KHR_non_semantic_info\" "
     "%10 = OpExtInstImport \"NonSemantic.Notes\" " LOGICAL COMPUTE "%11 = OpString \"a.comp\" "
     "OpSource GLSL 450 %11 \"void\" OpSourceContinued \"main\" OpName %1 \"main\" "
     "OpModuleProcessed \"x\" " TYPES "%12 = OpExtInst %2 %10 1 %11 "
     MAIN("OpLine %11 1 1 %13 = OpExtInst %2 %10 2 %12 OpNoLine"),
     SHADER LOGICAL COMPUTE TYPES MAIN("")},
    {"remove-debug-information",
     PRINTF_PREAMBLE "%12 = OpString \"unused\" " TYPES MAIN("%13 = OpExtInst %2 %10 1 %11"),
     PRINTF_PREAMBLE TYPES MAIN("%13 = OpExtInst %2 %10 1 %11")},
    {"remove-entry-points",
     SHADER LOGICAL "OpEntryPoint Fragment %10 \"other\" OpEntryPoint GLCompute %1 \"twin\" "
     COMPUTE "OpExecutionMode %10 OriginUpperLeft " TYPES MAIN("")
     "%10 = OpFunction %2 None %3 %11 = OpLabel OpReturn OpFunctionEnd",
     SHADER LOGICAL COMPUTE TYPES MAIN("")
     "%10 = OpFunction %2 None %3 %11 = OpLabel OpReturn OpFunctionEnd"},
    {"remove-decorations",
     FRAGMENT "OpExecutionMode %1 DepthLess OpDecorate %21 Flat OpDecorate %30 RelaxedPrecision "
     "OpMemberDecorate %13 0 Offset 0 " FRAGMENT_REST,
     FRAGMENT FRAGMENT_REST},
    {"remove-struct-members",
     SHADER LOGICAL "OpEntryPoint GLCompute %1 \"main\" %20 OpExecutionMode %1 LocalSize 1 1 1 "
     "OpMemberName %10 0 \"a\" OpMemberName %10 1 \"b\" OpMemberDecorate %10 0 Offset 0 "
     "OpMemberDecorate %10 1 Offset 4 OpMemberDecorate %10 2 Offset 8 "
     BUFFER "%10 = OpTypeStruct %4 %5 %6 " BUFFER_REST
     MAIN("%30 = OpAccessChain %12 %20 %8 %31 = OpArrayLength %4 %20 2"),
     SHADER LOGICAL "OpEntryPoint GLCompute %1 \"main\" %20 OpExecutionMode %1 LocalSize 1 1 1 "
     "OpMemberName %10 0 \"b\" OpMemberDecorate %10 0 Offset 4 OpMemberDecorate %10 1 Offset 8 "
     BUFFER "%10 = OpTypeStruct %5 %6 " BUFFER_REST
     MAIN("%30 = OpAccessChain %12 %20 %7 %31 = OpArrayLength %4 %20 1")},
    {"remove-struct-members",
     SHADER LOGICAL COMPUTE TYPES "%6 = OpConstant %4 1 %7 = OpConstant %5 1 "
     "%10 = OpTypeStruct %4 %5 %11 = OpTypeStruct %4 %10 %4 %12 = OpConstantComposite %10 %6 %7 "
     MAIN("%30 = OpCompositeConstruct %11 %6 %12 %6 %31 = OpCompositeInsert %11 %6 %30 2 "
          "%32 = OpCompositeExtract %5 %31 1 1"),
     SHADER LOGICAL COMPUTE TYPES "%6 = OpConstant %4 1 %7 = OpConstant %5 1 "
     "%10 = OpTypeStruct %5 %11 = OpTypeStruct %10 %4 %12 = OpConstantComposite %10 %7 "
     MAIN("%30 = OpCompositeConstruct %11 %12 %6 %31 = OpCompositeInsert %11 %6 %30 1 "
          "%32 = OpCompositeExtract %5 %31 0 0")},
    {"remove-struct-members",
     SHADER LOGICAL COMPUTE TYPES "%16 = OpTypeStruct %4 %5 " RIGID,
     SHADER LOGICAL COMPUTE TYPES "%16 = OpTypeStruct %4 " RIGID},
    {"remove-capabilities",
     SHADER VULKAN_MODEL CLOCK "OpCapability PhysicalStorageBufferAddresses "
     "OpExtension \"SPV_KHR_shader_clock\" OpExtension \"SPV_KHR_vulkan_memory_model\" "
     "%10 = OpExtInstImport \"GLSL.std.450\" OpMemoryModel PhysicalStorageBuffer64 Vulkan "
     COMPUTE TYPES MAIN(""),
     SHADER LOGICAL COMPUTE TYPES MAIN("")},
    {"remove-capabilities", SHADER CLOCK "OpCapability Float64 " CLOCK_REST, SHADER CLOCK CLOCK_REST},
    {"remove-capabilities",
     SHADER VULKAN_MODEL "OpCapability Int8 " QUEUE_BARRIER, SHADER VULKAN_MODEL QUEUE_BARRIER},
    /* One that is needed only for what it implies. */
    {"remove-capabilities",
     SHADER "OpCapability GroupNonUniformVote OpCapability Int8 " VOTE_REST,
     SHADER "OpCapability GroupNonUniformVote " VOTE_REST},
    /* These two are not reviewed. */
    {"remove-debug-information",
     SHADER "OpCapability BitInstructions OpExtension \"SPV_KHR_bit_instructions\" " LOGICAL COMPUTE
     "OpName %1 \"main\" " TYPES MAIN("OpNop"),
     SHADER "OpCapability BitInstructions OpExtension \"SPV_KHR_bit_instructions\" " LOGICAL COMPUTE
     TYPES MAIN("OpNop")},
    {"remove-debug-information",
     SHADER "%10 = OpExtInstImport \"OpenCL.DebugInfo.100\" " LOGICAL COMPUTE
     "%11 = OpString \"a\" " TYPES "%12 = OpExtInst %2 %10 DebugSource %11 "
     "%13 = OpExtInst %2 %10 DebugCompilationUnit 65536 4 %12 HLSL " MAIN(""),
     SHADER LOGICAL COMPUTE TYPES MAIN("")},
};

static const char unreviewed_opcodes[] =
    SHADER "OpCapability IntegerFunctions2INTEL OpCapability UnstructuredLoopControlsINTEL "
    "OpExtension \"SPV_INTEL_shader_integer_functions2\" "
    "OpExtension \"SPV_INTEL_unstructured_loop_controls\" " LOGICAL COMPUTE TYPES
    "%6 = OpConstant %4 1 " MAIN("%30 = OpIAdd %4 %6 %6 %31 = OpUCountLeadingZerosINTEL %4 %30");
/* clang-format on */

/* Without the header, whose bound does not shrink. */
static const char *instructions_of(TestBytes code)
{
    return strstr(text_of(code), "OpCapability");
}

START_TEST(a_whole_chunk_removes_all_that_may_go)
{
    const Example *example = &examples[_i];
    TestBytes before = assemble_valid(example->before, "spv1.5");
    TestBytes after = apply_opportunities(before, example->finder, 0, ALL_OPPORTUNITIES);
    ck_assert_str_eq(instructions_of(after),
                     instructions_of(test_assemble(example->after, "spv1.5")));
    /* Each is valid alone as well, which the harness checks. */
    const char *word = opportunities_of(before, example->finder);
    for (size_t i = 0; word; i++, word = strchr(word + 1, ' '))
        apply_opportunities(before, example->finder, i, 1);
}
END_TEST

START_TEST(an_unreviewed_opcode_survives_with_just_what_it_needs)
{
    TestBytes code = assemble_valid(unreviewed_opcodes, "spv1.0");
    TestBytes best =
        reduction_run(code, (Reduction){.survivors = {SpvOpUCountLeadingZerosINTEL}})->best;
    ck_assert_pstr_eq(spirv_tools_error(best), NULL);
    ck_assert_uint_eq(count_opcode(best, SpvOpIAdd), 0);
    ck_assert_uint_eq(count_opcode(best, SpvOpCapability), 2);
    ck_assert_uint_eq(count_opcode(best, SpvOpExtension), 1);
}
END_TEST

START_TEST(values_that_the_grammar_lacks_are_kept)
{
    TestBytes code = test_assemble(
        "OpCapability !60000 OpExtension \"SPV_XYZ_new\" " LOGICAL COMPUTE
        "OpExecutionMode %1 !60001 OpName %1 \"main\" OpDecorate %1 !60002 " TYPES MAIN(""),
        "spv1.0");
    TestBytes best = reduction_run(code, (Reduction){.survivors = {SpvOpReturn}})->best;
    ck_assert_uint_eq(count_opcode(best, SpvOpName), 0);
    ck_assert_uint_eq(count_opcode(best, SpvOpCapability), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpExtension), 1);
    ck_assert_uint_eq(count_opcode(best, SpvOpExecutionMode), 2);
    ck_assert_uint_eq(count_opcode(best, SpvOpDecorate), 1);
}
END_TEST

START_TEST(an_opcode_that_the_grammar_lacks_is_named)
{
    TestBytes code = test_assemble(SHADER LOGICAL COMPUTE TYPES MAIN("OpNop !0x10009"), "spv1.0");
    char error[REDUCE_REASON_SIZE];
    ck_assert(!reduce_input_valid(code.data, code.size, &(ReduceOptions){0}, error));
    ck_assert_str_eq(error, "opcode 9 is unknown");
}
END_TEST

static bool is_valid(Reduction *reduction, const ReduceCandidate *candidate)
{
    (void)reduction;
    TestBytes code = bytes_of(candidate);
    test_assert_valid_spirv(code.data, code.size);
    return true;
}

START_TEST(candidates_with_newer_features_are_valid)
{
    static const struct {
        const char *name;
        SpvOp survivor;
    } modules[] = {
        {"cooperative-matrix2-functions.comp", SpvOpCooperativeMatrixPerElementOpNV},
        {"untyped-pointers.spvasm", SpvOpCopyMemorySized},
        {"descriptor-heap.spvasm", SpvOpAtomicIAdd},
    };
    test_use_newer_tools();
    const char *path = test_format("tests/passes/cases/features/%s", modules[_i].name);
    TestBytes code = test_contains(path, ".spvasm") ? test_assemble(test_read_file(path).data, NULL)
                                                    : test_compile_glsl_file(path, NULL);
    Reduction settings = {.survivors = {modules[_i].survivor}, .also = is_valid};
    ck_assert_uint_lt(reduction_run(code, settings)->best.size, code.size);
}
END_TEST

TCase *globals_case(void)
{
    TCase *tcase = test_case("globals");
    tcase_add_loop_test(tcase, a_whole_chunk_removes_all_that_may_go, 0, TEST_COUNT(examples));
    tcase_add_test(tcase, an_unreviewed_opcode_survives_with_just_what_it_needs);
    tcase_add_test(tcase, values_that_the_grammar_lacks_are_kept);
    tcase_add_test(tcase, an_opcode_that_the_grammar_lacks_is_named);
    tcase_add_loop_test(tcase, candidates_with_newer_features_are_valid, 0, 3);
    return tcase;
}
