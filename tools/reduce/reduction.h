/* One reduction as the command runs it: the engine, joined to the test, spirv-val and OUT. */
#ifndef SPVCACHE_TOOLS_REDUCE_REDUCTION_H
#define SPVCACHE_TOOLS_REDUCE_REDUCTION_H

#include "cli/options/options.h"
#include "tools/common/progress.h"
#include "tools/fault_test/fault_test.h"
#include "tools/reduce/reduce.h"
#include "tools/reduce/validator.h"
#include "tools/reduce/verdicts.h"

/* What spirv-reduce's command line can ask for besides. All zero for `spvcache reduce`. */
typedef struct ReductionExtras {
    char *const *validator_arguments; /* as in Validator; the input must then pass them */
    bool stops_at_invalid;            /* with `validate`: an invalid candidate is an error */
    const char *copy_prefix;          /* each tested module is kept under this and a number */
} ReductionExtras;

typedef struct Reduction {
    const Options *options;
    ReductionExtras extras;
    uint64_t copies;
    Input input;
    Input best;
    FaultTest *test;
    Validator validator;
    bool validating;       /* each candidate, before it is tested */
    bool output_is_stream; /* so it can take only the last case */
    Verdicts answers;      /* the test's, for a second pass */
    uint64_t invalid;
    ReduceResult result;
    Progress progress;
} Reduction;

ReduceOptions reduction_options(const Options *options);

/* For an input that shows the fault. Complains and returns false if it could not go to the end. */
bool reduction_run(Reduction *reduction);

void reduction_release(Reduction *reduction);

#endif
