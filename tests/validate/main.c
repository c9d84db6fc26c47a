/* Each rule has a valid module beside the one that breaks it, so neither verdict comes for free. */
#include "ir/raw.h"
#include "tests/support/support.h"
#include "tests/validate/extensions.h"
#include "validate/validate.h"

typedef enum Section { PREAMBLE, GLOBALS, BODY } Section;

typedef struct Case {
    Section section;
    const char *text; /* with a "@" for one of the next two */
    const char *right;
    const char *wrong;
    const char *opcode; /* of the instruction at fault */
    const char *rule;
    const char *capability;
} Case;

#define SAMPLE "%s = OpLoad %sampled %texture %r = "

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const Case cases[] = {
    {PREAMBLE, "OpCapability @", "Int64", "Linkage", "OpCapability", "Vulkan does not have"},
    {PREAMBLE, "OpCapability RayQueryKHR @", "OpExtension \"SPV_KHR_ray_query\"", "",
     "OpCapability", "needs the extension SPV_KHR_ray_query"},
    {PREAMBLE, "OpExtension \"SPV_KHR_multiview\" @", "", "OpCapability Int64", "OpCapability",
     "earlier section"},
    {GLOBALS, "%t = OpTypeFloat @", "64", "16", "OpTypeFloat", "capability Float16", "Float64"},
    {GLOBALS, "%t = OpTypeVector @ 4", "%uint", "%float", "OpTypeVector",
     "same type has been declared"},
    {GLOBALS, "%t = OpTypeVector %uint @", "4", "5", "OpTypeVector", "cannot have 5 components"},
    {GLOBALS, "%t = OpTypeMatrix @ 3", "%vec2", "%ivec2", "OpTypeMatrix", "must be a float vector"},
    {GLOBALS, "%t = OpTypeArray %float @", "%u1", "%u0", "OpTypeArray", "at least 1"},
    {GLOBALS, "%t = OpTypeStruct @", "%float", "%sampled", "OpTypeStruct", "must be legalized"},
    {GLOBALS, "%t = OpTypeImage %float @ 0 0 0 1 Unknown", "3D", "1D", "OpTypeImage",
     "Dim 1D needs the capability Sampled1D"},
    {GLOBALS, "%t = OpTypeImage %float 2D 0 0 0 2 @", "R32f", "R32i", "OpTypeImage",
     "32-bit integer scalar"},
    {GLOBALS, "%c = OpConstantComposite %vec2 %f1 @", "%f1", "%u1", "OpConstantComposite",
     "a constituent has type"},
    {GLOBALS, "%c = OpConstantNull @", "%vec4", "%image", "OpConstantNull", "no null value"},
    {GLOBALS, "%c = OpSpecConstantOp %uint IAdd %u1 @", "%i1", "%f1", "OpSpecConstantOp",
     "must be an integer"},
    {GLOBALS, "%p = OpTypePointer @ %float %v = OpVariable %p Private", "Private", "Output",
     "OpVariable", "storage class must be that of its type"},
    {GLOBALS, "%p = OpTypePointer Private %float %v = OpVariable %p Private @", "%f1", "%u1",
     "OpVariable", "its initializer has type"},
    {BODY, "%r = OpFAdd %float %f1 @", "%f1", "%u1", "OpFAdd", "must have the result's type"},
    {BODY, "%r = OpFNegate %float @", "%f1", "%float", "OpFNegate", "must be a value"},
    {BODY, "%r = OpIAdd %int %u1 @", "%i1", "%iv", "OpIAdd", "as many components"},
    {BODY, "%r = OpUDiv @ %u1 %u1", "%uint", "%int", "OpUDiv",
     "must be an unsigned integer scalar or vector"},
    {BODY, "%r = OpFOrdEqual @ %f1 %f1", "%bool", "%float", "OpFOrdEqual", "must be a boolean"},
    {BODY, "%r = OpMatrixTimesVector %vec4 %m @", "%v2", "%v4", "OpMatrixTimesVector",
     "4 by 2 times 4 by 1"},
    {BODY, "%r = OpVectorTimesMatrix @ %v4 %m", "%vec2", "%vec4", "OpVectorTimesMatrix",
     "does not give"},
    {BODY, "%r = OpBitcast @ %iv", "%vec2", "%vec4", "OpBitcast", "as many bits"},
    {BODY, "%r = OpFConvert @ %f1", "%double", "%float", "OpFConvert", "must differ", "Float64"},
    {BODY, "%r = OpSelect %float @ %f1 %f1", "%true", "%u1", "OpSelect", "must be a boolean"},
    {BODY, "%r = OpCompositeConstruct %vec4 %v2 @", "%f1 %f1", "%f1", "OpCompositeConstruct",
     "has 3 components"},
    {BODY, "%r = OpCompositeExtract %float %m @", "1 3", "2 3", "OpCompositeExtract",
     "index 2 is past"},
    {BODY, "%r = OpCompositeInsert %vec4 @ %v4 0", "%f1", "%u1", "OpCompositeInsert",
     "the object has type"},
    {BODY, "%r = OpVectorShuffle %vec2 %v2 %v4 0 @", "5", "6", "OpVectorShuffle",
     "component 6 is past"},
    {BODY, "%r = OpExtInst %float %glsl FMin %f1 @", "%f1", "%v2", "OpExtInst", "result's type"},
    {BODY, "%r = OpExtInst %uint %glsl PackHalf2x16 @", "%v2", "%v4", "OpExtInst",
     "32-bit float vector of 2"},
    {BODY, "%r = OpLoad @ %local", "%vec4", "%vec2", "OpLoad", "the result has type"},
    {BODY, "%r = OpLoad %vec4 %local Aligned @", "4", "3", "OpLoad", "power of two"},
    {BODY, "OpStore %local @", "%v4", "%v2", "OpStore", "the object has type"},
    {BODY, "OpStore @ %v4", "%local", "%input", "OpStore", "read-only"},
    {BODY, "%r = OpAccessChain %to_float @ %u1", "%local", "%input", "OpAccessChain",
     "base's storage class"},
    {BODY, "%r = OpAccessChain %to_float %local %u1 @", "", "%u1", "OpAccessChain", "has no parts"},
    {BODY, "%r = @ %local", "OpCopyObject %to_vec4", "OpSelect %to_vec4 %true %local", "OpSelect",
     "variable pointer"},
    {BODY, SAMPLE "OpImageSampleImplicitLod %vec4 %s @", "%v4", "%f1", "OpImageSampleImplicitLod",
     "takes 2 coordinates"},
    {BODY, SAMPLE "OpImageSampleImplicitLod %vec4 %s %v2 @ %f1", "Bias", "Lod",
     "OpImageSampleImplicitLod", "Lod does not go with"},
    {BODY, SAMPLE "OpImageSampleExplicitLod %vec4 %s %v2 Lod|@ %f1 %iv", "ConstOffset", "Offset",
     "OpImageSampleExplicitLod", "only a gather", "ImageGatherExtended"},
    {BODY, SAMPLE "OpImage %image %s %q = OpImageQuerySizeLod @ %r %i1", "%ivec2", "%int",
     "OpImageQuerySizeLod", "2 components", "ImageQuery"},
    {BODY, "%r = @ %float %f1", "OpDPdx", "OpDPdxFine", "OpDPdxFine",
     "capability DerivativeControl"},
    {BODY, "OpMemoryBarrier %u1 @", "%acquire_release", "%u0", "OpMemoryBarrier",
     "needs a memory order"},
    {BODY, "OpMemoryBarrier @ %acquire_release", "%u1", "%u2", "OpMemoryBarrier",
     "in the fragment stage"},
    {BODY, "%r = OpGroupNonUniformElect %bool @", "%u3", "%u1", "OpGroupNonUniformElect",
     "Subgroup", "GroupNonUniform"},
    {BODY, "@", "", "OpEmitVertex", "OpEmitVertex", "in the fragment stage", "Geometry"},
};

