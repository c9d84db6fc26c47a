/* What the user asks of the optimizer, before it is matched to a module. */
#ifndef SPVCACHE_TOOLS_COMMON_OPTIMIZER_SETTINGS_H
#define SPVCACHE_TOOLS_COMMON_OPTIMIZER_SETTINGS_H

#include "tools/common/spec.h"

typedef struct OptimizerSettings {
    char *passes;
    char *skip;
    const char *entry;
    SpecSettings spec;
    bool freeze;
    bool strip_debug;
    bool keep_debug;
    bool for_driver;
    bool for_size;
} OptimizerSettings;

/* `values` are those of --spec in the module at hand. */
OptimizeOptions optimizer_settings_apply(const OptimizerSettings *settings,
                                         const SpecValues *values);

/* True if they do more than choose a variant with --spec and --entry. */
bool optimizer_settings_steer(const OptimizerSettings *settings);

#endif
