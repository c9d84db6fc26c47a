/* What both spvcache-replay and its parent know of Mesa. */
#ifndef SPVCACHE_REPLAY_MESA_H
#define SPVCACHE_REPLAY_MESA_H

#include "replay/outcome.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MESA_DATABASE_FOLDER "/mesa_shader_cache_db"
#define MESA_FILES_FOLDER "/mesa_shader_cache"
#define MESA_LIMIT_VARIABLE "MESA_SHADER_CACHE_MAX_SIZE"
#define MESA_OLD_LIMIT_VARIABLE "MESA_GLSL_CACHE_MAX_SIZE"

/* Such a driver writes its cache when its instance is destroyed, and keeps nothing for the next. */
static inline bool mesa_is_driver(const ReplayDriver *driver)
{
    return strncmp(driver->driver_info, "Mesa ", strlen("Mesa ")) == 0;
}

/* In bytes, from the two variables' values, or NULL. Any unit but K and M means G. */
static inline uint64_t mesa_cache_limit(const char *text, const char *old_text)
{
    text = text ? text : old_text;
    char *unit = NULL;
    uint64_t number = text ? strtoull(text, &unit, 10) : 0;
    if (number == 0)
        return UINT64_C(1) << 30;
    return number << (*unit == 'K' || *unit == 'k' ? 10 : *unit == 'M' || *unit == 'm' ? 20 : 30);
}

#endif
