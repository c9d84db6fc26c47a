/* One job from bytes to bytes, and what its caller is told when it fails. */
#include "passes/optimize.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/check.h"
#include "ir/debug_read.h"
#include "ir/debug_write.h"
#include "ir/raw_strip.h"
#include "ir/read.h"
#include "ir/write.h"
#include "passes/call_graph.h"
#include "passes/canonical_ids.h"
#include "passes/frozen_values.h"
#include "passes/legalize.h"
#include "passes/link_stage.h"
#include "passes/pipeline.h"
#include "passes/prepare.h"
#include "passes/sample_shading.h"
#include "passes/specialize.h"
#include "passes/variant.h"

/* After a module larger than this, memory goes back to the system instead of being kept. */
enum { LARGE_MODULE_BYTES = 8 << 20 };

struct Optimizer {
    Failure failure;
    Arena arena;
    Arena temp;
    Module input;
    List per_sample; /* of the input; see sample_shading.h */
    Module variant;
    Arena draft; /* these two are for variant_link() */
    Arena home;
    bool is_linking;
    bool is_separating;  /* the input's debug information from its code */
    const char *running; /* the pass at work; NULL until the input has been accepted */
    size_t last_size;
};

/* An optimizer that has loaded one module and then does nothing more. */
struct PreparedModule {
    Optimizer *holder;
    FunctionCache *functions;
    size_t size;
    char code[];
};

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

static void free_arenas(Optimizer *optimizer)
{
    arena_free(&optimizer->arena);
    arena_free(&optimizer->temp);
    arena_free(&optimizer->draft);
    arena_free(&optimizer->home);
}

void optimizer_destroy(Optimizer *optimizer)
{
    if (!optimizer)
        return;
    free_arenas(optimizer);
    free(optimizer);
}

void optimizer_lend_arenas(Optimizer *optimizer, Arena **arena, Arena **temp)
{
    *arena = &optimizer->arena;
    *temp = &optimizer->temp;
}

static void start_job(Optimizer *optimizer, size_t size)
{
    if (optimizer->last_size > LARGE_MODULE_BYTES)
        free_arenas(optimizer);
    arena_reset(&optimizer->arena);
    arena_reset(&optimizer->temp);
    optimizer->last_size = size;
}

