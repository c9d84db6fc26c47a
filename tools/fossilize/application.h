/* The device on which an archive's pipelines are compiled. */
#ifndef SPVCACHE_TOOLS_FOSSILIZE_APPLICATION_H
#define SPVCACHE_TOOLS_FOSSILIZE_APPLICATION_H

#include "tools/fossilize/structure.h"

#include <vulkan/vulkan_core.h>

typedef struct FozApplication {
    VkInstanceCreateInfo instance;
    VkDeviceCreateInfo device;
} FozApplication;

/* `entry` is the JSON of an application's entry, or an empty object if the archives have none. */
bool foz_read_application(FozReader *reader, cJSON *entry, FozApplication *application);

#endif
