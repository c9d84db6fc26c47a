/* Which functions legalize-hlsl has to inline, whatever their author asked for. */
#include "passes/call_graph.h"
#include "passes/hlsl/hlsl.h"

/* Whether making `id` legal may take what only the entry point knows. */
static bool needs_entry_point(const Module *m, Id id)
{
    FOR_ID_ARGS (arg, inst_at(m, id)) {
        Id used = resolve(m, *arg);
        if (storage_of(m, used) == SpvStorageClassPrivate &&
            has_trait(m, pointee_of(m, used), TRAITS_RESOURCE))
            return true;
    }
    if (is_interpolation(m, id))
        return storage_of(m, operand(m, id, INTERPOLANT)) != SpvStorageClassInput;
    return is_interlock(op_of(m, id)) || has_forbidden_offset(m, id);
}

static bool can_stay_a_call(const Module *m, Id call)
{
    uint32_t index = 1;
    FOR_RING (parameter, m, m->insts[call].args[0]) {
        bool points_to_copy = is_local_pointer(m, parameter) &&
                              has_trait(m, pointee_of(m, parameter), TRAITS_RESOURCE);
        if (points_to_copy || has_trait(m, type_of(m, parameter), TRAIT_HANDLE) ||
            !is_plain_argument(m, operand(m, call, index++), parameter))
            return false;
    }
    return !is_resource(m, call);
}

/* A parameter turns into whatever its callers pass, which may be no variable. */
static bool passes_parameter_on(const Module *m, Id call)
{
    for (uint32_t i = 1; i < m->insts[call].count; i++)
        if (op_of(m, operand(m, call, i)) == SpvOpFunctionParameter &&
            is_resource(m, operand(m, call, i)))
            return true;
    return false;
}

static void allow(Module *m, Id function)
{
    m->insts[function].args[0] &= ~(uint32_t)SpvFunctionControlDontInlineMask;
}

void allow_inlining(Job *job)
{
    Module *m = job->m;
    CallGraph graph = call_graph_build(m);
    bool *is_needed_above = ARENA_ZEROED(m->temp, bool, m->function_count);
    for (uint32_t i = 0; i < graph.order.count; i++) {
        uint32_t f = graph.order.items[i];
        FOR_CODE (id, m, &m->functions[f])
            is_needed_above[f] |= needs_entry_point(m, id) || (op_of(m, id) == SpvOpFunctionCall &&
                                                               is_needed_above[callee_of(m, id)]);
        if (is_needed_above[f])
            allow(m, m->functions[f].id);
    }
    bool *has_odd_arguments = ARENA_ZEROED(m->temp, bool, m->function_count);
    for (uint32_t i = graph.order.count; i-- > 0;) {
        uint32_t f = graph.order.items[i];
        for (uint32_t c = 0; c < graph.nodes[f].calls.count; c++) {
            Id call = graph.nodes[f].calls.items[c];
            has_odd_arguments[callee_of(m, call)] |=
                !can_stay_a_call(m, call) || (has_odd_arguments[f] && passes_parameter_on(m, call));
        }
        if (has_odd_arguments[f])
            allow(m, m->functions[f].id);
    }
}
