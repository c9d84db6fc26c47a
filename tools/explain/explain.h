/* What `spvcache explain` does. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_EXPLAIN_H
#define SPVCACHE_TOOLS_EXPLAIN_EXPLAIN_H

#include "tools/common/optimizer_settings.h"

typedef struct ExplainSettings {
    const char *input;
    OptimizerSettings optimizer;
    bool dot; /* at most one of these two */
    bool json;
} ExplainSettings;

/* Complains and returns false if the input is malformed or cannot be drawn. */
bool explain_run(const ExplainSettings *settings);

#endif
