#include "passes/counted_loop.h"

#include "passes/fold/evaluate.h"

enum { DEEPEST_EXPRESSION = 5, EVALUATION_STEPS = 16 };

/* Whether the edge from block `last` to the merge block is a test that each trip runs, either
 * directly or as `if (...) break;`. If so, it becomes the loop's exit. */
static bool take_exit(Loop *loop, uint32_t last)
{
    const Module *m = loop->m;
    const Block *blocks = loop->cfg->blocks;
    const Block *header = &blocks[loop->header];
    uint32_t around = blocks[last].parent;
    bool breaks = around != NO_BLOCK && around > loop->header && blocks[last].pred_count == 1 &&
                  blocks[last].preds[0] == around && is_plain_exit(m, loop->cfg, around, last);
    loop->exit = breaks ? around : last;
    loop->way_out = label_of(loop, breaks ? last : loop->end);

    const Block *exit = &blocks[loop->exit];
    if (op_of(m, terminator_of(m, exit->label)) != SpvOpBranchConditional || exit->succ_count != 2)
        return false;
    if (loop->exit == loop->header)
        return true;
    bool may_be_skipped =
        tests_before_continuing(loop) && blocks[header->continue_target].preds[0] < loop->exit;
    bool header_forks =
        header->succ_count > 1 && header->succs[0] != loop->end && header->succs[1] != loop->end;
    if (exit->parent != loop->header || may_be_skipped || header_forks)
        return false;
    return breaks ? !is_loop_header(exit) && has_plain_exits(m, loop->cfg, around, exit->merge)
                  : exit->merge == NO_BLOCK;
}

static bool has_continues(const Loop *loop)
{
    const Block *header = &loop->cfg->blocks[loop->header];
    const Block *target = &loop->cfg->blocks[header->continue_target];
    if (target == header)
        return false;
    uint32_t pred = target->preds[0];
    return target->pred_count > 1 || (pred != loop->exit && pred != loop->header &&
                                      !is_plain_exit(loop->m, loop->cfg, loop->header, pred));
}

/* False if one is NonUniform, which the values that take its place would not be. */
static bool list_phis(Loop *loop)
{
    Module *m = loop->m;
    FOR_PHIS (phi, m, label_of(loop, loop->header)) {
        if (has_trait(m, phi, TRAIT_NON_UNIFORM))
            return false;
        list_push(m->temp, &loop->phis, phi);
    }
    loop->entry_values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    loop->back_values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    for (uint32_t i = 0; i < loop->phis.count; i++) {
        Id phi = loop->phis.items[i];
        uint32_t back = operand(m, phi, 1) == label_of(loop, loop->latch) ? 0 : 2;
        loop->back_values[i] = operand(m, phi, back);
        loop->entry_values[i] = operand(m, phi, 2 - back);
    }
    return true;
}

void bind_phis(const Loop *loop, const Id *values)
{
    for (uint32_t i = 0; i < loop->phis.count; i++)
        loop->m->scratch[loop->phis.items[i]] = values[i];
}

static Id run_expression(const Loop *loop, Id id, int depth)
{
    Module *m = loop->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpPhi && loop->phis.count &&
        inst->owner == m->insts[loop->phis.items[0]].owner)
        id = m->scratch[id];
    if (is_constant(m, id))
        return id;
    if (inst->op == SpvOpPhi || depth == DEEPEST_EXPRESSION || inst->count > 3 ||
        !can_evaluate(m, id))
        return 0;
    module_spend(m, EVALUATION_STEPS, "counting trips");
    uint32_t args[3];
    memcpy(args, inst->args, inst->count * sizeof *args);
    FOR_ID_ARGS (arg, inst) {
        Id value = resolve(m, *arg);
        if (value != m->glsl_import &&
            !(args[arg - inst->args] = run_expression(loop, value, depth + 1)))
            return 0;
    }
    return evaluate(m, inst->op, inst->type, (Args){args, inst->count});
}

Id value_on_trip(const Loop *loop, Id id)
{
    return run_expression(loop, id, 0);
}

/* Where the exit goes on the trip that the phis are bound to, or 0. */
static Id run_test(const Loop *loop)
{
    const Module *m = loop->m;
    Id test = terminator_of(m, label_of(loop, loop->exit));
    return known_target(m, test, value_on_trip(loop, operand(m, test, 0)));
}

/* Takes the first test whose outcome on the first trip is known, and gives that outcome. */
static Id find_exit(Loop *loop)
{
    const Block *end = &loop->cfg->blocks[loop->end];
    bind_phis(loop, loop->entry_values);
    for (uint32_t i = 0; i < end->pred_count && end->preds[i] < loop->end; i++) {
        Id target = take_exit(loop, end->preds[i]) ? run_test(loop) : 0;
        if (target)
            return target;
    }
    return 0;
}

/* Those behind a test that leaves at once never run. */
static void find_jumps(Loop *loop, bool leaves_at_once)
{
    const Block *end = &loop->cfg->blocks[loop->end];
    bool exit_is_first =
        end->preds[0] == loop->exit || label_of(loop, end->preds[0]) == loop->way_out;
    loop->has_breaks = end->pred_count > 1 && !(leaves_at_once && exit_is_first);
    loop->has_continues = has_continues(loop) && !(leaves_at_once && tests_before_continuing(loop));
}

bool find_counted_test(Loop *loop)
{
    Module *m = loop->m;
    const Block *blocks = loop->cfg->blocks;
    loop->latch = latch_of(loop->cfg, loop->header);
    if (blocks[loop->header].pred_count != 2 || loop->latch == NO_BLOCK ||
        !blocks[loop->latch].reachable || !blocks[blocks[loop->header].continue_target].reachable ||
        !list_phis(loop))
        return false;
    Id target = find_exit(loop);
    if (!target || (loop->latch != loop->exit &&
                    op_of(m, terminator_of(m, label_of(loop, loop->latch))) != SpvOpBranch))
        return false;
    find_jumps(loop, target == loop->way_out);
    loop->next_target = target;
    return true;
}

bool count_trips(Loop *loop, uint32_t most_trips)
{
    Module *m = loop->m;
    Id *values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    for (; loop->next_target != loop->way_out; loop->trips++) {
        if (!loop->next_target || loop->trips >= most_trips || !growth_budget(m))
            return false;
        module_spend(m, loop->phis.count, "counting trips");
        for (uint32_t i = 0; i < loop->phis.count; i++)
            values[i] = value_on_trip(loop, loop->back_values[i]);
        bind_phis(loop, values);
        loop->next_target = run_test(loop);
    }
    return true;
}
