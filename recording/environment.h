/*
 * The driver environment: what decides, besides Vulkan's arguments, which driver a process gets,
 * under which keys that driver keeps its work, and where. It names paths and libraries, so it must
 * never be exported or imported.
 *
 * Its bytes are NAME=VALUE strings, each with its terminator. A name is a variable's, or one of the
 * facts below. Launches that are alike give the same bytes.
 */
#ifndef SPVCACHE_RECORDING_ENVIRONMENT_H
#define SPVCACHE_RECORDING_ENVIRONMENT_H

#include "base/bytes.h"

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

enum { ENVIRONMENT_MAX_SIZE = 65536 };

#define FACT_BITS ".bits"
#define FACT_NAME ".name"   /* the program as Mesa knows it: under Wine, the .exe */
#define FACT_IMAGE ".image" /* the executable file's name: under Wine, Wine's own */
#define FACT_GPU ".gpu"     /* VENDOR:DEVICE, in hexadecimal */
#define FACT_GPU_NAME ".gpu_name"
#define FACT_UUID ".uuid"       /* pipelineCacheUUID, in hexadecimal */
#define FACT_FILE ".file"       /* one for each driver and file of settings: "STATE PATH" */
#define FACT_FLATPAK ".flatpak" /* the application in which the game ran */
#define FACT_LOST ".lost"       /* a variable that was too long to keep */

/* A folder that only Steam's container has. */
#define STEAM_CONTAINER_MARK "/run/pressure-vessel"

/*
 * Steam's container replaces the search paths with its own, so `spvcache run` saves the host's in
 * variables with this prefix.
 */
#define ENVIRONMENT_HOST_PREFIX "SPVCACHE_HOST_"
extern const char *const environment_search_paths[]; /* ends with NULL */

/* Whether NAME=VALUE sets one of those. */
bool environment_is_search_path(const char *entry);

/*
 * Describes this process, which has made a device on `gpu`; that may be NULL. It takes some tens of
 * system calls and writes no file. Returns the size.
 */
size_t environment_capture(const VkPhysicalDeviceProperties *gpu, char bytes[ENVIRONMENT_MAX_SIZE]);

/* Whether NAME=VALUE is among the variables that are kept. No other can carry a secret out. */
bool environment_keeps(const char *entry);

/* The entry after `entry`, or the first one after NULL; NULL at the end. Any bytes will do. */
const char *environment_next(BorrowedBytes environment, const char *entry);

/* The first value of that name, or NULL. */
const char *environment_get(BorrowedBytes environment, const char *name);

/* Whether the file that a FACT_FILE describes is still as it was. */
bool environment_file_is_unchanged(const char *fact);

#endif
