/* Archives as a source of pipelines: what is converted is decoded again, and compared. */
#include "tools/fossilize/source.h"
#include "recording/decode.h"
#include "tests/fossilize/fixture.h"
#include "tests/support/foz_samples.h"
#include "tools/fossilize/catalog.h"

#include <string.h>
#include <vulkan/vulkan_core.h>

static const uint32_t CODE[] = {0x07230203, 0x10000, 0, 1, 0};
static const FozStage COMPUTE_STAGE = {1, "main", VK_SHADER_STAGE_COMPUTE_BIT, NULL};

/* A line for each call of the listener. */
static const char *heard = "";

static void hear_problem(void *context, const char *path, const FozProblem *problem)
{
    (void)context;
    heard = test_format("%s%s: %s\n", heard, strrchr(path, '/') + 1, problem->message);
}

static void hear_unknown(void *context, const char *structure)
{
    (void)context;
    heard = test_format("%sunknown %s\n", heard, structure);
}

static PipelineSource *open_all(const char *const *paths)
{
    size_t count = 0;
    while (paths[count])
        count++;
    return foz_source_open(paths, count, (FozListener){hear_problem, hear_unknown, NULL});
}

typedef struct Archive {
    const char *path;
    FozWriter writer;
} Archive;

static Archive start_archive(const char *name)
{
    const char *path = test_temp_path(name);
    return (Archive){path, foz_writer_open(path, 6)};
}

static Archive start_usual_archive(void)
{
    Archive archive = start_archive("a.foz");
    foz_write_usual_objects(&archive.writer);
    foz_write_module(&archive.writer, 1, CODE, sizeof CODE);
    return archive;
}

/* It stays open until the test ends. */
static PipelineSource *source;

static void open_archive(Archive *archive)
{
    foz_writer_close(&archive->writer);
    source = open_all(TEST_ARGS(archive->path));
    ck_assert_ptr_nonnull(source);
}

static void open_samples(void)
{
    Archive archive = start_usual_archive();
    for (const FozSample *sample = foz_samples; sample->members; sample++)
        foz_write_sample(&archive.writer, sample);
    open_archive(&archive);
}

static Decoded decode(ObjectId id);

/* A handle is the object's id. */
static bool resolve(void *user, ObjectKind kind, ObjectId id, bool as_code, Resolved *out)
{
    (void)user, (void)as_code;
    *out = (Resolved){.kind = kind, .facts = decode(id).facts, .handle = id};
    return true;
}

static Decoded decode(ObjectId id)
{
    Object object;
    ck_assert_msg(source->get(source, id, &object), "%s", heard);
    object.bytes = memcpy(test_alloc(object.size), object.bytes, object.size);
    Decoded *decoded = test_alloc(sizeof *decoded);
    if (object.kind != OBJECT_CODE)
        ck_assert_int_eq(decode_object(decoded, &object, &(DecodeCallbacks){.resolve = resolve}),
                         DECODE_OK);
    return *decoded;
}

static const void *info_of(ObjectKind kind, uint64_t hash)
{
    return decode(foz_object_id(kind, hash)).info;
}

static const void *chained(const void *head, uint32_t type)
{
    const VkBaseInStructure *link = head;
    while (link && (uint32_t)link->sType != type)
        link = link->pNext;
    ck_assert_msg(link, "no structure %u in the chain", type);
    return link;
}

#define assert_names(handle, kind, hash)                                                           \
    ck_assert_uint_eq((uint64_t)(handle), foz_object_id(kind, hash))

