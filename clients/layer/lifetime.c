/* Links each new instance and device to the next layer. */
#include "clients/layer/lifetime.h"

#include "clients/layer/chain.h"
#include "clients/layer/deferred.h"
#include "clients/layer/drivers.h"
#include "clients/layer/features.h"
#include "clients/layer/files.h"
#include "clients/lib/client.h"
#include "clients/lib/host.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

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

static bool is_wanted(void)
{
    const char *wish = secure_getenv("SPVCACHE");
    return (!wish || strcmp(wish, "1") == 0) && !getenv("SPVCACHE_DISABLE");
}

/* `spvcache run` knows the game better, and has applied its section of the file already. */
static bool load_settings(Settings *settings, const char *name)
{
    bool is_launched = secure_getenv(SETTINGS_APPLIED_VARIABLE) != NULL;
    SettingsRequest request = {.game = name, .steam_id = settings_steam_id()};
    settings_load(settings, is_launched ? NULL : &request);
    return is_launched || settings->values[SETTING_DISABLE].number != SETTING_YES;
}

static void enable_if_wanted(Instance *instance, const VkApplicationInfo *application)
{
    /* Settings are too large for the stack of a game's thread. */
    Settings *settings = is_wanted() ? malloc(sizeof *settings) : NULL;
    if (!settings)
        return;
    HostState host = host_save();
    char path[PATH_MAX];
    const char *name = application_name(application, path);
    launch_find_files(&instance->launch);
    instance->enabled = load_settings(settings, name) && !instance->launch.is_disabled;
    if (instance->enabled) {
        instance->client = client_open(&(SpvcacheConfig){.application = name}, settings);
        instance->cache_folder = files_absolute(settings->cache_dir);
        instance->program_is_known = drivers_knows_program(application);
        trace_open(&instance->trace, instance->launch.tally);
        trace_log(&instance->trace, "layer " SPVCACHE_VERSION " is active in %s",
                  name ? name : "a program with no name");
        selection_open(&instance->selection, &instance->trace);
    }
    free(settings);
    host_restore(host);
}

static void free_instance(Instance *instance)
{
    spvcache_close(instance->client);
    selection_close(&instance->selection);
    trace_close(&instance->trace);
    dependency_release(instance->description);
    free(instance->cache_folder);
    free(instance);
}

static VkResult create_instance_below(Instance *instance, VkInstanceCreateInfo info,
                                      const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)instance->get_address(NULL, "vkCreateInstance");
    Scratch scratch = {0};
    if (instance->enabled)
        features_prepare_instance(&scratch, &info);
    VkResult result = create ? create(&info, allocator, handle) : VK_ERROR_INITIALIZATION_FAILED;
    scratch_release(&scratch);
    if (result != VK_SUCCESS)
        return result;
    instance->handle = *handle;
#define LOAD(type, name) instance->next.name = (type)instance->get_address(*handle, "vk" #name);
    NEXT_INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
    if (state_add_instance(instance))
        return VK_SUCCESS;
    instance->next.DestroyInstance(*handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult lifetime_create_instance(const VkInstanceCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    VkLayerInstanceCreateInfo *link =
        find_link_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    Instance *instance = calloc(1, sizeof *instance);
    if (!instance)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    enable_if_wanted(instance, info->pApplicationInfo);
    /* Without a tally, what a recording lacks could not be reported. */
    instance->records = instance->trace.tally && *instance->launch.spool != '\0';
    if (instance->records)
        instance->description = recorder_describe_instance(info);
    instance->get_address = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = create_instance_below(instance, *info, allocator, handle);
    if (result != VK_SUCCESS)
        free_instance(instance);
    return result;
}

void lifetime_destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    Instance *instance = state_remove_instance(handle);
    if (!instance)
        return;
    instance->next.DestroyInstance(handle, allocator);
    free_instance(instance);
}

/* Steam's library is libVkLayer_steam_fossilize.so, and upstream's libVkLayer_fossilize.so. */
static bool is_recorder(PFN_vkGetDeviceProcAddr function)
{
    Dl_info library;
    return dladdr((void *)function, &library) && library.dli_fname &&
           strcasestr(basename(library.dli_fname), "fossilize");
}

/* Fossilize records the shaders that reach it, and Steam shares them between players. Below this
 * layer it would record our output as the game's. The loader gives the functions of the layers
 * below, but not their names. */
static bool recorder_is_below(const VkLayerDeviceLink *link)
{
    while (link && !is_recorder(link->pfnNextGetDeviceProcAddr))
        link = link->pNext;
    return link != NULL;
}

