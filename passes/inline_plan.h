/* Which functions get inlined, within the growth budget. */
#ifndef SPVCACHE_PASSES_INLINE_PLAN_H
#define SPVCACHE_PASSES_INLINE_PLAN_H

#include "passes/call_graph.h"

typedef struct Inlinee {
    bool wanted;       /* and it has at most one return, at its very end */
    bool leaves_oddly; /* by a kill or the like, which a continue construct may not hold */
} Inlinee;

/* Decides for each function, indexed like Module.functions, and readies callers and callees. */
Inlinee *plan_inlining(const Job *job, const CallGraph *graph);

#endif