START_TEST(a_graphics_pipeline_has_its_state_and_its_objects_from_other_files)
{
    Archive rest = start_usual_archive();
    Archive pipelines = start_archive("pipelines.foz");
    FozStage stages[] = {{1, "first", VK_SHADER_STAGE_VERTEX_BIT, NULL},
                         {1, "second", VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    foz_write_pipeline(&pipelines.writer, FOZ_GRAPHICS, 7, stages, 2);
    foz_writer_close(&rest.writer);
    foz_writer_close(&pipelines.writer);
    source = open_all(TEST_ARGS(pipelines.path, rest.path, pipelines.path));
    ck_assert_uint_eq(source->use_count, 1);
    assert_names(source->use(source, 0).device, OBJECT_DEVICE, FOZ_USUAL_HASH);

    const VkGraphicsPipelineCreateInfo *info = decode(source->use(source, 0).pipeline).info;
    ck_assert_uint_eq(info->stageCount, 2);
    ck_assert_str_eq(info->pStages[1].pName, "second");
    assert_names(info->pStages[1].module, OBJECT_CODE, 1);
    assert_names(info->layout, OBJECT_PIPELINE_LAYOUT, FOZ_USUAL_HASH);
    assert_names(info->renderPass, OBJECT_RENDER_PASS, FOZ_USUAL_HASH);
    ck_assert_uint_eq(info->pDynamicState->dynamicStateCount, 2);
    ck_assert_uint_eq(info->pVertexInputState->vertexBindingDescriptionCount, 1);
    ck_assert_uint_ge(info->pVertexInputState->pVertexAttributeDescriptions[0].format, 37);
    ck_assert_uint_eq(info->pColorBlendState->pAttachments[0].colorWriteMask, 15);
    ck_assert_float_eq(info->pRasterizationState->lineWidth, 1);

    Object code;
    ck_assert(source->get(source, foz_object_id(OBJECT_CODE, 1), &code));
    ck_assert_uint_eq(code.size, sizeof CODE);
    ck_assert_mem_eq(code.bytes, CODE, sizeof CODE);
    ck_assert_str_eq(heard, "");
}
END_TEST

START_TEST(features_are_those_that_fossilize_would_enable)
{
    open_samples();
    Decoded dxvk = decode(foz_object_id(OBJECT_DEVICE, SAMPLE_DXVK));
    const VkApplicationInfo *application =
        ((VkInstanceCreateInfo *)dxvk.instance_info)->pApplicationInfo;
    ck_assert_str_eq(application->pApplicationName, "game.exe");
    ck_assert_uint_eq(application->engineVersion, VK_MAKE_VERSION(2, 0, 0));
    const VkDeviceCreateInfo *device = dxvk.info;
    ck_assert_uint_eq(device->enabledExtensionCount, 1);
    ck_assert_str_eq(device->ppEnabledExtensionNames[0], EVERY_EXTENSION);
    const VkPhysicalDeviceImageRobustnessFeatures *listed =
        chained(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES);
    ck_assert(listed->robustImageAccess);

    const VkPhysicalDeviceRobustness2FeaturesEXT *unlisted =
        chained(device, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
    ck_assert(unlisted->robustBufferAccess2 && unlisted->nullDescriptor);
    unlisted = chained(info_of(OBJECT_DEVICE, FOZ_USUAL_HASH), unlisted->sType);
    ck_assert(!unlisted->robustBufferAccess2 && !unlisted->nullDescriptor);
}
END_TEST

START_TEST(samplers_and_set_layouts)
{
    open_samples();
    const VkSamplerCreateInfo *sampler = info_of(OBJECT_SAMPLER, SAMPLE_BORDER_SAMPLER);
    ck_assert_float_eq(sampler->mipLodBias, -0.5F);
    const VkSamplerCustomBorderColorCreateInfoEXT *border =
        chained(sampler, VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT);
    ck_assert_int_eq(border->customBorderColor.int32[3], -1);

    const VkSamplerYcbcrConversionInfo *reference =
        chained(info_of(OBJECT_SAMPLER, SAMPLE_VIDEO_SAMPLER),
                VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO);
    const VkSamplerYcbcrConversionCreateInfo *conversion =
        decode((ObjectId)reference->conversion).info;
    ck_assert_int_eq(conversion->components.b, VK_COMPONENT_SWIZZLE_R);

    const VkDescriptorSetLayoutCreateInfo *layout = info_of(OBJECT_SET_LAYOUT, SAMPLE_SET_LAYOUT);
    assert_names(layout->pBindings[1].pImmutableSamplers[1], OBJECT_SAMPLER, SAMPLE_VIDEO_SAMPLER);
    const VkMutableDescriptorTypeCreateInfoEXT *types =
        chained(layout, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    ck_assert_uint_eq(types->mutableDescriptorTypeListCount, 2);
    ck_assert_int_eq(types->pMutableDescriptorTypeLists[0].pDescriptorTypes[1], 3);
}
END_TEST

START_TEST(libraries_ray_tracing_and_render_pass_2)
{
    open_samples();
    const VkPipelineLibraryCreateInfoKHR *links =
        chained(info_of(OBJECT_PIPELINE, SAMPLE_LINKED),
                VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineCreateInfo *library = decode((ObjectId)links->pLibraries[0]).info;
    ck_assert_int_eq(library->pViewportState->pScissors[0].offset.y, 4);
    ck_assert_uint_eq(library->pViewportState->pScissors[0].extent.height, 6);
    ck_assert_mem_eq(library->pStages[0].pSpecializationInfo->pData, "\1\2\3\4", 4);
    const uint64_t *wide_flags =
        (const void *)((VkBaseInStructure *)chained(library, 1000470005) + 1);
    ck_assert_uint_eq(*wide_flags, 0x100000800);

    const VkRenderPassCreateInfo2 *pass = decode((ObjectId)library->renderPass).info;
    const VkSubpassDescriptionDepthStencilResolve *resolved =
        chained(pass->pSubpasses, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
    ck_assert_uint_eq(resolved->pDepthStencilResolveAttachment->attachment, 1);

    const VkRayTracingPipelineCreateInfoKHR *rays = info_of(OBJECT_PIPELINE, SAMPLE_RAY_TRACING);
    ck_assert_uint_eq(rays->pGroups[0].anyHitShader, VK_SHADER_UNUSED_KHR);
    ck_assert_uint_eq(rays->pLibraryInterface->maxPipelineRayPayloadSize, 16);
    const VkComputePipelineCreateInfo *compute = info_of(OBJECT_PIPELINE, SAMPLE_HEAP_COMPUTE);
    ck_assert_ptr_nonnull(compute->stage.pNext);
}
END_TEST

#define STAGE "'stage':{'stage':32,'module':'0000000000000001','name':'main'"
#define COMPUTE "'layout':'" FOZ_USUAL "'," STAGE

static const struct {
    FozTag tag;
    const char *members;
    const char *message;
} REFUSED[] = {
    {FOZ_COMPUTE, COMPUTE "},'pNext':[{'sType':1999999000}]", "unknown structure type 1999999000"},
    {FOZ_COMPUTE, COMPUTE "},'pNext':[{'sType':14}]", "unknown VkImageCreateInfo"},
    {FOZ_COMPUTE, COMPUTE ",'newer':1}", "unknown VkPipelineShaderStageCreateInfo"},
    {FOZ_COMPUTE, "'layout':'00000000000000bb'," STAGE "}", "layout 00000000000000bb, which none"},
    {FOZ_COMPUTE, COMPUTE "},'flags':4294967296", "\"flags\" is missing or malformed"},
    {FOZ_COMPUTE, COMPUTE "},'flags':0.5", "\"flags\" is missing or malformed"},
    {FOZ_COMPUTE, COMPUTE ",'specializationInfo':{'dataSize':4000000000,'data':'AA=='}}", "pData"},
    {FOZ_COMPUTE, "'stage':{'stage':32,'pNext':[{'sType':16,'codeSize':4}]}", "against Vulkan's"},
    {FOZ_GRAPHICS, "'flags':2048,'layout':'00000000000000bb'", "which none of the archives has"},
    {FOZ_GRAPHICS, "'viewportState':{'scissorCount':2,'scissors':[{}]}", "pScissors"},
    {FOZ_GRAPHICS, "'pNext':[{'sType':1000290000,'libraries':['0000000000000005']}]", "itself"},
};

START_TEST(a_pipeline_that_cannot_be_converted_is_the_only_loss)
{
    Archive archive = start_usual_archive();
    foz_write_object(&archive.writer, REFUSED[_i].tag,
                     REFUSED[_i].tag == FOZ_COMPUTE ? "computePipelines" : "graphicsPipelines", 5,
                     REFUSED[_i].members);
    foz_write_pipeline(&archive.writer, FOZ_COMPUTE, 6, &COMPUTE_STAGE, 1);
    open_archive(&archive);
    Object object;
    ck_assert(!source->get(source, source->use(source, 0).pipeline, &object));
    ck_assert_contains(heard, REFUSED[_i].message);
    ck_assert_str_eq(strchr(heard, '\n'), "\n");
    ck_assert_ptr_nonnull(decode(source->use(source, 1).pipeline).info);
}
END_TEST

START_TEST(a_merged_archive_follows_its_links)
{
    Archive archive = start_usual_archive();
    foz_write_sample(&archive.writer, &foz_samples[0]);
    foz_write_pipeline(&archive.writer, FOZ_COMPUTE, 5, &COMPUTE_STAGE, 1);
    foz_write_pipeline(&archive.writer, FOZ_COMPUTE, 6, &COMPUTE_STAGE, 1);
    foz_write_object(&archive.writer, FOZ_LINK, NULL, 9,
                     "'link':{'application':'0000000000000002','tag':7,'hash':'0000000000000005'}");
    open_archive(&archive);
    ck_assert_uint_eq(source->use_count, 2);
    assert_names(source->use(source, 0).pipeline, OBJECT_PIPELINE, 5);
    assert_names(source->use(source, 0).device, OBJECT_DEVICE, SAMPLE_DXVK);
    assert_names(source->use(source, 1).device, OBJECT_DEVICE, FOZ_USUAL_HASH);
}
END_TEST

START_TEST(an_archive_needs_no_application)
{
    Archive archive = start_archive("a.foz");
    foz_write_pipeline(&archive.writer, FOZ_COMPUTE, 5, &COMPUTE_STAGE, 1);
    open_archive(&archive);
    const VkInstanceCreateInfo *instance = decode(source->use(source, 0).device).instance_info;
    ck_assert_uint_eq(instance->pApplicationInfo->apiVersion, VK_API_VERSION_1_3);
}
END_TEST

START_TEST(each_file_that_is_no_archive_is_named)
{
    const char *text = test_temp_path("text.foz");
    test_write_text(text, "words");
    ck_assert_ptr_null(open_all(TEST_ARGS(text, test_temp_path("gone.foz"))));
    ck_assert_str_eq(heard,
                     "text.foz: not a Fossilize archive\ngone.foz: No such file or directory\n");
}
END_TEST

START_TEST(a_file_that_was_written_anew_gives_no_other_object)
{
    Archive archive = start_archive("a.foz");
    foz_write_module(&archive.writer, 1, CODE, sizeof CODE);
    open_archive(&archive);
    archive.writer = foz_writer_open(archive.path, 6);
    foz_write_module(&archive.writer, 2, CODE, sizeof CODE);
    foz_writer_close(&archive.writer);
    Object object;
    ck_assert(!source->get(source, foz_object_id(OBJECT_CODE, 1), &object));
    ck_assert_contains(heard, "has changed");
}
END_TEST

TCase *source_case(void)
{
    TCase *tests = test_case("source");
    tcase_add_test(tests, a_graphics_pipeline_has_its_state_and_its_objects_from_other_files);
    tcase_add_test(tests, features_are_those_that_fossilize_would_enable);
    tcase_add_test(tests, samplers_and_set_layouts);
    tcase_add_test(tests, libraries_ray_tracing_and_render_pass_2);
    tcase_add_loop_test(tests, a_pipeline_that_cannot_be_converted_is_the_only_loss, 0,
                        TEST_COUNT(REFUSED));
    tcase_add_test(tests, a_merged_archive_follows_its_links);
    tcase_add_test(tests, an_archive_needs_no_application);
    tcase_add_test(tests, each_file_that_is_no_archive_is_named);
    tcase_add_test(tests, a_file_that_was_written_anew_gives_no_other_object);
    return tests;
}
