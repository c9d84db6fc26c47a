/* Copies a guilty shader and its results out of the layer's dump. */
#ifndef SPVCACHE_TOOLS_BISECT_RUN_EVIDENCE_H
#define SPVCACHE_TOOLS_BISECT_RUN_EVIDENCE_H

#include "tools/bisect_run/rounds.h"

/* One result that the driver got. */
typedef struct Exhibit {
    char *path;
    char *options; /* that make it from the original, quoted for a shell; empty for the module */
} Exhibit;

typedef struct Evidence {
    char *original;
    Exhibit *results;
    size_t count;
} Evidence;

/* Complains if a file cannot be written. Needs evidence_release either way. */
bool evidence_save(Evidence *evidence, const Rounds *rounds, const Shader *shader,
                   const char *folder);
void evidence_release(Evidence *evidence);

#endif
