#include "ir/check.h"

#include "ir/types.h"

#define ALL_WELL ((Fault){NULL, 0})

bool phi_matches_preds(const Module *m, const Block *block, Id phi, Id *expected_by)
{
    if (m->insts[phi].count != 2 * block->pred_count)
        return false;
    for (uint32_t i = 0; i < block->pred_count; i++)
        expected_by[block->preds[i]] = phi;
    for (uint32_t i = 0; i < block->pred_count; i++) {
        Id parent = operand(m, phi, 2 * i + 1);
        if (op_of(m, parent) != SpvOpLabel ||
            m->insts[parent].owner != m->insts[block->label].owner ||
            expected_by[m->position[parent]] != phi)
            return false;
        expected_by[m->position[parent]] = 0;
    }
    return true;
}

static Fault check_blocks(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    Id *expected_by = ARENA_ZEROED(m->temp, Id, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        if (info_of(m, terminator_of(m, block->label))->kind != KIND_TERMINATOR)
            return (Fault){"a block does not end in a terminator", block->label};
        FOR_PHIS (phi, m, block->label)
            if (!phi_matches_preds(m, block, phi, expected_by))
                return (Fault){"a phi does not match its block's predecessors", phi};
    }
    return ALL_WELL;
}

Fault check_structure(Module *m)
{
    FOR_FUNCTIONS (function, m) {
        Fault fault = check_blocks(m, function);
        if (fault.what)
            return fault;
    }
    return ALL_WELL;
}

static Id label_of(const Cfg *cfg, uint32_t b)
{
    return b == NO_BLOCK ? 0 : cfg->blocks[b].label;
}

/* `wanted` is all false before and, if the answer is true, after. */
static bool block_is_current(const Module *m, const Cfg *cfg, uint32_t b, bool *wanted)
{
    const Block *block = &cfg->blocks[b];
    Id merge = b < cfg->structured_count ? merge_of(m, block->label) : 0;
    bool is_loop = op_of(m, merge) == SpvOpLoopMerge;
    if (op_of(m, block->label) != SpvOpLabel ||
        label_of(cfg, block->merge) != (merge ? operand(m, merge, 0) : 0) ||
        label_of(cfg, block->continue_target) != (is_loop ? operand(m, merge, 1) : 0))
        return false;
    Targets targets = targets_of(inst_at(m, terminator_of(m, block->label)));
    uint32_t distinct = 0;
    for (uint32_t t = 0; t < targets.count; t++) {
        uint32_t succ = m->position[targets.labels[t]];
        if (succ >= cfg->count || label_of(cfg, succ) != targets.labels[t])
            return false;
        distinct += !wanted[succ];
        wanted[succ] = true;
    }
    bool same = distinct == block->succ_count;
    for (uint32_t s = 0; s < block->succ_count; s++) {
        same &= wanted[block->succs[s]];
        wanted[block->succs[s]] = false;
    }
    return same;
}

static Fault check_kept_cfg(Module *m, const Function *function)
{
    const Cfg *cfg = function->cfg;
    if (!function->cfg_current)
        return ALL_WELL;
    bool *wanted = ARENA_ZEROED(m->temp, bool, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++)
        if (!block_is_current(m, cfg, b, wanted))
            return (Fault){"control flow changed, but the CFG was kept", cfg->blocks[b].label};
    return ALL_WELL;
}

/* `scratch` marks the instructions met so far. */
static bool reaches(const Module *m, const Cfg *cfg, Id value, uint32_t block, bool at_end)
{
    if (!is_present(m, value))
        return false;
    if (!is_in_block(m, value) || !cfg->blocks[block].reachable)
        return true;
    uint32_t home = block_of(m, value);
    if (home >= cfg->count || cfg->blocks[home].label != m->insts[value].owner)
        return false;
    return home == block ? at_end || m->scratch[value] : dominates(cfg, home, block);
}

static bool points_to(const Module *m, Id pointer_type, Id type)
{
    return op_of(m, pointer_type) == SpvOpTypeUntypedPointerKHR ||
           type_pointee(m, pointer_type) == type;
}

static bool types_agree(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    Id type = inst->id_end && !(inst->holes & 1) ? type_of(m, operand(m, id, 0)) : 0;
    switch (inst->op) {
    case SpvOpLoad:
        return points_to(m, type, inst->type);
    case SpvOpStore:
        return points_to(m, type, type_of(m, operand(m, id, 1)));
    case SpvOpCopyObject:
        return type == inst->type;
    case SpvOpCompositeInsert:
        return type_of(m, operand(m, id, 1)) == inst->type;
    case SpvOpPhi:
        for (uint32_t i = 0; i < inst->count; i += 2)
            if (type_of(m, operand(m, id, i)) != inst->type)
                return false;
        return true;
    default:
        return true;
    }
}

static const char *check_instruction(const Module *m, const Cfg *cfg, uint32_t b, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpNop || inst->owner != cfg->blocks[b].label ||
        m->insts[inst->next].prev != id)
        return "a block's ring is broken";
    if (inst->op == SpvOpPhi && inst->prev != inst->owner && op_of(m, inst->prev) != SpvOpPhi)
        return "a phi does not lead its block";
    if (inst->type && !is_present(m, inst->type))
        return "a type was removed while in use";
    bool takes_values = grammar_ops[inst->op].kind >= KIND_PURE || inst->op == SpvOpLoad ||
                        inst->op == SpvOpStore || inst->op == SpvOpReturnValue;
    FOR_ID_ARGS (arg, inst) {
        if (op_of(m, resolve(m, *arg)) == SpvOpLabel && takes_values)
            return "a label is used as a value";
        bool is_incoming = inst->op == SpvOpPhi && (arg - inst->args) % 2 == 0;
        uint32_t block = is_incoming ? m->position[resolve(m, arg[1])] : b;
        if (!reaches(m, cfg, resolve(m, *arg), block, is_incoming))
            return OUT_OF_REACH;
    }
    return types_agree(m, id) ? NULL : "operand types do not agree";
}

static Fault check_instructions(Module *m, Function *function)
{
    const Cfg *cfg = cfg_with_dominators(m, function);
    for (uint32_t b = 0; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            const char *what = check_instruction(m, cfg, b, id);
            if (what)
                return (Fault){what, id};
            m->scratch[id] = true;
        }
    }
    return ALL_WELL;
}

static Fault check_globals(Module *m)
{
    FOR_RING (id, m, SECTION_GLOBALS) {
        const Inst *inst = inst_at(m, id);
        bool in_order = !inst->type || m->scratch[inst->type];
        FOR_ID_ARGS (arg, inst) {
            Id used = resolve(m, *arg);
            in_order &=
                m->scratch[used] || type_is_pointer(m, used) || inst->op == SpvOpTypeForwardPointer;
        }
        if (!in_order)
            return (Fault){"a global is used before its definition", id};
        m->scratch[id] = true;
    }
    return ALL_WELL;
}

Fault check_everything(Module *m)
{
    module_clear_scratch(m);
    Fault fault = check_globals(m);
    FOR_FUNCTIONS (function, m) {
        if (!fault.what)
            fault = check_kept_cfg(m, function);
        if (!fault.what)
            fault = check_blocks(m, function);
        if (!fault.what)
            fault = check_instructions(m, function);
    }
    return fault;
}
