#include "clients/layer/dependencies.h"

#include "clients/layer/record.h"

#define DEFINE_CREATE(name, Info, Handle, kind)                                                    \
    VkResult dependencies_##name(VkDevice handle, const Info *info,                                \
                                 const VkAllocationCallbacks *allocator, Handle *created)          \
    {                                                                                              \
        Device *device = state_device(handle);                                                     \
        VkResult result = device->next.name(handle, info, allocator, created);                     \
        if (result == VK_SUCCESS)                                                                  \
            record_dependency(device, kind, info, REGISTRY_KEY(*created));                         \
        return result;                                                                             \
    }

#define DEFINE_DESTROY(name, Handle, kind)                                                         \
    void dependencies_##name(VkDevice handle, Handle object,                                       \
                             const VkAllocationCallbacks *allocator)                               \
    {                                                                                              \
        Device *device = state_device(handle);                                                     \
        recorder_remove_handle(&device->recorder, kind, REGISTRY_KEY(object));                     \
        device->next.name(handle, object, allocator);                                              \
    }

CREATING_FUNCTIONS(DEFINE_CREATE)
DESTROYING_FUNCTIONS(DEFINE_DESTROY)
