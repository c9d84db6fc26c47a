/*
 * pipelines-app SHADERS STATE KIND ROUTE: creates pipelines of one kind, for two values of the
 * shaders' constant. STATE is the folder in which it keeps things between launches. The routes:
 *   modules, 1.0  shader modules, under Vulkan 1.3 or 1.0
 *   chained       the code is chained to the stage
 *   cache         modules, and a VkPipelineCache that is kept
 *   identifiers   modules, whose identifiers are kept; a later launch reads no code
 * FIRST_VALUE and LAST_VALUE give another range of values than 5 to 6.
 * No other route than the last enables pipelineCreationCacheControl.
 */
#include "tests/driver/programs/app.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHAIN(Type, type, ...) INFO(VkPhysicalDevice##Type, PHYSICAL_DEVICE_##type, __VA_ARGS__)

enum { MOST_STAGES = 2, GRAPHICS_PARTS = 4 };

typedef VkPipelineShaderStageCreateInfo Stage;

/* What a stage points to. */
typedef struct Source {
    FileBytes bytes;
    VkShaderModuleCreateInfo code;
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT identifier;
} Source;

typedef struct Job {
    App app;
    const char *shaders, *state, *route;
    VkPipelineCreateFlags flags; /* of every pipeline that has stages */
    uint32_t stage_count;
    Stage stages[MOST_STAGES];
    Source sources[MOST_STAGES];
} Job;

typedef struct Kind {
    const char *name;
    VkPipeline (*create)(const Job *job);
    const char *shaders[MOST_STAGES];
    VkShaderStageFlagBits stages[MOST_STAGES];
} Kind;

static bool takes(const Job *job, const char *route)
{
    return strcmp(job->route, route) == 0;
}

static VkPipeline compute(const Job *job)
{
    VkPipeline pipeline = VK_NULL_HANDLE;
    must(vkCreateComputePipelines(job->app.device, job->app.cache, 1,
                                  INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                       .flags = job->flags, .stage = job->stages[0],
                                       .layout = job->app.layout),
                                  NULL, &pipeline));
    return pipeline;
}

static VkPipeline graphics(const Job *job)
{
    VkGraphicsPipelineCreateInfo info = {
        .flags = job->flags, .stageCount = job->stage_count, .pStages = job->stages};
    return app_graphics_pipeline(&job->app, info, VK_COMPARE_OP_LESS);
}

static VkPipeline link_graphics(const Job *job, VkPipelineCreateFlags library_flags,
                                VkPipelineCreateFlags link_flags)
{
    /* Those with a stage come first. */
    static const VkGraphicsPipelineLibraryFlagsEXT parts[GRAPHICS_PARTS] = {
        VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
        VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT};
    VkPipeline libraries[GRAPHICS_PARTS];
    for (uint32_t i = 0; i < GRAPHICS_PARTS; i++) {
        bool has_stage = i < job->stage_count;
        VkGraphicsPipelineCreateInfo info = {
            .pNext = INFO(VkGraphicsPipelineLibraryCreateInfoEXT,
                          GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts[i]),
            .flags =
                VK_PIPELINE_CREATE_LIBRARY_BIT_KHR | library_flags | (has_stage ? job->flags : 0),
            .stageCount = has_stage,
            .pStages = has_stage ? &job->stages[i] : NULL};
        libraries[i] = app_graphics_pipeline(&job->app, info, VK_COMPARE_OP_LESS);
    }
    VkGraphicsPipelineCreateInfo info = {
        .pNext = INFO(VkPipelineLibraryCreateInfoKHR, PIPELINE_LIBRARY_CREATE_INFO_KHR,
                      .libraryCount = GRAPHICS_PARTS, .pLibraries = libraries),
        .flags = link_flags};
    VkPipeline pipeline = app_graphics_pipeline(&job->app, info, VK_COMPARE_OP_LESS);
    for (uint32_t i = 0; i < GRAPHICS_PARTS; i++)
        vkDestroyPipeline(job->app.device, libraries[i], NULL);
    return pipeline;
}

static VkPipeline fast_link(const Job *job)
{
    return link_graphics(job, 0, 0);
}

static VkPipeline optimized_link(const Job *job)
{
    return link_graphics(job, VK_PIPELINE_CREATE_RETAIN_LINK_TIME_OPTIMIZATION_INFO_BIT_EXT,
                         VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT);
}

/* Vulkan ignores its fragment state, but RADV's key holds the number of samples. */
static VkPipeline discarding_library(const Job *job)
{
    VkGraphicsPipelineCreateInfo info = {
        .pNext =
            INFO(VkGraphicsPipelineLibraryCreateInfoEXT, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                 .flags = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                          VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT),
        .flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR | job->flags,
        .stageCount = job->stage_count,
        .pStages = job->stages,
        .pRasterizationState =
            INFO(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                 .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1),
        .pMultisampleState =
            INFO(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                 .rasterizationSamples = VK_SAMPLE_COUNT_4_BIT)};
    return app_graphics_pipeline(&job->app, info, VK_COMPARE_OP_LESS);
}

