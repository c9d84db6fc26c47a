/* The mock driver's instances, devices and modules. */
#include "tests/support/mock/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

/* A dispatchable object starts with a pointer that the loader makes unique to it and its children.
 */
typedef struct Dispatchable {
    const void *key;
    const void *child_key;
} Dispatchable;

Driver driver = {
    .refusal = VK_ERROR_INVALID_SHADER_NV, .name = "mock", .vendor = VK_VENDOR_ID_MESA};

const void *driver_find(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static void *new_dispatchable(void)
{
    Dispatchable *object = malloc(sizeof *object);
    require(object);
    object->key = object->child_key = object;
    driver.live++;
    return object;
}

static void destroy_dispatchable(void *object, const VkAllocationCallbacks *allocator)
{
    (void)allocator;
    driver.live -= object != NULL;
    free(object);
}

VkPhysicalDevice driver_physical_device(VkInstance instance)
{
    return (VkPhysicalDevice) & ((Dispatchable *)instance)->child_key;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance)
{
    (void)allocator;
    for (const VkLayerInstanceCreateInfo *link = info->pNext; link; link = link->pNext)
        require(link->function != VK_LAYER_LINK_INFO || !link->u.pLayerInfo);
    *instance = new_dispatchable();
    return VK_SUCCESS;
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties)
{
    require(physical);
    *properties = (VkPhysicalDeviceProperties){.vendorID = driver.vendor};
    snprintf(properties->deviceName, sizeof properties->deviceName, "%s", driver.name);
}

static VkResult list_extensions(VkPhysicalDevice physical, const char *layer, uint32_t *count,
                                VkExtensionProperties *extensions)
{
    static const VkExtensionProperties all[] = {
        {VK_KHR_SWAPCHAIN_EXTENSION_NAME, 1},
        {VK_EXT_PIPELINE_CREATION_CACHE_CONTROL_EXTENSION_NAME, 1},
        {VK_EXT_SHADER_MODULE_IDENTIFIER_EXTENSION_NAME, 1},
        {VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME, 1}};
    require(physical && !layer);
    *count =
        driver.lacks_cache_control ? 1 : 2 + driver.offers_identifiers + driver.offers_feedback;
    if (extensions)
        memcpy(extensions, all, *count * sizeof *all);
    return VK_SUCCESS;
}

static bool enables_cache_control(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceVulkan13Features *core =
        driver_find(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
    const VkPhysicalDevicePipelineCreationCacheControlFeatures *own = driver_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES);
    require(!core || !own);
    require(!driver.lacks_cache_control || info->enabledExtensionCount == 0);
    /* The tests' other feature, which a copy must not lose. */
    require(!core || core->maintenance4);
    return (core && core->pipelineCreationCacheControl) ||
           (own && own->pipelineCreationCacheControl);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    (void)physical, (void)allocator;
    const VkLayerDeviceCreateInfo *callback =
        driver_find(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const VkLayerDeviceCreateInfo *link = callback->pNext;
    require(link->function == VK_LAYER_LINK_INFO && !link->u.pLayerInfo);
    driver.may_be_asked = enables_cache_control(info);
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = driver_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    driver.has_identifiers = identifiers && identifiers->shaderModuleIdentifier;
    driver.has_feedback = false;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strstr(info->ppEnabledExtensionNames[i], "creation_feedback"))
            driver.has_feedback = true;
    if (driver.device_result == VK_SUCCESS)
        *device = new_dispatchable();
    return driver.device_result;
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    require(device && info->sType == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    require((uintptr_t)info->pCode % sizeof(uint32_t) == 0);
    driver.received = info;
    DriverObject object = {.is_module = true,
                           .allocator_data = allocator ? allocator->pUserData : NULL,
                           .stages = {{.code = digest_of(info->pCode, info->codeSize)}}};
    if (driver.refuses_module && driver.refuses_module(object.stages[0].code))
        return driver.refusal;
    *module = (VkShaderModule)driver_add(&object);
    return VK_SUCCESS;
}

/* A sampler, a layout or the like. */
static VkResult create_plain(VkDevice device, const void *info,
                             const VkAllocationCallbacks *allocator, uint64_t *handle)
{
    require(device && info && !allocator);
    *handle = driver_add(&(DriverObject){0});
    return VK_SUCCESS;
}

static void destroy_object(VkDevice device, uint64_t handle, const VkAllocationCallbacks *allocator)
{
    require(device);
    driver_remove(handle, allocator);
}

static void identify(Digest code, VkShaderModuleIdentifierEXT *identifier)
{
    identifier->identifierSize = sizeof code;
    memcpy(identifier->identifier, &code, sizeof code);
}

static void identify_module(VkDevice device, VkShaderModule module,
                            VkShaderModuleIdentifierEXT *identifier)
{
    require(device);
    identify(driver_object((uint64_t)module).stages[0].code, identifier);
}

static void identify_code(VkDevice device, const VkShaderModuleCreateInfo *info,
                          VkShaderModuleIdentifierEXT *identifier)
{
    require(device);
    driver.received = info;
    identify(digest_of(info->pCode, info->codeSize), identifier);
}

static VkResult wait_idle(VkDevice device)
{
    require(device);
    return VK_SUCCESS;
}

PFN_vkVoidFunction driver_look_up(const DriverFunction *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return driver.lacks && strstr(name, driver.lacks) ? NULL : table->function;
}

PFN_vkVoidFunction driver_device_function(VkDevice device, const char *name)
{
    static const DriverFunction table[] = {
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)driver_device_function},
        {"vkDestroyDevice", (PFN_vkVoidFunction)destroy_dispatchable},
        {"vkDeviceWaitIdle", (PFN_vkVoidFunction)wait_idle},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkDestroyShaderModule", (PFN_vkVoidFunction)destroy_object},
        {"vkCreateSamplerYcbcrConversion", (PFN_vkVoidFunction)create_plain},
        {"vkDestroySamplerYcbcrConversion", (PFN_vkVoidFunction)destroy_object},
        {"vkCreateSampler", (PFN_vkVoidFunction)create_plain},
        {"vkDestroySampler", (PFN_vkVoidFunction)destroy_object},
        {"vkCreateDescriptorSetLayout", (PFN_vkVoidFunction)create_plain},
        {"vkDestroyDescriptorSetLayout", (PFN_vkVoidFunction)destroy_object},
        {"vkCreatePipelineLayout", (PFN_vkVoidFunction)create_plain},
        {"vkDestroyPipelineLayout", (PFN_vkVoidFunction)destroy_object},
        {"vkCreateRenderPass", (PFN_vkVoidFunction)create_plain},
        {"vkDestroyRenderPass", (PFN_vkVoidFunction)destroy_object},
        {"vkDestroyPipeline", (PFN_vkVoidFunction)destroy_object},
        {"vkDestroyShaderEXT", (PFN_vkVoidFunction)destroy_object},
        {"vkGetShaderModuleIdentifierEXT", (PFN_vkVoidFunction)identify_module},
        {"vkGetShaderModuleCreateInfoIdentifierEXT", (PFN_vkVoidFunction)identify_code},
        {0},
    };
    (void)device;
    PFN_vkVoidFunction function = driver_look_up(table, name);
    return function ? function : driver_pipeline_function(name);
}

PFN_vkVoidFunction driver_instance_function(VkInstance instance, const char *name)
{
    static const DriverFunction table[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)driver_instance_function},
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_dispatchable},
        {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
        {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {0},
    };
    PFN_vkVoidFunction function = driver_look_up(table, name);
    return function || !instance ? function : driver_device_function(VK_NULL_HANDLE, name);
}
