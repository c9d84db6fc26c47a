/* Mesa's drivers read none of these, so they are in none of their cache keys. */
#include "clients/layer/features.h"

#include "clients/layer/chain.h"

#include <string.h>

#define CORE_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES
#define CACHE_CONTROL_TYPE                                                                         \
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES
#define IDENTIFIERS_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT

typedef VkPhysicalDeviceVulkan13Features CoreFeatures;

/* The structure of an extension that has one feature, as both of these do. */
typedef struct Feature {
    VkStructureType sType;
    const void *pNext;
    VkBool32 is_enabled;
} Feature;

static bool add_extension(Scratch *scratch, const char *const **names, uint32_t *count,
                          const char *name)
{
    for (uint32_t i = 0; i < *count; i++)
        if (strcmp((*names)[i], name) == 0)
            return true;
    const char **longer = scratch_array(scratch, *count + 1, sizeof *longer);
    if (!longer)
        return false;
    for (uint32_t i = 0; i < *count; i++)
        longer[i] = (*names)[i];
    longer[(*count)++] = name;
    *names = longer;
    return true;
}

void features_prepare_instance(Scratch *scratch, VkInstanceCreateInfo *info)
{
    if (!info->pApplicationInfo || info->pApplicationInfo->apiVersion < VK_API_VERSION_1_1)
        add_extension(scratch, &info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                      VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
}

/* A driver that has the extension has the feature. */
static bool is_supported(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                         const char *extension)
{
    PFN_vkEnumerateDeviceExtensionProperties list =
        instance->next.EnumerateDeviceExtensionProperties;
    uint32_t count = 0;
    if (list(physical, NULL, &count, NULL) != VK_SUCCESS)
        return false;
    VkExtensionProperties *extensions = scratch_array(scratch, count, sizeof *extensions);
    if (!extensions || list(physical, NULL, &count, extensions) != VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(extensions[i].extensionName, extension) == 0)
            return true;
    return false;
}

static bool is_enabled(const void *chain, VkStructureType type)
{
    const Feature *feature = chain_find(chain, type);
    return feature && feature->is_enabled;
}

/* NULL if the chain cannot be copied. */
static VkBool32 *writable_feature(Scratch *scratch, const void **chain, VkStructureType type)
{
    /* A chain may not have the feature in both places. */
    if (type == CACHE_CONTROL_TYPE && chain_find(*chain, CORE_TYPE)) {
        CoreFeatures *core = chain_edit(scratch, chain, CORE_TYPE);
        return core ? &core->pipelineCreationCacheControl : NULL;
    }
    Feature added = {type, *chain, VK_FALSE};
    const void *longer = chain_find(*chain, type) ? *chain : &added;
    Feature *feature = chain_edit(scratch, &longer, type);
    if (!feature)
        return NULL;
    *chain = longer;
    return &feature->is_enabled;
}

static bool enable(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                   VkDeviceCreateInfo *info, VkStructureType type, const char *extension)
{
    VkDeviceCreateInfo ours = *info;
    VkBool32 *feature = writable_feature(scratch, &ours.pNext, type);
    if (!feature || !is_supported(scratch, instance, physical, extension) ||
        !add_extension(scratch, &ours.ppEnabledExtensionNames, &ours.enabledExtensionCount,
                       extension))
        return false;
    *feature = VK_TRUE;
    *info = ours;
    return true;
}

bool features_enable_cache_control(Scratch *scratch, const Instance *instance,
                                   VkPhysicalDevice physical, VkDeviceCreateInfo *info)
{
    const CoreFeatures *core = chain_find(info->pNext, CORE_TYPE);
    return (core && core->pipelineCreationCacheControl) ||
           is_enabled(info->pNext, CACHE_CONTROL_TYPE) ||
           enable(scratch, instance, physical, info, CACHE_CONTROL_TYPE,
                  VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME);
}

bool features_enable_feedback(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                              VkDeviceCreateInfo *info)
{
    const char *name = VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME;
    return is_supported(scratch, instance, physical, name) &&
           add_extension(scratch, &info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                         name);
}

bool features_have_identifiers(const VkDeviceCreateInfo *info)
{
    return is_enabled(info->pNext, IDENTIFIERS_TYPE);
}

bool features_enable_identifiers(Scratch *scratch, const Instance *instance,
                                 VkPhysicalDevice physical, VkDeviceCreateInfo *info)
{
    return enable(scratch, instance, physical, info, IDENTIFIERS_TYPE,
                  VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME);
}
