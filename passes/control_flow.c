#include "passes/control_flow.h"

Id target_for_value(const Module *m, Id terminator, uint64_t value)
{
    const Inst *inst = inst_at(m, terminator);
    if (inst->op == SpvOpBranchConditional)
        return operand(m, terminator, value ? 1 : 2);
    uint32_t cases = inst->id_end - 2U;
    uint32_t words = cases ? (inst->count - inst->id_end) / cases : 1;
    uint64_t mask = width_mask(type_width(m, type_of(m, operand(m, terminator, 0))));
    const uint32_t *literal = inst->args + inst->id_end;
    for (uint32_t i = 0; i < cases; i++, literal += words)
        if (((literal[0] | (words > 1 ? (uint64_t)literal[1] << 32 : 0)) & mask) == value)
            return operand(m, terminator, 2 + i);
    return operand(m, terminator, 1);
}

Id known_target(const Module *m, Id terminator, Id selector)
{
    Targets targets = targets_of(inst_at(m, terminator));
    uint32_t same = 1;
    while (same < targets.count && targets.labels[same] == targets.labels[0])
        same++;
    if (same == targets.count)
        return resolve(m, targets.labels[0]);
    uint64_t value = 0;
    return targets.count && constant_bits(m, selector, &value)
               ? target_for_value(m, terminator, value)
               : 0;
}

Id only_target(const Module *m, Id terminator)
{
    return m->insts[terminator].id_end ? known_target(m, terminator, operand(m, terminator, 0)) : 0;
}

bool is_plain_exit(const Module *m, const Cfg *cfg, uint32_t header, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    return block->parent == header && block->merge == NO_BLOCK &&
           op_of(m, terminator_of(m, block->label)) == SpvOpBranch;
}

bool has_plain_exits(const Module *m, const Cfg *cfg, uint32_t header, uint32_t target)
{
    const Block *block = &cfg->blocks[target];
    for (uint32_t i = 0; i < block->pred_count; i++) {
        uint32_t pred = block->preds[i];
        if (pred < target && pred != header && cfg->blocks[pred].reachable &&
            !is_plain_exit(m, cfg, header, pred))
            return false;
    }
    return true;
}

bool is_reached_from_switch(const Module *m, const Cfg *cfg, uint32_t header, uint32_t target)
{
    const Block *block = &cfg->blocks[target];
    for (uint32_t i = 0; i < block->pred_count; i++) {
        for (uint32_t b = block->preds[i]; b != NO_BLOCK && b > header; b = cfg->blocks[b].parent) {
            module_spend(m, 1, "deeply nested breaks");
            if (op_of(m, terminator_of(m, cfg->blocks[b].label)) == SpvOpSwitch)
                return true;
        }
    }
    return false;
}

Id after_phis(const Module *m, Id id)
{
    for (; op_of(m, id) == SpvOpPhi; id = m->insts[id].next)
        module_spend(m, 1, "long rows of phis");
    return id;
}

void replace_by_branch(Module *m, Id label, Id target)
{
    Id merge = merge_of(m, label);
    if (merge)
        inst_remove(m, merge);
    inst_rewrite(m, terminator_of(m, label), SpvOpBranch, ARGS(target));
}

void end_in_one_way_switch(Module *m, Id label, Id first, Id merge)
{
    inst_emit(m, label, SpvOpSelectionMerge, 0, ARGS(merge, SpvSelectionControlMaskNone));
    inst_emit(m, label, SpvOpSwitch, 0, ARGS(constant_of_index(m, 0), first));
}

static void rename_parent(Module *m, Id block, Id old, Id label)
{
    FOR_PHIS (phi, m, block) {
        bool found = false;
        module_spend(m, m->insts[phi].count, "the phis after split blocks");
        for (uint32_t i = 1; i < m->insts[phi].count; i += 2) {
            if (operand(m, phi, i) == old) {
                m->insts[phi].args[i] = label;
                found = true;
            }
        }
        if (!found)
            return; /* an earlier case of the same switch led here */
    }
}

Id split_block(Module *m, Function *function, Id first)
{
    Id old = m->insts[first].owner;
    Id label = block_create(m, function);
    block_move_tail(m, first, label);
    Targets targets = targets_of(inst_at(m, terminator_of(m, label)));
    for (uint32_t t = 0; t < targets.count; t++) {
        Id successor = resolve(m, targets.labels[t]);
        bool phis_moved = successor == old && op_of(m, first) == SpvOpPhi;
        rename_parent(m, phis_moved ? label : successor, old, label);
    }
    return label;
}

void absorb_block(Module *m, Id into, Id label)
{
    FOR_PHIS (phi, m, label) {
        if (has_trait(m, phi, TRAIT_NON_UNIFORM))
            inst_rewrite(m, phi, SpvOpCopyObject, ARGS(operand(m, phi, 0)));
        else
            inst_replace(m, phi, operand(m, phi, 0));
    }
    inst_remove(m, terminator_of(m, into));
    block_move_tail(m, m->insts[label].next, into);
    ring_remove_whole(m, label);
    m->forward[label] = into;
}
