/* One module of `spvcache verify`, run against its optimized form or another file. */
#ifndef SPVCACHE_TOOLS_VERIFY_TRIAL_H
#define SPVCACHE_TOOLS_VERIFY_TRIAL_H

#include "tools/batch/task.h"
#include "tools/verify/verify.h"

typedef struct TrialSettings {
    OptimizerSettings optimizer;
    uint64_t seed;
    unsigned timeout_ms; /* of one run; 0 for the default */
    bool side_by_side;   /* as in VerifyOptions */
} TrialSettings;

/* What a thread keeps from one trial to the next. Starts as zeros. */
typedef struct TrialThread {
    const TrialSettings *settings;
    Task task;
    Verifier *verifier;
} TrialThread;

/* The strings are owned, and NULL for none. */
typedef struct Trial {
    VerifyVerdict verdict; /* the worst among the entry points */
    char *reason;
    char *warning;
    bool wrote_nothing;
} Trial;

/* The job's output, if it has one, is the module to compare with. */
Trial trial_run(TrialThread *thread, const TrialSettings *settings, const Job *job);

void trial_release(Trial *trial);
void trial_release_thread(void *thread);

#endif
