/*
 * The rules of extensions, each with a valid module and one that breaks it. What the assembler is
 * too old to know is written as numbers.
 */
#include "tests/validate/extensions.h"

#include "validate/validate.h"

typedef struct Frame {
    const char *head, *decorations, *globals, *body;
} Frame;

typedef struct Case {
    const Frame *frame;
    const char *text; /* for the frame's "@", with a "@" of its own for one of the next two */
    const char *right;
    const char *wrong;
    const char *rule;
} Case;

#define BUFFERS                                                                                    \
    "OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 1 Offset " \
    "16 OpMemberDecorate %Block 1 ColMajor OpMemberDecorate %Block 1 MatrixStride 16 "             \
    "OpDecorate %a DescriptorSet 0 OpDecorate %a Binding 0 "                                       \
    "OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 1"

static const Frame pointers = {
    "OpCapability VariablePointersStorageBuffer", BUFFERS,
    "%mat = OpTypeMatrix %vec2 2 %Block = OpTypeStruct %vec2 %mat "
    "%to_block = OpTypePointer StorageBuffer %Block %to_vec2 = OpTypePointer StorageBuffer %vec2 "
    "%a = OpVariable %to_block StorageBuffer %b = OpVariable %to_block StorageBuffer",
    "%in_a = OpAccessChain %to_vec2 %a %u0 %in_b = OpAccessChain %to_vec2 %b %u0 "
    "%column = OpAccessChain %to_vec2 %a %u1 %u0 @"};

static const Frame matrices = {
    "OpCapability CooperativeMatrixKHR OpCapability Float16 OpCapability VulkanMemoryModel "
    "OpExtension \"SPV_KHR_cooperative_matrix\"",
    "",
    "%half = OpTypeFloat 16 %Sum = OpTypeCooperativeMatrixKHR %float %u3 %u8 %u8 %u2 "
    "%Half = OpTypeCooperativeMatrixKHR %half %u3 %u8 %u8 %u2 "
    "%Flat = OpTypeCooperativeMatrixKHR %half %u3 %u2 %u8 %u2 "
    "%A = OpTypeCooperativeMatrixKHR %half %u3 %u8 %u8 %u0 %sum = OpConstantNull %Sum",
    "@"};

static const Frame processing = {
    "OpCapability TextureBlockMatchQCOM OpExtension \"SPV_QCOM_image_processing\"",
    "OpDecorate %a DescriptorSet 0 OpDecorate %a Binding 0 OpDecorate %a BlockMatchTextureQCOM "
    "OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 1",
    "%image = OpTypeImage %float 2D 0 0 0 1 Unknown %sampled = OpTypeSampledImage %image "
    "%to = OpTypePointer UniformConstant %sampled %a = OpVariable %to UniformConstant "
    "%b = OpVariable %to UniformConstant %uvec2 = OpTypeVector %uint 2 "
    "%vec4 = OpTypeVector %float 4 %at = OpConstantNull %uvec2",
    "%special = OpLoad %sampled %a %plain = OpLoad %sampled %b @"};

static const Frame plain = {"", "",
                            "%to = OpTypePointer Workgroup %uint %a = OpVariable %to Workgroup "
                            "%b = OpVariable %to Workgroup %acquire = OpConstant %uint 0x102",
                            "@"};

/* DescriptorHeapEXT and UntypedPointersKHR. %a is ResourceHeapEXT, and %b SamplerHeapEXT. */
static const Frame heaps = {
    "!0x20011 !5128 !0x20011 !4473 OpExtension \"SPV_EXT_descriptor_heap\" "
    "OpExtension \"SPV_KHR_untyped_pointers\"",
    "!0x40047 %a !11 !5123 !0x40047 %b !11 !5122",
    "%sampler = OpTypeSampler %to = OpTypeUntypedPointerKHR UniformConstant "
    "%to_buffer = OpTypeUntypedPointerKHR StorageBuffer "
    "%a = OpUntypedVariableKHR %to UniformConstant %b = OpUntypedVariableKHR %to UniformConstant",
    "@"};

