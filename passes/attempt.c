#include "passes/attempt.h"

#include <stdio.h>

#include "ir/debug.h"
#include "ir/raw_strip.h"
#include "passes/specialize.h"
#include "passes/variant_job.h"

static bool strips_debug(const OptimizeOptions *options, const Plan *plan)
{
    return (plan->strips_debug || plan_chooses(plan, PASS_STRIP_DEBUG)) &&
           !(options->flags & OPTIMIZE_KEEP_DEBUG);
}

static bool may_drop_debug_sets(const OptimizeOptions *options, const Plan *plan)
{
    return strips_debug(options, plan) ||
           (options->flags & (OPTIMIZE_DROP_DEBUG_SETS | OPTIMIZE_DROP_NON_SEMANTIC));
}

#define SET_WOULD_BE_LOST "optimizing would lose the instructions of %.80s"

/* What a set such as ClspvReflection says is unknown, so no pass may run. Stripping needs none. */
static void keep_other_set(Optimizer *optimizer, const char *set, const OptimizeOptions *options,
                           const Plan *plan, OptimizeResult *result)
{
    Failure *failure = &optimizer->failure;
    if (!strips_debug(options, plan) || plan_chooses(plan, PASS_LEGALIZE_HLSL) ||
        is_variant(options) || (options->entry && *options->entry))
        failure_raise(failure, REASON_EXTENSION, SET_WOULD_BE_LOST, set);
    size_t size = result->size;
    void *code = memcpy(arena_alloc(&optimizer->arena, size), result->code, size);
    StripResult stripped = raw_strip_debug(code, &size, grammar_knows_op);
    if (stripped == STRIP_NO_MEMORY)
        failure_raise(failure, REASON_OUT_OF_MEMORY, "out of memory");
    if (stripped == STRIP_STILL_USED)
        failure_raise(failure, REASON_DEBUG_INFO, "%.80s uses NonSemantic debug information", set);
    *result = (OptimizeResult){OPTIMIZE_OPTIMIZED, .code = code, .size = size};
    snprintf(result->detail, sizeof result->detail, "only stripped: " SET_WOULD_BE_LOST, set);
}

/* Fails the job if the module has debug information and is therefore to stay as it is. */
static void refuse_debug_info(Optimizer *optimizer, const Module *m, const OptimizeOptions *options)
{
    if (m->features & FEATURE_NON_SEMANTIC)
        failure_raise(&optimizer->failure, REASON_DEBUG_INFO,
                      "it has NonSemantic debug information of an unknown form, which is to be "
                      "kept unless --strip-debug is given");
    if (has_debug_info(m) && (options->flags & (OPTIMIZE_KEEP_DEBUG | OPTIMIZE_FOR_DRIVER)))
        failure_raise(&optimizer->failure, REASON_DEBUG_INFO,
                      "it has NonSemantic debug information, which is to be kept as it is");
}

/* The input is no answer if a part of it was to be left out. Linking leaves out inputs, and
 * the stage before then loses their outputs. */
static Binary smaller_of_both(Binary output, const OptimizeOptions *options, const Plan *plan,
                              const OptimizeResult *input)
{
    if (output.count * sizeof *output.words <= input->size || is_variant(options) ||
        (options->entry && *options->entry) || strips_debug(options, plan) || plan->link)
        return output;
    return (Binary){memcpy(output.words, input->code, input->size),
                    input->size / sizeof *output.words};
}

/* Not inlined, so that none of its variables live in the frame that a failure jumps back to. */
__attribute__((noinline)) void run_attempt(Optimizer *optimizer, const Optimizer *prepared,
                                           const OptimizeOptions *options, Plan *plan,
                                           OptimizeResult *result)
{
    plan->drops_debug_info = may_drop_debug_sets(options, plan);
    const Optimizer *loaded = prepared ? prepared : optimizer;
    if (prepared) {
        optimizer_start_job(optimizer, result->size);
    } else {
        /* HLSL may break the finer rules until it has been legalized. */
        bool is_strict = plan->check_each_pass && !plan_chooses(plan, PASS_LEGALIZE_HLSL);
        optimizer_load(optimizer, result->code, result->size, is_strict, plan->may_separate);
        trace_report(plan->trace, TRACE_READ, 0, &optimizer->input);
    }
    if (loaded->input.other_set && !(options->flags & OPTIMIZE_DROP_NON_SEMANTIC)) {
        keep_other_set(optimizer, loaded->input.other_set, options, plan, result);
        return;
    }
    if (!plan->drops_debug_info)
        refuse_debug_info(optimizer, &loaded->input, options);
    const SpecValue *ignored = NULL; /* the first value that the module has no use for */
    Binary binary;
    if (is_variant(options)) {
        binary = make_variant(optimizer, loaded, options, plan, &ignored);
    } else {
        specialize(&optimizer->input, options);
        if (plan->drops_debug_info)
            optimizer->input.sites = NULL;
        binary =
            optimizer_transform(optimizer, &optimizer->input, optimizer->per_sample, plan, NULL);
    }
    if (plan->for_size)
        binary = smaller_of_both(binary, options, plan, result);
    result->status = OPTIMIZE_OPTIMIZED;
    result->code = binary.words;
    result->size = binary.count * sizeof *binary.words;
    if (ignored)
        snprintf(result->detail, sizeof result->detail,
                 "ignored a value for id %u, which the module lacks", ignored->id);
}
