/* The code that the driver is given for a run. */
#ifndef SPVCACHE_TOOLS_VERIFY_SHADERS_H
#define SPVCACHE_TOOLS_VERIFY_SHADERS_H

#include "tools/verify/plan.h"
#include "tools/verify/words.h"

/* The module itself; for a vertex shader, with decorations that capture the plan's outputs. */
VerifyModule shaders_prepare(const Reflection *module, const Plan *plan);

typedef enum Contraction {
    CONTRACTION_AS_WRITTEN,
    CONTRACTION_FORBIDDEN, /* in every float operation */
    CONTRACTION_DEFAULT,   /* as if no operation had a decoration about it */
} Contraction;

/* The module, with other rules on fusing and regrouping its float operations. */
VerifyModule shaders_set_contraction(const Reflection *module, Contraction contraction);

/* A vertex shader, named "main", that hands the plan's attributes on to a fragment shader. */
VerifyModule shaders_passthrough(Arena *arena, const Plan *plan);

#endif
