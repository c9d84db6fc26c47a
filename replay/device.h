/* A Vulkan device as a game made it, trimmed to what this machine has. */
#ifndef SPVCACHE_REPLAY_DEVICE_H
#define SPVCACHE_REPLAY_DEVICE_H

#include "replay/conditions.h"
#include "replay/gpu.h"

typedef struct Device {
    Gpu gpu;
    VkDevice handle;
    PFN_vkGetDeviceProcAddr get_address;
    /* What the GPU has, since games use things that they forgot to enable, and drivers let them.
     * For a device whose extensions are not known, it is what was enabled. */
    Abilities abilities;
    bool can_be_asked; /* whether it has a pipeline */
} Device;

/* NULL if its extension is not enabled. */
#define DEVICE_FUNCTION(device, name) ((PFN_##name)(device)->get_address((device)->handle, #name))

/* Gives up if it cannot be made. */
void device_open(Device *device, const VkInstanceCreateInfo *instance,
                 const VkDeviceCreateInfo *game, const ReplayGpu *wanted, bool is_for_asking);
void device_close(Device *device);

#endif
