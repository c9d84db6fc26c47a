#include "passes/pipeline.h"

#include "ir/check.h"
#include "passes/pass_info.h"
#include "passes/position.h"

/* The passes of one step share a walk. With Change bits in `after`, the step only runs if one of
 * those has happened since its own passes last ran. */
typedef struct Step {
    PassSet passes;
    uint32_t after;
} Step;

enum { ALWAYS = 0 };

#define WALK                                                                                       \
    (PASS_SET(PASS_SIMPLIFY) | PASS_SET(PASS_DEAD_BRANCHES) | PASS_SET(PASS_INSERT_EXTRACT) |      \
     PASS_SET(PASS_COMBINE_CHAINS) | PASS_SET(PASS_LOCAL_REDUNDANCY) | PASS_SET(PASS_REDUNDANCY) | \
     PASS_SET(PASS_FORWARD_STORES))
#define DRIVER_WALK                                                                                \
    (PASS_SET(PASS_PROPAGATE_VALUES) | PASS_SET(PASS_DEAD_BRANCHES) |                              \
     PASS_SET(PASS_COMBINE_CHAINS) | PASS_SET(PASS_FORWARD_STORES))

/* These work on blocks alone and need no scratch table. */
#define ON_BLOCKS                                                                                  \
    (PASS_SET(PASS_CFG_CLEANUP) | PASS_SET(PASS_DISSOLVE_CONSTRUCTS) |                             \
     PASS_SET(PASS_MERGE_BLOCKS) | PASS_SET(PASS_IF_CONVERSION) | PASS_SET(PASS_DEAD_BRANCHES) |   \
     PASS_SET(PASS_SPLIT_COPY_MEMORY))

/* Unrolling may add as many instructions as the module has, and these. Past that, a driver unrolls
 * a loop sooner than it reads the copies. */
enum { UNROLL_ALLOWANCE = 512 };

// clang-format off
/* For a build, which wants the smallest module. */
static const Step build_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS), ALWAYS},
    /* Code that specialization made dead goes before any work is spent on it. */
    {PASS_SET(PASS_DEAD_BRANCHES), ALWAYS},
    {PASS_SET(PASS_CFG_CLEANUP), ALWAYS},
    {PASS_SET(PASS_INLINE), ALWAYS},
    {PASS_SET(PASS_SPLIT_COPY_MEMORY), ALWAYS},
    {PASS_SET(PASS_PRIVATE_TO_LOCAL), ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), ALWAYS},
    {PASS_SET(PASS_SSA_REWRITE), ALWAYS},

    /* Most loops can be unrolled as they are, which saves a walk. Each run takes one level. */
    {PASS_SET(PASS_UNROLL), ALWAYS},
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), CHANGE_UNROLLED},
    {PASS_SET(PASS_SSA_REWRITE), CHANGE_SPLIT},
    {WALK, ALWAYS},
    {PASS_SET(PASS_CCP), ALWAYS},

    /* The loops whose bounds, and the arrays whose indices, had to be folded first. */
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED | CHANGE_SIMPLIFIED | CHANGE_PHI_CONSTANT},
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED},
    {WALK, CHANGE_UNROLLED | CHANGE_PHI_CONSTANT},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {PASS_SET(PASS_SSA_REWRITE), CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {WALK, CHANGE_SPLIT | CHANGE_PROMOTED},

    {PASS_SET(PASS_COPY_ARRAYS), ALWAYS},
    {PASS_SET(PASS_REDUCE_LOAD_SIZE), ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), CHANGE_DISSOLVED},
    {PASS_SET(PASS_MERGE_BLOCKS), ALWAYS},
    {PASS_SET(PASS_IF_CONVERSION), ALWAYS},
    {WALK, CHANGE_RESHAPED | CHANGE_DISSOLVED | CHANGE_BRANCH_FOLDED},

    {PASS_SET(PASS_VECTOR_DCE) | PASS_SET(PASS_DEAD_INSERTS), ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), ALWAYS},
    {PASS_SET(PASS_DISSOLVE_CONSTRUCTS), CHANGE_CONSTRUCT_REMOVED | CHANGE_BRANCH_FOLDED},
    {PASS_SET(PASS_MERGE_BLOCKS), ALWAYS},
    {PASS_SET(PASS_IF_CONVERSION), ALWAYS},
    {0},
};

/*
 * For a driver: what any compiler does first, and so ends in the same GPU code. Algebra and the
 * shape of control flow are left to it. It knows idioms and costs that we do not, and it chooses
 * differently, often worse, once they have been touched.
 */
static const Step driver_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS), ALWAYS},
    {PASS_SET(PASS_DEAD_BRANCHES), ALWAYS},
    {PASS_SET(PASS_CFG_CLEANUP), ALWAYS},
    {PASS_SET(PASS_INLINE), ALWAYS},
    {PASS_SET(PASS_PRIVATE_TO_LOCAL), ALWAYS},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), ALWAYS},
    {PASS_SET(PASS_SSA_REWRITE), ALWAYS},
    /* Before unrolling, so that no dead code is copied. */
    {DRIVER_WALK, ALWAYS},

    /* Each level of loops that we unroll spares the driver a round of all its passes. */
    {PASS_SET(PASS_UNROLL), ALWAYS},
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED},
    {DRIVER_WALK, CHANGE_UNROLLED},
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED},
    {PASS_SET(PASS_UNROLL), CHANGE_UNROLLED},
    {DRIVER_WALK, CHANGE_UNROLLED},
    {PASS_SET(PASS_SCALAR_REPLACEMENT), CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {PASS_SET(PASS_SSA_REWRITE), CHANGE_UNROLLED | CHANGE_CONSTANT_INDEX},
    {DRIVER_WALK, CHANGE_SPLIT | CHANGE_PROMOTED},

    {PASS_SET(PASS_DEAD_CODE), ALWAYS},
    {PASS_SET(PASS_DEMOTE_PHIS), ALWAYS},
    {0},
};

