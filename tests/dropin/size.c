/* spvcache-opt's flags that make modules, or archives of them, smaller. */
#include "tests/dropin/dropin.h"

START_TEST(test_size_is_that_of_for_size)
{
    shell(0, "spvcache-opt -Os a.spv -o x.spv; spvcache opt --for-size a.spv -o - | cmp - x.spv\n"
             "test $(wc -c <x.spv) -lt $(wc -c <a.spv)");
    TestRun run = shell(2, "spvcache opt --for-size --for-driver a.spv -o x.spv");
    ck_assert_contains(run.err.data, "both for size and for a driver");
}
END_TEST

/* A group is shorter than the decorations that it is turned into. */
START_TEST(test_size_never_grows_a_module)
{
    shell(0, "{ echo 'OpCapability Shader OpMemoryModel Logical GLSL450\n"
             "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1\n"
             "OpDecorate %group RelaxedPrecision %group = OpDecorationGroup'\n"
             "echo OpGroupDecorate %group %k{1..9}\n"
             "for k in {1..9}; do echo OpDecorate %k$k SpecId $k; done\n"
             "echo '%void = OpTypeVoid %type = OpTypeFunction %void %int = OpTypeInt 32 0'\n"
             "for k in {1..9}; do echo %k$k = OpSpecConstant %int 0; done\n"
             "echo '%main = OpFunction %void None %type %entry = OpLabel OpReturn OpFunctionEnd'\n"
             "} | spirv-as --target-env vulkan1.1 - -o g.spv\n"
             "spvcache-opt -O g.spv -o x.spv; test $(wc -c <x.spv) -gt $(wc -c <g.spv)\n"
             "spvcache-opt -Os g.spv -o x.spv; cmp g.spv x.spv");
}
END_TEST

START_TEST(test_canonical_ids_depend_on_content)
{
    shell(0, "declared() { spirv-dis --raw-id $1 | grep -E 'OpType(Int|Float|Vector|Void)'; }\n"
             "spvcache-opt --canonicalize-ids a.spv -o x.spv\n"
             "spvcache-opt --compact-ids a.spv -o - | spvcache-opt --canonicalize-ids -o - |\n"
             "    cmp - x.spv\n"
             "spvcache-opt -O --canonicalize-ids a.spv -o y.spv\n"
             "declared x.spv >x.txt; declared y.spv >y.txt\n"
             "test -s y.txt; grep -xFf x.txt y.txt | cmp - y.txt\n"
             "test $(spirv-dis x.spv | sed -n 's/; Bound: //p') -gt 4096");
}
END_TEST

TCase *size_case(void)
{
    TCase *tests = cli_case("size");
    tcase_add_test(tests, test_size_is_that_of_for_size);
    tcase_add_test(tests, test_size_never_grows_a_module);
    tcase_add_test(tests, test_canonical_ids_depend_on_content);
    return tests;
}
