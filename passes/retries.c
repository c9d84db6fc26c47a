#include "passes/retries.h"

#include <stdio.h>

#include "passes/attempt.h"
#include "passes/call_graph.h"

/* Jobs take the input's finer rules on trust, so a failed pass may be the input's fault. */
static bool input_is_invalid(Optimizer *optimizer, const OptimizeResult *result)
{
    if (setjmp(optimizer->failure.jump))
        return optimizer->failure.reason == REASON_INVALID;
    optimizer_load(optimizer, result->code, result->size, true, false);
    call_graph_build(&optimizer->input);
    return false;
}

static bool is_our_fault(Reason reason)
{
    return reason == REASON_OPTIMIZER_FAULT || reason == REASON_OUT_OF_MEMORY;
}

static void set_reason(OptimizeResult *result, Reason reason)
{
    result->status = reason == REASON_INVALID ? OPTIMIZE_INVALID : OPTIMIZE_UNCHANGED;
    result->fallback = is_our_fault(reason);
    result->reason = reason;
}

static void report_failure(Optimizer *optimizer, OptimizeResult *result)
{
    const Failure *failure = &optimizer->failure;
    Reason reason = failure->reason;
    result->refused_bytes = failure->refused_bytes;
    if (optimizer->running && (reason == REASON_INVALID || is_our_fault(reason))) {
        snprintf(result->detail, sizeof result->detail, "%s failed: %s", optimizer->running,
                 failure->message);
        if (reason == REASON_OUT_OF_MEMORY || !input_is_invalid(optimizer, result)) {
            set_reason(result, reason == REASON_INVALID ? REASON_OPTIMIZER_FAULT : reason);
            return;
        }
    }
    set_reason(result, failure->reason);
    snprintf(result->detail, sizeof result->detail, "%s", failure->message);
}

/* What a job does unless it has failed that way. */
typedef struct Attempt {
    bool may_link;
    bool may_separate;
} Attempt;

/* Prepared code holds what the values rule out, and the second stage may not find all of that. It
 * is no reason to refuse a variant, neither for its size nor for a value that it uses. */
static bool may_be_due_to_two_stages(const Optimizer *optimizer)
{
    Reason reason = optimizer->failure.reason;
    return optimizer->is_linking &&
           (reason == REASON_TOO_LARGE || (reason == REASON_INVALID && !optimizer->running));
}

/* False if there is a simpler way to try. */
static bool try_job(Optimizer *optimizer, const Optimizer *prepared, const OptimizeOptions *options,
                    Trace *trace, Attempt *attempt, OptimizeResult *result)
{
    Plan plan;
    if (!plan_parse(&plan, options, result->detail)) {
        set_reason(result, REASON_INVALID);
        return true;
    }
    plan.may_link = attempt->may_link;
    plan.may_separate = attempt->may_separate;
    plan.trace = trace;
    if (trace)
        trace->step_count = 0;
    optimizer->running = NULL;
    optimizer->is_linking = optimizer->is_separating = false;
    optimizer->failure.refused_bytes = 0;
    if (!setjmp(optimizer->failure.jump))
        run_attempt(optimizer, prepared, options, &plan, result);
    else if (may_be_due_to_two_stages(optimizer))
        return attempt->may_link = false;
    else if (optimizer->is_separating && optimizer->failure.reason == REASON_INVALID)
        return attempt->may_separate = false;
    else
        report_failure(optimizer, result);
    return true;
}

void run_with_retries(Optimizer *optimizer, const Optimizer *prepared,
                      const OptimizeOptions *options, Trace *trace, OptimizeResult *result)
{
    Attempt attempt = {true, true};
    while (!try_job(optimizer, prepared, options, trace, &attempt, result))
        ;
}
