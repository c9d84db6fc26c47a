/*
 * Enters the module's types and constants in the intern table. On the way,
 * unify-const gives equal constants one id, and
 * fold-spec-const-op-composite works out specialization constants whose parts are all known.
 */
#include "passes/fold/evaluate.h"

/* One known operand may decide the result, even if the others are still open. */
static Id decided_by_one_operand(const Module *m, const Inst *inst)
{
    uint32_t op = inst->args[0];
    uint64_t bits = 0;
    if (op == SpvOpSelect && constant_bits(m, inst->args[1], &bits))
        return inst->args[bits ? 2 : 3];
    for (uint32_t side = 1; side <= 2 && (op == SpvOpLogicalAnd || op == SpvOpLogicalOr); side++)
        if (constant_bits(m, inst->args[side], &bits))
            return inst->args[bits == (op == SpvOpLogicalOr) ? side : 3 - side];
    return 0;
}

/* Gives the constant that `id` turns out to be, which is `id` itself if it was changed in place. */
static Id fold_spec_constant(Module *m, Id id)
{
    Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpSpecConstantComposite && operands_are_constant(m, inst))
        inst_rewrite(m, id, SpvOpConstantComposite, args_from(inst, 0));
    if (inst->op == SpvOpSpecConstantCompositeReplicateEXT && operands_are_constant(m, inst))
        inst_rewrite(m, id, SpvOpConstantCompositeReplicateEXT, args_from(inst, 0));
    if (inst->op != SpvOpSpecConstantOp || has_trait(m, id, TRAIT_OTHER))
        return id;
    Id value = inst->args[0] == SpvOpCompositeInsert
                   ? constant_with_part(m, inst->args[2], inst->args[1], args_from(inst, 3))
                   : decided_by_one_operand(m, inst);
    value = value ? value : evaluate(m, inst->args[0], inst->type, args_from(inst, 1));
    return type_of(m, value) == inst->type && op_of(m, value) != SpvOpUndef ? value : id;
}

static bool is_shaped_by_constants(SpvOp op)
{
    return op == SpvOpTypeCooperativeMatrixNV || op == SpvOpTypeCooperativeMatrixKHR ||
           op == SpvOpTypeTensorLayoutNV || op == SpvOpTypeTensorViewNV;
}

/* Two such types may differ only in which of two equal constants they name, and must
 * not come to be declared alike. So each gets a copy of its own of a constant that was replaced. */
static void keep_type_distinct(Module *m, const Inst *type)
{
    FOR_ID_ARGS (arg, type) {
        if (m->forward[*arg]) {
            *arg = inst_clone(m, resolve(m, *arg));
            module_spend(m, 2 * (uint64_t)m->insts[*arg].count, "long instructions");
            ring_append(m, SECTION_GLOBALS, *arg);
        }
    }
}

/* Gives the constant that `id` turns out to be, or `id`. What that adds comes before its users. */
static Id settle_dependent_global(const Job *job, Id id)
{
    Module *m = job->m;
    Inst *inst = inst_at(m, id);
    Id last = m->insts[SECTION_GLOBALS].prev;
    Id value = id;
    m->has_open_constants |= op_is_scalar_spec_constant(inst->op);
    if (is_shaped_by_constants(inst->op)) {
        keep_type_distinct(m, inst);
    } else {
        resolve_args(m, inst);
        if (pass_set_has(job->active, PASS_FOLD_SPEC_CONSTANTS))
            value = fold_spec_constant(m, id);
    }
    for (Id added; (added = m->insts[last].next) != SECTION_GLOBALS;) {
        ring_unlink(m, added);
        ring_insert_before(m, id, added);
    }
    return value;
}

void intern_globals(Job *job)
{
    Module *m = job->m;
    bool unifies = pass_set_has(job->active, PASS_UNIFY_CONSTANTS);
    intern_start(m);
    m->has_open_constants = false;
    FOR_RING (id, m, SECTION_GLOBALS) {
        Inst *inst = inst_at(m, id);
        OpKind kind = grammar_ops[inst->op].kind;
        Id value = id;
        if (kind == KIND_SPEC_CONSTANT || is_shaped_by_constants(inst->op))
            value = settle_dependent_global(job, id);
        else
            resolve_args(m, inst);
        if (value == id) {
            Id twin = intern_existing(m, id);
            value = kind != KIND_TYPE && unifies ? twin : id;
        }
        if (value != id)
            inst_replace(m, id, value);
    }
}
