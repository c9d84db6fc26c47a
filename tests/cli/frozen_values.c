/* Values that are not allowed where a specialization constant is used. */
#include "tests/cli/cli.h"

/* %n has SpecId 0 and %k has 1. Both are 3 by default, and %less is their difference plus 2. */
static const char frame[] =
    "OpCapability Shader OpCapability GroupNonUniformClustered OpCapability GroupNonUniformQuad "
    "OpCapability CooperativeMatrixNV OpExtension \"SPV_NV_cooperative_matrix\" "
    "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main \"main\" %%out %s "
    "OpName %%n \"N\" OpDecorate %%n SpecId 0 OpDecorate %%k SpecId 1 %s "
    "%%void = OpTypeVoid %%fn = OpTypeFunction %%void %%int = OpTypeInt 32 1 "
    "%%uint = OpTypeInt 32 0 %%v3 = OpTypeVector %%uint 3 %%bool = OpTypeBool "
    "%%zero = OpConstant %%uint 0 %%one = OpConstant %%uint 1 %%two = OpConstant %%int 2 "
    "%%three = OpConstant %%uint 3 %%n = OpSpecConstant %%int 3 %%k = OpSpecConstant %%uint 3 "
    "%%gap = OpSpecConstantOp %%uint ISub %%n %%k %%less = OpSpecConstantOp %%uint IAdd %%gap "
    "%%two "
    "%%shared = OpTypePointer Workgroup %%uint %%out = OpVariable %%shared Workgroup %s "
    "%%main = OpFunction %%void None %%fn %%entry = OpLabel %s OpReturn OpFunctionEnd";

#define SIZED "OpExecutionMode %main LocalSize 1 1 1"
#define STORE(value) "%x = " value " OpAtomicStore %out %two %zero %x"
#define LOCAL(type) "%type = " type " %pointer = OpTypePointer Function %type"
#define INDEXED                                                                                    \
    "%local = OpVariable %pointer Function %i = OpLoad %uint %out "                                \
    "%p = OpAccessChain %element %local %i OpStore %p %i "                                         \
    "%q = OpAccessChain %element %local %zero " STORE("OpLoad %uint %q")
#define ARRAY(length)                                                                              \
    LOCAL("OpTypeArray %uint " length) " %element = OpTypePointer Function %uint", INDEXED
#define DERIVED(operation) "%made = OpSpecConstantOp %uint " operation " "
#define MATRIX(operands)                                                                           \
    "%type = OpTypeCooperativeMatrixNV %uint " operands,                                           \
        STORE("OpCooperativeMatrixLengthNV %uint %type")

