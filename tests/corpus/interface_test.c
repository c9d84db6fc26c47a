/* Shows that the comparison of interfaces sees what it must, and nothing else. */
#include "tests/corpus/corpus.h"

#include <string.h>

typedef struct Edit {
    const char *from, *to;
    bool exposed;
} Edit;

static const char module[] = "OpCapability Shader\n"
                             "OpCapability PhysicalStorageBufferAddresses\n"
                             "OpMemoryModel PhysicalStorageBuffer64 GLSL450\n"
                             "OpEntryPoint Fragment %main \"main\" %color %buffer %private\n"
                             "OpExecutionMode %main OriginUpperLeft\n"
                             "%text = OpString \"a \\\" b\nOpFunction\"\n"
                             "OpDecorate %color Location 0\n"
                             "OpDecorate %buffer DescriptorSet 0\n"
                             "OpDecorate %buffer Binding 1\n"
                             "OpDecorate %length SpecId 7\n"
                             "OpDecorate %array ArrayStride 16\n"
                             "OpDecorate %block Block\n"
                             "OpMemberDecorate %block 0 Offset 0\n"
                             "OpMemberDecorate %node 0 Offset 32\n"
                             "OpDecorate %group Offset 16\n"
                             "%group = OpDecorationGroup\n"
                             "OpGroupMemberDecorate %group %block 1\n"
                             "OpTypeForwardPointer %link PhysicalStorageBuffer\n"
                             "%void = OpTypeVoid\n"
                             "%signature = OpTypeFunction %void\n"
                             "%float = OpTypeFloat 32\n"
                             "%uint = OpTypeInt 32 0\n"
                             "%length = OpSpecConstant %uint 4\n"
                             "%unused = OpConstant %uint 9\n"
                             "%array = OpTypeArray %float %length\n"
                             "%node = OpTypeStruct %link\n"
                             "%link = OpTypePointer PhysicalStorageBuffer %node\n"
                             "%block = OpTypeStruct %link %array\n"
                             "%in_buffer = OpTypePointer Uniform %block\n"
                             "%in_output = OpTypePointer Output %float\n"
                             "%in_private = OpTypePointer Private %float\n"
                             "%buffer = OpVariable %in_buffer Uniform\n"
                             "%color = OpVariable %in_output Output\n"
                             "%private = OpVariable %in_private Private\n"
                             "%main = OpFunction %void None %signature\n"
                             "%start = OpLabel\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

static const Edit edits[] = {
    {"\"main\"", "\"other\"", true},
    {"OriginUpperLeft", "OriginLowerLeft", true},
    {"\"main\" %color", "\"main\"", true},
    {"Location 0", "Location 1", true},
    {"Output %float", "Output %uint", true},
    {"Binding 1", "Binding 2", true},
    {"SpecId 7", "SpecId 8", true},
    {"%uint 4", "%uint 5", true},
    {"ArrayStride 16", "ArrayStride 32", true},
    {"Offset 0", "Offset 8", true},
    {"Offset 16", "Offset 48", true},
    {"Offset 32", "Offset 64", true},
    {"%color %buffer %private", "%buffer %color", false},
    {"%unused = OpConstant %uint 9", "", false},
    {"%private = OpVariable %in_private Private", "", false},
    {"OpGroupMemberDecorate %group %block 1", "OpMemberDecorate %block 1 Offset 16", false},
    {"OpEntryPoint", "OpName %uint \"renumbers\"\nOpEntryPoint", false},
};

START_TEST(sees_exactly_the_exposed_edits)
{
    const Edit *edit = &edits[_i];
    const char *at = strstr(module, edit->from);
    ck_assert_ptr_nonnull(at);
    const char *edited =
        test_format("%.*s%s%s", (int)(at - module), module, edit->to, at + strlen(edit->from));
    const char *difference = interface_difference(interface_describe(test_assemble(module, NULL)),
                                                  interface_describe(test_assemble(edited, NULL)));
    ck_assert_msg(edit->exposed == (difference != NULL), "%s -> %s: %s", edit->from, edit->to,
                  difference ? difference : "not seen");
}
END_TEST

TCase *interface_case(void)
{
    TCase *tcase = test_case("interface");
    tcase_add_loop_test(tcase, sees_exactly_the_exposed_edits, 0, TEST_COUNT(edits));
    return tcase;
}
