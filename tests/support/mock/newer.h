/*
 * What the tests use of Vulkan that Debian 12's headers lack. Kept apart from the layer's own
 * declarations, so that a wrong number or layout there shows.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_MOCK_NEWER_H
#define SPVCACHE_TESTS_SUPPORT_MOCK_NEWER_H

#include <vulkan/vulkan_core.h>

#define TYPE_FLAGS_2 ((VkStructureType)1000470005)
#define TYPE_SHADER_OBJECT ((VkStructureType)1000482002)
#define TYPE_BINARIES ((VkStructureType)1000483002)
#define TYPE_OF_THE_FUTURE ((VkStructureType)1000999123)

enum { CODE_TYPE_BINARY = 0, CODE_TYPE_SPIRV = 1, SHADER_LINK_STAGE = 1 };

/* VkPipelineCreateFlags2CreateInfo; the low bits are those of VkPipelineCreateFlags. */
typedef struct Flags2Info {
    VkStructureType sType;
    const void *pNext;
    uint64_t flags;
} Flags2Info;

/* VkPipelineBinaryInfoKHR */
typedef struct BinariesInfo {
    VkStructureType sType;
    const void *pNext;
    uint32_t binaryCount;
    const uint64_t *pPipelineBinaries;
} BinariesInfo;

/* VkShaderCreateInfoEXT */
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

/* VkPipeline stands in for VkShaderEXT, so that one test serves both. */
typedef VkResult (*CreateShaders)(VkDevice, uint32_t, const ShaderObjectInfo *,
                                  const VkAllocationCallbacks *, VkPipeline *);

#endif
