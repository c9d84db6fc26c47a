/* The options of a job, read and checked. */
#ifndef SPVCACHE_PASSES_PLAN_H
#define SPVCACHE_PASSES_PLAN_H

#include "passes/carried.h"
#include "passes/options.h"
#include "passes/trace.h"

enum { MOST_CHOSEN_PASSES = 128, DEFAULT_LOAD_THRESHOLD = 900000 };

typedef struct ChosenPass {
    PassId id;
    uint32_t load_threshold;
    uint32_t member_limit;
    Binding binding;
} ChosenPass;

typedef struct Plan {
    ChosenPass chosen[MOST_CHOSEN_PASSES]; /* none means the default pipeline */
    uint32_t chosen_count;
    PassSet skipped;
    bool for_driver;
    bool for_size;    /* never with chosen passes */
    bool keeps_calls; /* whose copies would be larger */
    bool strips_debug;
    bool check_each_pass;
    uint32_t preserved;     /* OPTIMIZE_PRESERVE_* bits */
    struct StageLink *link; /* NULL unless the module is one stage of several */
    bool may_separate;      /* debug information from the code; false on a second try */
    bool drops_debug_info;  /* of the NonSemantic kind */
    /* For the runs that make one variant; see variant.h. */
    bool may_link; /* false on a second try, after that met a limit */
    VariantStage stage;
    bool caller_removes_dead_code;
    Carried *carried; /* which the run brings up to date; or NULL */
    Trace *trace;     /* NULL in an ordinary job */
} Plan;

/* False, with the reason in `error`, if the options are wrong. */
bool plan_parse(Plan *plan, const OptimizeOptions *options, char error[OPTIMIZE_REASON_SIZE]);

/* The pass that numbers the ids when the module is written; PASS_COUNT if they keep theirs. */
PassId plan_numbering(const Plan *plan);

/* Whether `--passes` names it, and `--skip` does not. */
bool plan_chooses(const Plan *plan, PassId id);

#endif
