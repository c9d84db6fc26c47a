/* Which passes run, and in what order. */
#ifndef SPVCACHE_PASSES_PIPELINE_H
#define SPVCACHE_PASSES_PIPELINE_H

#include "passes/pass.h"
#include "passes/trace.h"

enum { MOST_CHOSEN_PASSES = 128 };

/* At most one of the two ways to run is set. */
typedef struct PassInfo {
    const char *name;
    uint32_t bit;
    FunctionPass *run_on_function;
    ModulePass *run_on_module;
    const char *summary;
} PassInfo;

/* NULL past the last. */
const PassInfo *pass_at(size_t index);

typedef struct ChosenPass {
    uint32_t bit;
    uint32_t load_threshold;
    uint32_t member_limit;
} ChosenPass;

typedef struct Plan {
    ChosenPass chosen[MOST_CHOSEN_PASSES]; /* none means the default pipeline */
    uint32_t chosen_count;
    uint32_t skipped;
    bool for_driver;
    bool strips_debug;
    bool check_each_pass;
    Trace *trace; /* NULL in an ordinary job */
} Plan;

/* False, with the reason in `error`, if the options are wrong. */
bool plan_parse(Plan *plan, const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE]);

/* Whether ids are to be numbered afresh when the module is written. */
bool plan_compacts_ids(const Plan *plan);

/* `*running` names the pass at work, for whoever catches a failure. */
void pipeline_run(Module *m, const Plan *plan, const char **running);

enum { DEFAULT_LOAD_THRESHOLD = 900000 };

#endif
