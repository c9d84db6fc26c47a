/*
 * The parts of Vulkan that Debian 12's headers lack. Applications use them whatever the layer was
 * built with, so they have names of our own and are the same under any headers.
 */
#ifndef SPVCACHE_LAYER_NEWER_H
#define SPVCACHE_LAYER_NEWER_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* VK_STRUCTURE_TYPE_... */
enum {
    TYPE_SHADER_DESCRIPTOR_MAPPING_INFO = 1000135006,
    TYPE_RENDERING_ATTACHMENT_LOCATION_INFO = 1000232001,
    TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO = 1000232002,
    TYPE_COMPUTE_PIPELINE_INDIRECT_BUFFER_INFO = 1000428001,
    TYPE_PIPELINE_CREATE_FLAGS_2 = 1000470005,
    TYPE_PIPELINE_BINARY_INFO = 1000483002,
    TYPE_CLUSTER_ACCELERATION_STRUCTURE_INFO = 1000569007,
    TYPE_FRAGMENT_DENSITY_MAP_LAYERED_INFO = 1000611002,
    TYPE_CUSTOM_RESOLVE_INFO = 1000628002,
};

/* VkPipelineCreateFlags2CreateInfo */
typedef struct PipelineFlags2 {
    VkStructureType sType;
    const void *pNext;
    uint64_t flags;
} PipelineFlags2;

/* VkPipelineBinaryInfoKHR and VkShaderDescriptorSetAndBindingMappingInfoEXT */
typedef struct CountedList {
    VkStructureType sType;
    const void *pNext;
    uint32_t count;
    const void *pItems;
} CountedList;

/* VK_EXT_shader_object */

enum { SHADER_CODE_TYPE_SPIRV = 1 };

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
typedef void(VKAPI_PTR *DestroyShaderObject)(VkDevice, ShaderObject, const VkAllocationCallbacks *);

/* VK_KHR_pipeline_binary */

/* VkPipelineCreateInfoKHR */
typedef struct AnyPipelineInfo {
    VkStructureType sType;
    const void *pNext; /* the create info of a pipeline of any kind */
} AnyPipelineInfo;

/* VkPipelineBinaryCreateInfoKHR */
typedef struct PipelineBinarySource {
    VkStructureType sType;
    const void *pNext;
    const void *pKeysAndDataInfo;
    VkPipeline pipeline;
    const AnyPipelineInfo *pPipelineCreateInfo;
} PipelineBinarySource;

typedef VkResult(VKAPI_PTR *GetPipelineKey)(VkDevice, const AnyPipelineInfo *, void *key);
typedef VkResult(VKAPI_PTR *CreatePipelineBinaries)(VkDevice, const PipelineBinarySource *,
                                                    const VkAllocationCallbacks *, void *binaries);

#endif