static void load(Optimizer *optimizer, const void *code, size_t size, bool check_thoroughly,
                 bool may_separate)
{
    Module *m = &optimizer->input;
    start_job(optimizer, size);
    optimizer->is_separating = may_separate && debug_info_is_imported(code, size);
    if (optimizer->is_separating)
        module_read_with_debug_info(m, &optimizer->arena, &optimizer->temp, code, size);
    else
        module_read(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    Fault fault = check_thoroughly ? check_everything(m) : check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    optimizer->per_sample = sample_shading_find(m);
    optimizer->is_separating = false;
}

/* `copied_ids` is as for debug_info_restore(). */
static Binary transform(Optimizer *optimizer, Module *m, List per_sample, const Plan *plan,
                        const Id *copied_ids)
{
    optimizer->running = "preparation";
    if (plan->link)
        link_drop_writes(m, plan->link);
    pipeline_run(m, plan, &optimizer->running);
    optimizer->running = "the final check";
    sample_shading_restore(m, per_sample);
    if (plan->link)
        link_drop_variables(m, plan->link);
    legalize(m);
    Fault fault = check_structure(m);
    if (fault.what)
        failure_raise(&optimizer->failure, REASON_OPTIMIZER_FAULT, "%s", fault.what);
    if (has_debug_info(m) && !plan->drops_debug_info)
        debug_info_restore(m, copied_ids);
    PassId numbering = plan_numbering(plan);
    if (numbering == PASS_CANONICAL_IDS)
        return write_with_canonical_ids(m);
    return module_write(m, numbering == PASS_COMPACT_IDS ? WRITE_COMPACT_IDS : WRITE_SOURCE_IDS);
}

/* This may change the variant, so it comes after writing. */
static void check_frozen_values(Optimizer *optimizer, const Copy *copy, bool is_folded)
{
    if (!is_folded)
        intern_globals(&(Job){.m = copy->m, .active = PASS_SET(PASS_FOLD_SPEC_CONSTANTS)});
    optimizer->running = NULL; /* what it finds is the caller's fault */
    frozen_values_check(copy);
}

/* Even looking at a module counts as its work, so each job looks through a record of its own. */
static Module view_of(Optimizer *optimizer, const Module *shared)
{
    Module view = *shared;
    view.arena = &optimizer->arena;
    view.temp = &optimizer->temp;
    view.work_left = ARENA_ARRAY(view.arena, int64_t, 1);
    *view.work_left = *shared->work_left;
    return view;
}

/* Cold or prepared, a variant is made this one way, and so has the same bytes. `ignored` gets what
 * specialize() returns. */
static Binary make_variant(Optimizer *optimizer, const PreparedModule *prepared,
                           const OptimizeOptions *options, Plan *plan, const SpecValue **ignored)
{
    const Optimizer *loaded = prepared ? prepared->holder : optimizer;
    Module source = view_of(optimizer, &loaded->input);
    Copy copy = copy_start(&optimizer->variant, &source, &optimizer->arena, &optimizer->temp);
    *ignored = specialize(&optimizer->variant, options);
    optimizer->running = "specialization";
    Linker linker = {prepared ? prepared->functions : NULL, &optimizer->draft, &optimizer->home,
                     &optimizer->running, 0};
    bool prunes = variant_prunes(plan);
    optimizer->is_linking = plan->may_link && variant_can_link(&source, plan);
    if (optimizer->is_linking)
        variant_link(&linker, &copy, plan);
    else
        variant_build(&copy, prunes);
    List per_sample = {0};
    for (uint32_t i = 0; i < loaded->per_sample.count; i++)
        list_push(&optimizer->arena, &per_sample, copy.ids[loaded->per_sample.items[i]]);
    Binary binary = transform(optimizer, &optimizer->variant, per_sample, plan, copy.ids);
    /* A job that was stopped halfway still has its dead code. */
    if (!plan->trace || plan->trace->step_limit >= TRACE_ALL_STEPS)
        check_frozen_values(optimizer, &copy, prunes);
    return binary;
}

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

static bool is_variant(const OptimizeOptions *options)
{
    return options->spec_count || (options->flags & OPTIMIZE_FREEZE);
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

/* Jobs take the input's finer rules on trust, so a failed pass may be the input's fault. */
static bool input_is_invalid(Optimizer *optimizer, const OptimizeResult *result)
{
    if (setjmp(optimizer->failure.jump))
        return optimizer->failure.reason == REASON_INVALID;
    load(optimizer, result->code, result->size, true, false);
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
__attribute__((noinline)) static void run_plan(Optimizer *optimizer, const PreparedModule *prepared,
                                               const OptimizeOptions *options, Plan *plan,
                                               OptimizeResult *result)
{
    const Optimizer *loaded = prepared ? prepared->holder : optimizer;
    if (prepared) {
        start_job(optimizer, result->size);
    } else {
        /* HLSL may break the finer rules until it has been legalized. */
        bool is_strict = plan->check_each_pass && !plan_chooses(plan, PASS_LEGALIZE_HLSL);
        load(optimizer, result->code, result->size, is_strict, plan->may_separate);
        trace_report(plan->trace, TRACE_READ, 0, &optimizer->input);
    }
    if (loaded->input.other_set && !(options->flags & OPTIMIZE_DROP_NON_SEMANTIC)) {
        keep_other_set(optimizer, loaded->input.other_set, options, plan, result);
        return;
    }
    plan->drops_debug_info = may_drop_debug_sets(options, plan);
    if (!plan->drops_debug_info)
        refuse_debug_info(optimizer, &loaded->input, options);
    const SpecValue *ignored = NULL; /* the first value that the module has no use for */
    Binary binary;
    if (is_variant(options)) {
        binary = make_variant(optimizer, prepared, options, plan, &ignored);
    } else {
        specialize(&optimizer->input, options);
        if (plan->drops_debug_info)
            optimizer->input.sites = NULL;
        binary = transform(optimizer, &optimizer->input, optimizer->per_sample, plan, NULL);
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

/* What a job does unless it has failed that way. */
typedef struct Attempt {
    bool may_link;
    bool may_separate;
} Attempt;

/* False if there is a simpler way to try. Prepared functions hold code that the values rule out,
 * and that is no reason to refuse a variant. */
static bool try_job(Optimizer *optimizer, const PreparedModule *prepared,
                    const OptimizeOptions *options, Trace *trace, Attempt *attempt,
                    OptimizeResult *result)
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
        run_plan(optimizer, prepared, options, &plan, result);
    else if (optimizer->is_linking && optimizer->failure.reason == REASON_TOO_LARGE)
        return attempt->may_link = false;
    else if (optimizer->is_separating && optimizer->failure.reason == REASON_INVALID)
        return attempt->may_separate = false;
    else
        report_failure(optimizer, result);
    return true;
}

/* `result` comes in holding the input. */
static void run_once(Optimizer *optimizer, const PreparedModule *prepared,
                     const OptimizeOptions *options, Trace *trace, OptimizeResult *result)
{
    Attempt attempt = {true, true};
    while (!try_job(optimizer, prepared, options, trace, &attempt, result))
        ;
}

static bool has_calls(const OptimizeResult *input)
{
    FOR_RAW_INSTS (inst, raw_module(input->code, input->size))
        if (inst.op == SpvOpFunctionCall)
            return true;
    return false;
}

/* What would fold away in the copies of a function is known only once they are made. So for size, a
 * module is optimized both with every call inlined and without, and the smaller wins. */
static void run_job(Optimizer *optimizer, const PreparedModule *prepared,
                    const OptimizeOptions *options, Trace *trace, OptimizeResult *result)
{
    if (!(options->flags & OPTIMIZE_FOR_SIZE) || !has_calls(result)) {
        run_once(optimizer, prepared, options, trace, result);
        return;
    }
    OptimizeOptions inlining = *options;
    inlining.flags |= OPTIMIZE_INLINE_ALL;
    OptimizeResult inlined = *result, kept = *result;
    /* The size of debug information must not decide about the code. */
    bool has_debug = debug_info_is_imported(result->code, result->size);
    OptimizeOptions trial = *options;
    trial.flags |= OPTIMIZE_INLINE_ALL | (has_debug ? OPTIMIZE_DROP_DEBUG_SETS : 0);
    run_once(optimizer, prepared, &trial, NULL, &inlined);
    trial.flags = options->flags | (has_debug ? OPTIMIZE_DROP_DEBUG_SETS : 0);
    run_once(optimizer, prepared, &trial, NULL, &kept);
    bool inlines =
        inlined.status == OPTIMIZE_OPTIMIZED && !kept.fallback && inlined.size < kept.size;
    if (inlines || trace || has_debug)
        run_once(optimizer, prepared, inlines ? &inlining : options, trace, result);
    else
        *result = kept;
}

void optimize(Optimizer *optimizer, const void *code, size_t size, const OptimizeOptions *options,
              OptimizeResult *result)
{
    *result = (OptimizeResult){.code = code, .size = size};
    run_job(optimizer, NULL, options, NULL, result);
}

void optimize_traced(Optimizer *optimizer, const void *code, size_t size,
                     const OptimizeOptions *options, Trace *trace, OptimizeResult *result)
{
    *result = (OptimizeResult){.code = code, .size = size};
    run_job(optimizer, NULL, options, trace, result);
}

void optimize_prepared(Optimizer *optimizer, const PreparedModule *prepared,
                       const OptimizeOptions *options, OptimizeResult *result)
{
    *result = (OptimizeResult){.code = prepared->code, .size = prepared->size};
    run_job(optimizer, is_variant(options) ? prepared : NULL, options, NULL, result);
}

/* No pass runs, so it takes modules that are not on the allow-list too. */
__attribute__((noinline)) static void check_defaults(Optimizer *optimizer, const void *code,
                                                     size_t size)
{
    Module *m = &optimizer->input;
    start_job(optimizer, size);
    module_read_unreviewed(m, &optimizer->arena, &optimizer->temp, code, size);
    prepare_module(m);
    if (check_structure(m).what)
        return;
    Copy copy = copy_start(&optimizer->variant, m, &optimizer->arena, &optimizer->temp);
    specialize(&optimizer->variant, &(OptimizeOptions){.flags = OPTIMIZE_FREEZE});
    variant_build(&copy, false);
    check_frozen_values(optimizer, &copy, false);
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

static bool try_load(Optimizer *optimizer, const void *code, size_t size)
{
    optimizer->arena.is_for_keeping = true;
    if (setjmp(optimizer->failure.jump))
        return false;
    load(optimizer, code, size, false, true);
    return true;
}

PreparedModule *prepared_module_create(const void *code, size_t size)
{
    PreparedModule *prepared = size <= MAX_MODULE_BYTES ? malloc(sizeof *prepared + size) : NULL;
    if (!prepared)
        return NULL;
    *prepared = (PreparedModule){.holder = optimizer_create(), .size = size};
    if (prepared->holder && try_load(prepared->holder, memcpy(prepared->code, code, size), size))
        prepared->functions = function_cache_create(&prepared->holder->input);
    if (!prepared->functions) {
        prepared_module_destroy(prepared);
        return NULL;
    }
    arena_free(&prepared->holder->temp);
    return prepared;
}

void prepared_module_destroy(PreparedModule *prepared)
{
    if (!prepared)
        return;
    function_cache_destroy(prepared->functions);
    optimizer_destroy(prepared->holder);
    free(prepared);
}
