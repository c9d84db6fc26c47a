#include "tests/recording/cases.h"
#include "tests/recording/pipeline.h"

static DecodeStatus status_with(Object object, const DecodeCallbacks *callbacks)
{
    Decoded decoded;
    DecodeStatus status = decode_object(&decoded, &object, callbacks);
    decoded_free(&decoded);
    return status;
}

static DecodeStatus status_of(const void *info)
{
    return status_with(encoded(info), &sample_decoding);
}

#define BYTES(kind, text)                                                                          \
    {                                                                                              \
        0, OBJECT_##kind, sizeof(text) - 1, text                                                   \
    }
#define ROBUSTNESS "\xa0\xa7\xef\xdc\x03\0\0\0\0"
#define ID "\7\0\0\0\0\0\0\0"
#define COMPUTE(chain, name) "\x1d" chain "\0\0\0\0\x20" ID name "\0" ID
#define DEVICE(name, extension)                                                                    \
    "\1\0\0\1\0" name "\0\0\0\0\0\0"                                                               \
    "\3\0\0\1\1" extension "\0"

static const struct {
    Object object;
    DecodeStatus status;
} spelled[] = {
    {BYTES(PIPELINE, COMPUTE(ROBUSTNESS, "\2m")), DECODE_OK},
    {BYTES(PIPELINE, COMPUTE(ROBUSTNESS ROBUSTNESS, "\2m")), DECODE_MALFORMED},
    {BYTES(PIPELINE, COMPUTE("\x10", "\2m")), DECODE_MALFORMED}, /* a module, in the wrong chain */
    {BYTES(PIPELINE, COMPUTE("\xff\x7f", "\2m")), DECODE_UNKNOWN},
    {BYTES(PIPELINE, COMPUTE("", "\0")), DECODE_MALFORMED},
    {BYTES(PIPELINE, COMPUTE("", "\3m\0")), DECODE_MALFORMED},
    {BYTES(PIPELINE, COMPUTE("", "\x82\0m")), DECODE_MALFORMED}, /* a longer spelling of 2 */
    {BYTES(PIPELINE, COMPUTE("", "\2m") "\0"), DECODE_MALFORMED},
    {BYTES(SAMPLER, COMPUTE("", "\2m")), DECODE_MALFORMED},
    {BYTES(SET_LAYOUT, "\x20\0\0\0\0"), DECODE_OK},
    {BYTES(SET_LAYOUT, "\x20\0\0\xff\xff\xff\xff\x0f\1"), DECODE_MALFORMED}, /* 2^32 - 1 bindings */
    {BYTES(SET_LAYOUT, "\x20\0\0\1\0"), DECODE_MALFORMED},
    {BYTES(DEVICE, DEVICE("\4x_y", "\4x_y")), DECODE_OK},
    {BYTES(DEVICE, DEVICE("\4x_y", "\2" EVERY_EXTENSION)), DECODE_OK},
    {BYTES(DEVICE, DEVICE("\4/xy", "\4x_y")), DECODE_MALFORMED},
    {BYTES(DEVICE, DEVICE("\4x_y", "\4x/y")), DECODE_MALFORMED},
};

START_TEST(bytes_are_checked)
{
    ck_assert_int_eq(status_with(spelled[_i].object, &sample_decoding), spelled[_i].status);
}
END_TEST

START_TEST(an_object_that_is_cut_short_is_refused)
{
    Object object = encoded(pipeline_make());
    while (object.size-- > 0)
        ck_assert_int_eq(status_with(object, &sample_decoding), DECODE_MALFORMED);
}
END_TEST

