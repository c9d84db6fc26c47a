#include "recording/newer.h"
#include "recording/schema_names.h"
#include "tests/recording/cases.h"

#include <stdlib.h>

START_TEST(sizes_offsets_and_values_are_those_of_the_headers)
{
    TestRun run = test_run_ok(TEST_ARGS("python3", "tests/recording/check_layout.py"));
    ck_assert_int_gt(strtol(run.out.data, NULL, 10), 1500);
}
END_TEST

START_TEST(a_pointer_that_may_be_ignored_needs_a_rule)
{
    TestRun run = test_script("sed 's/len=\"pushConstantRangeCount\"/& noautovalidity=\"true\"/' "
                              "/usr/share/vulkan/registry/vk.xml >\"$1\"\n"
                              "python3 -B recording/generator/make_schema.py \"$1\"",
                              TEST_ARGS(test_temp_path("vk.xml")));
    ck_assert_int_eq(run.status, 1);
    ck_assert_contains(run.err.data, "pPushConstantRanges may be ignored");
}
END_TEST

START_TEST(names_and_origins)
{
    const Structure *rendering = schema_named("VkPipelineRenderingCreateInfo");
    ck_assert_ptr_eq(rendering, schema_find(1000044002));
    ck_assert_str_eq(schema_structure_origins(rendering),
                     "VK_VERSION_1_3 VK_KHR_dynamic_rendering");
    const Member *formats = &schema_members_of(rendering)[2];
    ck_assert_str_eq(schema_member_name(formats), "pColorAttachmentFormats");
    ck_assert_str_eq(schema_enumeration_name(formats->target), "VkFormat");
    ck_assert_str_eq(schema_enumerant_origins(schema_enumerant(formats->target, 37)), "");
    ck_assert_str_eq(schema_enumerant_origins(schema_enumerant(formats->target, 1000340000)),
                     "VK_VERSION_1_3 VK_EXT_4444_formats");
    ck_assert_ptr_null(schema_find(12));
    ck_assert_str_eq(schema_type_name(12), "VkBufferCreateInfo");
    ck_assert_ptr_null(schema_type_name(1999999999));
}
END_TEST

START_TEST(the_newer_structures_are_those_of_the_registry)
{
    const Structure *shader = schema_named("VkShaderCreateInfoEXT");
    ck_assert(shader->type == TYPE_SHADER_CREATE_INFO && shader->size == sizeof(ShaderObjectInfo));
    const Structure *flags = schema_named("VkPipelineCreateFlags2CreateInfo");
    ck_assert(flags->type == TYPE_PIPELINE_CREATE_FLAGS_2 && flags->size == sizeof(PipelineFlags2));
    const Structure *binaries = schema_named("VkPipelineBinaryInfoKHR");
    ck_assert(binaries->type == TYPE_PIPELINE_BINARY_INFO &&
              binaries->size == sizeof(PipelineBinaries));
}
END_TEST

TCase *schema_case(void)
{
    TCase *tests = test_case("schema");
    tcase_add_test(tests, sizes_offsets_and_values_are_those_of_the_headers);
    tcase_add_test(tests, a_pointer_that_may_be_ignored_needs_a_rule);
    tcase_add_test(tests, names_and_origins);
    tcase_add_test(tests, the_newer_structures_are_those_of_the_registry);
    return tests;
}
