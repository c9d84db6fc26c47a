/* A module's specialization constants, and what a job makes of each. */
#ifndef SPVCACHE_CLI_EXPLAIN_CONSTANTS_H
#define SPVCACHE_CLI_EXPLAIN_CONSTANTS_H

#include "clients/cli/explain/view.h"
#include "passes/optimize.h"

typedef struct Constant {
    uint32_t id;
    uint32_t place;   /* in the module */
    const char *name; /* the view's, or "" */
    Label type;
    Label initial;
    Label frozen_at; /* empty if it can still be specialized */
} Constant;

typedef struct Constants {
    Constant *items; /* by id; the caller frees them */
    size_t count;
} Constants;

/* The view must be readable. */
Constants constants_list(const View *view, const OptimizeOptions *applied);

#endif
