#include "passes/pipeline.h"

#include "ir/check.h"
#include "passes/pass_info.h"
#include "passes/position.h"

/* What a module may hold, without which a pass has nothing to do. */
typedef enum Need {
    NOTHING = 0,
    FUNCTIONS = 1 << 0, /* more than one */
    BLOCKS = 1 << 1,    /* more than one in a function */
    CONSTRUCTS = 1 << 2,
    LOOPS = 1 << 3,
    PRIVATE_VARIABLES = 1 << 4,
    LOCAL_AGGREGATES = 1 << 5,
    AGGREGATE_LOADS = 1 << 6,
    MEMORY_COPIES = 1 << 7,
    VARIABLES = 1 << 8, /* in a function */
} Need;

/* The passes of one step share a walk. The step only runs if the module may have what it `needs`,
 * and with Change bits in `after`, if one of those has happened since its own passes last ran. */
typedef struct Step {
    PassSet passes;
    Need needs;
    uint32_t after;
} Step;

enum { ALWAYS = 0 };

#define DRIVER_WALK                                                                                \
    (PASS_SET(PASS_PROPAGATE_VALUES) | PASS_SET(PASS_DEAD_BRANCHES) |                              \
     PASS_SET(PASS_COMBINE_CHAINS) | PASS_SET(PASS_FORWARD_STORES))

/* These work on blocks alone and need no scratch table. */
#define ON_BLOCKS                                                                                  \
    (PASS_SET(PASS_CFG_CLEANUP) | PASS_SET(PASS_DISSOLVE_CONSTRUCTS) |                             \
     PASS_SET(PASS_MERGE_BLOCKS) | PASS_SET(PASS_DEAD_BRANCHES) |                                  \
     PASS_SET(PASS_SPLIT_COPY_MEMORY))

// clang-format off
/* For a build, which wants a small module with every call inlined. */
static const Step build_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS), NOTHING, ALWAYS},
    /* Code that specialization made dead goes before any work is spent on it. */
    {PASS_SET(PASS_DEAD_BRANCHES), CONSTRUCTS, ALWAYS},
    {PASS_SET(PASS_CFG_CLEANUP), BLOCKS, ALWAYS},
    {PASS_SET(PASS_INLINE), FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_SPLIT_COPY_MEMORY), MEMORY_COPIES, ALWAYS},
    {PASS_SET(PASS_PRIVATE_TO_LOCAL), PRIVATE_VARIABLES, ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), LOCAL_AGGREGATES, ALWAYS},
    {PASS_SET(PASS_SSA_REWRITE), VARIABLES, ALWAYS},

    /* Most loops can be unrolled as they are, which saves a walk. */
    {PASS_SET(PASS_UNROLL), LOOPS, ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), LOCAL_AGGREGATES, CHANGE_UNROLLED},
    {PASS_SET(PASS_SSA_REWRITE), VARIABLES, CHANGE_SPLIT},
    {WALK, NOTHING, ALWAYS},
    {PASS_SET(PASS_CCP), LOOPS, ALWAYS},

    /* The loops whose bounds, and the arrays whose indices, had to be folded first. */
    {PASS_SET(PASS_UNROLL), LOOPS, CHANGE_UNROLLED | CHANGE_SIMPLIFIED | CHANGE_PHI_CONSTANT},
    {WALK, NOTHING, CHANGE_UNROLLED},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), LOCAL_AGGREGATES, CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {PASS_SET(PASS_SSA_REWRITE), VARIABLES, CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {WALK, NOTHING, CHANGE_SPLIT | CHANGE_PROMOTED},

    {PASS_SET(PASS_COPY_ARRAYS), LOCAL_AGGREGATES, ALWAYS},
    {PASS_SET(PASS_REDUCE_LOAD_SIZE), AGGREGATE_LOADS, ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), CONSTRUCTS, ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), CONSTRUCTS, CHANGE_DISSOLVED},
    {PASS_SET(PASS_MERGE_BLOCKS), BLOCKS, ALWAYS},
    {PASS_SET(PASS_IF_CONVERSION), CONSTRUCTS, ALWAYS},
    {WALK, NOTHING, CHANGE_RESHAPED | CHANGE_BRANCH_FOLDED | CHANGE_PHI_CONSTANT},

    {PASS_SET(PASS_VECTOR_DCE) | PASS_SET(PASS_DEAD_INSERTS), NOTHING,
     CHANGE_PART_TAKEN | CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {PASS_SET(PASS_COMBINE_LANES), NOTHING, CHANGE_LANES_ALIKE},
    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), CONSTRUCTS,
     CHANGE_CONSTRUCT_REMOVED | CHANGE_BRANCH_FOLDED},
    {PASS_SET(PASS_MERGE_BLOCKS), BLOCKS, ALWAYS},
    {PASS_SET(PASS_IF_CONVERSION), NOTHING, ALWAYS}, /* always, for tests/broken */
    {0},
};

