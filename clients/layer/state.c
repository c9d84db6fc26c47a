/* Links each new instance and device to the next layer. */
#include "clients/layer/state.h"

#include "clients/layer/chain.h"
#include "clients/layer/deferred.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

static Registry instances;
static Registry devices;

/* The loader keeps its dispatch table there, which an object shares with its children. */
static uint64_t key_of(const void *dispatchable)
{
    return (uintptr_t)((void *const *)dispatchable)[0];
}

Instance *state_instance(const void *handle)
{
    return handle ? registry_find(&instances, key_of(handle)) : NULL;
}

Device *state_device(VkDevice handle)
{
    return handle ? registry_find(&devices, key_of(handle)) : NULL;
}

/* The loader's own structure, which each layer advances. Both kinds start alike. */
static void *find_link_info(const void *chain, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *info = chain_find(chain, type);
    while (info && info->function != VK_LAYER_LINK_INFO)
        info = chain_find(info->pNext, type);
    return (void *)info;
}

static const char *application_name(const VkApplicationInfo *application, char path[PATH_MAX])
{
    const char *chosen = secure_getenv("SPVCACHE_APP");
    if (chosen && *chosen != '\0')
        return chosen;
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    const char *program = basename(path);
    /* Every Windows program has Wine's name. */
    bool is_telling = *program != '\0' && strncmp(program, "wine", strlen("wine")) != 0;
    return is_telling || !application ? program : application->pApplicationName;
}

static void enable(Instance *instance, const VkApplicationInfo *application)
{
    const char *wish = secure_getenv("SPVCACHE");
    instance->enabled = wish && strcmp(wish, "1") == 0 && !getenv("SPVCACHE_DISABLE");
    if (!instance->enabled)
        return;
    char path[PATH_MAX];
    SpvcacheConfig config = {.struct_size = sizeof config,
                             .application = application_name(application, path)};
    instance->client = spvcache_open(&config);
    trace_open(&instance->trace);
    trace_log(&instance->trace, "layer " SPVCACHE_VERSION " is active in %s",
              config.application ? config.application : "a program with no name");
    selection_open(&instance->selection, &instance->trace);
}

VkResult state_create_instance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr get_address = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)get_address(NULL, "vkCreateInstance");
    VkResult result = create ? create(info, allocator, handle) : VK_ERROR_INITIALIZATION_FAILED;
    if (result != VK_SUCCESS)
        return result;

    PFN_vkDestroyInstance destroy =
        (PFN_vkDestroyInstance)get_address(*handle, "vkDestroyInstance");
    Instance *instance = calloc(1, sizeof *instance);
    if (!instance || !registry_add(&instances, &instance->entry, key_of(*handle))) {
        free(instance);
        destroy(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    instance->handle = *handle;
    instance->get_address = get_address;
    instance->destroy = destroy;
    enable(instance, info->pApplicationInfo);
    return VK_SUCCESS;
}

void state_destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    Instance *instance = handle ? registry_remove(&instances, key_of(handle)) : NULL;
    if (!instance)
        return;
    instance->destroy(handle, allocator);
    spvcache_close(instance->client);
    selection_close(&instance->selection);
    trace_close(&instance->trace);
    free(instance);
}

static Device describe_device(const Instance *instance, VkDevice handle,
                              const VkDeviceCreateInfo *info, PFN_vkGetDeviceProcAddr get_address)
{
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *identifiers = chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    Device device = {
        .handle = handle,
        .instance = instance,
        .trace = &instance->trace,
        .get_address = get_address,
        .uses_identifiers = identifiers && identifiers->shaderModuleIdentifier,
    };
#define LOAD(type, name) device.next.name = (type)get_address(handle, "vk" #name);
    NEXT_FUNCTIONS(LOAD)
#undef LOAD
    return device;
}

VkResult state_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const Instance *instance = state_instance(physical);
    VkLayerDeviceCreateInfo *link =
        find_link_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!instance || !link)
        return VK_ERROR_INITIALIZATION_FAILED;
    VkLayerDeviceLink next = *link->u.pLayerInfo;
    link->u.pLayerInfo = next.pNext;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    VkResult result =
        create ? create(physical, info, allocator, handle) : VK_ERROR_INITIALIZATION_FAILED;
    if (result != VK_SUCCESS)
        return result;

    Device described = describe_device(instance, *handle, info, next.pfnNextGetDeviceProcAddr);
    Device *device = malloc(sizeof *device);
    if (device)
        *device = described;
    if (!device || !registry_add(&devices, &device->entry, key_of(*handle))) {
        free(device);
        described.next.DestroyDevice(*handle, allocator);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (device->uses_identifiers)
        trace_log(device->trace, "the device uses module identifiers, so there are no variants");
    return VK_SUCCESS;
}

void state_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    Device *device = handle ? registry_remove(&devices, key_of(handle)) : NULL;
    if (!device)
        return;
    registry_destroy(&device->deferred, deferred_free);
    registry_destroy(&device->modules, free);
    registry_destroy(&device->originals, free);
    registry_destroy(&device->identifiers, free);
    device->next.DestroyDevice(handle, allocator);
    free(device);
}
