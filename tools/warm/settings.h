/* What the user asks of `spvcache warm`. */
#ifndef SPVCACHE_TOOLS_WARM_SETTINGS_H
#define SPVCACHE_TOOLS_WARM_SETTINGS_H

#include "tools/common/optimizer_settings.h"

typedef struct WarmSettings {
    const char *const *inputs; /* paths, or with `steam` the ids of applications */
    size_t input_count;
    OptimizerSettings optimizer;
    unsigned jobs; /* 0 leaves the choice to the command */
    bool steam;
    bool json;
    bool progress_json;
} WarmSettings;

#endif