/* Amends `info`, a copy, unless the device is to be left alone. */
static Answers prepare_to_ask(Scratch *scratch, const Instance *instance, VkPhysicalDevice physical,
                              const VkLayerDeviceLink *below, VkDeviceCreateInfo *info)
{
    if (!instance->enabled)
        return ANSWERS_NONE;
    VkPhysicalDeviceProperties properties;
    instance->next.GetPhysicalDeviceProperties(physical, &properties);
    const char *reason = NULL;
    if (recorder_is_below(below))
        reason = "Fossilize is below this layer and must record originals; see 'spvcache doctor'";
    else if (drivers_recognizes_shaders(&properties, instance->program_is_known))
        reason = "this driver knows some shaders by their hash";
    else if (!features_enable_cache_control(scratch, instance, physical, info))
        reason = "the driver cannot be asked which pipelines it has";
    else
        return drivers_is_mesa(&properties) ? ANSWERS_TRUE : ANSWERS_UNTESTED;
    trace_log(&instance->trace, "shaders are left as they are: %s", reason);
    return ANSWERS_NONE;
}

static void prepare_to_count(Scratch *scratch, Device *device, VkPhysicalDevice physical,
                             VkDeviceCreateInfo *info)
{
    if (device->answers != ANSWERS_TRUE)
        return;
    VkPhysicalDeviceProperties properties;
    device->instance->next.GetPhysicalDeviceProperties(physical, &properties);
    device->has_feedback = drivers_feedback_shows_compiles(&properties) &&
                           features_enable_feedback(scratch, device->instance, physical, info);
    device->has_slow_misses = drivers_uses_database();
}

/* Only Mesa is known to keep the feature out of its cache keys. Whoever lists or dumps shaders
 * needs their code. */
static bool prepare_identifiers(Scratch *scratch, const Device *device, VkPhysicalDevice physical,
                                VkDeviceCreateInfo *info)
{
    const Instance *instance = device->instance;
    if (device->answers == ANSWERS_NONE || instance->selection.is_chosen || instance->trace.dump)
        return false;
    return features_have_identifiers(info) ||
           (device->answers == ANSWERS_TRUE &&
            features_enable_identifiers(scratch, instance, physical, info));
}

static VkResult create_device_below(Device *device, const VkLayerDeviceLink *below,
                                    VkPhysicalDevice physical, VkDeviceCreateInfo info,
                                    const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const Instance *instance = device->instance;
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice");
    Scratch scratch = {0};
    device->answers = prepare_to_ask(&scratch, instance, physical, below, &info);
    prepare_to_count(&scratch, device, physical, &info);
    if (prepare_identifiers(&scratch, device, physical, &info))
        identifier_file_open(&device->identifiers, instance->client, instance->cache_folder);
    VkResult result =
        create ? create(physical, &info, allocator, handle) : VK_ERROR_INITIALIZATION_FAILED;
    scratch_release(&scratch);
    if (result != VK_SUCCESS)
        return result;
    device->handle = *handle;
#define LOAD(type, name) device->next.name = (type)device->get_address(*handle, "vk" #name);
#define LOAD_RECORDED(name, ...) LOAD(PFN_vk##name, name)
    NEXT_DEVICE_FUNCTIONS(LOAD)
    CREATING_FUNCTIONS(LOAD_RECORDED)
    DESTROYING_FUNCTIONS(LOAD_RECORDED)
#undef LOAD_RECORDED
#undef LOAD
    if (state_add_device(device))
        return VK_SUCCESS;
    device->next.DestroyDevice(*handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

VkResult lifetime_create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    Instance *instance = state_instance(physical);
    VkLayerDeviceCreateInfo *link =
        find_link_info(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    if (!instance || !link)
        return VK_ERROR_INITIALIZATION_FAILED;
    Device *device = calloc(1, sizeof *device);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    device->instance = instance;
    device->trace = &instance->trace;
    device->get_address = below->pfnNextGetDeviceProcAddr;
    VkPhysicalDeviceProperties gpu;
    instance->next.GetPhysicalDeviceProperties(physical, &gpu);
    device->is_mesa = drivers_is_mesa(&gpu);
    VkResult result = create_device_below(device, below, physical, *info, allocator, handle);
    if (result != VK_SUCCESS) {
        identifier_file_close(&device->identifiers);
        free(device);
    } else if (instance->records) {
        recorder_open(&device->recorder, instance->launch.spool, instance->description, info, &gpu);
    }
    return result;
}

void lifetime_destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    Device *device = state_remove_device(handle);
    if (!device)
        return;
    registry_destroy(&device->deferred, deferred_free);
    registry_destroy(&device->modules, free);
    recorder_close(&device->recorder);
    identifier_file_close(&device->identifiers);
    device->next.DestroyDevice(handle, allocator);
    free(device);
}