/* For size, the steps for a build run between these two lists. Each function is simplified alone
 * first, so that the inliner sees what a copy of it would cost. */
static const Step size_first_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS), FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_CFG_CLEANUP), FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_BY_VALUE), FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), FUNCTIONS | LOCAL_AGGREGATES, ALWAYS},
    {PASS_SET(PASS_SSA_REWRITE), FUNCTIONS, ALWAYS},
    {WALK, FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), FUNCTIONS, ALWAYS},
    {0},
};

static const Step size_last_steps[] = {
    {PASS_SET(PASS_REMOVE_DUPLICATES), NOTHING, ALWAYS},
    {PASS_SET(PASS_HOIST), CONSTRUCTS, ALWAYS},
    {PASS_SET(PASS_MERGE_BLOCKS), BLOCKS, ALWAYS},
    {PASS_SET(PASS_IF_CONVERSION), CONSTRUCTS, ALWAYS},
    {WALK, NOTHING, ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {PASS_SET(PASS_SHORTEN), NOTHING, ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {PASS_SET(PASS_OUTLINE), NOTHING, ALWAYS},
    {PASS_SET(PASS_SHORTEN_CONSTANTS), NOTHING, ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {PASS_SET(PASS_TRIM_NAMES), NOTHING, ALWAYS},
    {0},
};

/*
 * For a driver: what any compiler does first, and so ends in the same GPU code. Algebra and the
 * shape of control flow are left to it. It knows idioms and costs that we do not, and it chooses
 * differently, often worse, once they have been touched.
 */
static const Step driver_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS), NOTHING, ALWAYS},
    {PASS_SET(PASS_DEAD_BRANCHES), CONSTRUCTS, ALWAYS},
    {PASS_SET(PASS_CFG_CLEANUP), BLOCKS, ALWAYS},
    {PASS_SET(PASS_INLINE), FUNCTIONS, ALWAYS},
    {PASS_SET(PASS_PRIVATE_TO_LOCAL), PRIVATE_VARIABLES, ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), LOCAL_AGGREGATES, ALWAYS},
    {PASS_SET(PASS_SSA_REWRITE), VARIABLES, ALWAYS},
    /* Before unrolling, so that no dead code is copied. */
    {DRIVER_WALK, NOTHING, ALWAYS},

    /* Each level of loops that we unroll spares the driver a round of all its passes. */
    {PASS_SET(PASS_UNROLL), LOOPS, ALWAYS},
    {PASS_SET(PASS_UNROLL), LOOPS, CHANGE_UNROLLED},
    {DRIVER_WALK, NOTHING, CHANGE_UNROLLED},
    {PASS_SET(PASS_UNROLL), LOOPS, CHANGE_UNROLLED},
    {PASS_SET(PASS_UNROLL), LOOPS, CHANGE_UNROLLED},
    {DRIVER_WALK, NOTHING, CHANGE_UNROLLED},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), LOCAL_AGGREGATES, CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {PASS_SET(PASS_SSA_REWRITE), VARIABLES, CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {DRIVER_WALK, NOTHING, CHANGE_SPLIT | CHANGE_PROMOTED},

    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {PASS_SET(PASS_DEMOTE_PHIS), NOTHING, ALWAYS},
    {0},
};

/* For a driver, where the stage decides depth. One pipeline may get the original and another our
 * output, and both must round alike, so these only remove what never runs or is never used. */
static const Step position_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS), NOTHING, ALWAYS},
    {PASS_SET(PASS_DEAD_BRANCHES), CONSTRUCTS, ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), NOTHING, ALWAYS},
    {0},
};
// clang-format on