static TestBytes assemble(const Case *c, const char *choice)
{
    const char *at = strchr(c->text, '@');
    const char *parts[] = {"", "", ""};
    parts[c->section] = test_format("%.*s%s%s", (int)(at - c->text), c->text, choice, at + 1);
    bool has_double = c->section == BODY && test_contains(c->right, "%double");
    const char *globals =
        "%void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool %float = OpTypeFloat 32 "
        "%uint = OpTypeInt 32 0 %int = OpTypeInt 32 1 %vec2 = OpTypeVector %float 2 "
        "%vec4 = OpTypeVector %float 4 %ivec2 = OpTypeVector %int 2 %mat = OpTypeMatrix %vec4 2 "
        "%image = OpTypeImage %float 2D 0 0 0 1 Unknown %sampled = OpTypeSampledImage %image "
        "%to_sampled = OpTypePointer UniformConstant %sampled %to_input = OpTypePointer Input "
        "%vec4 "
        "%to_vec4 = OpTypePointer Function %vec4 %to_float = OpTypePointer Function %float "
        "%texture = OpVariable %to_sampled UniformConstant %input = OpVariable %to_input Input "
        "%true = OpConstantTrue %bool %f1 = OpConstant %float 1 %i1 = OpConstant %int 1 "
        "%u0 = OpConstant %uint 0 %u1 = OpConstant %uint 1 %u2 = OpConstant %uint 2 "
        "%u3 = OpConstant %uint 3 %acquire_release = OpConstant %uint 0x48 "
        "%v2 = OpConstantNull %vec2 %v4 = OpConstantNull %vec4 %iv = OpConstantNull %ivec2 "
        "%m = OpConstantNull %mat";
    return test_assemble(
        test_format(
            "OpCapability Shader OpCapability %s %s %%glsl = OpExtInstImport \"GLSL.std.450\" "
            "OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %%main \"main\" %%input "
            "OpExecutionMode %%main OriginUpperLeft OpDecorate %%input Location 0 "
            "OpDecorate %%texture DescriptorSet 0 OpDecorate %%texture Binding 0 %s %s %s "
            "%%main = OpFunction %%void None %%fn %%entry = OpLabel "
            "%%local = OpVariable %%to_vec4 Function %s OpReturn OpFunctionEnd",
            c->capability ? c->capability : "Matrix", parts[PREAMBLE], globals,
            has_double ? "%double = OpTypeFloat 64" : "", parts[GLOBALS], parts[BODY]),
        "vulkan1.1");
}

