/* Hands pipelines to child processes, the earliest needed first, and notes what becomes of each. */
#ifndef SPVCACHE_TOOLS_PRECOMPILE_PASS_H
#define SPVCACHE_TOOLS_PRECOMPILE_PASS_H

#include "tools/precompile/result.h"
#include "tools/precompile/worker.h"

/* The pipelines of one source. */
typedef struct Work {
    PipelineSource *source;
    WorkerOptions options;
    unsigned jobs;
    uint8_t *states;        /* a PipelineState for each use */
    Result *result;         /* gains the reasons and the skips */
    StructureName *unknown; /* where the source names what keeps it from giving an object */

    uint64_t compiled;     /* so far, with those that the driver cannot be asked about */
    ReplayOutcome failure; /* the latest that left a pipeline to do */
    Worker *checker;       /* a child that has compiled, and waits for pass_check */

    void *owner;
    void (*on_step)(void *owner); /* one more pipeline has been dealt with */
    void (*on_skip)(void *owner);
    void (*on_driver)(void *owner, ObjectId device, const ReplayDriver *driver);
    bool (*must_stop)(void *owner); /* asked several times a second */
} Work;

size_t work_count(const Work *work, PipelineState state);
void work_change_all(Work *work, PipelineState from, PipelineState to);

/*
 * These deal with each pipeline that is to do, or unchecked. It stays so if the pass is stopped or
 * no child can work. They are false if they were stopped. A pass_compile that was not must be
 * followed by pass_check; else no child is left.
 */
bool pass_compile(Work *work);
bool pass_check(Work *work);

#endif