/* Makes a group of each stage. With an operation, it prints what the program can see of that. */
static VkPipeline create_ray_tracing(const App *app, VkRayTracingPipelineCreateInfoKHR info,
                                     VkDeferredOperationKHR operation)
{
    VkRayTracingShaderGroupCreateInfoKHR groups[MOST_STAGES];
    for (uint32_t i = 0; i < info.stageCount; i++)
        groups[i] =
            *INFO(VkRayTracingShaderGroupCreateInfoKHR, RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                  .generalShader = i, .closestHitShader = VK_SHADER_UNUSED_KHR,
                  .anyHitShader = VK_SHADER_UNUSED_KHR, .intersectionShader = VK_SHADER_UNUSED_KHR);
    info.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR;
    info.groupCount = info.stageCount;
    info.pGroups = groups;
    info.maxPipelineRayRecursionDepth = 1;
    info.pLibraryInterface = INFO(VkRayTracingPipelineInterfaceCreateInfoKHR,
                                  RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR);
    info.layout = app->layout;
    VkPipeline pipeline = VK_NULL_HANDLE;
    VkResult result = EXTENSION_CALL(app, vkCreateRayTracingPipelinesKHR)(
        app->device, operation, app->cache, 1, &info, NULL, &pipeline);
    if (operation) {
        printf("result %d, %s\n", result, pipeline ? "made" : "not made yet");
        must(EXTENSION_CALL(app, vkDeferredOperationJoinKHR)(app->device, operation));
        result = EXTENSION_CALL(app, vkGetDeferredOperationResultKHR)(app->device, operation);
    }
    require(result == VK_SUCCESS && pipeline);
    return pipeline;
}

static VkRayTracingPipelineCreateInfoKHR whole_ray_tracing(const Job *job)
{
    return (VkRayTracingPipelineCreateInfoKHR){
        .flags = job->flags, .stageCount = job->stage_count, .pStages = job->stages};
}

static VkPipeline ray_tracing(const Job *job)
{
    return create_ray_tracing(&job->app, whole_ray_tracing(job), VK_NULL_HANDLE);
}

static VkPipeline deferred(const Job *job)
{
    const App *app = &job->app;
    VkDeferredOperationKHR operation = VK_NULL_HANDLE;
    must(EXTENSION_CALL(app, vkCreateDeferredOperationKHR)(app->device, NULL, &operation));
    VkPipeline pipeline = create_ray_tracing(app, whole_ray_tracing(job), operation);
    EXTENSION_CALL(app, vkDestroyDeferredOperationKHR)(app->device, operation, NULL);
    return pipeline;
}

static VkPipeline ray_libraries(const Job *job)
{
    VkPipeline libraries[MOST_STAGES];
    for (uint32_t i = 0; i < MOST_STAGES; i++) {
        VkRayTracingPipelineCreateInfoKHR info = {.flags = job->flags |
                                                           VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                                  .stageCount = 1,
                                                  .pStages = &job->stages[i]};
        libraries[i] = create_ray_tracing(&job->app, info, VK_NULL_HANDLE);
    }
    VkRayTracingPipelineCreateInfoKHR info = {
        .pLibraryInfo = INFO(VkPipelineLibraryCreateInfoKHR, PIPELINE_LIBRARY_CREATE_INFO_KHR,
                             .libraryCount = MOST_STAGES, .pLibraries = libraries)};
    VkPipeline pipeline = create_ray_tracing(&job->app, info, VK_NULL_HANDLE);
    for (uint32_t i = 0; i < MOST_STAGES; i++)
        vkDestroyPipeline(job->app.device, libraries[i], NULL);
    return pipeline;
}

static const Kind *find_kind(const char *name)
{
    // clang-format off
#define DRAWING {"vert", "frag"}, {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT}
#define RAYS {"rgen", "rmiss"}, {VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR}
    // clang-format on
    static const Kind kinds[] = {
        {"compute", compute, {"comp"}, {VK_SHADER_STAGE_COMPUTE_BIT}},
        {"graphics", graphics, DRAWING},
        {"fast-link", fast_link, DRAWING},
        {"optimized-link", optimized_link, DRAWING},
        {"discarding-library", discarding_library, DRAWING},
        {"ray-tracing", ray_tracing, RAYS},
        {"deferred", deferred, RAYS},
        {"ray-libraries", ray_libraries, RAYS},
        {0},
    };
    const Kind *kind = kinds;
    while (kind->name && strcmp(kind->name, name) != 0)
        kind++;
    require(kind->name);
    return kind;
}

