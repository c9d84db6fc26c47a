/* Which rules the flags choose. The rules themselves have their own suite. */
#include "tests/dropin/dropin.h"

/* The arguments are more decorations, more globals, and the body. */
static const char module[] =
    "OpCapability Shader OpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %%main \"main\"\n"
    "OpExecutionMode %%main LocalSize 1 1 1\n"
    "%s\n"
    "%%void = OpTypeVoid %%action = OpTypeFunction %%void\n"
    "%%int = OpTypeInt 32 1 %%one = OpConstant %%int 1\n"
    "%%int3 = OpTypeVector %%int 3 %%local = OpTypePointer Function %%int\n"
    "%s\n"
    "%%main = OpFunction %%void None %%action %%entry = OpLabel\n"
    "%s\n"
    "OpReturn OpFunctionEnd\n";

typedef struct Case {
    const char *decorations, *globals, *body;
    const char *refused; /* with these flags */
    const char *message;
    const char *accepted;
} Case;

#define BLOCK(offset)                                                                              \
    "OpDecorate %B BufferBlock OpMemberDecorate %B 0 Offset 0 OpMemberDecorate %B 1 "              \
    "Offset " offset " OpDecorate %b DescriptorSet 0 OpDecorate %b Binding 0",                     \
        "%B = OpTypeStruct %int %int3 %to_B = OpTypePointer Uniform %B %b = OpVariable %to_B "     \
        "Uniform",                                                                                 \
        "%all = OpLoad %B %b"

#define POINTER_IN_VARIABLE                                                                        \
    "", "%outer = OpTypePointer Function %local", "%v = OpVariable %outer Function"

#define VULKAN "--target-env=vulkan1.0 "

static const Case cases[] = {
    {"", "", "%sum = OpFAdd %int %one %one", "-O", "OpFAdd", "--skip-validation"},
    {"", "", "%v = OpVariable %local Function OpStore %v %v", "", "OpStore", "--skip-validation"},
    {BLOCK("4"), VULKAN, "m.spv: Op", VULKAN "--relax-block-layout"},
    {BLOCK("4"), VULKAN "-O", "m.spv: Op", "--target-env=vulkan1.1 -O"},
    {BLOCK("8"), VULKAN "--relax-block-layout", "m.spv: Op", VULKAN "--scalar-block-layout -O"},
    {BLOCK("6"), VULKAN "--scalar-block-layout", "m.spv: Op", VULKAN "--skip-block-layout"},
    {POINTER_IN_VARIABLE, "", "OpVariable", "--relax-logical-pointer"},
    {POINTER_IN_VARIABLE, "--relax-struct-store", "OpVariable", "--before-hlsl-legalization -O"},
    {"",
     "%A = OpTypeStruct %int %B = OpTypeStruct %int %b = OpConstantNull %B "
     "%to_A = OpTypePointer Private %A %a = OpVariable %to_A Private",
     "OpStore %a %b", "", "OpStore", "--relax-struct-store"},
    {"",
     "%A = OpTypeStruct %int %B = OpTypeStruct %int %to_A = OpTypePointer Function %A "
     "%to_B = OpTypePointer Function %B %takes_A = OpTypeFunction %void %to_A "
     "%f = OpFunction %void None %takes_A %a = OpFunctionParameter %to_A %l = OpLabel OpReturn "
     "OpFunctionEnd",
     "%b = OpVariable %to_B Function %call = OpFunctionCall %void %f %b", "-O", "OpFunctionCall",
     "--before-hlsl-legalization -O"},
    {"OpDecorate %b BuiltIn LocalInvocationId",
     "%to_int = OpTypePointer Input %int %b = OpVariable %to_int Input", "", VULKAN, "m.spv: Op",
     "--target-env=opengl4.5 -O"},
};

static void write_module(Case c)
{
    TestBytes code = test_assemble(test_format(module, c.decorations, c.globals, c.body), "spv1.0");
    test_write_file("m.spv", code.data, code.size);
}

START_TEST(test_flags_choose_the_rules_that_they_do_in_spirv_opt)
{
    Case c = cases[_i];
    write_module(c);
    assert_both_refuse("opt", (Refusal){test_format("%s m.spv -o x.spv", c.refused), c.message});
    shell(0, test_format("for tool in spirv-opt spvcache-opt; do $tool %s m.spv -o y.spv; done",
                         c.accepted));
}
END_TEST

