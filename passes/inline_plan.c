#include "passes/inline_plan.h"

#include "passes/control_flow.h"
#include "passes/merge_return.h"

static bool passes_handles(const Module *m, Id function)
{
    FOR_RING (parameter, m, function) {
        Id type = type_of(m, parameter);
        if (has_trait(m, type, TRAIT_HANDLE) || has_trait(m, type_pointee(m, type), TRAIT_HANDLE))
            return true;
    }
    return has_trait(m, type_of(m, function), TRAIT_HANDLE);
}

static bool is_forbidden(const Job *job, Id function)
{
    return (job->m->insts[function].args[0] & SpvFunctionControlDontInlineMask) ||
           (job->active == PASS_SET(PASS_INLINE_OPAQUE) && !passes_handles(job->m, function));
}

/* The size of the module if each function is inlined that has one caller or stays below `limit`. */
static uint64_t choose(const Job *job, const CallGraph *graph, Inlinee *plan, uint64_t *sizes,
                       uint64_t limit)
{
    const Module *m = job->m;
    uint64_t total = 0;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t f = graph->order.items[i];
        const CallNode *node = &graph->nodes[f];
        uint64_t size = node->size;
        for (uint32_t c = 0; c < node->calls.count; c++) {
            uint32_t callee = callee_of(m, node->calls.items[c]);
            size += plan[callee].wanted ? sizes[callee] : 0;
        }
        sizes[f] = size < UINT32_MAX ? size : UINT32_MAX;
        bool forbidden = is_forbidden(job, m->functions[f].id);
        plan[f].wanted = !node->is_root && !forbidden && (node->sites == 1 || size <= limit);
        total += plan[f].wanted ? 0 : size;
    }
    return total;
}

/* What a call costs beyond its own words. A pointer stands for a variable that cannot become a
 * value, and a constant for code that would fold in a copy. A function has a frame and a type. */
enum { POINTER_WORDS = 24, CONSTANT_WORDS = 8, FRAME_WORDS = 16 };

static uint32_t call_cost(const Module *m, Id call)
{
    uint32_t cost = inst_words(m, call);
    for (uint32_t i = 1; i < m->insts[call].count; i++) {
        Id argument = operand(m, call, i);
        if (type_storage(m, type_of(m, argument)) == SpvStorageClassFunction)
            cost += POINTER_WORDS;
        else if (is_constant(m, argument))
            cost += CONSTANT_WORDS;
    }
    return cost;
}

static uint64_t body_words(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    uint64_t words = 0;
    for (uint32_t b = 0; b < cfg->count; b++) {
        words += b ? inst_words(m, cfg->blocks[b].label) : 0;
        FOR_RING (id, m, cfg->blocks[b].label)
            words += inst_words(m, id);
    }
    return words;
}

/* Of the functions that are wanted, leaves those whose copies take fewer words than their calls. */
static void choose_for_size(Module *m, const CallGraph *graph, Inlinee *plan)
{
    uint64_t *words = ARENA_ZEROED(m->temp, uint64_t, m->function_count);
    uint64_t *calls = ARENA_ZEROED(m->temp, uint64_t, m->function_count);
    for (uint32_t f = 0; f < m->function_count; f++)
        for (uint32_t c = 0; c < graph->nodes[f].calls.count; c++)
            calls[callee_of(m, graph->nodes[f].calls.items[c])] +=
                call_cost(m, graph->nodes[f].calls.items[c]);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t f = graph->order.items[i];
        const CallNode *node = &graph->nodes[f];
        words[f] = body_words(m, &m->functions[f]);
        for (uint32_t c = 0; c < node->calls.count; c++)
            if (plan[callee_of(m, node->calls.items[c])].wanted)
                words[f] += words[callee_of(m, node->calls.items[c])];
        uint64_t frame = FRAME_WORDS;
        FOR_RING (parameter, m, m->functions[f].id)
            frame += inst_words(m, parameter) + 1;
        plan[f].wanted = plan[f].wanted && (node->sites - 1) * words[f] <= calls[f] + frame;
    }
}

