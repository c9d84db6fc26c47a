/* A Vulkan instance as a game made it, and the GPU that is chosen in it. */
#ifndef SPVCACHE_REPLAY_GPU_H
#define SPVCACHE_REPLAY_GPU_H

#include "recording/newer.h"
#include "replay/outcome.h"

#include <stdbool.h>

/* Those of a structure that the driver does not know stay zero. */
typedef struct GpuProperties {
    VkPhysicalDeviceProperties2 core;
    VkPhysicalDeviceIDProperties ids;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkPhysicalDeviceSubgroupSizeControlProperties subgroup_sizes;
    VkPhysicalDeviceFloatControlsProperties floats;
    VkPhysicalDeviceMultiviewProperties multiview;
    VkPhysicalDeviceGraphicsPipelineLibraryPropertiesEXT libraries;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_tracing;
} GpuProperties;

typedef struct Extensions {
    VkExtensionProperties *items;
    uint32_t count;
} Extensions;

typedef struct Gpu {
    PFN_vkGetInstanceProcAddr get_address;
    VkInstance instance;
    Extensions instance_extensions; /* that are enabled */
    uint32_t api_version;           /* the lower of the application's and the GPU's */
    VkPhysicalDevice physical;
    Extensions extensions; /* that it offers */
    GpuProperties properties;
    PFN_vkGetPhysicalDeviceFormatProperties get_format_properties;
} Gpu;

#define GPU_FUNCTION(gpu, name) ((PFN_##name)(gpu)->get_address((gpu)->instance, #name))

/* Of `game`, only the application and the extensions are used. Gives up if there is no GPU. */
void gpu_open(Gpu *gpu, const VkInstanceCreateInfo *game, bool enables_all,
              const ReplayGpu *wanted);
bool gpu_is_model(const GpuProperties *properties, const ReplayGpu *wanted);

void gpu_close(Gpu *gpu);

ReplayDriver gpu_driver(const Gpu *gpu);

bool names_have(const char *const *names, uint32_t count, const char *name);

#endif
