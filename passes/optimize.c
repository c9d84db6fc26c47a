/* One job from bytes to bytes, and what its caller is told when it fails. */
#include "passes/optimize.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/check.h"
#include "ir/read.h"
#include "ir/write.h"
#include "passes/legalize.h"
#include "passes/pipeline.h"
#include "passes/prepare.h"
#include "passes/sample_shading.h"

/* After a module larger than this, memory goes back to the system instead of being kept. */
enum { LARGE_MODULE_BYTES = 8 << 20 };

struct Optimizer {
    Failure failure;
    Arena arena;
    Arena temp;
    Module module;
    const char *running; /* the pass at work; NULL until the input has been accepted */
    size_t last_size;
};

Optimizer *optimizer_create(void)
{
    Optimizer *optimizer = calloc(1, sizeof *optimizer);
    if (optimizer)
        optimizer->arena.failure = optimizer->temp.failure = &optimizer->failure;
    return optimizer;
}

void optimizer_destroy(Optimizer *optimizer)
{
    if (!optimizer)
        return;
    arena_free(&optimizer->arena);
    arena_free(&optimizer->temp);
    free(optimizer);
}

static Module *load(Optimizer *optimizer, const void *code, size_t size, bool check_thoroughly)
{
    if (optimizer->last_size > LARGE_MODULE_BYTES) {
        arena_free(&optimizer->arena);
        arena_free(&optimizer->temp);
    }
    arena_reset(&optimizer->arena);
    arena_reset(&optimizer->temp);
    optimizer->last_size = size;

    Module *m = &optimizer->module;
    module_read(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    Fault fault = check_thoroughly ? check_everything(m) : check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    return m;
}

static void run(Optimizer *optimizer, const Plan *plan, OptimizeResult *result)
{
    Module *m = load(optimizer, result->code, result->size, plan->check_each_pass);
    optimizer->running = "preparation";
    intern_globals(m);
    List per_sample = sample_shading_find(m);
    pipeline_run(m, plan, &optimizer->running);
    sample_shading_restore(m, per_sample);
    legalize(m);

    optimizer->running = "the final check";
    Fault fault = check_structure(m);
    if (fault.what)
        failure_raise(&optimizer->failure, FAILURE_INTERNAL, "%s", fault.what);
    Binary binary = module_write(m, WRITE_SOURCE_IDS);

    result->status = OPTIMIZE_OPTIMIZED;
    result->code = binary.words;
    result->size = binary.count * sizeof *binary.words;
    if (m->features & FEATURE_NON_SEMANTIC)
        strcpy(result->reason, "NonSemantic debug information was stripped");
}

/* Jobs take the input's finer rules on trust, so a failed pass may be the input's fault. */
static bool input_is_invalid(Optimizer *optimizer, const OptimizeResult *result)
{
    if (setjmp(optimizer->failure.jump))
        return optimizer->failure.kind == FAILURE_INVALID;
    load(optimizer, result->code, result->size, true);
    return false;
}

static void report_failure(Optimizer *optimizer, OptimizeResult *result)
{
    const Failure *failure = &optimizer->failure;
    if (optimizer->running && failure->kind != FAILURE_UNSUPPORTED) {
        snprintf(result->reason, sizeof result->reason, "%s failed: %s", optimizer->running,
                 failure->message);
        if (!input_is_invalid(optimizer, result)) {
            result->status = OPTIMIZE_UNCHANGED;
            result->fallback = true;
            return;
        }
    }
    result->status = failure->kind == FAILURE_INVALID ? OPTIMIZE_INVALID : OPTIMIZE_UNCHANGED;
    result->fallback = failure->kind == FAILURE_INTERNAL;
    snprintf(result->reason, sizeof result->reason, "%s", failure->message);
}

void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result)
{
    *result = (OptimizeResult){.status = OPTIMIZE_INVALID, .code = code, .size = size};
    Plan plan;
    if (!plan_parse(&plan, options, result->reason))
        return;
    optimizer->running = NULL;
    if (setjmp(optimizer->failure.jump))
        report_failure(optimizer, result);
    else
        run(optimizer, &plan, result);
}
