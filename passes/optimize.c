/* The entry points, but for those of prepared_module.c. */
#include "passes/optimize.h"

#include <stdio.h>
#include <stdlib.h>

#include "passes/for_size.h"
#include "passes/variant_job.h"

Optimizer *optimizer_create(void)
{
    Optimizer *optimizer = calloc(1, sizeof *optimizer);
    if (!optimizer)
        return NULL;
    optimizer->arena.failure = optimizer->temp.failure = &optimizer->failure;
    optimizer->draft.failure = optimizer->home.failure = &optimizer->failure;
    optimizer->home.is_for_keeping = true;
    return optimizer;
}

void optimizer_destroy(Optimizer *optimizer)
{
    if (!optimizer)
        return;
    optimizer_free_arenas(optimizer);
    free(optimizer->saved_output);
    free(optimizer);
}

void optimizer_lend_arenas(Optimizer *optimizer, Arena **arena, Arena **temp)
{
    *arena = &optimizer->arena;
    *temp = &optimizer->temp;
}

void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result)
{
    *result = (OptimizeResult){.code = code, .size = size};
    run_smallest(optimizer, NULL, options, NULL, result);
}

void optimize_traced(Optimizer *optimizer, const void *code, size_t size,
                     const OptimizeOptions *options, Trace *trace, OptimizeResult *result)
{
    *result = (OptimizeResult){.code = code, .size = size};
    run_smallest(optimizer, NULL, options, trace, result);
}

bool optimize_defaults_allowed(Optimizer *optimizer, const void *code, size_t size,
                               char error[OPTIMIZE_REASON_SIZE])
{
    optimizer->running = "specialization";
    if (setjmp(optimizer->failure.jump)) {
        snprintf(error, OPTIMIZE_REASON_SIZE, "%s", optimizer->failure.message);
        return optimizer->running || optimizer->failure.reason != REASON_INVALID;
    }
    check_defaults(optimizer, code, size);
    return true;
}
