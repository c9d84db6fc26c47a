#include "recording/facts.h"

#include "recording/chain.h"

ObjectKind facts_kind_of(uint32_t type)
{
    switch (type) {
    case VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO:
        return OBJECT_DEVICE;
    case VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO:
        return OBJECT_SAMPLER_CONVERSION;
    case VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO:
        return OBJECT_SAMPLER;
    case VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO:
        return OBJECT_SET_LAYOUT;
    case VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO:
        return OBJECT_PIPELINE_LAYOUT;
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO:
    case VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2:
        return OBJECT_RENDER_PASS;
    case VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO:
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR:
    case VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_NV:
        return OBJECT_PIPELINE;
    case TYPE_SHADER_CREATE_INFO:
        return OBJECT_SHADERS;
    default:
        return 0;
    }
}

static void add_attachment(uint64_t *subpasses, uint32_t subpass, uint32_t attachment)
{
    if (attachment != VK_ATTACHMENT_UNUSED)
        *subpasses |= UINT64_C(1) << subpass;
}

/* The two versions name their members alike. */
#define READ_SUBPASSES(info, facts)                                                                \
    do {                                                                                           \
        (facts)->subpass_count = (info)->pSubpasses ? (info)->subpassCount : 0;                    \
        for (uint32_t i = 0; i < (facts)->subpass_count && i < MAX_SUBPASSES; i++) {               \
            const __typeof__(*(info)->pSubpasses) *s = &(info)->pSubpasses[i];                     \
            for (uint32_t j = 0; s->pColorAttachments && j < s->colorAttachmentCount; j++)         \
                add_attachment(&(facts)->color_subpasses, i, s->pColorAttachments[j].attachment);  \
            if (s->pDepthStencilAttachment)                                                        \
                add_attachment(&(facts)->depth_subpasses, i,                                       \
                               s->pDepthStencilAttachment->attachment);                            \
        }                                                                                          \
    } while (0)

bool facts_of_render_pass(const void *info, ObjectFacts *facts)
{
    *facts = (ObjectFacts){0};
    if (structure_type(info) == VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO)
        READ_SUBPASSES((const VkRenderPassCreateInfo *)info, facts);
    else
        READ_SUBPASSES((const VkRenderPassCreateInfo2 *)info, facts);
    return facts->subpass_count <= MAX_SUBPASSES;
}

void facts_add_library(ObjectFacts *linked, const ObjectFacts *library)
{
    linked->is_library = true;
    linked->subsets |= library->subsets;
    linked->has_vertex_shader |= library->has_vertex_shader;
    linked->discards |= library->discards;
}