static App open_app(const Job *job)
{
    static const char *const extensions[] = {VK_KHR_PIPELINE_LIBRARY_EXTENSION_NAME,
                                             VK_EXT_GRAPHICS_PIPELINE_LIBRARY_EXTENSION_NAME,
                                             VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME,
                                             VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
                                             VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
                                             VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME,
                                             NULL};
    if (takes(job, "1.0"))
        return app_open(VK_API_VERSION_1_0, (const char *[]){NULL}, NULL);
    bool identifies = takes(job, "identifiers");
    void *features =
        CHAIN(Vulkan13Features, VULKAN_1_3_FEATURES, .pipelineCreationCacheControl = identifies);
    features = CHAIN(ShaderModuleIdentifierFeaturesEXT, SHADER_MODULE_IDENTIFIER_FEATURES_EXT,
                     .pNext = features, .shaderModuleIdentifier = identifies);
    features = CHAIN(GraphicsPipelineLibraryFeaturesEXT, GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT,
                     .pNext = features, .graphicsPipelineLibrary = VK_TRUE);
    features = CHAIN(RayTracingPipelineFeaturesKHR, RAY_TRACING_PIPELINE_FEATURES_KHR,
                     .pNext = features, .rayTracingPipeline = VK_TRUE);
    return app_open(VK_API_VERSION_1_3, extensions, features);
}

static void load_code(Job *job, const char *shader, Source *source, Stage *stage)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.spv", job->shaders, shader);
    source->bytes = app_read(path);
    source->code = *INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                         .codeSize = source->bytes.size, .pCode = source->bytes.data);
    if (takes(job, "chained"))
        stage->pNext = &source->code;
    else
        stage->module = app_module(&job->app, source->bytes);
}

static void load_or_keep_identifier(Job *job, const char *shader, Source *source, Stage *stage)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.identifier", job->state, shader);
    source->bytes = app_read(path);
    if (source->bytes.size > 0) {
        source->identifier = *INFO(VkPipelineShaderStageModuleIdentifierCreateInfoEXT,
                                   PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT,
                                   .identifierSize = (uint32_t)source->bytes.size,
                                   .pIdentifier = source->bytes.data);
        stage->pNext = &source->identifier;
        job->flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
        return;
    }
    load_code(job, shader, source, stage);
    VkShaderModuleIdentifierEXT *name =
        INFO(VkShaderModuleIdentifierEXT, SHADER_MODULE_IDENTIFIER_EXT);
    EXTENSION_CALL(&job->app, vkGetShaderModuleIdentifierEXT)(job->app.device, stage->module, name);
    app_write(path, name->identifier, name->identifierSize);
}

static void create_pipelines(Job *job, const Kind *kind)
{
    uint32_t value = 0;
    VkSpecializationInfo values = app_specialization(&value);
    for (uint32_t i = 0; i < MOST_STAGES && kind->shaders[i]; i++, job->stage_count++) {
        job->stages[i] = *INFO(Stage, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind->stages[i],
                               .pName = "main", .pSpecializationInfo = &values);
        if (takes(job, "identifiers"))
            load_or_keep_identifier(job, kind->shaders[i], &job->sources[i], &job->stages[i]);
        else
            load_code(job, kind->shaders[i], &job->sources[i], &job->stages[i]);
    }
    const char *first = getenv("FIRST_VALUE");
    const char *last = getenv("LAST_VALUE");
    for (value = first ? strtoul(first, NULL, 10) : 5;
         value <= (last ? strtoul(last, NULL, 10) : 6); value++)
        vkDestroyPipeline(job->app.device, kind->create(job), NULL);
    for (uint32_t i = 0; i < job->stage_count; i++) {
        vkDestroyShaderModule(job->app.device, job->stages[i].module, NULL);
        free(job->sources[i].bytes.data);
    }
}

static void load_cache(App *app, const char *path)
{
    FileBytes kept = app_read(path);
    must(vkCreatePipelineCache(app->device,
                               INFO(VkPipelineCacheCreateInfo, PIPELINE_CACHE_CREATE_INFO,
                                    .initialDataSize = kept.size, .pInitialData = kept.data),
                               NULL, &app->cache));
    free(kept.data);
}

static void keep_cache(const App *app, const char *path)
{
    size_t size = 0;
    must(vkGetPipelineCacheData(app->device, app->cache, &size, NULL));
    void *data = malloc(size);
    must(vkGetPipelineCacheData(app->device, app->cache, &size, data));
    app_write(path, data, size);
    free(data);
}

int main(int argc, char **argv)
{
    require(argc == 5);
    Job job = {.shaders = argv[1], .state = argv[2], .route = argv[4]};
    job.app = open_app(&job);
    char cache_path[PATH_MAX];
    snprintf(cache_path, sizeof cache_path, "%s/cache", job.state);
    if (takes(&job, "cache"))
        load_cache(&job.app, cache_path);
    create_pipelines(&job, find_kind(argv[3]));
    if (job.app.cache)
        keep_cache(&job.app, cache_path);
    app_close(&job.app);
    return 0;
}
