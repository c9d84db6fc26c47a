/* `spvcache bisect IN -- TEST`: finds the pass behind a fault in one module. */
#ifndef SPVCACHE_TOOLS_BISECT_BISECT_H
#define SPVCACHE_TOOLS_BISECT_BISECT_H

#include "tools/common/optimizer_settings.h"

typedef struct BisectSettings {
    const char *file;
    char *const *test;   /* ends in NULL, and may be empty */
    const char *out_dir; /* or NULL */
    unsigned timeout_ms; /* for one test, or 0 */
    bool json;
    OptimizerSettings optimizer;
} BisectSettings;

typedef enum BisectOutcome { BISECT_FOUND, BISECT_FAILED, BISECT_NEEDS_TEST } BisectOutcome;

/* Prints what it finds, or complains. */
BisectOutcome bisect_module(const BisectSettings *settings);

#endif
