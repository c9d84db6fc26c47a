/* `spvcache run`: starts a program with the layer on, and records the launch. */
#ifndef SPVCACHE_TOOLS_RUN_RUN_H
#define SPVCACHE_TOOLS_RUN_RUN_H

#include <stdbool.h>

typedef struct RunSettings {
    const char *app; /* or NULL */
    bool precompile;
    bool report;
    bool json;
} RunSettings;

/* `program` ends in NULL. This process ends as the program does. */
_Noreturn void run_launch(const RunSettings *run, char *const *program);

#endif
