/* eliminate-dead-variables and remove-unused-interface-variables. Both keep the CFG. */
#include "passes/global_uses.h"

static bool must_stay(const Job *job, Id variable)
{
    const Module *m = job->m;
    return acts_without_uses(m, variable) ||
           ((job->preserved & OPTIMIZE_PRESERVE_BINDINGS) && has_binding(m, variable)) ||
           ((job->preserved & OPTIMIZE_PRESERVE_INTERFACE) && is_input_or_output(m, variable));
}

typedef struct Choice {
    const Job *job;
    bool *is_listed; /* by id */
} Choice;

/* A list has resources only from SPIR-V 1.4 on, which is no reason for them to stay. */
static bool is_dead(const Module *m, Id variable, const void *context)
{
    const Choice *choice = context;
    if (is_input_or_output(m, variable))
        return !choice->is_listed[variable] &&
               !(choice->job->preserved & OPTIMIZE_PRESERVE_INTERFACE);
    return !must_stay(choice->job, variable);
}

void eliminate_dead_variables(Job *job)
{
    Module *m = job->m;
    Choice choice = {job, ARENA_ZEROED(m->temp, bool, m->count)};
    FOR_RING (id, m, SECTION_ENTRIES)
        FOR_ID_ARGS (arg, inst_at(m, id))
            choice.is_listed[*arg] = true;
    remove_unused_globals(m, is_dead, &choice);
}

/* Transform feedback takes its buffers' strides from the outputs that are listed. */
static bool stays_listed(const Module *m, Id variable, const void *job)
{
    return m->scratch[variable] || !is_variable(m, variable) || must_stay(job, variable) ||
           is_captured(m, variable);
}

void remove_unused_interface_variables(Job *job)
{
    Module *m = job->m;
    FOR_RING (id, m, SECTION_ENTRIES) {
        if (op_of(m, id) != SpvOpEntryPoint)
            continue;
        mark_static_uses(m, operand(m, id, 1));
        FOR_RING (global, m, SECTION_GLOBALS)
            if (is_variable(m, global))
                FOR_ID_ARGS (initializer, inst_at(m, global))
                    m->scratch[resolve(m, *initializer)] = true;
        interface_filter(m, id, stays_listed, job);
    }
}