#define ASSERT_PIPELINE(change, status)                                                            \
    do {                                                                                           \
        Pipeline *p = pipeline_make();                                                             \
        change;                                                                                    \
        ck_assert_int_eq(status_of(p), DECODE_##status);                                           \
    } while (0)

START_TEST(pipelines_are_checked)
{
    VkSpecializationInfo outside = {1, &(VkSpecializationMapEntry){0, 1, 4}, 4, "four"};
    ASSERT_PIPELINE(p->rasterization.polygonMode = 9, UNKNOWN);
    ASSERT_PIPELINE(p->rasterization.cullMode = 4, UNKNOWN);
    ASSERT_PIPELINE(p->multisample.rasterizationSamples = 3, UNKNOWN);
    ASSERT_PIPELINE(p->multisample.rasterizationSamples = 0, MALFORMED);
    ASSERT_PIPELINE(p->info.pRasterizationState = NULL, MALFORMED);
    ASSERT_PIPELINE(p->info.pColorBlendState = NULL, MALFORMED);
    ASSERT_PIPELINE(p->viewport.pViewports = NULL, MALFORMED);
    ASSERT_PIPELINE(p->info.layout = NULL, MALFORMED);
    ASSERT_PIPELINE(p->info.subpass = 2, MALFORMED);
    ASSERT_PIPELINE(p->info.stageCount = 0, MALFORMED);
    ASSERT_PIPELINE(p->stages[1].stage = VK_SHADER_STAGE_VERTEX_BIT, MALFORMED);
    ASSERT_PIPELINE(p->stages[1].pSpecializationInfo = &outside, MALFORMED);
    ASSERT_PIPELINE(pipeline_link(p, NOT_A_LIBRARY), MALFORMED);
}
END_TEST

START_TEST(indices_are_checked)
{
    VkAttachmentReference reference = {0, VK_IMAGE_LAYOUT_GENERAL};
    VkAttachmentDescription attachment = {.samples = VK_SAMPLE_COUNT_1_BIT};
    VkSubpassDescription subpass = {.pDepthStencilAttachment = &reference};
    VkRenderPassCreateInfo pass = {
        TYPE(RENDER_PASS_CREATE_INFO), NULL, 0, 1, &attachment, 1, &subpass, 0, NULL};
    ck_assert_int_eq(status_of(&pass), DECODE_OK);
    reference.attachment = 1;
    ck_assert_int_eq(status_of(&pass), DECODE_MALFORMED);

    VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR)};
    VkRayTracingPipelineCreateInfoKHR rays = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                              .stageCount = 1,
                                              .pStages = pipeline_make()->stages,
                                              .groupCount = 1,
                                              .pGroups = &group,
                                              .layout = HANDLE(1)};
    ck_assert_int_eq(status_of(&rays), DECODE_OK);
    group.anyHitShader = 1;
    ck_assert_int_eq(status_of(&rays), DECODE_MALFORMED);
}
END_TEST

START_TEST(a_shader_binary_is_refused)
{
    ShaderObjectInfo info = {(VkStructureType)TYPE_SHADER_CREATE_INFO,
                             NULL,
                             0,
                             VK_SHADER_STAGE_COMPUTE_BIT,
                             0,
                             SHADER_CODE_TYPE_SPIRV,
                             4,
                             &(uint32_t){7},
                             .pName = "main"};
    Encoded out;
    ck_assert_int_eq(sample_encode(&out, &(Decoded){&info, .count = 1}), ENCODE_OK);
    ck_assert_int_eq(status_with(out.object, &sample_decoding), DECODE_OK);
    uint8_t *code_type = memchr(out.room + 5, SHADER_CODE_TYPE_SPIRV, out.object.size - 5);
    *code_type = 0;
    ck_assert_int_eq(status_with(out.object, &sample_decoding), DECODE_MALFORMED);
    info.codeType = 0;
    ck_assert_int_eq(sample_encode(&out, &(Decoded){&info, .count = 1}), ENCODE_FROM_BINARY);
}
END_TEST

static bool all_are_code(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)kind;
    return sample_decoding.resolve(user, OBJECT_CODE, id, as_code, out);
}

static bool has_none(void *user, const char *origins)
{
    *(const char **)user = origins;
    return false;
}

START_TEST(the_callbacks_can_refuse)
{
    Pipeline *p = pipeline_make();
    ck_assert_int_eq(status_with(encoded(p), &(DecodeCallbacks){.resolve = all_are_code}),
                     DECODE_MISSING);
    const char *asked = NULL;
    DecodeCallbacks bare = {&asked, sample_decoding.resolve, has_none};
    ck_assert_int_eq(status_with(encoded(p), &bare), DECODE_OK);
    p->rasterization.polygonMode = VK_POLYGON_MODE_FILL_RECTANGLE_NV;
    ck_assert_int_eq(status_with(encoded(p), &bare), DECODE_UNSUPPORTED);
    ck_assert_str_eq(asked, "VK_NV_fill_rectangle");
}
END_TEST

static bool list(void *user, ObjectKind kind, ObjectId id)
{
    const char **text = user;
    *text = test_format("%s %d:%d", *text, kind, (int)id);
    return true;
}

START_TEST(dependencies_are_listed)
{
    Object object = encoded(pipeline_make());
    const char *text = "";
    ck_assert_int_eq(decode_dependencies(&object, list, &text), DECODE_OK);
    ck_assert_str_eq(text, " 2:10 2:20 6:30 7:1");
}
END_TEST

TCase *decode_case(void)
{
    TCase *tests = test_case("decode");
    tcase_add_loop_test(tests, bytes_are_checked, 0, TEST_COUNT(spelled));
    tcase_add_test(tests, an_object_that_is_cut_short_is_refused);
    tcase_add_test(tests, pipelines_are_checked);
    tcase_add_test(tests, indices_are_checked);
    tcase_add_test(tests, a_shader_binary_is_refused);
    tcase_add_test(tests, the_callbacks_can_refuse);
    tcase_add_test(tests, dependencies_are_listed);
    return tests;
}
