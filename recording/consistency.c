#include "recording/consistency.h"

#include "recording/chain.h"

#include <string.h>

static bool are_extension_names(const char *const *names, uint32_t count)
{
    const char *letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    if (count == 1 && strcmp(names[0], EVERY_EXTENSION) == 0)
        return true;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strspn(names[i], letters);
        if (names[i][length] || length == 0 || length >= VK_MAX_EXTENSION_NAME_SIZE)
            return false;
    }
    return true;
}

static bool is_specialization(const VkSpecializationInfo *info)
{
    for (uint32_t i = 0; info && i < info->mapEntryCount; i++) {
        if ((uint64_t)info->pMapEntries[i].offset + info->pMapEntries[i].size > info->dataSize)
            return false;
    }
    return true;
}

static bool is_set_layout(const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    return !flags || flags->bindingCount == 0 || flags->bindingCount == info->bindingCount;
}

/* Unused attachments and shaders, and the external subpass, all have this number. */
static bool is_index(uint32_t index, uint32_t count)
{
    return index < count || index == UINT32_MAX;
}

static bool are_indices(const void *items, size_t size, size_t offset, uint32_t n, uint32_t count)
{
    for (uint32_t i = 0; items && i < n; i++) {
        if (!is_index(*(const uint32_t *)((const char *)items + i * size + offset), count))
            return false;
    }
    return true;
}

/* Whether this member of each of `n` items, if there are any, is an index below `count`. */
#define ARE_INDICES(items, member, n, count)                                                       \
    are_indices(items, sizeof *(items), offsetof(__typeof__(*(items)), member), n, count)

/* The two versions of render passes, and of ray tracing pipelines, name their members alike. */
#define IS_SUBPASS(s, count)                                                                       \
    (ARE_INDICES((s)->pInputAttachments, attachment, (s)->inputAttachmentCount, count) &&          \
     ARE_INDICES((s)->pColorAttachments, attachment, (s)->colorAttachmentCount, count) &&          \
     ARE_INDICES((s)->pResolveAttachments, attachment, (s)->colorAttachmentCount, count) &&        \
     ARE_INDICES((s)->pDepthStencilAttachment, attachment, 1, count) &&                            \
     are_indices((s)->pPreserveAttachments, 4, 0, (s)->preserveAttachmentCount, count))

#define IS_RENDER_PASS(p)                                                                          \
    ((p)->subpassCount != 0 && is_density_map((p)->pNext, (p)->attachmentCount) &&                 \
     ARE_INDICES((p)->pDependencies, srcSubpass, (p)->dependencyCount, (p)->subpassCount) &&       \
     ARE_INDICES((p)->pDependencies, dstSubpass, (p)->dependencyCount, (p)->subpassCount))

#define ARE_GROUPS(p)                                                                              \
    (ARE_INDICES((p)->pGroups, generalShader, (p)->groupCount, (p)->stageCount) &&                 \
     ARE_INDICES((p)->pGroups, closestHitShader, (p)->groupCount, (p)->stageCount) &&              \
     ARE_INDICES((p)->pGroups, anyHitShader, (p)->groupCount, (p)->stageCount) &&                  \
     ARE_INDICES((p)->pGroups, intersectionShader, (p)->groupCount, (p)->stageCount))

static bool is_density_map(const void *chain, uint32_t count)
{
    const VkRenderPassFragmentDensityMapCreateInfoEXT *map =
        chain_find(chain, VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    return !map || is_index(map->fragmentDensityMapAttachment.attachment, count);
}

static bool is_render_pass(const VkRenderPassCreateInfo *info)
{
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        if (!IS_SUBPASS(&info->pSubpasses[i], info->attachmentCount))
            return false;
    }
    const VkRenderPassInputAttachmentAspectCreateInfo *aspects =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO);
    for (uint32_t i = 0; aspects && i < aspects->aspectReferenceCount; i++) {
        const VkInputAttachmentAspectReference *a = &aspects->pAspectReferences[i];
        if (a->subpass >= info->subpassCount ||
            a->inputAttachmentIndex >= info->pSubpasses[a->subpass].inputAttachmentCount)
            return false;
    }
    const VkRenderPassMultiviewCreateInfo *views =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    if (views && ((views->subpassCount && views->subpassCount != info->subpassCount) ||
                  (views->dependencyCount && views->dependencyCount != info->dependencyCount)))
        return false;
    return IS_RENDER_PASS(info);
}

