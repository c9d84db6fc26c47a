#include "replay/checks.h"

#include "recording/chain.h"
#include "replay/layouts.h"
#include "replay/refusal.h"

typedef VkPipelineShaderStageCreateInfo StageInfo;

/* Of a pipeline or a shader object. */
typedef struct Stage {
    const Item *code;
    const char *name;
    VkShaderStageFlagBits stage;
    const VkSpecializationInfo *specialization;
    const Layout *layout; /* NULL with descriptor heaps */
} Stage;

static uint32_t specialized(WorkgroupSize size, const VkSpecializationInfo *info)
{
    for (uint32_t i = 0; info && size.spec_id != NO_SPEC_ID && i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        if (entry->constantID == size.spec_id && entry->size == sizeof size.value)
            memcpy(&size.value, (const char *)info->pData + entry->offset, sizeof size.value);
    }
    return size.value;
}

static bool check_workgroup(const VkPhysicalDeviceLimits *limits, const EntryPoint *entry,
                            const Stage *stage, ReplayOutcome *outcome)
{
    uint64_t invocations = 1;
    for (int i = 0; i < 3; i++) {
        uint32_t size = specialized(entry->workgroup[i], stage->specialization);
        if (size > limits->maxComputeWorkGroupSize[i])
            return refuse(outcome, REPLAY_UNSUPPORTED, "maxComputeWorkGroupSize");
        invocations *= size;
    }
    return invocations <= limits->maxComputeWorkGroupInvocations ||
           refuse(outcome, REPLAY_UNSUPPORTED, "maxComputeWorkGroupInvocations");
}

static bool check_location(const VkPhysicalDeviceLimits *limits, VkShaderStageFlagBits stage,
                           const ShaderVariable *variable, ReplayOutcome *outcome)
{
    enum { COMPONENTS = 4 };
    bool is_input = variable->kind == VARIABLE_INPUT;
    if (stage == VK_SHADER_STAGE_VERTEX_BIT && is_input)
        return variable->number < limits->maxVertexInputAttributes ||
               refuse(outcome, REPLAY_UNSUPPORTED, "maxVertexInputAttributes");
    if (stage == VK_SHADER_STAGE_FRAGMENT_BIT && !is_input)
        return variable->number < limits->maxFragmentOutputAttachments ||
               refuse(outcome, REPLAY_UNSUPPORTED, "maxFragmentOutputAttachments");
    if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        return variable->number < limits->maxFragmentInputComponents / COMPONENTS ||
               refuse(outcome, REPLAY_UNSUPPORTED, "maxFragmentInputComponents");
    /* Tessellation numbers what it has for each patch after what it has for each vertex. */
    uint32_t components = limits->maxVertexOutputComponents +
                          (stage == VK_SHADER_STAGE_VERTEX_BIT
                               ? 0
                               : limits->maxTessellationControlPerPatchOutputComponents);
    return variable->number < components / COMPONENTS ||
           refuse(outcome, REPLAY_UNSUPPORTED, "maxVertexOutputComponents");
}

static bool check_stage(const Device *device, const Stage *stage, ReplayOutcome *outcome)
{
    const VkPhysicalDeviceLimits *limits = &device->gpu.properties.core.properties.limits;
    const EntryPoint *entry = stage->code ? stage->code->entries : NULL;
    while (entry && (entry->stage != stage->stage || strcmp(entry->name, stage->name) != 0))
        entry = entry->next;
    if (!entry)
        return refuse(outcome, REPLAY_INVALID, "a shader has no entry point '%s' for its stage",
                      stage->name);
    for (uint32_t i = 0; i < entry->variable_count; i++) {
        const ShaderVariable *variable = &entry->variables[i];
        bool is_good =
            variable->kind >= VARIABLE_INPUT
                ? check_location(limits, stage->stage, variable, outcome)
                : !stage->layout || layout_check_variable(*stage->layout, variable, outcome);
        if (!is_good)
            return false;
    }
    if (stage->stage & (VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT))
        return abilities_require(
            &device->abilities,
            stage->stage == VK_SHADER_STAGE_TASK_BIT_EXT ? "taskShader" : "meshShader", outcome);
    return stage->stage != VK_SHADER_STAGE_COMPUTE_BIT ||
           check_workgroup(limits, entry, stage, outcome);
}

