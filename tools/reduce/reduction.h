/* One reduction as the command runs it: the engine, joined to the test, spirv-val and OUT. */
#ifndef SPVCACHE_TOOLS_REDUCE_REDUCTION_H
#define SPVCACHE_TOOLS_REDUCE_REDUCTION_H

#include "tools/common/progress.h"
#include "tools/fault_test/fault_test.h"
#include "tools/reduce/engine/verdicts.h"
#include "tools/reduce/settings.h"
#include "tools/reduce/validator.h"

typedef struct Reduction {
    const ReduceSettings *settings;
    uint64_t copies;
    Input input;
    Input best;
    FaultTest test;
    Validator validator;
    bool validating;       /* each candidate, before it is tested */
    bool output_is_stream; /* so it can take only the last case */
    Verdicts answers;      /* the test's, so that it sees no candidate twice */
    uint64_t invalid;
    ReduceResult result;
    Progress progress;
} Reduction;

/* For an input that shows the fault. Complains and returns false if it could not go to the end. */
bool reduction_run(Reduction *reduction);

#endif