_Static_assert(MOST_CHOSEN_PASSES + 1 < TRACE_ALL_STEPS &&
                   (sizeof size_first_steps + sizeof build_steps + sizeof size_last_steps) /
                               sizeof(Step) +
                           3 <
                       TRACE_ALL_STEPS,
               "a trace has room for every step, with those that end a job");

/* A round number, which lets the compiler update all at once. */
enum { PASS_SLOTS = 8 * sizeof(PassSet) };

typedef struct Runner {
    Job job;
    const Plan *plan;
    const char **running;
    uint32_t needs_met;                 /* Need bits */
    uint32_t changes_since[PASS_SLOTS]; /* Change bits, from the last step that the pass led on */
} Runner;

static void check_after(Module *m)
{
    Fault fault = check_everything(m);
    if (fault.what)
        failure_raise(m->arena->failure, REASON_OPTIMIZER_FAULT, "%s (%s)", fault.what,
                      grammar_op_name(op_of(m, fault.where)));
}

void pipeline_run_pass(Job *job, const PassInfo *pass)
{
    Module *m = job->m;
    ArenaMark mark = m->temp->top;
    if (job->active & ~ON_BLOCKS)
        module_clear_scratch(m);
    if (pass->run_on_module)
        pass->run_on_module(job);
    FOR_FUNCTIONS (function, m) {
        if (pass->run_on_function)
            pass->run_on_function(job, function);
        arena_release(m->temp, mark);
    }
}

static uint32_t needs_met_by_function(const Module *m, const Function *function)
{
    Id first = m->insts[entry_label(function)].next;
    uint32_t needs = op_of(m, first) == SpvOpVariable ? VARIABLES : 0;
    return function->labels.count > 1 ? needs | BLOCKS : needs;
}

static uint32_t needs_met(const Job *job)
{
    const Module *m = job->m;
    uint32_t needs = 0;
    FOR_FUNCTIONS (function, m)
        needs |= needs_met_by_function(m, function);
    if ((needs & BLOCKS) && module_may_have(m, SpvOpLoopMerge))
        needs |= LOOPS | CONSTRUCTS;
    if ((needs & BLOCKS) &&
        (module_may_have(m, SpvOpBranchConditional) || module_may_have(m, SpvOpSwitch)))
        needs |= CONSTRUCTS;
    if ((needs & VARIABLES) && (m->features & FEATURE_LOCAL_AGGREGATES))
        needs |= LOCAL_AGGREGATES;
    return needs | (m->function_count > 1 ? FUNCTIONS : 0) |
           (m->features & FEATURE_PRIVATE_VARIABLES ? PRIVATE_VARIABLES : 0) |
           (module_may_have(m, SpvOpCopyMemory) ? MEMORY_COPIES : 0) |
           (job->loads_no_aggregates ? 0 : AGGREGATE_LOADS);
}

static inline bool has_work(const Runner *runner, const Step *step)
{
    PassSet active = step->passes & ~runner->plan->skipped;
    if ((step->needs & ~runner->needs_met) || !active)
        return false;
    return step->after ? step->after & runner->changes_since[pass_set_first(active)]
                       : active & ~runner->job.done;
}

/* Gives those of the step's passes that may run. */
static PassSet trace_step(Trace *trace, PassSet passes)
{
    if (trace->step_count == trace->step_limit)
        return 0;
    trace->steps[trace->step_count++] = passes;
    return trace->step_count == trace->step_limit ? passes & ~trace->held_back : passes;
}

PassSet pipeline_trace_step(const Plan *plan, PassSet passes)
{
    passes &= ~plan->skipped;
    return plan->trace && passes ? trace_step(plan->trace, passes) : passes;
}

static void spread_changes(uint32_t changes_since[PASS_SLOTS], uint32_t changes)
{
    for (int id = 0; id < PASS_SLOTS; id++)
        changes_since[id] |= changes;
}

