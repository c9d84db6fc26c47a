/* Version 2 of the interface between the loader and a layer, from the loader's side. */
#include "tests/support/mock/loader.h"

#include <dlfcn.h>

PFN_vkVoidFunction app_function(const App *app, const char *name)
{
    return app->layer.pfnGetDeviceProcAddr(app->device, name);
}

/* Here and for devices, a structure of the same type that is not the link comes first. */
static void create_instance(App *app)
{
    VkLayerInstanceLink next = {.pfnNextGetInstanceProcAddr = driver_instance_function};
    VkLayerInstanceCreateInfo link = {VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO,
                                      .function = VK_LAYER_LINK_INFO, .u.pLayerInfo = &next};
    VkLayerInstanceCreateInfo other = {VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, &link,
                                       .function = VK_LOADER_DATA_CALLBACK};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pNext = &other};
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)app->layer.pfnGetInstanceProcAddr(NULL, "vkCreateInstance");
    require(create && create(&info, NULL, &app->instance) == VK_SUCCESS);
}

VkResult app_create_device(const App *app, const void *features, VkDevice *device)
{
    VkLayerDeviceLink next = {NULL, driver_instance_function, driver_device_function};
    VkLayerDeviceCreateInfo link = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, features,
                                    VK_LAYER_LINK_INFO, .u.pLayerInfo = &next};
    VkLayerDeviceCreateInfo other = {VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, &link,
                                     .function = VK_LOADER_DATA_CALLBACK};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .pNext = &other};
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)app->layer.pfnGetInstanceProcAddr(app->instance, "vkCreateDevice");
    return create(driver_physical_device(app->instance), &info, NULL, device);
}

App app_start(const char *layer_path, const void *features)
{
    /* A loader newer than the layer offers a higher version. */
    App app = {.library = dlopen(layer_path, RTLD_NOW | RTLD_LOCAL),
               .layer = {LAYER_NEGOTIATE_INTERFACE_STRUCT, .loaderLayerInterfaceVersion = 3}};
    require(app.library);
    PFN_vkNegotiateLoaderLayerInterfaceVersion negotiate =
        (PFN_vkNegotiateLoaderLayerInterfaceVersion)dlsym(app.library,
                                                          "vkNegotiateLoaderLayerInterfaceVersion");
    require(negotiate && negotiate(&app.layer) == VK_SUCCESS);
    require(app.layer.loaderLayerInterfaceVersion == 2);
    create_instance(&app);
    require(app_create_device(&app, features, &app.device) == VK_SUCCESS);
    return app;
}

void app_end(App *app)
{
    VK(app, DestroyDevice)(app->device, NULL);
    PFN_vkDestroyInstance destroy = (PFN_vkDestroyInstance)app->layer.pfnGetInstanceProcAddr(
        app->instance, "vkDestroyInstance");
    destroy(app->instance, NULL);
    require(dlclose(app->library) == 0);
    *app = (App){0};
}