/* Ours, once spirv-val has been seen to agree. */
static Validation verdict_in(TestBytes code, const char *environment, ValidateOptions options)
{
    static Arena arena, temp;
    Validation ours = validate(&arena, &temp, code.data, code.size, &options);
    TestRun theirs = test_run_with_input(TEST_ARGS("spirv-val", "-", "--target-env", environment),
                                         code.data, code.size);
    ck_assert_msg((ours.validity == VALIDITY_VALID) == (theirs.status == 0),
                  "we say '%s', and spirv-val '%s'", ours.message, theirs.err.data);
    return ours;
}

static Validation verdict(TestBytes code, TargetApi api)
{
    return verdict_in(code, api == TARGET_VULKAN ? "vulkan1.1" : "spv1.3",
                      (ValidateOptions){.api = api, .vulkan_minor = 1});
}

START_TEST(names_the_instruction_and_the_rule)
{
    const Case *c = &cases[_i];
    test_use_newer_tools();
    ck_assert_str_eq(verdict(assemble(c, c->right), TARGET_VULKAN).message, "");
    TestBytes code = assemble(c, c->wrong);
    Validation result = verdict(code, TARGET_VULKAN);
    ck_assert_int_eq(result.validity, VALIDITY_INVALID);
    ck_assert_contains(result.message, c->rule);
    ck_assert_contains(result.message, test_format("at word %u", result.word));
    const char *id = result.id ? test_format(" %%%u", result.id) : "";
    ck_assert_contains(result.message, test_format("%s%s: ", c->opcode, id));
    ck_assert_uint_eq(raw_inst_at(raw_module(code.data, code.size), result.word).op, result.opcode);
}
END_TEST

#define LIBRARY "OpCapability Shader OpCapability Linkage "
#define MODEL "OpMemoryModel Logical GLSL450 "
#define VOID_FUNCTION "%void = OpTypeVoid %fn = OpTypeFunction %void "

/* The optimizer's reader does not take these. */
static const char *const unusual[] = {
    LIBRARY MODEL "OpDecorate %f LinkageAttributes \"f\" Import " VOID_FUNCTION
                  "%f = OpFunction %void None %fn OpFunctionEnd",
    "OpCapability Kernel OpCapability Addresses OpCapability Vector16 "
    "OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %f \"f\" " VOID_FUNCTION
    "%uint = OpTypeInt 32 0 %wide = OpTypeVector %uint 16 %zero = OpConstantNull %wide "
    "%f = OpFunction %void None %fn %l = OpLabel %r = OpIAdd %wide %zero %zero OpReturn "
    "OpFunctionEnd",
};

START_TEST(accepts_libraries_and_kernels)
{
    test_use_newer_tools();
    ck_assert_str_eq(verdict(test_assemble(unusual[_i], "spv1.3"), TARGET_UNIVERSAL).message, "");
}
END_TEST

