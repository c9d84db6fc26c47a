/* Mesa's drivers never read the feature, so it is in none of their cache keys. */
#include "clients/layer/cache_control.h"

#include "clients/layer/chain.h"

#include <string.h>

#define EXTENSION VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME
#define CORE_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES
#define OWN_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES

typedef VkPhysicalDeviceVulkan13Features CoreFeatures;
typedef VkPhysicalDevicePipelineCreationCacheControlFeatures OwnFeatures;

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

void cache_control_prepare_instance(Scratch *scratch, VkInstanceCreateInfo *info)
{
    if (!info->pApplicationInfo || info->pApplicationInfo->apiVersion < VK_API_VERSION_1_1)
        add_extension(scratch, &info->ppEnabledExtensionNames, &info->enabledExtensionCount,
                      VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
}

/* A driver that has the extension has the feature. */
static bool is_supported(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical)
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
        if (strcmp(extensions[i].extensionName, EXTENSION) == 0)
            return true;
    return false;
}

static bool is_enabled(const void *chain)
{
    const CoreFeatures *core = chain_find(chain, CORE_TYPE);
    const OwnFeatures *own = chain_find(chain, OWN_TYPE);
    return (core && core->pipelineCreationCacheControl) ||
           (own && own->pipelineCreationCacheControl);
}

/* A chain may have only one of the two structures. NULL if it cannot be copied. */
static VkBool32 *writable_feature(Scratch *scratch, const void **chain)
{
    if (chain_find(*chain, CORE_TYPE)) {
        CoreFeatures *core = chain_edit(scratch, chain, CORE_TYPE);
        return core ? &core->pipelineCreationCacheControl : NULL;
    }
    OwnFeatures added = {OWN_TYPE, (void *)*chain, VK_FALSE};
    const void *longer = chain_find(*chain, OWN_TYPE) ? *chain : &added;
    OwnFeatures *own = chain_edit(scratch, &longer, OWN_TYPE);
    if (!own)
        return NULL;
    *chain = longer;
    return &own->pipelineCreationCacheControl;
}

bool cache_control_enable(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                          VkDeviceCreateInfo *info)
{
    if (is_enabled(info->pNext))
        return true;
    VkDeviceCreateInfo ours = *info;
    VkBool32 *feature = writable_feature(scratch, &ours.pNext);
    if (!feature || !is_supported(scratch, instance, physical) ||
        !add_extension(scratch, &ours.ppEnabledExtensionNames, &ours.enabledExtensionCount,
                       EXTENSION))
        return false;
    *feature = VK_TRUE;
    *info = ours;
    return true;
}
