/* The mock driver's pipelines, shader objects and deferred operation. */
#include "tests/support/mock/driver.h"

#include <stdio.h>
#include <string.h>

/* What the create infos of every kind have in common. */
typedef struct Pipeline {
    const void *chain;
    uint64_t flags;
    uint32_t stage_count;
    const VkPipelineShaderStageCreateInfo *stages;
} Pipeline;

typedef VkResult Reader(const void *infos, uint32_t index, DriverObject *object);

typedef struct Creation {
    Reader *read;
    uint32_t count;
    const void *infos;
    const VkAllocationCallbacks *allocator;
    VkPipeline *made;
} Creation;

/* There is one deferred operation for each thread, whatever its handle. */
static _Thread_local Creation deferred;
static _Thread_local VkResult deferred_result;

static bool has(const void *chain, VkStructureType type)
{
    return driver_find(chain, type) != NULL;
}

static DriverStage read_stage(const VkPipelineShaderStageCreateInfo *info)
{
    require(info->sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
    DriverStage stage = {.stage = info->stage,
                         .named =
                             has(info->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT)};
    snprintf(stage.entry, sizeof stage.entry, "%s", info->pName);
    const VkSpecializationInfo *values = info->pSpecializationInfo;
    if (values && values->mapEntryCount > 0)
        memcpy(&stage.value, (const char *)values->pData + values->pMapEntries->offset,
               sizeof stage.value);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup = driver_find(
        info->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    stage.subgroup_size = subgroup ? subgroup->requiredSubgroupSize : 0;

    const VkShaderModuleCreateInfo *code =
        driver_find(info->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = driver_find(
        info->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    require(!identifier || (driver.has_identifiers && !info->module && !code));
    stage.chained = !info->module && code;
    if (info->module)
        stage.code = driver_object((uint64_t)info->module).stages[0].code;
    else if (code)
        stage.code = digest_of(code->pCode, code->codeSize);
    else if (identifier)
        memcpy(&stage.code, identifier->pIdentifier, sizeof stage.code);
    return stage;
}

static VkResult compile(const DriverObject *object)
{
    bool is_question = object->flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    require(!is_question || driver.may_be_asked);
    driver.questions += is_question;
    bool optimizes = object->flags & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    if ((object->stage_count == 0 && !optimizes) ||
        (driver_has(object) && !(is_question && driver.hides_cache)))
        return VK_SUCCESS;
    if (is_question)
        return VK_PIPELINE_COMPILE_REQUIRED;
    for (uint32_t i = 0; i < object->stage_count; i++)
        if (driver.refuses_pipeline && driver.refuses_pipeline(object->stages[i].code))
            return driver.refusal;
    driver.compiles++;
    if (driver.has_cache)
        driver_keep(object);
    return VK_SUCCESS;
}

static uint64_t flags_of(const void *chain, VkPipelineCreateFlags flags)
{
    const PipelineFlags2 *wide = driver_find(chain, (VkStructureType)TYPE_PIPELINE_CREATE_FLAGS_2);
    return wide ? wide->flags : flags;
}

/* As RADV does. */
static void give_feedback(Pipeline pipeline, bool compiles)
{
    enum { VALID = VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT };
    const VkPipelineCreationFeedbackCreateInfo *feedback =
        driver_find(pipeline.chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
    if (!feedback)
        return;
    uint32_t count = feedback->pipelineStageCreationFeedbackCount;
    require(!has(feedback->pNext, feedback->sType));
    require(count == 0 || (driver.has_feedback && count == pipeline.stage_count));
    *feedback->pPipelineCreationFeedback = (VkPipelineCreationFeedback){VALID, 1};
    for (uint32_t i = 0; i < count; i++)
        feedback->pPipelineStageCreationFeedbacks[i] =
            (VkPipelineCreationFeedback){VALID, compiles};
}

static VkResult read_pipeline(Pipeline pipeline, DriverObject *object)
{
    const PipelineBinaries *binaries =
        driver_find(pipeline.chain, (VkStructureType)TYPE_PIPELINE_BINARY_INFO);
    object->flags = flags_of(pipeline.chain, pipeline.flags);
    object->stage_count = binaries && binaries->binaryCount > 0 ? 0 : pipeline.stage_count;
    require(object->stage_count <= MAX_STAGES);
    for (uint32_t i = 0; i < object->stage_count; i++)
        object->stages[i] = read_stage(&pipeline.stages[i]);
    const VkPipelineLibraryCreateInfoKHR *linked =
        driver_find(pipeline.chain, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++) {
        DriverObject library = driver_object((uint64_t)linked->pLibraries[i]);
        object->libraries ^= driver_key(&library);
    }
    give_feedback(pipeline, !driver_has(object));
    return compile(object);
}

static bool has_shader_state(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        driver_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    const VkPipelineLibraryCreateInfoKHR *linked =
        driver_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !(flags_of(info->pNext, info->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
           !(linked && linked->libraryCount > 0);
}

static VkResult read_graphics(const void *infos, uint32_t index, DriverObject *object)
{
    const VkGraphicsPipelineCreateInfo *info = (const VkGraphicsPipelineCreateInfo *)infos + index;
    uint32_t count = has_shader_state(info) ? info->stageCount : 0;
    require(info->basePipelineIndex == -1);
    return read_pipeline((Pipeline){info->pNext, info->flags, count, info->pStages}, object);
}

static VkResult read_compute(const void *infos, uint32_t index, DriverObject *object)
{
    const VkComputePipelineCreateInfo *info = (const VkComputePipelineCreateInfo *)infos + index;
    require(info->basePipelineIndex < (int32_t)index);
    return read_pipeline((Pipeline){info->pNext, info->flags, 1, &info->stage}, object);
}

#define DEFINE_RAY_READER(name, Info)                                                              \
    static VkResult name(const void *infos, uint32_t index, DriverObject *object)                  \
    {                                                                                              \
        const Info *info = (const Info *)infos + index;                                            \
        require(info->basePipelineIndex == -1);                                                    \
        return read_pipeline(                                                                      \
            (Pipeline){info->pNext, info->flags, info->stageCount, info->pStages}, object);        \
    }
DEFINE_RAY_READER(read_ray_khr, VkRayTracingPipelineCreateInfoKHR)
DEFINE_RAY_READER(read_ray_nv, VkRayTracingPipelineCreateInfoNV)

static VkResult read_shader_object(const void *infos, uint32_t index, DriverObject *object)
{
    const ShaderObjectInfo *info = (const ShaderObjectInfo *)infos + index;
    require(info->sType == (VkStructureType)TYPE_SHADER_CREATE_INFO);
    object->stage_count = 1;
    object->stages[0] = read_stage(&(VkPipelineShaderStageCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, info->pNext, .stage = info->stage,
        .pName = info->pName ? info->pName : "", .pSpecializationInfo = info->pSpecializationInfo});
    object->stages[0].code = digest_of(info->pCode, info->codeSize);
    object->stages[0].chained = true;
    return compile(object);
}

/* As in Vulkan, one failure leaves the other objects of the call alive. */
static VkResult create(Creation creation)
{
    driver.calls++;
    driver.received = creation.infos;
    memset(creation.made, 0, creation.count * sizeof *creation.made);
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < creation.count; i++) {
        DriverObject object = {.allocator_data =
                                   creation.allocator ? creation.allocator->pUserData : NULL};
        VkResult result = creation.read(creation.infos, i, &object);
        if (result == VK_SUCCESS) {
            creation.made[i] = (VkPipeline)driver_add(&object);
            continue;
        }
        worst = worst < 0 ? worst : result;
        if (object.flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT)
            break;
    }
    return worst;
}

#define DEFINE_CREATE(name, reader)                                                                \
    static VkResult name(VkDevice device, VkPipelineCache cache, uint32_t count,                   \
                         const void *infos, const VkAllocationCallbacks *allocator,                \
                         VkPipeline *made)                                                         \
    {                                                                                              \
        require(device &&cache);                                                                   \
        return create((Creation){reader, count, infos, allocator, made});                          \
    }
DEFINE_CREATE(create_graphics, read_graphics)
DEFINE_CREATE(create_compute, read_compute)
DEFINE_CREATE(create_ray_nv, read_ray_nv)

static VkResult create_ray_khr(VkDevice device, VkDeferredOperationKHR operation,
                               VkPipelineCache cache, uint32_t count, const void *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    require(device && cache);
    Creation creation = {read_ray_khr, count, infos, allocator, made};
    if (!operation)
        return create(creation);
    deferred = creation;
    return VK_OPERATION_DEFERRED_KHR;
}

static VkResult create_shaders(VkDevice device, uint32_t count, const ShaderObjectInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    require(device);
    return create((Creation){read_shader_object, count, infos, allocator, made});
}

static VkResult read_failure(const void *infos, uint32_t index, DriverObject *object)
{
    (void)infos, (void)index, (void)object;
    return driver.refusal;
}

/* A deferrable command that has nothing to do with shaders. It always fails. */
static VkResult copy_structure(VkDevice device, VkDeferredOperationKHR operation,
                               const VkCopyAccelerationStructureInfoKHR *info)
{
    static _Thread_local VkPipeline nothing;
    require(device && operation);
    deferred = (Creation){read_failure, 1, info, NULL, &nothing};
    return VK_OPERATION_DEFERRED_KHR;
}

/* Only now are the arguments of a deferred call read. */
static VkResult join(VkDevice device, VkDeferredOperationKHR operation)
{
    require(device && operation);
    if (deferred.read)
        deferred_result = create(deferred);
    deferred.read = NULL;
    return VK_SUCCESS;
}

static VkResult operation_result(VkDevice device, VkDeferredOperationKHR operation)
{
    require(device && operation);
    return deferred.read ? VK_NOT_READY : deferred_result;
}

static void destroy_operation(VkDevice device, VkDeferredOperationKHR operation,
                              const VkAllocationCallbacks *allocator)
{
    require(device && operation && !allocator && !deferred.read);
    deferred_result = VK_SUCCESS;
}

PFN_vkVoidFunction driver_pipeline_function(const char *name)
{
    static const DriverFunction table[] = {
        {"vkCreateGraphicsPipelines", (PFN_vkVoidFunction)create_graphics},
        {"vkCreateComputePipelines", (PFN_vkVoidFunction)create_compute},
        {"vkCreateRayTracingPipelinesKHR", (PFN_vkVoidFunction)create_ray_khr},
        {"vkCreateRayTracingPipelinesNV", (PFN_vkVoidFunction)create_ray_nv},
        {"vkCreateShadersEXT", (PFN_vkVoidFunction)create_shaders},
        {"vkCopyAccelerationStructureKHR", (PFN_vkVoidFunction)copy_structure},
        {"vkDeferredOperationJoinKHR", (PFN_vkVoidFunction)join},
        {"vkGetDeferredOperationResultKHR", (PFN_vkVoidFunction)operation_result},
        {"vkDestroyDeferredOperationKHR", (PFN_vkVoidFunction)destroy_operation},
        {0},
    };
    return driver_look_up(table, name);
}