static const Frame bfloats = {
    "OpCapability Float16 !0x20011 !5116 OpExtension \"SPV_KHR_bfloat16\"", "",
    "@ %one = OpConstantNull %short", "%r = OpFAdd %short %one %one"};

static const Case cases[] = {
    {&pointers, "%r = OpSelect %to_vec2 %true %in_a @", "%in_a", "%in_b", "two buffers"},
    {&pointers, "%r = OpSelect %to_vec2 %true %in_a @", "%in_a", "%column", "matrix"},
    {&matrices, "%r = OpFConvert @ %sum", "%Half", "%Flat", "scope and size"},
    {&matrices, "%r = OpFConvert @ %sum", "%Half", "%A", "change its use"},
    {&matrices, "%r = OpCooperativeMatrixLengthKHR %uint @", "%A", "%half", "matrix type"},
    {&processing, "%r = OpImageBlockMatchSADQCOM %vec4 %special %at @ %at %at", "%special",
     "%plain", "BlockMatchTextureQCOM"},
    {&processing, "%r = OpImage %image @", "%plain", "%special", "cannot be used here"},
    {&plain, "%r = OpAtomicCompareExchange %uint %a %u2 @ %acquire %u0 %u0", "%acquire", "%u0",
     "cannot ask for more"},
    {&plain, "OpCopyMemory %a %b Volatile Aligned @", "4", "3", "power of two"},
    {&heaps, "%r = OpLoad %sampler @", "%b", "%a", "must come from SamplerHeapEXT"},
    {&heaps, "OpNop !0x413ff %to_buffer %r @", "%a", "%b", "must point into ResourceHeapEXT"},
    {&bfloats, "@", "!0x30016 %short !16", "!0x40016 %short !16 !0", "IEEE 754"},
    {&bfloats, "@", "!0x30016 %short !16", "!0x40016 %short !8 !0", "this encoding"},
};

static const char *fill(const char *text, const char *part)
{
    const char *at = strchr(text, '@');
    return test_format("%.*s%s%s", (int)(at - text), text, part, at + 1);
}

static Validation verdict(const Case *c, const char *choice)
{
    static Arena arena, temp;
    const Frame *f = c->frame;
    const char *text = test_format(
        "OpCapability Shader %s OpMemoryModel Logical %s OpEntryPoint GLCompute %%main \"main\" %s "
        "OpExecutionMode %%main LocalSize 32 1 1 %s "
        "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%bool = OpTypeBool "
        "%%float = OpTypeFloat 32 %%uint = OpTypeInt 32 0 %%vec2 = OpTypeVector %%float 2 "
        "%%true = OpConstantTrue %%bool %%u0 = OpConstant %%uint 0 %%u1 = OpConstant %%uint 1 "
        "%%u2 = OpConstant %%uint 2 %%u3 = OpConstant %%uint 3 %%u8 = OpConstant %%uint 8 %s "
        "%%main = OpFunction %%void None %%fn %%entry = OpLabel %s OpReturn OpFunctionEnd",
        f->head, test_contains(f->head, "VulkanMemoryModel") ? "Vulkan" : "GLSL450",
        test_contains(f->globals, "%a =") ? "%a %b" : "", f->decorations, f->globals, f->body);
    text = fill(text, fill(c->text, choice));
    TestRun run = test_run_with_input(TEST_ARGS("spirv-as", "-", "-o", "-"), text, strlen(text));
    ck_assert_msg(run.status == 0, "%s", run.err.data);
    ValidateOptions options = {.api = TARGET_VULKAN, .vulkan_minor = 3};
    return validate(&arena, &temp, run.out.data, run.out.size, &options);
}

START_TEST(refuses_only_the_wrong_form)
{
    const Case *c = &cases[_i];
    test_use_newer_tools();
    ck_assert_str_eq(verdict(c, c->right).message, "");
    Validation result = verdict(c, c->wrong);
    ck_assert_int_eq(result.validity, VALIDITY_INVALID);
    ck_assert_contains(result.message, c->rule);
}
END_TEST

TCase *extensions_case(void)
{
    TCase *tcase = test_case("extensions");
    tcase_add_loop_test(tcase, refuses_only_the_wrong_form, 0, TEST_COUNT(cases));
    return tcase;
}
