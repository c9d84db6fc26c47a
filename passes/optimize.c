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
#include "passes/specialize.h"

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

/* An optimizer that has loaded one module and then does nothing more. */
struct PreparedModule {
    Optimizer *holder;
    size_t size;
    char code[];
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

static void start_job(Optimizer *optimizer, size_t size)
{
    if (optimizer->last_size > LARGE_MODULE_BYTES) {
        arena_free(&optimizer->arena);
        arena_free(&optimizer->temp);
    }
    arena_reset(&optimizer->arena);
    arena_reset(&optimizer->temp);
    optimizer->last_size = size;
}

static void load(Optimizer *optimizer, const void *code, size_t size, bool check_thoroughly)
{
    Module *m = &optimizer->module;
    start_job(optimizer, size);
    module_read(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    Fault fault = check_thoroughly ? check_everything(m) : check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
}

static void transform(Optimizer *optimizer, const OptimizeOptions *options, const Plan *plan,
                      OptimizeResult *result)
{
    Module *m = &optimizer->module;
    bool had_debug_information = m->features & FEATURE_NON_SEMANTIC;
    if (had_debug_information && (options->flags & OPTIMIZE_KEEP_DEBUG))
        failure_raise(&optimizer->failure, FAILURE_UNSUPPORTED,
                      "it has NonSemantic debug information, which is to be kept");
    specialize(m, options);

    optimizer->running = "preparation";
    List per_sample = sample_shading_find(m);
    pipeline_run(m, plan, &optimizer->running);
    optimizer->running = "the final check";
    sample_shading_restore(m, per_sample);
    legalize(m);
    Fault fault = check_structure(m);
    if (fault.what)
        failure_raise(&optimizer->failure, FAILURE_INTERNAL, "%s", fault.what);
    Binary binary = module_write(m, plan_compacts_ids(plan) ? WRITE_COMPACT_IDS : WRITE_SOURCE_IDS);

    result->status = OPTIMIZE_OPTIMIZED;
    result->code = binary.words;
    result->size = binary.count * sizeof *binary.words;
    if (had_debug_information)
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

/* `result` comes in holding the input. `prepared`, if not NULL, is that input already loaded. */
static void run_job(Optimizer *optimizer, const Module *prepared, const OptimizeOptions *options,
                    OptimizeResult *result)
{
    Plan plan;
    if (!plan_parse(&plan, options, result->reason))
        return;
    optimizer->running = NULL;
    if (setjmp(optimizer->failure.jump)) {
        report_failure(optimizer, result);
        return;
    }
    if (prepared) {
        start_job(optimizer, result->size);
        module_copy(&optimizer->module, prepared, &optimizer->arena, &optimizer->temp);
    } else {
        load(optimizer, result->code, result->size, plan.check_each_pass);
    }
    transform(optimizer, options, &plan, result);
}

void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result)
{
    *result = (OptimizeResult){.status = OPTIMIZE_INVALID, .code = code, .size = size};
    run_job(optimizer, NULL, options, result);
}

void optimize_prepared(Optimizer *optimizer, const PreparedModule *prepared,
                       const OptimizeOptions *options, OptimizeResult *result)
{
    *result = (OptimizeResult){
        .status = OPTIMIZE_INVALID, .code = prepared->code, .size = prepared->size};
    run_job(optimizer, &prepared->holder->module, options, result);
}

static bool try_load(Optimizer *optimizer, const void *code, size_t size)
{
    if (setjmp(optimizer->failure.jump))
        return false;
    load(optimizer, code, size, false);
    return true;
}

PreparedModule *prepared_module_create(const void *code, size_t size)
{
    PreparedModule *prepared = size <= MAX_MODULE_BYTES ? malloc(sizeof *prepared + size) : NULL;
    if (!prepared)
        return NULL;
    prepared->holder = optimizer_create();
    prepared->size = size;
    if (!prepared->holder || !try_load(prepared->holder, code, size)) {
        prepared_module_destroy(prepared);
        return NULL;
    }
    memcpy(prepared->code, code, size);
    arena_free(&prepared->holder->temp);
    return prepared;
}

void prepared_module_destroy(PreparedModule *prepared)
{
    if (prepared)
        optimizer_destroy(prepared->holder);
    free(prepared);
}
