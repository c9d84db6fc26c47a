#include "passes/pipeline.h"

#include "ir/check.h"

static const PassInfo passes[] = {
    {"ssa-rewrite", PASS_SSA_REWRITE, ssa_rewrite, NULL, "turn local variables into values"},
    {"local-redundancy-elimination", PASS_LOCAL_REDUNDANCY, NULL, simplify,
     "compute each value once in a block"},
    {"eliminate-insert-extract", PASS_INSERT_EXTRACT, NULL, simplify,
     "take a member from where it was put"},
    {"reduce-load-size", PASS_REDUCE_LOAD_SIZE, reduce_load_size, NULL,
     "load only the members in use, if fewer than =SHARE (0.9) are"},
    {"cfg-cleanup", PASS_CFG_CLEANUP, cfg_cleanup, NULL, "remove unreachable blocks"},
    {"eliminate-dead-code-aggressive", PASS_DEAD_CODE, NULL, eliminate_dead_code,
     "remove all that no effect depends on"},
};

/* The passes of one step share a walk. */
static const uint32_t default_steps[] = {
    PASS_CFG_CLEANUP,      PASS_SSA_REWRITE, PASS_INSERT_EXTRACT | PASS_LOCAL_REDUNDANCY,
    PASS_REDUCE_LOAD_SIZE, PASS_DEAD_CODE,
};

const PassInfo *pass_at(size_t index)
{
    return index < sizeof passes / sizeof *passes ? &passes[index] : NULL;
}

static void check_after(Module *m)
{
    Fault fault = check_everything(m);
    if (fault.what)
        failure_raise(m->arena->failure, FAILURE_INTERNAL, "%s (%s)", fault.what,
                      grammar_op_name(op_of(m, fault.where)));
}

static void run_step(Job *job, const Plan *plan, uint32_t step, const char **running)
{
    Module *m = job->m;
    job->active = step & ~plan->skipped;
    if (!job->active)
        return;
    const PassInfo *pass = passes;
    while (!(pass->bit & job->active))
        pass++;
    *running = pass->name;

    ArenaMark mark = m->temp->top;
    module_clear_scratch(m);
    if (pass->run_on_module) {
        pass->run_on_module(job);
    } else {
        FOR_FUNCTIONS (function, m) {
            pass->run_on_function(job, function);
            arena_release(m->temp, mark);
        }
    }
    if (plan->check_each_pass)
        check_after(m);
    arena_release(m->temp, mark);
}

void pipeline_run(Module *m, const Plan *plan, const char **running)
{
    Job job = {.m = m, .load_threshold = DEFAULT_LOAD_THRESHOLD};
    for (uint32_t i = 0; i < plan->chosen_count; i++) {
        job.load_threshold = plan->chosen[i].load_threshold;
        run_step(&job, plan, plan->chosen[i].bit, running);
    }
    if (plan->chosen_count)
        return;
    job.dead_code_follows = !(plan->skipped & PASS_DEAD_CODE);
    for (size_t i = 0; i < sizeof default_steps / sizeof *default_steps; i++)
        run_step(&job, plan, default_steps[i], running);
}
