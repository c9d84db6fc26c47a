#include "tests/recording/cases.h"
#include "tests/recording/pipeline.h"

/* Recordings hold these bytes, so no later table may change them. */
START_TEST(the_format_is_fixed)
{
    static const char expected[] = "\x1d" /* a compute pipeline */
                                   "\xa0\xa7\xef\xdc\x03"
                                   "\1\2\3\1"           /* chained: robustness */
                                   "\0\1"               /* the chain's end, and flags */
                                   "\0\0\x20"           /* the stage's chain, flags, bit */
                                   "\x0a\0\0\0\0\0\0\0" /* code */
                                   "\5main"
                                   "\1\1\1\xac\2\0\2\2\1hi" /* specialization */
                                   "\2\1\0\0\0\0\0\0";      /* layout */
    VkSpecializationInfo values = {1, &(VkSpecializationMapEntry){300, 0, 2}, 2, "hi"};
    VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), .flags = 1, .layout = HANDLE(0x102),
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), NULL, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                  HANDLE(10), "main", &values}};
    CHAIN(info, VkPipelineRobustnessCreateInfoEXT, TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT), NULL,
          1, 2, 3, 1);
    Object object = encoded(&info);
    ck_assert_uint_eq(object.size, sizeof expected - 1);
    ck_assert_mem_eq(object.bytes, expected, object.size);
    ck_assert_int_eq(object.kind, OBJECT_PIPELINE);
}
END_TEST

START_TEST(code_is_the_same_however_it_comes)
{
    Pipeline *p = pipeline_make();
    p->stages[0].module = p->stages[1].module = NULL;
    CHAIN(p->stages[0], VkShaderModuleCreateInfo, TYPE(SHADER_MODULE_CREATE_INFO), NULL, 0, 4,
          &(uint32_t){10});
    CHAIN(p->stages[1], VkPipelineShaderStageModuleIdentifierCreateInfoEXT,
          TYPE(PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT), NULL, 1, &(uint8_t){20});
    ck_assert_uint_eq(encoded(p).id, encoded(pipeline_make()).id);
}
END_TEST

START_TEST(flags_of_the_call_are_left_out)
{
    Pipeline *p = pipeline_make();
    ObjectId plain = encoded(p).id;
    p->info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
                    VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT |
                    VK_PIPELINE_CREATE_DERIVATIVE_BIT;
    ck_assert_uint_eq(encoded(p).id, plain);
    p->info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR; /* RADV keys on it */
    ck_assert_uint_ne(encoded(p).id, plain);
}
END_TEST

static void assert_left_out(const Pipeline *p, EncodeStatus status, uint32_t detail)
{
    Encoded out;
    ck_assert_int_eq(encode_object(&out, p, &sample_encoding), status);
    ck_assert_uint_eq(out.detail, detail);
    encoded_free(&out);
}

START_TEST(the_caller_learns_why_a_pipeline_is_left_out)
{
    Pipeline *p = pipeline_make();
    CHAIN(p->rasterization, VkBaseInStructure, 1999999999);
    assert_left_out(p, ENCODE_UNKNOWN_STRUCTURE, 1999999999);
    p = pipeline_make();
    CHAIN(p->info, VkBaseInStructure, TYPE(EXTERNAL_FORMAT_ANDROID));
    assert_left_out(p, ENCODE_UNKNOWN_STRUCTURE, TYPE(EXTERNAL_FORMAT_ANDROID));
    p = pipeline_make();
    pipeline_add_dynamic(p, 1999999999);
    assert_left_out(p, ENCODE_UNKNOWN_STATE, 1999999999);
    p = pipeline_make();
    p->info.layout = HANDLE(UNKNOWN_HANDLE);
    assert_left_out(p, ENCODE_UNKNOWN_OBJECT, OBJECT_PIPELINE_LAYOUT);
    p->stages[1].module = NULL;
    assert_left_out(p, ENCODE_UNKNOWN_OBJECT, OBJECT_CODE);
    CHAIN(p->info, PipelineBinaries, TYPE_PIPELINE_BINARY_INFO, .binaryCount = 1);
    assert_left_out(p, ENCODE_FROM_BINARY, 0);
}
END_TEST

