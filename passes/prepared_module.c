/* A module that is read and checked once, for many variants. */
#include <stdlib.h>

#include "ir/read.h"
#include "passes/for_size.h"
#include "passes/optimize.h"
#include "passes/variant_job.h"

/* An optimizer that has loaded one module and then does nothing more. */
struct PreparedModule {
    Optimizer *holder;
    size_t size;
    char code[];
};

static bool try_load(Optimizer *optimizer, const void *code, size_t size)
{
    optimizer->arena.is_for_keeping = true;
    if (setjmp(optimizer->failure.jump))
        return false;
    optimizer_load(optimizer, code, size, false, true);
    optimizer->survey = variant_survey(&optimizer->input);
    return true;
}

PreparedModule *prepared_module_create(const void *code, size_t size)
{
    PreparedModule *prepared = size <= MAX_MODULE_BYTES ? malloc(sizeof *prepared + size) : NULL;
    if (!prepared)
        return NULL;
    Optimizer *holder = optimizer_create();
    *prepared = (PreparedModule){.holder = holder, .size = size};
    if (holder && try_load(holder, memcpy(prepared->code, code, size), size))
        holder->functions = function_cache_create(&holder->input);
    if (!holder || !holder->functions) {
        prepared_module_destroy(prepared);
        return NULL;
    }
    arena_free(&holder->temp);
    return prepared;
}

void prepared_module_destroy(PreparedModule *prepared)
{
    if (!prepared)
        return;
    if (prepared->holder)
        function_cache_destroy(prepared->holder->functions);
    optimizer_destroy(prepared->holder);
    free(prepared);
}

void optimize_prepared(Optimizer *optimizer, const PreparedModule *prepared,
                       const OptimizeOptions *options, OptimizeResult *result)
{
    *result = (OptimizeResult){.code = prepared->code, .size = prepared->size};
    run_smallest(optimizer, is_variant(options) ? prepared->holder : NULL, options, NULL, result);
}
