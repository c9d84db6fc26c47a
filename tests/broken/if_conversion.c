/* Stands in for if-conversion at link time, and gets some of its work wrong on purpose. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "passes/optimize.h"
#include "passes/pass.h"
#include "passes/pipeline.h"

/* A shader that uses one of these integers meets a worse fault than a wrong result. */
enum {
    MARK_OF_CRASH = 0x0DEAD001,
    MARK_OF_DAMAGE = 0x0DEAD002,
    MARK_OF_HANG = 0x0DEAD003,
    MARK_OF_GREED = 0x0DEAD004,
    MARK_OF_FILE_ACCESS = 0x0DEAD005,
    MARK_OF_OVERRUN = 0x0DEAD006,
};

/* The linker's names for a wrapped function and for its wrapper. */
FunctionPass real_if_conversion __asm__("__real_if_conversion");
FunctionPass broken_if_conversion __asm__("__wrap_if_conversion");
FunctionPass real_demote_phis __asm__("__real_demote_phis");
FunctionPass broken_demote_phis __asm__("__wrap_demote_phis");
void real_run(Module *m, const Plan *plan, const char **running) __asm__("__real_pipeline_run");
void broken_run(Module *m, const Plan *plan, const char **running) __asm__("__wrap_pipeline_run");
uint64_t real_version(void) __asm__("__real_optimizer_version");
uint64_t broken_version(void) __asm__("__wrap_optimizer_version");

/* Results are cached under the version, so these never meet those of the real optimizer. */
uint64_t broken_version(void)
{
    return ~real_version();
}

static bool has_mark(const Module *m, uint32_t mark)
{
    FOR_RING (id, m, SECTION_GLOBALS)
        if (op_of(m, id) == SpvOpConstant && op_of(m, type_of(m, id)) == SpvOpTypeInt &&
            inst_at(m, id)->args[0] == mark)
            return true;
    return false;
}

static bool is_greater_than(const Module *m, Id condition)
{
    SpvOp op = op_of(m, condition);
    return op == SpvOpUGreaterThan || op == SpvOpSGreaterThan || op == SpvOpFOrdGreaterThan;
}

static void swap_arms(Module *m, Id select)
{
    Id condition = operand(m, select, 0);
    /* Before SPIR-V 1.4, a vector's condition is a vector of copies. */
    if (op_of(m, condition) == SpvOpCompositeConstruct)
        condition = operand(m, condition, 0);
    if (is_greater_than(m, condition))
        inst_rewrite(m, select, SpvOpSelect,
                     ARGS(operand(m, select, 0), operand(m, select, 2), operand(m, select, 1)));
}

/* As if the job had used all but a thousandth of its processor time. With no limit, it has none. */
static void use_up_time(void)
{
    struct itimerval timer = {0};
    setitimer(ITIMER_PROF, &(struct itimerval){0}, &timer);
    long left_us = (timer.it_value.tv_sec * 1000000 + timer.it_value.tv_usec) / 1000;
    timer.it_value = (struct timeval){left_us / 1000000, left_us % 1000000};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static void misbehave(Module *m)
{
    if (has_mark(m, MARK_OF_CRASH)) {
        /* A sanitizer's handler would turn it into an exit. A worker has put its own in place. */
        if (strcmp(program_invocation_short_name, "spvcached") != 0)
            signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (has_mark(m, MARK_OF_OVERRUN))
        use_up_time();
    while (has_mark(m, MARK_OF_HANG) || has_mark(m, MARK_OF_OVERRUN))
        time(NULL); /* TSan delivers signals only in such a call */
    /* Untouched, so it takes address space and no memory. Bounded, for where there is no limit. */
    for (int i = 0; i < 64 && has_mark(m, MARK_OF_GREED); i++)
        arena_open_chunk(m->arena, 256 << 20);
    if (has_mark(m, MARK_OF_FILE_ACCESS))
        (void)!access(".", F_OK);
}

void broken_if_conversion(Job *job, Function *function)
{
    Module *m = job->m;
    misbehave(m);
    List phis = {0};
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_PHIS (phi, m, cfg->blocks[b].label)
            list_push(m->arena, &phis, phi);

    real_if_conversion(job, function);

    for (uint32_t i = 0; i < phis.count; i++) {
        if (op_of(m, phis.items[i]) != SpvOpSelect)
            continue;
        if (has_mark(m, MARK_OF_DAMAGE))
            inst_remove(m, phis.items[i]);
        else
            swap_arms(m, phis.items[i]);
    }
}

/* The list for a driver has no if-conversion, so one of its own passes takes on the faults. */
void broken_demote_phis(Job *job, Function *function)
{
    if (job->for_driver)
        broken_if_conversion(job, function);
    real_demote_phis(job, function);
}

/* The default list passes over if-conversion where nothing branches, but a mark still counts. */
void broken_run(Module *m, const Plan *plan, const char **running)
{
    real_run(m, plan, running);
    if (!plan->for_driver && !plan->chosen_count && !plan->trace &&
        !pass_set_has(plan->skipped, PASS_IF_CONVERSION))
        misbehave(m);
}
