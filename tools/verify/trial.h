/* One module of `spvcache verify`, run against its optimized form or another file. */
#ifndef SPVCACHE_TOOLS_VERIFY_TRIAL_H
#define SPVCACHE_TOOLS_VERIFY_TRIAL_H

#include "cli/options/options.h"
#include "tools/batch/batch.h"
#include "tools/verify/verify.h"

/* What a thread keeps from one trial to the next. Starts as zeros. */
typedef struct TrialTools {
    const Options *options;
    Task task;
    Verifier *verifier;
} TrialTools;

/* The strings are owned, and NULL for none. */
typedef struct Trial {
    VerifyVerdict verdict; /* the worst among the entry points */
    char *reason;
    char *warning;
    bool wrote_nothing;
} Trial;

/* The job's output, if it has one, is the module to compare with. */
Trial trial_run(TrialTools *tools, const Options *options, const Job *job);

void trial_release(Trial *trial);
void trial_release_tools(void *tools);

#endif
