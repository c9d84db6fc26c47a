/* eliminate-dead-branches: branches whose way is known, and phis with one value left. */
#include "passes/control_flow.h"
#include "passes/walk.h"

enum { MOST_LEVELS = 8 }; /* of constructs that are searched for an earlier test */

static bool edge_is_live(const Walk *w, Id parent)
{
    uint32_t pred = w->m->position[parent];
    if (pred >= w->block)
        return w->cfg->blocks[pred].reachable; /* a back edge, which is yet to be seen */
    Id sole_target = w->progress[pred].sole_target;
    return w->progress[pred].live &&
           (!sole_target || sole_target == w->cfg->blocks[w->block].label);
}

Id fold_phi(Walk *w, Id id)
{
    Module *m = w->m;
    Id value = 0;
    for (uint32_t i = 0; i < m->insts[id].count; i += 2) {
        Id incoming = operand(m, id, i);
        if (incoming == id || incoming == value || !edge_is_live(w, operand(m, id, i + 1)))
            continue;
        if (value)
            return 0;
        value = incoming;
    }
    if (has_trait(m, id, TRAIT_NON_UNIFORM) && !has_trait(m, value, TRAIT_NON_UNIFORM))
        return 0;
    return value;
}

/* A branch with no merge instruction may lead to a case, but only for as long as that is one. */
static bool falls_through_conditionally(const Walk *w, Id target)
{
    const Block *block = &w->cfg->blocks[w->block];
    for (uint32_t s = 0; s < block->succ_count; s++) {
        uint32_t succ = block->succs[s];
        if (succ != block->merge && succ != w->m->position[target] &&
            !has_plain_exits(w->m, w->cfg, w->block, succ))
            return true;
    }
    return false;
}

/* Leaves `target` as the only way on, if the rules of structure allow. */
static bool cut_other_edges(Walk *w, Id terminator, Id target)
{
    Module *m = w->m;
    const Block *block = &w->cfg->blocks[w->block];
    for (uint32_t s = 0; s < block->succ_count; s++)
        if (block->succs[s] <= w->block && w->cfg->blocks[block->succs[s]].label != target)
            return false; /* a loop keeps its back edge for as long as it is one */
    if (op_of(m, terminator) == SpvOpSwitch && falls_through_conditionally(w, target))
        return false;
    if (block->merge == NO_BLOCK || is_loop_header(block))
        inst_rewrite(m, terminator, SpvOpBranch, ARGS(target));
    else if (m->position[target] == block->merge ||
             has_plain_exits(m, w->cfg, w->block, block->merge))
        replace_by_branch(m, block->label, target);
    else if (op_of(m, terminator) == SpvOpSwitch && m->insts[terminator].count > 2)
        inst_rewrite(m, terminator, SpvOpSwitch, ARGS(operand(m, terminator, 0), target));
    else
        return false;
    return true;
}

static void drop_negation(Module *m, Id terminator)
{
    Inst *inst = inst_at(m, terminator);
    if (inst->count != 3 || op_of(m, inst->args[0]) != SpvOpLogicalNot)
        return;
    inst_rewrite(m, terminator, SpvOpBranchConditional,
                 ARGS(operand(m, inst->args[0], 0), inst->args[2], inst->args[1]));
}

/* Inside an arm of `if (c)`, as after inlining, another test of c has only one outcome. */
static void use_known_condition(const Walk *w, Id terminator)
{
    Module *m = w->m;
    const Block *blocks = w->cfg->blocks;
    Id *condition = m->insts[terminator].args;
    uint32_t h = blocks[w->block].parent;
    for (int level = 0; level < MOST_LEVELS && h != NO_BLOCK; level++, h = blocks[h].parent) {
        const Inst *test = inst_at(m, terminator_of(m, blocks[h].label));
        if (test->op != SpvOpBranchConditional || test->args[0] != *condition ||
            blocks[h].succ_count != 2)
            continue;
        for (int side = 1; side <= 2; side++) {
            uint32_t arm = m->position[test->args[side]];
            if (blocks[arm].pred_count == 1 && dominates(w->cfg, arm, w->block)) {
                *condition = constant_bool(m, side == 1);
                return;
            }
        }
    }
}

void visit_terminator(Walk *w, Id id)
{
    Module *m = w->m;
    const Block *block = &w->cfg->blocks[w->block];
    if (op_of(m, id) == SpvOpBranchConditional && walk_runs(w, PASS_SIMPLIFY)) {
        drop_negation(m, id);
        if (walk_runs(w, PASS_REDUNDANCY))
            use_known_condition(w, id);
    }
    bool may_fold =
        (walk_runs(w, PASS_DEAD_BRANCHES) || walk_runs(w, PASS_CCP)) && op_of(m, id) != SpvOpBranch;
    Id target = may_fold ? only_target(m, id) : 0;
    if (target && cut_other_edges(w, id, target)) {
        w->progress[w->block].sole_target = target;
        w->progress[m->position[target]].live = true;
        w->changes |= CHANGE_BRANCH_FOLDED;
        cfg_invalidate(w->function);
        return;
    }
    for (uint32_t s = 0; s < block->succ_count; s++)
        w->progress[block->succs[s]].live = true;
}
