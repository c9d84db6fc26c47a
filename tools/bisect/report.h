/* What `bisect` found in one module, in words or in JSON. */
#ifndef SPVCACHE_TOOLS_BISECT_REPORT_H
#define SPVCACHE_TOOLS_BISECT_REPORT_H

#include "tools/bisect/search.h"

typedef enum Finding {
    FINDING_PASS,     /* the fault shows after a pass */
    FINDING_FAILURE,  /* the optimizer fails in a pass */
    FINDING_ORIGINAL, /* the input shows the fault */
    FINDING_ABSENT,   /* the optimized module does not */
    FINDING_UNCHANGED,
} Finding;

typedef struct BisectReport {
    const char *file;
    Finding finding;
    const char *reason; /* of a failure, or why the module is unchanged */
    uint64_t test_runs;
    /* Only if a pass was found. */
    const Culprit *culprit;
    const char *before_path; /* NULL if not written */
    const char *after_path;  /* likewise */
    const char *skip;        /* NULL if none helps */
} BisectReport;

void bisect_report(const BisectReport *report, bool as_json);

#endif