static void run_step(Runner *runner, PassSet passes)
{
    Job *job = &runner->job;
    PassSet active = pipeline_trace_step(runner->plan, passes);
    if (!active)
        return;
    const PassInfo *pass = pass_info(pass_set_first(active));
    *runner->running = pass->name;
    /* Every pass needs the intern table, and a walk needs equal constants to have one id. */
    if (!job->m->interned.slots && pass->run_on_module != intern_globals) {
        job->active = (active & WALK) || (active & DRIVER_WALK)
                          ? PASS_SET(PASS_UNIFY_CONSTANTS) & ~runner->plan->skipped
                          : 0;
        intern_globals(job);
    }
    job->active = active;
    job->changes = 0;
    pipeline_run_pass(job, pass);
    job->previous = active;
    runner->changes_since[pass_set_first(active)] = 0;
    if (job->changes)
        spread_changes(runner->changes_since, job->changes);
    runner->needs_met = needs_met(job);
    if (runner->plan->check_each_pass)
        check_after(job->m);
    trace_report(runner->plan->trace, TRACE_PASSES, active, job->m);
}

bool optimizer_pass_is_default(size_t index)
{
    PassSet passes =
        PASS_SET(PASS_DEAD_FUNCTIONS) | PASS_SET(PASS_DEAD_CONSTANTS) | PASS_SET(PASS_COMPACT_IDS);
    for (const Step *step = build_steps; step->passes; step++)
        passes |= step->passes;
    return index < PASS_COUNT && pass_set_has(passes, index);
}

static const Step *steps_for(const Module *m, const Plan *plan)
{
    if (!plan->for_driver)
        return build_steps;
    return computes_position(m) ? position_steps : driver_steps;
}

static void run_steps(Runner *runner, const Step *steps)
{
    for (const Step *step = steps; step->passes; step++)
        if (has_work(runner, step))
            run_step(runner, step->passes);
}

static void run_default_steps(Runner *runner)
{
    runner->job.in_default_pipeline = true;
    Carried fresh = pipeline_fresh_start(runner->job.m);
    Carried *carried = runner->plan->carried ? runner->plan->carried : &fresh;
    runner->job.done = carried->done;
    runner->job.unroll_budget = carried->unroll_budget;
    runner->job.values = carried->values;
    runner->job.dead_code_follows = runner->plan->caller_removes_dead_code ||
                                    !pass_set_has(runner->plan->skipped, PASS_DEAD_CODE);
    runner->job.promotion_follows =
        !pass_set_has(runner->plan->skipped | carried->done, PASS_SSA_REWRITE);
    runner->needs_met = needs_met(&runner->job);
    if (runner->plan->for_size)
        run_steps(runner, size_first_steps);
    run_steps(runner, steps_for(runner->job.m, runner->plan));
    if (runner->plan->for_size)
        run_steps(runner, size_last_steps);
    carried->unroll_budget = runner->job.unroll_budget;
    carried->values = runner->job.values;
    /* Otherwise it has done their work. */
    if (!runner->job.dead_code_follows) {
        run_step(runner, PASS_SET(PASS_DEAD_FUNCTIONS));
        run_step(runner, PASS_SET(PASS_DEAD_CONSTANTS));
    }
}

void pipeline_run(Module *m, const Plan *plan, const char **running)
{
    Runner runner = {.job = {.m = m,
                             .running = running,
                             .for_driver = plan->for_driver,
                             .preserved = plan->preserved,
                             .stage = plan->stage,
                             .for_size = plan->for_size,
                             .keeps_calls = plan->keeps_calls,
                             .unroll_budget = UINT32_MAX,
                             .load_threshold = DEFAULT_LOAD_THRESHOLD},
                     .plan = plan,
                     .running = running};
    m->mistypes_pointers =
        plan_chooses(plan, PASS_LEGALIZE_HLSL) || plan_chooses(plan, PASS_FIX_STORAGE_CLASS);
    trace_report(plan->trace, TRACE_SPECIALIZE, 0, m);
    if (!plan->chosen_count)
        run_default_steps(&runner);
    for (uint32_t i = 0; i < plan->chosen_count; i++) {
        runner.job.load_threshold = plan->chosen[i].load_threshold;
        runner.job.member_limit = plan->chosen[i].member_limit;
        runner.job.binding = plan->chosen[i].binding;
        run_step(&runner, PASS_SET(plan->chosen[i].id));
    }
    if (plan->strips_debug)
        run_step(&runner, PASS_SET(PASS_STRIP_DEBUG));
    /* The steps that finish a job make constants too, even if every pass was skipped. */
    if (!m->interned.slots) {
        runner.job.active = 0;
        intern_globals(&runner.job);
    }
}
