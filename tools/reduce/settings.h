/* What a reduction is asked to do. */
#ifndef SPVCACHE_TOOLS_REDUCE_SETTINGS_H
#define SPVCACHE_TOOLS_REDUCE_SETTINGS_H

#include "tools/reduce/engine/engine.h"

typedef struct ReduceSettings {
    const char *input;
    const char *output;
    char *const *test;   /* its command line */
    unsigned timeout_ms; /* of one test; 0 to go by the input's time */
    ReduceOptions engine;
    bool validate; /* each candidate, before it is tested */
    bool json;

    /* What only spirv-reduce's command line can ask for. */
    char *const *validator_arguments; /* as in Validator; the input must then pass them */
    bool stops_at_invalid;            /* with `validate`: an invalid candidate is an error */
    const char *copy_prefix;          /* each tested module is kept under this and a number */
} ReduceSettings;

#endif
