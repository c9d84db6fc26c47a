#include "clients/layer/drivers.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086 };

/* Mesa 26's Intel driver mends one shader of this game: game_was in anv_shader_compile.c. */
#define MENDED_ON_INTEL "HorizonForbiddenWest"

static bool is_radv(const VkPhysicalDeviceProperties *device)
{
    return strstr(device->deviceName, "RADV") != NULL;
}

bool drivers_is_mesa(const VkPhysicalDeviceProperties *device)
{
    return is_radv(device) || strstr(device->deviceName, "NVK") ||
           device->vendorID == VENDOR_INTEL || device->vendorID == VK_VENDOR_ID_MESA;
}

bool drivers_feedback_shows_compiles(const VkPhysicalDeviceProperties *device)
{
    return is_radv(device);
}

/* Mesa's version and variables decide which cache it uses, and it maps the index of that one. */
bool drivers_uses_database(void)
{
    FILE *mappings = fopen("/proc/self/maps", "re");
    if (!mappings)
        return false;
    char *line = NULL;
    size_t size = 0;
    bool found = false;
    while (!found && getline(&line, &size, mappings) > 0)
        found = strstr(line, "/mesa_shader_cache_db/index") != NULL;
    free(line);
    fclose(mappings);
    return found;
}

bool drivers_knows_program(const VkApplicationInfo *application)
{
    const char *name = application ? application->pApplicationName : NULL;
    return strstr(program_invocation_name, MENDED_ON_INTEL) ||
           (name && strstr(name, MENDED_ON_INTEL));
}

/* AMD's own driver tunes the shaders of dozens of games by hash: its shader_profiles. */
bool drivers_recognizes_shaders(const VkPhysicalDeviceProperties *device, bool program_is_known)
{
    return (device->vendorID == VENDOR_AMD && !is_radv(device)) ||
           (device->vendorID == VENDOR_INTEL && program_is_known);
}
