/* All that `explain` has found, for people or as JSON, on standard output. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_REPORT_H
#define SPVCACHE_TOOLS_EXPLAIN_REPORT_H

#include "tools/batch/report.h"
#include "tools/explain/cached.h"
#include "tools/explain/constants.h"
#include "tools/explain/opcodes.h"
#include "tools/explain/profile.h"

typedef struct Explanation {
    const char *file;
    Outcome outcome;
    Cached cached;
    const Profile *profile;
    OpcodeCounts *before;
    OpcodeCounts *after;
    SpecConstants constants;
    OptimizeOptions applied; /* all zero unless the module was optimized */
} Explanation;

void explanation_print_text(const Explanation *explanation);
void explanation_print_json(const Explanation *explanation);

#endif