/* For a driver, where the stage decides depth. One pipeline may get the original and another our
 * output, and both must round alike, so these only remove what never runs or is never used. */
static const Step position_steps[] = {
    {PASS_SET(PASS_FOLD_SPEC_CONSTANTS), ALWAYS},
    {PASS_SET(PASS_DEAD_BRANCHES), ALWAYS},
    {PASS_SET(PASS_DEAD_CODE), ALWAYS},
    {0},
};
// clang-format on

_Static_assert(MOST_CHOSEN_PASSES + 1 < TRACE_ALL_STEPS &&
                   sizeof build_steps / sizeof *build_steps + 3 < TRACE_ALL_STEPS,
               "a trace has room for every step, with those that end a job");

typedef struct Runner {
    Job job;
    const Plan *plan;
    const char **running;
    uint32_t time;            /* steps run so far */
    uint32_t ran[PASS_COUNT]; /* the time of the last step that the pass led */
    uint32_t changed[32];     /* the last time of each Change, by the number of its bit */
} Runner;

static void check_after(Module *m)
{
    Fault fault = check_everything(m);
    if (fault.what)
        failure_raise(m->arena->failure, REASON_OPTIMIZER_FAULT, "%s (%s)", fault.what,
                      grammar_op_name(op_of(m, fault.where)));
}

static void run_pass(Job *job, const PassInfo *pass)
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

static bool changed_since_last_run(const Runner *runner, PassId pass, uint32_t after)
{
    for (uint32_t bits = after; bits; bits &= bits - 1) {
        uint32_t changed = runner->changed[__builtin_ctz(bits)];
        if (changed && changed >= runner->ran[pass])
            return true;
    }
    return false;
}

/* Gives those of the step's passes that may run. */
static PassSet trace_step(Trace *trace, PassSet passes)
{
    if (trace->step_count == trace->step_limit)
        return 0;
    trace->steps[trace->step_count++] = passes;
    return trace->step_count == trace->step_limit ? passes & ~trace->held_back : passes;
}

static void run_step(Runner *runner, Step step)
{
    Job *job = &runner->job;
    PassSet active = step.passes & ~runner->plan->skipped;
    if (!active ||
        (step.after && !changed_since_last_run(runner, pass_set_first(active), step.after)))
        return;
    if (runner->plan->trace)
        active = trace_step(runner->plan->trace, active);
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
    run_pass(job, pass);
    runner->ran[pass_set_first(active)] = ++runner->time;
    for (uint32_t bits = job->changes; bits; bits &= bits - 1)
        runner->changed[__builtin_ctz(bits)] = runner->time;
    if (runner->plan->check_each_pass)
        check_after(job->m);
    trace_report(runner->plan->trace, TRACE_PASSES, active, job->m);
}

static const Step *steps_for(const Module *m, const Plan *plan)
{
    if (!plan->for_driver)
        return build_steps;
    return computes_position(m) ? position_steps : driver_steps;
}

static void run_default_steps(Runner *runner)
{
    runner->job.in_default_pipeline = true;
    runner->job.unroll_budget = runner->job.m->read_count + UNROLL_ALLOWANCE;
    runner->job.dead_code_follows = !pass_set_has(runner->plan->skipped, PASS_DEAD_CODE);
    for (const Step *step = steps_for(runner->job.m, runner->plan); step->passes; step++)
        run_step(runner, *step);
    /* Otherwise it has done their work. */
    if (!runner->job.dead_code_follows) {
        run_step(runner, (Step){PASS_SET(PASS_DEAD_FUNCTIONS), ALWAYS});
        run_step(runner, (Step){PASS_SET(PASS_DEAD_CONSTANTS), ALWAYS});
    }
}

void pipeline_run(Module *m, const Plan *plan, const char **running)
{
    Runner runner = {.job = {.m = m,
                             .for_driver = plan->for_driver,
                             .unroll_budget = UINT32_MAX,
                             .load_threshold = DEFAULT_LOAD_THRESHOLD},
                     .plan = plan,
                     .running = running};
    trace_report(plan->trace, TRACE_SPECIALIZE, 0, m);
    if (!plan->chosen_count)
        run_default_steps(&runner);
    for (uint32_t i = 0; i < plan->chosen_count; i++) {
        runner.job.load_threshold = plan->chosen[i].load_threshold;
        runner.job.member_limit = plan->chosen[i].member_limit;
        run_step(&runner, (Step){PASS_SET(plan->chosen[i].id), ALWAYS});
    }
    if (plan->strips_debug)
        run_step(&runner, (Step){PASS_SET(PASS_STRIP_DEBUG), ALWAYS});
    /* The steps that finish a job make constants too, even if every pass was skipped. */
    if (!m->interned.slots) {
        runner.job.active = 0;
        intern_globals(&runner.job);
    }
}
