/* What would fold away in the copies of a function is known only once they are made. So for size, a
 * module is optimized both with every call inlined and without, and the smaller wins. */
#include "passes/for_size.h"

#include <stdlib.h>

#include "ir/debug_read.h"
#include "ir/raw.h"
#include "passes/retries.h"

static bool has_calls(const OptimizeResult *input)
{
    FOR_RAW_INSTS (inst, raw_module(input->code, input->size))
        if (inst.op == SpvOpFunctionCall)
            return true;
    return false;
}

/* Moves the output to where the next job leaves it alone. False without memory. */
static bool save_output(Optimizer *optimizer, OptimizeResult *result)
{
    free(optimizer->saved_output);
    optimizer->saved_output = malloc(result->size);
    if (optimizer->saved_output)
        result->code = memcpy(optimizer->saved_output, result->code, result->size);
    return optimizer->saved_output;
}

void run_smallest(Optimizer *optimizer, const Optimizer *prepared, const OptimizeOptions *options,
                  Trace *trace, OptimizeResult *result)
{
    if (!(options->flags & OPTIMIZE_FOR_SIZE) || !has_calls(result)) {
        run_with_retries(optimizer, prepared, options, trace, result);
        return;
    }
    /* The size of debug information must not decide about the code. */
    bool has_debug = debug_info_is_imported(result->code, result->size);
    OptimizeOptions keeping = *options;
    keeping.flags |= has_debug ? OPTIMIZE_DROP_DEBUG_SETS : 0;
    OptimizeOptions inlining = keeping;
    inlining.flags |= OPTIMIZE_INLINE_ALL;

    OptimizeResult inlined = *result, kept = *result;
    run_with_retries(optimizer, prepared, &inlining, NULL, &inlined);
    bool is_saved = inlined.status == OPTIMIZE_OPTIMIZED && save_output(optimizer, &inlined);
    run_with_retries(optimizer, prepared, &keeping, NULL, &kept);
    bool inlines =
        inlined.status == OPTIMIZE_OPTIMIZED && !kept.fallback && inlined.size < kept.size;
    if (trace || has_debug || (inlines && !is_saved)) {
        OptimizeOptions winner = *options;
        winner.flags |= inlines ? OPTIMIZE_INLINE_ALL : 0;
        run_with_retries(optimizer, prepared, &winner, trace, result);
    } else {
        *result = inlines ? inlined : kept;
    }
}
