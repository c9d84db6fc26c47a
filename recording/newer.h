/*
 * The parts of Vulkan that Debian 12's headers lack. Applications use them whatever we were
 * built with, so they have names of our own and are the same under any headers.
 */
#ifndef SPVCACHE_RECORDING_NEWER_H
#define SPVCACHE_RECORDING_NEWER_H

#include <vulkan/vulkan_core.h>

/* VK_STRUCTURE_TYPE_... */
enum {
    TYPE_PIPELINE_CREATE_FLAGS_2 = 1000470005,
    TYPE_SHADER_CREATE_INFO = 1000482002,
    TYPE_PIPELINE_BINARY_INFO = 1000483002,
};

/* VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR */
#define PIPELINE_CAPTURES_BINARIES (UINT64_C(1) << 31)

/* VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT */
#define PIPELINE_USES_DESCRIPTOR_HEAPS (UINT64_C(1) << 36)

/* VkPipelineCreateFlags2CreateInfo */
typedef struct PipelineFlags2 {
    VkStructureType sType;
    const void *pNext;
    uint64_t flags;
} PipelineFlags2;

/* VkPipelineBinaryInfoKHR */
typedef struct PipelineBinaries {
    VkStructureType sType;
    const void *pNext;
    uint32_t binaryCount;
    const void *pPipelineBinaries;
} PipelineBinaries;

/* VK_EXT_shader_object */

enum { SHADER_CODE_TYPE_SPIRV = 1, SHADER_CREATE_LINK_STAGE = 1 };

VK_DEFINE_NON_DISPATCHABLE_HANDLE(ShaderObject)

typedef struct ShaderObjectInfo {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    uint32_t codeType;
    size_t codeSize;
    const void *pCode;
    const char *pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
    const VkSpecializationInfo *pSpecializationInfo;
} ShaderObjectInfo;

typedef VkResult(VKAPI_PTR *CreateShaderObjects)(VkDevice, uint32_t, const ShaderObjectInfo *,
                                                 const VkAllocationCallbacks *, ShaderObject *);

#endif
