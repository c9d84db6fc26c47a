/* Builds and makes calls as an application would. */
#include "tests/support/mock/call.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

/* VkPipeline stands in for VkShaderEXT, so that one test serves both. */
typedef VkResult (*CreateShaders)(VkDevice, uint32_t, const ShaderObjectInfo *,
                                  const VkAllocationCallbacks *, VkPipeline *);

#define CACHE ((VkPipelineCache)0xcac4e)
#define OPERATION ((VkDeferredOperationKHR)(uintptr_t)call) /* each call has its own */

const char *shader_folder;

static void *map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED);
    return memory;
}

void code_load(Code *code, const char *shader)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.spv", shader_folder, shader);
    FILE *file = fopen(path, "rbe");
    require(file);
    code->size = fread(code->words, 1, sizeof code->words, file);
    require(feof(file));
    fclose(file);
}

static void load_source(Source *source, const char *shader, uint32_t value)
{
    source->shader = shader;
    code_load(&source->code, shader);
    source->module =
        (VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = source->code.size, .pCode = source->code.words};
    source->data[1] = value;
    source->entry = (VkSpecializationMapEntry){SPEC_ID, sizeof value, sizeof value};
    source->specialization =
        (VkSpecializationInfo){1, &source->entry, sizeof source->data, source->data};
}

VkResult module_create(const App *app, const char *shader, VkShaderModule *module)
{
    Source *source = map(sizeof *source);
    load_source(source, shader, 0);
    require(mprotect(source, sizeof *source, PROT_READ) == 0);
    VkResult result = VK(app, CreateShaderModule)(app->device, &source->module, NULL, module);
    munmap(source, sizeof *source);
    return result;
}

/* The route without CHAINED. */
static Route kind_of(Route route)
{
    return route == SHADER_OBJECTS ? route : route % CHAINED;
}

VkShaderStageFlagBits call_stage_of(const char *shader)
{
    return strcmp(shader, "vert") == 0    ? VK_SHADER_STAGE_VERTEX_BIT
           : strcmp(shader, "frag") == 0  ? VK_SHADER_STAGE_FRAGMENT_BIT
           : strcmp(shader, "rgen") == 0  ? VK_SHADER_STAGE_RAYGEN_BIT_KHR
           : strcmp(shader, "rmiss") == 0 ? VK_SHADER_STAGE_MISS_BIT_KHR
                                          : VK_SHADER_STAGE_COMPUTE_BIT;
}

static const char *usual_shader(Route route, uint32_t index)
{
    static const char *const raster[] = {"vert", "frag"};
    static const char *const ray[] = {"rgen", "rmiss"};
    if (kind_of(route) == COMPUTE)
        return "comp";
    return (kind_of(route) == GRAPHICS || route == SHADER_OBJECTS ? raster : ray)[index % 2];
}

#define WITH_STAGES(Info, type)                                                                    \
    (Info)                                                                                         \
    {                                                                                              \
        VK_STRUCTURE_TYPE_##type, .stageCount = MAX_STAGES, .pStages = stages,                     \
                                  .basePipelineIndex = -1                                          \
    }

static void describe_pipeline(Call *call, uint32_t i)
{
    const VkPipelineShaderStageCreateInfo *stages = &call->stages[i * call->stages_each];
    const Source *source = &call->sources[i];
    switch (kind_of(call->route)) {
    case GRAPHICS:
        call->infos.graphics[i] =
            WITH_STAGES(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO);
        break;
    case COMPUTE:
        call->infos.compute[i] =
            (VkComputePipelineCreateInfo){VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                          .stage = *stages, .basePipelineIndex = -1};
        break;
    case RAY_NV:
        call->infos.ray_nv[i] =
            WITH_STAGES(VkRayTracingPipelineCreateInfoNV, RAY_TRACING_PIPELINE_CREATE_INFO_NV);
        break;
    case SHADER_OBJECTS:
        call->infos.objects[i] =
            (ShaderObjectInfo){(VkStructureType)TYPE_SHADER_CREATE_INFO,
                               .flags = SHADER_CREATE_LINK_STAGE,
                               .stage = stages->stage,
                               .codeType = SHADER_CODE_TYPE_SPIRV,
                               .codeSize = source->code.size,
                               .pCode = source->code.words,
                               .pName = stages->pName,
                               .pSpecializationInfo = stages->pSpecializationInfo};
        break;
    default:
        call->infos.ray_khr[i] =
            WITH_STAGES(VkRayTracingPipelineCreateInfoKHR, RAY_TRACING_PIPELINE_CREATE_INFO_KHR);
    }
}