/* Debian 12's glslang gives some instructions line 0, which a newer spirv-val refuses. */
START_TEST(test_takes_the_debug_information_of_an_old_glslang)
{
    shell(0, "echo '#version 450\nlayout(binding = 0) buffer B { vec4 r, v[4]; int i; };\n"
             "vec4 pick(vec4 all[4], int j) { return all[j]; }\n"
             "void main() { r = pick(v, i); }' >m.comp\n"
             "glslangValidator -V -gVS m.comp -o m.spv; spvcache-opt -O m.spv -o y.spv\n"
             "spirv-val y.spv; spirv-dis y.spv >y.txt; grep -q DebugLine y.txt");
    shell(1, "grep OpFunctionCall y.txt");
}
END_TEST

START_TEST(test_environment_limits_the_version)
{
    assert_both_refuse("opt", (Refusal){"--target-env=opengl4.5 a.spv -o x.spv", "1.3"});
    shell(0, "spvcache-opt --skip-validation --target-env=vulkan1.0 a.spv -o y.spv");
}
END_TEST

START_TEST(test_validates_after_each_step_even_if_not_before)
{
    write_module(cases[0]);
    assert_both_refuse("opt", (Refusal){"--skip-validation --validate-after-all "
                                        "--freeze-spec-const -O m.spv -o x.spv",
                                        "after freeze-spec-const: OpFAdd"});
}
END_TEST

/* An image goes through a local that has another format. */
static void write_hlsl(const char *capability)
{
    const char *text = test_format(
        module, "OpDecorate %image DescriptorSet 0 OpDecorate %image Binding 0",
        "%int2 = OpTypeVector %int 2 %int4 = OpTypeVector %int 4 %at = OpConstantNull %int2 "
        "%Real = OpTypeImage %int 2D 0 0 0 2 R32i %Copy = OpTypeImage %int 2D 0 0 0 2 Rgba32i "
        "%to_Real = OpTypePointer UniformConstant %Real %to_Copy = OpTypePointer Function %Copy "
        "%image = OpVariable %to_Real UniformConstant",
        "%copy = OpVariable %to_Copy Function %real = OpLoad %Real %image OpStore %copy %real "
        "%used = OpLoad %Copy %copy %texel = OpCompositeConstruct %int4 %one %one %one %one "
        "OpImageWrite %used %at %texel");
    TestBytes code = test_assemble(test_format("%s %s", capability, text), "spv1.0");
    test_write_file("m.spv", code.data, code.size);
}

START_TEST(test_legalizing_takes_hlsl_and_gives_a_legal_module_or_none)
{
    write_hlsl("");
    assert_refused((Refusal){"spvcache-opt " VULKAN "-O m.spv -o x.spv", "OpStore"});
    shell(0, "spvcache-opt " VULKAN "--legalize-hlsl -O m.spv -o y.spv;"
             "spirv-val --target-env vulkan1.0 y.spv; spirv-dis y.spv | grep OpImageWrite");
    shell(0, "spvcache-opt " VULKAN "--validate-after-all --legalize-hlsl -O m.spv -o z.spv;"
             "cmp y.spv z.spv");
    write_hlsl("OpCapability Linkage");
    assert_refused((Refusal){"spvcache-opt --legalize-hlsl m.spv -o x.spv",
                             "cannot honour --legalize-hlsl: capability Linkage"});
}
END_TEST

/* Loading a runtime array is allowed only in the hope that the load will go. */
START_TEST(test_legalizing_must_end_in_a_legal_module)
{
    write_module((Case){
        .decorations =
            "OpDecorate %B BufferBlock OpMemberDecorate %B 0 Offset 0 OpDecorate %A ArrayStride 4",
        .globals = "%A = OpTypeRuntimeArray %int %B = OpTypeStruct %A "
                   "%to_B = OpTypePointer Uniform %B %b = OpVariable %to_B Uniform",
        .body = "%all = OpLoad %B %b Volatile"});
    shell(0, "spvcache-opt --before-hlsl-legalization --legalize-hlsl m.spv -o y.spv");
    assert_refused((Refusal){"spvcache-opt --legalize-hlsl m.spv -o x.spv",
                             "not legal after --legalize-hlsl: OpLoad"});
}
END_TEST

TCase *validation_case(void)
{
    TCase *tests = cli_case("validation");
    tcase_add_loop_test(tests, test_flags_choose_the_rules_that_they_do_in_spirv_opt, 0,
                        TEST_COUNT(cases));
    tcase_add_test(tests, test_takes_the_debug_information_of_an_old_glslang);
    tcase_add_test(tests, test_environment_limits_the_version);
    tcase_add_test(tests, test_validates_after_each_step_even_if_not_before);
    tcase_add_test(tests, test_legalizing_takes_hlsl_and_gives_a_legal_module_or_none);
    tcase_add_test(tests, test_legalizing_must_end_in_a_legal_module);
    return tests;
}
