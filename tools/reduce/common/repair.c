#include "tools/reduce/common/repair.h"

#include "ir/check.h"
#include "passes/control_flow.h"

/* In Module.traits, above those of the IR: a composite type that holds what is not plain. */
#define HOLDS_SPECIAL (1U << 31)

bool repair_type_is_plain(const Module *m, Id type)
{
    switch (op_of(m, type)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
        return !has_trait(m, type, TRAIT_UNCOPYABLE | HOLDS_SPECIAL);
    default:
        return false;
    }
}

void repair_note_global(Module *m, Id id)
{
    if (!repair_type_is_plain(m, id))
        return;
    /* An array's length is a value, and so has a type. */
    FOR_ID_ARGS (part, inst_at(m, id))
        if (!type_of(m, *part) && !repair_type_is_plain(m, *part))
            m->traits[id] |= HOLDS_SPECIAL;
}

/* Zero, not undefined, so that the case stays one with a right answer. 0 if there is none. */
static Id stand_in(Module *m, Id type)
{
    return repair_type_is_plain(m, type) ? intern(m, SpvOpConstantNull, type, NO_ARGS) : 0;
}

void repair_phis_of(Module *m, Function *function)
{
    cfg_invalidate(function);
    const Cfg *cfg = cfg_of(m, function);
    Id *expected_by = ARENA_ZEROED(m->temp, Id, cfg->count);
    Id *incoming = ARENA_ARRAY(m->temp, Id, cfg->count);
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        FOR_PHIS (phi, m, block->label) {
            /* One that fits already keeps the order of its pairs. */
            bool stays = block->pred_count > 0 && (phi_matches_preds(m, block, phi, expected_by) ||
                                                   refit_phi(m, cfg, b, phi, incoming, stand_in));
            if (!stays)
                inst_remove(m, phi);
        }
    }
}

/* No rule of dominance holds in an unreachable block, but a definition must still come first. */
static bool reaches(const Module *m, const Cfg *cfg, Id value, uint32_t user_block)
{
    if (!is_present(m, value))
        return false;
    if (!is_in_block(m, value))
        return true;
    return cfg->blocks[user_block].reachable ? dominates(cfg, block_of(m, value), user_block)
                                             : block_of(m, value) <= user_block;
}

/* False if the instruction cannot stay. */
static bool repair_operands(Module *m, const Cfg *cfg, uint32_t b, Id id)
{
    Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpFunctionCall && !is_present(m, inst->args[0]))
        return false;
    /* Zero is no function, and no valid size of a copy. */
    bool takes_zero =
        !(grammar_ops[inst->op].flags & OP_TAKES_FUNCTION) && inst->op != SpvOpCopyMemorySized;
    FOR_ID_ARGS (arg, inst) {
        Id value = *arg = resolve(m, *arg);
        bool is_incoming = inst->op == SpvOpPhi && (arg - inst->args) % 2 == 0;
        uint32_t where = is_incoming ? m->position[resolve(m, arg[1])] : b;
        if (!reaches(m, cfg, value, where) &&
            !(takes_zero && (*arg = stand_in(m, type_of(m, value)))))
            return false;
    }
    return true;
}

/* True if an instruction went, which an earlier phi may have used. */
static bool repair_values(Module *m, const Cfg *cfg)
{
    bool removed = false;
    for (uint32_t b = 0; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            if (repair_operands(m, cfg, b, id))
                continue;
            if (info_of(m, id)->kind != KIND_TERMINATOR) {
                inst_remove(m, id);
                removed = true;
            } else if (targets_of(inst_at(m, id)).count == 0) {
                inst_rewrite(m, id, SpvOpUnreachable, NO_ARGS);
            }
        }
    }
    return removed;
}

static bool lacks_a_part(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    bool lacks = inst->type && !is_present(m, inst->type);
    FOR_ID_ARGS (arg, inst)
        lacks |= !is_present(m, resolve(m, *arg));
    return lacks;
}

static bool remove_incomplete(Module *m, Id head)
{
    bool removed = false;
    FOR_RING (id, m, head) {
        if (lacks_a_part(m, id)) {
            inst_remove(m, id);
            removed = true;
        }
    }
    return removed;
}

void repair_module(Module *m)
{
    /* A struct can name a pointer type that comes after it. */
    while (remove_incomplete(m, SECTION_GLOBALS))
        continue;
    interface_drop_non_globals(m);
    FOR_FUNCTIONS (function, m) {
        ArenaMark mark = m->temp->top;
        repair_phis_of(m, function);
        while (repair_values(m, cfg_with_dominators(m, function)))
            continue;
        remove_incomplete(m, function->end);
        arena_release(m->temp, mark);
    }
    remove_incomplete(m, SECTION_ANNOTATIONS);
}