static const struct {
    const char *mode, *decorations, *globals, *body;
    const char *good, *bad, *complaint;
} uses[] = {
    {SIZED, "", ARRAY("%n"), "--spec 0=1", "--spec 0=0",
     "an array length must be at least 1, but is 0 with specialization constant 0 (N)\n"},
    {SIZED, "", ARRAY("%n"), "--spec 0=9", "--spec 0=-1 --passes compact-ids", "but is -1 with"},
    {SIZED, "", ARRAY("%less"), "--spec 0=1", "--spec 0=1 --freeze",
     "is 0 with specialization constants 0 (N), 1\n"},
    {SIZED, "", ARRAY("%less"), "--freeze",
     "--spec 1=5 --freeze --skip fold-spec-const-op-composite", "an array length"},
    {SIZED, "", ARRAY("%gap"), "--spec 0=4 --freeze", "--freeze", "an array length"},
    {SIZED, "", DERIVED("UDiv %three %k") ARRAY("%made"), "--spec 1=1", "--spec 1=0",
     "at least 1, but comes from a division by zero with specialization constant 1\n"},
    {SIZED, "",
     DERIVED("SMod %k %n") "%sum = OpSpecConstantOp %uint IAdd %made %one " ARRAY("%sum"),
     "--spec 0=2", "--spec 0=0 --passes compact-ids", "a division by zero"},
    {SIZED, "", DERIVED("SDiv %n %k") ARRAY("%made"), "--spec 0=-2147483648,1=0xfffffffe",
     "--spec 0=-2147483648,1=0xffffffff", "comes from an overflow"},
    {SIZED, "", DERIVED("ShiftLeftLogical %one %k") ARRAY("%made"), "--spec 1=4", "--spec 1=32",
     "comes from too long a shift"},
    /* While N is open it may choose the other length. */
    {SIZED, "",
     DERIVED("UDiv %three %k") "%is = OpSpecConstantOp %bool IEqual %n %three "
                               "%chosen = OpSpecConstantOp %uint Select %is %made %one " ARRAY(
                                   "%chosen"),
     "--spec 1=0", "--spec 1=0 --freeze", "a division by zero"},
    {SIZED, "OpDecorate %size BuiltIn WorkgroupSize",
     DERIVED("UDiv %three %k") "%size = OpSpecConstantComposite %v3 %made %one %one", "",
     "--spec 1=1", "--spec 1=0 --for-driver",
     "a workgroup size must be at least 1, but comes from"},
    {SIZED, "", DERIVED("UDiv %three %k"), "OpControlBarrier %made %two %zero", "--spec 1=1",
     "--spec 1=0", "an execution scope must be 2 or 3, but comes from"},
    {"OpExecutionModeId %main LocalSizeId %one %one %k", "", "", "", "--spec 1=1", "--spec 1=0",
     "a workgroup size must be at least 1, but is 0 with specialization constant 1\n"},
    {SIZED, "OpDecorate %size BuiltIn WorkgroupSize",
     "%size = OpSpecConstantComposite %v3 %less %k %one", "", "--spec 1=1", "--spec 1=0",
     "a workgroup size"},
    {SIZED, "OpDecorate %size BuiltIn WorkgroupSize",
     "%size = OpSpecConstantComposite %v3 %one %gap %one", "", "--spec 0=4 --freeze",
     "--freeze --for-driver", "a workgroup size"},
    {SIZED, "", MATRIX("%three %k %n"), "--spec 0=16", "--spec 0=0", "a matrix or vector size"},
    {SIZED, "", MATRIX("%k %n %n"), "--spec 1=3", "--spec 1=9", "an execution scope"},
    {SIZED, "", "", "OpControlBarrier %k %two %zero", "--spec 1=2", "--spec 1=1",
     "execution scope"},
    {SIZED, "", "", STORE("OpAtomicIAdd %uint %out %k %zero %one"), "--spec 1=2", "--spec 1=7",
     "a memory scope"},
    {SIZED, "", "", STORE("OpGroupNonUniformIAdd %uint %three ClusteredReduce %one %k"),
     "--spec 1=4", "--spec 0=3 --freeze", "power of two, but is 3 with specialization constant 1"},
    {SIZED, "", "", STORE("OpGroupNonUniformQuadSwap %uint %three %one %k"), "--spec 1=2",
     "--spec 1=3", "a quad swap's direction"},
    {SIZED,
     "OpDecorate %array ArrayStride 4 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 "
     "OpMemberDecorate %block 1 Offset 12",
     "%array = OpTypeArray %uint %n %block = OpTypeStruct %array %uint "
     "%pointer = OpTypePointer PushConstant %block %pushed = OpVariable %pointer PushConstant",
     "", "--spec 0=3", "--spec 0=4", "must leave room for the next member, but is 4"},
};

START_TEST(a_value_is_refused_by_name_and_its_neighbour_is_taken)
{
    TestBytes module = test_assemble(
        test_format(frame, uses[_i].mode, uses[_i].decorations, uses[_i].globals, uses[_i].body),
        "vulkan1.3");
    test_write_file("m.spv", module.data, module.size);
    TestRun run = shell(1, test_format("spvcache opt m.spv -o b.spv %s", uses[_i].bad));
    ck_assert_contains(run.err.data, uses[_i].complaint);
    ck_assert(!test_file_exists("b.spv"));
    run = shell(0, test_format("spvcache opt m.spv -o b.spv %s; spirv-val b.spv", uses[_i].good));
    ck_assert_str_eq(run.err.data, "");
}

