/* `spvcache bisect --run`: finds the shader behind a fault that only an application shows. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_BISECT_RUN_H
#define SPVCACHE_TOOLS_BISECT_RUN_BISECT_RUN_H

#include <stdbool.h>

typedef struct BisectRunSettings {
    char *const *program; /* ends in NULL */
    const char *out_dir;
    unsigned timeout_ms; /* for each round, or 0 */
    bool asks;           /* the user gives each verdict, and not the exit status */
    bool json;
} BisectRunSettings;

/* True if the shaders were found and their files written. */
bool bisect_run(const BisectRunSettings *settings);

#endif
