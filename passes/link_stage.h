/* What a job does for one stage of a pipeline, around its passes. link.h runs those jobs. */
#ifndef SPVCACHE_PASSES_LINK_STAGE_H
#define SPVCACHE_PASSES_LINK_STAGE_H

#include "passes/varyings.h"

typedef struct StageLink {
    const Slots *next; /* the next stage's inputs; NULL if all outputs are to stay */
    bool has_previous; /* so that inputs may go */
    bool is_mesh;
    bool feeds_rasterizer;
    /* These are set by the job. */
    Slots inputs;  /* as they end up */
    Slots outputs; /* as they were */
    bool has_run;  /* which it has not in a module that can only be stripped */
    bool may_gain_more;
} StageLink;

/* Before the passes, which then remove what fed them: takes out the writes that nothing reads. */
void link_drop_writes(Module *m, StageLink *link);

/* After the passes: takes out the inputs and outputs that nothing needs. */
void link_drop_variables(Module *m, StageLink *link);

#endif