static bool is_render_pass_2(const VkRenderPassCreateInfo2 *info)
{
    uint32_t count = info->attachmentCount;
    for (uint32_t i = 0; i < info->subpassCount; i++) {
        const VkSubpassDescription2 *subpass = &info->pSubpasses[i];
        const VkSubpassDescriptionDepthStencilResolve *resolve =
            chain_find(subpass->pNext, VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE);
        const VkFragmentShadingRateAttachmentInfoKHR *rate =
            chain_find(subpass->pNext, VK_STRUCTURE_TYPE_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
        if (!IS_SUBPASS(subpass, count) ||
            (resolve &&
             !ARE_INDICES(resolve->pDepthStencilResolveAttachment, attachment, 1, count)) ||
            (rate && !ARE_INDICES(rate->pFragmentShadingRateAttachment, attachment, 1, count)))
            return false;
    }
    return IS_RENDER_PASS(info);
}

bool is_consistent(const void *structure)
{
    const VkInstanceCreateInfo *instance = structure;
    const VkDeviceCreateInfo *device = structure;
    const VkPipelineShaderStageCreateInfo *stage = structure;
    const ShaderObjectInfo *shader = structure;
    switch (structure_type(structure)) {
    case VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO:
        return are_extension_names(instance->ppEnabledExtensionNames,
                                   instance->enabledExtensionCount);
    case VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO:
        return are_extension_names(device->ppEnabledExtensionNames, device->enabledExtensionCount);
    case VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO:
        return is_specialization(stage->pSpecializationInfo);
    case TYPE_SHADER_CREATE_INFO:
        /* A binary would be machine code from a stranger. */
        return shader->codeType == SHADER_CODE_TYPE_SPIRV &&
               is_specialization(shader->pSpecializationInfo);
    case VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO:
        return is_set_layout(structure);
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO:
        return is_render_pass(structure);
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2:
        return is_render_pass_2(structure);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
        return ARE_GROUPS((const VkRayTracingPipelineCreateInfoKHR *)structure);
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        return ARE_GROUPS((const VkRayTracingPipelineCreateInfoNV *)structure);
    default:
        return true;
    }
}

bool is_consistent_pipeline(const void *info, const PipelineState *state,
                            const ObjectFacts *render_pass)
{
    if (structure_type(info) == VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO) {
        VkShaderStageFlagBits stage = ((const VkComputePipelineCreateInfo *)info)->stage.stage;
        return stage == VK_SHADER_STAGE_COMPUTE_BIT ||
               stage == VK_SHADER_STAGE_SUBPASS_SHADING_BIT_HUAWEI;
    }
    if (structure_type(info) != VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO)
        return true;
    const VkGraphicsPipelineCreateInfo *graphics = info;
    if (graphics->stageCount != 0 && !graphics->pStages)
        return false;
    if (!rule_ignores(state, RULE_RASTERIZATION) && graphics->stageCount == 0)
        return false;
    VkShaderStageFlags unused = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT |
                                VK_SHADER_STAGE_MESH_BIT_EXT |
                                VK_SHADER_STAGE_CLUSTER_CULLING_BIT_HUAWEI;
    for (uint32_t i = 0; i < graphics->stageCount; i++) {
        if (!(unused & graphics->pStages[i].stage))
            return false;
        unused &= ~graphics->pStages[i].stage;
    }
    return rule_ignores(state, RULE_RENDER_PASS) || graphics->subpass < render_pass->subpass_count;
}