static bool check_stages(const Device *device, const StageInfo *stages, uint32_t count,
                         VkPipelineLayout handle, ReplayOutcome *outcome)
{
    Layout layout = handle ? layout_of(item_of(handle)) : (Layout){0};
    for (const StageInfo *info = stages; stages && info < stages + count; info++) {
        Stage stage = {item_of(info->module), info->pName, info->stage, info->pSpecializationInfo,
                       handle ? &layout : NULL};
        if (!check_stage(device, &stage, outcome))
            return false;
        if (chain_find(
                info->pNext,
                VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO) &&
            !(device->gpu.properties.subgroup_sizes.requiredSubgroupSizeStages & info->stage))
            return refuse(outcome, REPLAY_UNSUPPORTED, "requiredSubgroupSizeStages");
    }
    return true;
}

static bool check_pipeline(const Device *device, const void *info, ReplayOutcome *outcome)
{
    const VkComputePipelineCreateInfo *compute = info;
    const VkGraphicsPipelineCreateInfo *graphics = info;
    const VkRayTracingPipelineCreateInfoKHR *rays = info;
    const VkRayTracingPipelineCreateInfoNV *nv = info;
    switch (((const VkBaseInStructure *)info)->sType) {
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
        return check_stages(device, &compute->stage, 1, compute->layout, outcome);
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
        return check_stages(device, graphics->pStages, graphics->stageCount, graphics->layout,
                            outcome);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return check_stages(device, rays->pStages, rays->stageCount, rays->layout, outcome);
    default:
        return check_stages(device, nv->pStages, nv->stageCount, nv->layout, outcome);
    }
}

static bool check_shaders(const Device *device, const Decoded *decoded, ReplayOutcome *outcome)
{
    const ShaderObjectInfo *infos = decoded->info;
    for (const ShaderObjectInfo *info = infos; info < infos + decoded->count; info++) {
        Layout layout = {info->setLayoutCount, info->pSetLayouts, info->pushConstantRangeCount,
                         info->pPushConstantRanges};
        Stage stage = {item_of(info->pCode), info->pName, info->stage, info->pSpecializationInfo,
                       layout.set_count > 0 || !info->pNext ? &layout : NULL};
        if (!layout_check(device, layout, outcome) || !check_stage(device, &stage, outcome))
            return false;
    }
    return true;
}

static bool check_own_fit(Checker *checker, Item *item, ReplayOutcome *outcome)
{
    const Device *device = checker->items->device;
    switch (item->object.kind) {
    case OBJECT_CODE:
        return shader_read(&checker->reader, item->object.bytes, item->object.size, &item->entries,
                           outcome);
    case OBJECT_SET_LAYOUT:
        return layout_check_set(item->decoded.info, outcome);
    case OBJECT_PIPELINE_LAYOUT:
        return layout_check(device, layout_of(item), outcome);
    case OBJECT_PIPELINE:
        return check_pipeline(device, item->decoded.info, outcome);
    case OBJECT_SHADERS:
        return check_shaders(device, &item->decoded, outcome);
    default:
        return true;
    }
}

bool checker_check_fit(Checker *checker, Item *item, ReplayOutcome *outcome)
{
    if (item->state == ITEM_REFUSED)
        *outcome = item->outcome;
    if (item->state != ITEM_SUPPORTED)
        return item->state == ITEM_FITTING;
    for (uint32_t i = 0; i < item->need_count; i++)
        if (!checker_check_fit(checker, item->needs[i], outcome))
            return false;
    if (check_own_fit(checker, item, outcome))
        item->state = ITEM_FITTING;
    return item->state == ITEM_FITTING;
}

static bool check_own_support(Checker *checker, Item *item)
{
    const Object *object = &item->object;
    return object->kind == OBJECT_CODE
               ? shader_check_support(checker->items->device, object->bytes, object->size,
                                      &item->outcome)
               : rules_check(&checker->rules, &item->decoded, &item->outcome);
}

bool checker_check_support(Checker *checker, Item *item)
{
    if (items_load(checker->items, item) && item->state == ITEM_LOADED) {
        for (uint32_t i = 0; i < item->need_count; i++)
            if (!checker_check_support(checker, item->needs[i]))
                return item_refuse_for(item, item->needs[i]);
        item->state = check_own_support(checker, item) ? ITEM_SUPPORTED : ITEM_REFUSED;
    }
    return item->state == ITEM_SUPPORTED || item->state == ITEM_FITTING;
}
