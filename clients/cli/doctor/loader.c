/* This runs in a child that exits at once, so it unloads and destroys nothing. */
#include "clients/cli/doctor/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

/* Neither the layer nor a driver is to leave a file behind. */
static void enable_layer_quietly(void)
{
    static const char *const writers[] = {"SPVCACHE_LOG", "SPVCACHE_DUMP", "SPVCACHE_TALLY",
                                          "SPVCACHE_JOURNAL"};
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++)
        unsetenv(writers[i]);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("SPVCACHE", "1", 1);
    unsetenv("SPVCACHE_DISABLE"); /* has a finding of its own */
}

static int conclude(LoaderVerdict verdict, const char *details)
{
    printf("\n%s\n", details);
    return (int)verdict;
}

int loader_try(const char *library)
{
    enable_layer_quietly();
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    PFN_vkCreateInstance create =
        loader ? (PFN_vkCreateInstance)dlsym(loader, "vkCreateInstance") : NULL;
    if (!create)
        return conclude(LOADER_ABSENT, dlerror());

    VkInstance instance = VK_NULL_HANDLE;
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkResult result = create(&info, NULL, &instance);
    if (result == VK_SUCCESS && dlopen(library, RTLD_LAZY | RTLD_NOLOAD))
        return LOADER_LOADED;
    void *layer = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!layer || !dlsym(layer, "vkNegotiateLoaderLayerInterfaceVersion"))
        return conclude(LOADER_UNLOADABLE, dlerror());
    printf("\nvkCreateInstance gave %d\n", result);
    return result == VK_ERROR_INCOMPATIBLE_DRIVER ? LOADER_NO_DRIVER : LOADER_PASSED_OVER;
}
