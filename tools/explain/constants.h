/* A module's specialization constants, and what a job makes of each. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_CONSTANTS_H
#define SPVCACHE_TOOLS_EXPLAIN_CONSTANTS_H

#include "passes/optimize.h"
#include "tools/explain/view.h"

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
