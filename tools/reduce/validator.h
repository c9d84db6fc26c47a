/* spirv-val, under the strictest rules that accept a given module. */
#ifndef SPVCACHE_TOOLS_REDUCE_VALIDATOR_H
#define SPVCACHE_TOOLS_REDUCE_VALIDATOR_H

#include "tools/common/input.h"
#include "tools/fault_test/runner.h"

typedef enum Validity {
    VALIDITY_INVALID,
    VALIDITY_VALID,
    VALIDITY_ERROR, /* spirv-val did not start; the user has been told why */
} Validity;

/* Needs an open workspace. */
typedef struct Validator {
    char *path;             /* NULL if spirv-val is not installed; the owner frees it */
    char *const *arguments; /* its whole command line, if the rules are given; else NULL */
    unsigned minor_version; /* of the module's SPIR-V */
    unsigned rules;         /* 0 for the strictest */
    RunTail rejection;      /* of the last module that was checked alone */
} Validator;

/* Starts with the strictest rules for that well-formed module's version, and runs nothing yet. */
Validator validator_for(const Input *module, char *const *arguments);

/* Loosens the rules until the module passes. */
Validity validator_choose_rules(Validator *validator, const Input *module);

Validity validator_check(Validator *validator, const Input *module);

/* A run that succeeded means a valid module. False as for VALIDITY_ERROR. */
bool validator_run(const Validator *validator, Run *runs, size_t count, RunTail *tail);

#endif
