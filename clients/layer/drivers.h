/* What is known about particular drivers. */
#ifndef SPVCACHE_LAYER_DRIVERS_H
#define SPVCACHE_LAYER_DRIVERS_H

#include "recording/newer.h"

#include <stdbool.h>

/* Such a driver compiles whenever it says that it would have to, also with its cache turned off. */
bool drivers_is_mesa(const VkPhysicalDeviceProperties *device);

/* Whether some driver treats shaders of this program specially, and knows them by their hash. */
bool drivers_knows_program(const VkApplicationInfo *application);

/* Whether changed bytes would lose such a treatment here. */
bool drivers_recognizes_shaders(const VkPhysicalDeviceProperties *device, bool program_is_known);

/* As feedback.h describes. */
bool drivers_feedback_shows_compiles(const VkPhysicalDeviceProperties *device);

/* Whether this process has Mesa's database cache, in which a miss takes about a millisecond. */
bool drivers_uses_database(void);

#endif
