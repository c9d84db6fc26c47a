#include "clients/layer/state.h"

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

bool state_add_instance(Instance *instance)
{
    return registry_add(&instances, &instance->entry, key_of(instance->handle)) != NULL;
}

bool state_add_device(Device *device)
{
    return registry_add(&devices, &device->entry, key_of(device->handle)) != NULL;
}

Instance *state_remove_instance(VkInstance handle)
{
    return handle ? registry_remove(&instances, key_of(handle)) : NULL;
}

Device *state_remove_device(VkDevice handle)
{
    return handle ? registry_remove(&devices, key_of(handle)) : NULL;
}