Call *call_new(const App *app, Route route, const char *shader, uint32_t value)
{
    Call *call = map(sizeof *call);
    call->route = route;
    call->stages_each = kind_of(route) == COMPUTE || route == SHADER_OBJECTS ? 1 : MAX_STAGES;
    call->stage_count = PIPELINES * call->stages_each;
    for (uint32_t i = 0; i < call->stage_count; i++) {
        const char *usual = usual_shader(route, i);
        Source *source = &call->sources[i];
        load_source(source, shader ? shader : usual, value + i);
        call->stages[i] = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            route >= CHAINED ? &source->module : NULL, .stage = call_stage_of(usual),
            .pName = "main", .pSpecializationInfo = &source->specialization};
        if (route < CHAINED)
            require(module_create(app, source->shader, &call->stages[i].module) == VK_SUCCESS);
    }
    for (uint32_t i = 0; i < PIPELINES; i++)
        describe_pipeline(call, i);
    return call;
}

VkPipelineShaderStageCreateInfo *call_stage(Call *call, uint32_t stage)
{
    return kind_of(call->route) == COMPUTE ? &call->infos.compute[stage].stage
                                           : &call->stages[stage];
}

const void **call_stage_chain(Call *call, uint32_t stage)
{
    return call->route == SHADER_OBJECTS ? call_chain(call, stage)
                                         : &call_stage(call, stage)->pNext;
}

#define MEMBER(call, i, name)                                                                      \
    (kind_of((call)->route) == GRAPHICS  ? &(call)->infos.graphics[i].name                         \
     : kind_of((call)->route) == COMPUTE ? &(call)->infos.compute[i].name                          \
     : kind_of((call)->route) == RAY_NV  ? &(call)->infos.ray_nv[i].name                           \
     : (call)->route == SHADER_OBJECTS   ? &(call)->infos.objects[i].name                          \
                                         : &(call)->infos.ray_khr[i].name)

const void **call_chain(Call *call, uint32_t pipeline)
{
    return MEMBER(call, pipeline, pNext);
}

void call_set_flags(Call *call, uint32_t pipeline, VkPipelineCreateFlags flags)
{
    *MEMBER(call, pipeline, flags) = flags;
}

/* Whoever is below may finish at once, but then has to say so. */
static VkResult create_deferred(const App *app, const Call *call, VkPipeline *made)
{
    VkResult result = VK(app, CreateRayTracingPipelinesKHR)(
        app->device, OPERATION, CACHE, PIPELINES, call->infos.ray_khr, call->allocator, made);
    require(result != VK_SUCCESS);
    if (result == VK_OPERATION_DEFERRED_KHR)
        require(VK(app, DeferredOperationJoinKHR)(app->device, OPERATION) == VK_SUCCESS);
    if (result == VK_OPERATION_DEFERRED_KHR || result == VK_OPERATION_NOT_DEFERRED_KHR)
        result = VK(app, GetDeferredOperationResultKHR)(app->device, OPERATION);
    VK(app, DestroyDeferredOperationKHR)(app->device, OPERATION, NULL);
    return result;
}

static VkResult create(const App *app, const Call *call, VkPipeline *made)
{
    switch (kind_of(call->route)) {
    case GRAPHICS:
        return VK(app, CreateGraphicsPipelines)(app->device, CACHE, PIPELINES, call->infos.graphics,
                                                call->allocator, made);
    case COMPUTE:
        return VK(app, CreateComputePipelines)(app->device, CACHE, PIPELINES, call->infos.compute,
                                               call->allocator, made);
    case RAY_KHR:
        return VK(app, CreateRayTracingPipelinesKHR)(app->device, VK_NULL_HANDLE, CACHE, PIPELINES,
                                                     call->infos.ray_khr, call->allocator, made);
    case RAY_NV:
        return VK(app, CreateRayTracingPipelinesNV)(app->device, CACHE, PIPELINES,
                                                    call->infos.ray_nv, call->allocator, made);
    case RAY_DEFERRED:
        return create_deferred(app, call, made);
    default:
        return ((CreateShaders)app_function(app, "vkCreateShadersEXT"))(
            app->device, PIPELINES, call->infos.objects, call->allocator, made);
    }
}

Outcome call_make(const App *app, Call *call)
{
    VkPipeline made[PIPELINES] = {(VkPipeline)1, (VkPipeline)1}; /* not handles: each must be set */
    require(mprotect(call, sizeof *call, PROT_READ) == 0);
    Outcome outcome = {.result = create(app, call, made)};
    outcome.untouched = driver.received == &call->infos;
    for (uint32_t i = 0; i < call->stage_count; i++)
        VK(app, DestroyShaderModule)(app->device, call->stages[i].module, NULL);

    PFN_vkDestroyPipeline destroy = (PFN_vkDestroyPipeline)app_function(
        app, call->route == SHADER_OBJECTS ? "vkDestroyShaderEXT" : "vkDestroyPipeline");
    for (uint32_t i = 0; i < PIPELINES; i++) {
        outcome.made[i] = made[i] != VK_NULL_HANDLE;
        if (!outcome.made[i])
            continue;
        DriverObject pipeline = driver_object((uint64_t)made[i]);
        for (uint32_t stage = 0; stage < pipeline.stage_count; stage++)
            outcome.stages[i * call->stages_each + stage] = pipeline.stages[stage];
        destroy(app->device, made[i], call->allocator);
    }
    return outcome;
}

void call_free(Call *call)
{
    munmap(call, sizeof *call);
}