static void write_tiled(const char *condition)
{
    TestBytes module = test_compile_glsl(
        test_format("#version 450\n"
                    "layout(constant_id = 0) const int COUNT = 4;\n"
                    "layout(binding = 0) buffer Data { float v[]; };\n"
                    "shared float tile[COUNT];\n"
                    "void main() { if (%s) { tile[int(v[0])] = v[1]; v[2] = tile[int(v[3])]; } }\n",
                    condition),
        "comp", NULL);
    test_write_file("m.spv", module.data, module.size);
}

START_TEST(the_daemon_and_the_stand_in_refuse_it_too)
{
    write_tiled("true");
    static const char *const commands[] = {
        "spvcache get --spec 0=0",
        "spvcache get --spec 0=0",
        "spvcache get --spec 0=-1 --freeze --for-driver",
        "spvcache-opt --set-spec-const-default-value 0:0",
        "spvcache-opt --set-spec-const-default-value 0:-1 --freeze-spec-const -O",
    };
    for (int i = 0; i < TEST_COUNT(commands); i++)
        ck_assert_contains(shell(1, test_format("%s m.spv -o b.spv", commands[i])).err.data,
                           "specialization constant 0 (COUNT)");
    shell(0, "spirv-dis m.spv | sed -e 's/OpSpecConstant %int 4/OpSpecConstant %int 0/'"
             "  -e '/OpCapability Shader/a OpCapability Linkage' | spirv-as -o unreviewed.spv -");
    ck_assert_contains(
        shell(1, "spvcache-opt --freeze-spec-const unreviewed.spv -o b.spv").err.data,
        "specialization constant 0 (COUNT)");
    ck_assert(!test_file_exists("b.spv"));
    shell(0, "spvcache get m.spv --spec 0=2 -o b.spv --json | grep '\"optimized\"';"
             "spvcache-opt --set-spec-const-default-value 0:2 --freeze-spec-const unreviewed.spv"
             "  -o b.spv");
}

START_TEST(code_that_the_value_turns_off_does_not_count)
{
    write_tiled("COUNT > 0");
    shell(0, "spvcache opt m.spv --spec 0=0 -o b.spv; spirv-val b.spv;"
             "spvcache-opt --set-spec-const-default-value 0:0 --freeze-spec-const -O m.spv -o c;"
             "spirv-val c");
    shell(1, "spvcache opt m.spv --spec 0=0 -o b.spv --passes compact-ids");
}

START_TEST(nor_does_code_that_stays_off_round_a_loop)
{
    TestBytes module =
        test_compile_glsl("#version 450\n"
                          "layout(constant_id = 0) const int COUNT = 4;\n"
                          "layout(binding = 0) buffer Data { int v[]; };\n"
                          "shared int tile[COUNT];\n"
                          "void main() { for (int i = 0, left = COUNT; i < v[0]; i++)\n"
                          "    if (left != 0) left = atomicAdd(tile[i], 1); }\n",
                          "comp", NULL);
    test_write_file("m.spv", module.data, module.size);
    shell(0, "spvcache opt m.spv --spec 0=0 -o b.spv; spirv-val b.spv");
}

TCase *frozen_values_case(void)
{
    TCase *tests = cli_daemon_case("frozen-values");
    tcase_add_loop_test(tests, a_value_is_refused_by_name_and_its_neighbour_is_taken, 0,
                        TEST_COUNT(uses));
    tcase_add_test(tests, the_daemon_and_the_stand_in_refuse_it_too);
    tcase_add_test(tests, code_that_the_value_turns_off_does_not_count);
    tcase_add_test(tests, nor_does_code_that_stays_off_round_a_loop);
    return tests;
}