START_TEST(a_large_object_moves_to_the_heap)
{
    Pipeline *p = pipeline_make();
    char *data = memset(test_alloc(MAX_OBJECT_SIZE), 'x', MAX_OBJECT_SIZE);
    VkSpecializationInfo values = {.dataSize = 100000, .pData = data};
    p->stages[0].pSpecializationInfo = &values;
    Object object = encoded(p);
    Decoded decoded;
    ck_assert_int_eq(decode_object(&decoded, &object, &sample_decoding), DECODE_OK);
    const VkGraphicsPipelineCreateInfo *got = decoded.info;
    ck_assert_mem_eq(got->pStages[0].pSpecializationInfo->pData, data, values.dataSize);
    decoded_free(&decoded);
    values.dataSize = MAX_OBJECT_SIZE;
    assert_left_out(p, ENCODE_TOO_LARGE, 0);
}
END_TEST

START_TEST(a_device_has_no_layers_and_no_path)
{
    static const char *const names[][2] = {{"/home/ann/game", "game"},
                                           {"C:\\Users\\ann\\game.exe", "game.exe"},
                                           {"../game", "game"},
                                           {"Fate/Extra", "Fate/Extra"}};
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .pApplicationName = names[_i][0]};
    VkInstanceCreateInfo instance = {TYPE(INSTANCE_CREATE_INFO),  NULL, 0,   &application, 1,
                                     TEST_ARGS("VK_LAYER_other"), 0,    NULL};
    VkDeviceCreateInfo device = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1};
    CHAIN(instance, VkBaseInStructure, TYPE(LOADER_INSTANCE_CREATE_INFO));
    CHAIN(instance, VkBaseInStructure, TYPE(DIRECT_DRIVER_LOADING_LIST_LUNARG));
    CHAIN(device, VkBaseInStructure, TYPE(LOADER_DEVICE_CREATE_INFO));
    Encoded out;
    Decoded decoded;
    ck_assert(!sample_encode(&out, &(Decoded){.info = &device, .instance_info = &instance}));
    ck_assert_int_eq(decode_object(&decoded, &out.object, NULL), DECODE_OK);
    const VkInstanceCreateInfo *got = decoded.instance_info;
    ck_assert(!got->pNext && !got->enabledLayerCount && !chain_next(decoded.info));
    ck_assert_str_eq(got->pApplicationInfo->pApplicationName, names[_i][1]);
    decoded_free(&decoded);
}
END_TEST

START_TEST(a_render_pass_tells_which_subpasses_have_attachments)
{
    VkAttachmentReference used = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentReference unused = {VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
    VkSubpassDescription subpasses[MAX_SUBPASSES + 1] = {
        {.colorAttachmentCount = 1, .pColorAttachments = &unused, .pDepthStencilAttachment = &used},
        {.colorAttachmentCount = 1,
         .pColorAttachments = &used,
         .pDepthStencilAttachment = &unused}};
    VkRenderPassCreateInfo info = {TYPE(RENDER_PASS_CREATE_INFO), .subpassCount = 3,
                                   .pSubpasses = subpasses};
    Encoded out;
    ck_assert_int_eq(encode_object(&out, &info, &sample_encoding), ENCODE_OK);
    ck_assert(out.facts.color_subpasses == 2 && out.facts.depth_subpasses == 1);
    info.subpassCount = MAX_SUBPASSES + 1;
    ck_assert_int_eq(encode_object(&out, &info, &sample_encoding), ENCODE_TOO_LARGE);
}
END_TEST

TCase *encode_case(void)
{
    TCase *tests = test_case("encode");
    tcase_add_test(tests, the_format_is_fixed);
    tcase_add_test(tests, code_is_the_same_however_it_comes);
    tcase_add_test(tests, flags_of_the_call_are_left_out);
    tcase_add_test(tests, the_caller_learns_why_a_pipeline_is_left_out);
    tcase_add_test(tests, a_large_object_moves_to_the_heap);
    tcase_add_loop_test(tests, a_device_has_no_layers_and_no_path, 0, 4);
    tcase_add_test(tests, a_render_pass_tells_which_subpasses_have_attachments);
    return tests;
}