static bool is_exit_of(const Module *m, Id loop_merge, Id target)
{
    return target == operand(m, loop_merge, 0) || target == operand(m, loop_merge, 1) ||
           target == m->insts[loop_merge].owner;
}

/* The OpLoopMerge must stay in the block that the back edge leads to, so calls move out of it. */
static void free_from_loop_header(Module *m, Function *function, Id call)
{
    Id header = m->insts[call].owner;
    Id merge = merge_of(m, header);
    if (op_of(m, merge) != SpvOpLoopMerge)
        return;
    Id terminator = terminator_of(m, header);
    if (op_of(m, terminator) == SpvOpBranchConditional &&
        !is_exit_of(m, merge, operand(m, terminator, 1)) &&
        !is_exit_of(m, merge, operand(m, terminator, 2)))
        return;
    ring_unlink(m, merge);
    Id rest = split_block(m, function, call);
    ring_append(m, header, merge);
    inst_emit(m, header, SpvOpBranch, 0, ARGS(rest));
    if (operand(m, merge, 1) == header)
        m->insts[merge].args[1] = rest;
}

static bool leaves_oddly(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    bool returns = false;
    for (uint32_t b = 0; b < cfg->count; b++) {
        if (is_return(op_of(m, terminator_of(m, cfg->blocks[b].label))))
            returns = true;
        else if (cfg->blocks[b].succ_count == 0 && cfg->blocks[b].reachable)
            return true; /* an unreachable stub is later given the branch that it needs */
    }
    return !returns;
}

/* Mesa makes one chain of if and else from cases that return, but a row of separate tests from
 * cases that break, which is what they would become here. */
static bool returns_from_a_case(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    bool *in_switch = ARENA_ZEROED(m->temp, bool, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++) {
        uint32_t parent = cfg->blocks[b].parent;
        in_switch[b] = parent != NO_BLOCK &&
                       (in_switch[parent] ||
                        op_of(m, terminator_of(m, cfg->blocks[parent].label)) == SpvOpSwitch);
        if (in_switch[b] && is_return(op_of(m, terminator_of(m, cfg->blocks[b].label))))
            return true;
    }
    return false;
}

/* A function that is about to be copied loses its variables first, once instead of in each copy. A
 * driver's phis must keep the order that they get after inlining. */
static void promote_before_copying(const Job *job, const CallGraph *graph, const Inlinee *plan)
{
    Module *m = job->m;
    if (!job->promotion_follows || job->for_driver)
        return;
    bool *in_copy = ARENA_ZEROED(m->temp, bool, m->function_count);
    for (uint32_t i = graph->order.count; i-- > 0;) {
        uint32_t f = graph->order.items[i];
        const CallNode *node = &graph->nodes[f];
        if (!plan[f].wanted || (node->sites == 1 && !in_copy[f]))
            continue;
        promote_simple_variables(job, &m->functions[f]);
        for (uint32_t c = 0; c < node->calls.count; c++)
            in_copy[callee_of(m, node->calls.items[c])] = true;
    }
}

Inlinee *plan_inlining(const Job *job, const CallGraph *graph)
{
    Module *m = job->m;
    Inlinee *plan = ARENA_ZEROED(m->temp, Inlinee, m->function_count);
    uint64_t *sizes = ARENA_ARRAY(m->temp, uint64_t, m->function_count);
    uint64_t budget = growth_budget(m);
    for (uint64_t limit = budget; choose(job, graph, plan, sizes, limit) > budget && limit;)
        limit /= 4;
    if (job->keeps_calls)
        choose_for_size(m, graph, plan);

    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t f = graph->order.items[i];
        Function *function = &m->functions[f];
        const List *calls = &graph->nodes[f].calls;
        for (uint32_t c = 0; c < calls->count; c++)
            if (plan[callee_of(m, calls->items[c])].wanted)
                free_from_loop_header(m, function, calls->items[c]);
        plan[f].wanted = plan[f].wanted && !(job->for_driver && returns_from_a_case(m, function)) &&
                         merge_returns(m, function);
        plan[f].leaves_oddly = plan[f].wanted && leaves_oddly(m, function);
    }
    promote_before_copying(job, graph, plan);
    return plan;
}