#define VERTEX "OpCapability Shader " MODEL "OpEntryPoint Vertex %f \"f\" "
#define FLOATS                                                                                     \
    VOID_FUNCTION "%float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4 %uint = OpTypeInt 32 0 "  \
                  "%two = OpConstant %uint 2 %pair = OpTypeArray %vec4 %two "                      \
                  "%out = OpTypePointer Output %vec4 "
#define EMPTY(name)                                                                                \
    " " name " = OpFunction %void None %fn " name "l = OpLabel OpReturn OpFunctionEnd"

/* The specification forbids these, but builds that spirv-val lets through must go on working. */
static const char *const overlooked[] = {
    VERTEX "OpDecorate %Inner Block OpMemberDecorate %Inner 0 Offset 0 "
           "OpMemberDecorate %Outer 0 Offset 0 OpDecorate %v DescriptorSet 0 OpDecorate %v Binding "
           "0 " FLOATS "%Inner = OpTypeStruct %float %Outer = OpTypeStruct %Inner "
           "%to = OpTypePointer Uniform %Outer %v = OpVariable %to Uniform" EMPTY("%f"),
    VERTEX "%v %w OpDecorate %v Location 0 OpDecorate %w Location 1 " FLOATS
           "%square = OpTypeArray %pair %two %to = OpTypePointer Output %square "
           "%v = OpVariable %to Output %w = OpVariable %out Output" EMPTY("%f"),
    VERTEX
    "%v %w OpDecorate %B Block OpMemberDecorate %B 0 Location 0 OpDecorate %w Location 1 " FLOATS
    "%B = OpTypeStruct %pair %to = OpTypePointer Output %B "
    "%v = OpVariable %to Output %w = OpVariable %out Output" EMPTY("%f"),
    "OpCapability MeshShadingEXT OpExtension \"SPV_EXT_mesh_shader\" " MODEL
    "OpEntryPoint MeshEXT %f \"f\" %w OpEntryPoint Vertex %g \"g\" OpExecutionMode %f LocalSize 1 "
    "1 1 "
    "OpExecutionMode %f OutputVertices 1 OpExecutionMode %f OutputPrimitivesEXT 1 "
    "OpExecutionMode %f OutputPoints OpDecorate %w Location 0 " FLOATS
    "%w = OpVariable %out Output" EMPTY("%f") EMPTY("%g"),
};

START_TEST(accepts_what_spirv_val_overlooks)
{
    test_use_newer_tools();
    Validation result = verdict_in(test_assemble(overlooked[_i], "vulkan1.2"), "vulkan1.2",
                                   (ValidateOptions){.api = TARGET_VULKAN, .vulkan_minor = 2});
    ck_assert_str_eq(result.message, "");
}
END_TEST

static Validity validity_of(const char *text)
{
    static Arena arena, temp;
    TestBytes code = test_assemble(text, "spv1.3");
    return validate(&arena, &temp, code.data, code.size, &(ValidateOptions){0}).validity;
}

START_TEST(leaves_open_what_may_be_newer_than_the_grammar)
{
#define NEW_CLASS MODEL "%bool = OpTypeBool !0x40020 %p !77777 %bool"
    ck_assert_int_eq(validity_of(LIBRARY NEW_CLASS), VALIDITY_INVALID);
    ck_assert_int_eq(validity_of(LIBRARY "OpExtension \"SPV_NEW_thing\" " NEW_CLASS),
                     VALIDITY_UNKNOWN);
    ck_assert_int_eq(validity_of(LIBRARY "OpCapability !9999 " MODEL), VALIDITY_UNKNOWN);
    ck_assert_int_eq(validity_of(LIBRARY MODEL "!0x1fff0"), VALIDITY_UNKNOWN);
    ck_assert_int_eq(validity_of(LIBRARY MODEL "!0x1000d"), VALIDITY_INVALID);
}
END_TEST

int main(void)
{
    TCase *tcase = test_case("validate");
    tcase_add_loop_test(tcase, names_the_instruction_and_the_rule, 0, TEST_COUNT(cases));
    tcase_add_loop_test(tcase, accepts_libraries_and_kernels, 0, TEST_COUNT(unusual));
    tcase_add_loop_test(tcase, accepts_what_spirv_val_overlooks, 0, TEST_COUNT(overlooked));
    tcase_add_test(tcase, leaves_open_what_may_be_newer_than_the_grammar);
    return test_main("validate", TEST_CASES(tcase, extensions_case()));
}
