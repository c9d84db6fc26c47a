/*
 * Enters the module's types and constants in the intern table. On the way,
 * unify-const gives equal constants one id, and
 * fold-spec-const-op-composite works out specialization constants whose parts are all known.
 */
#include "passes/evaluate.h"

static bool operands_are_constant(const Module *m, const Inst *inst)
{
    FOR_ID_ARGS (arg, inst)
        if (!is_constant(m, *arg))
            return false;
    return true;
}

/* Gives the constant that `id` turns out to be, which is `id` itself if it was changed in place. */
static Id fold_spec_constant(Module *m, Id id)
{
    Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpSpecConstantComposite && operands_are_constant(m, inst))
        inst->op = SpvOpConstantComposite;
    if (inst->op != SpvOpSpecConstantOp || has_trait(m, id, TRAIT_OTHER))
        return id;
    Id value = operands_are_constant(m, inst)
                   ? evaluate(m, inst->args[0], inst->type, args_from(inst, 1))
                   : 0;
    return value ? value : id;
}

void intern_globals(Job *job)
{
    Module *m = job->m;
    intern_start(m);
    /* The ring is emptied and filled again, so that a new constant comes before its users. */
    Inst *ring = inst_at(m, SECTION_GLOBALS);
    Id next = ring->next;
    ring->next = ring->prev = SECTION_GLOBALS;
    while (next != SECTION_GLOBALS) {
        Id id = next;
        Inst *inst = inst_at(m, id);
        next = inst->next;
        resolve_args(m, inst);
        OpKind kind = grammar_ops[inst->op].kind;
        Id value = id;
        if (kind == KIND_SPEC_CONSTANT && (job->active & PASS_FOLD_SPEC_CONSTANTS))
            value = fold_spec_constant(m, id);
        ring_append(m, SECTION_GLOBALS, id);
        if (value == id) {
            Id twin = intern_existing(m, id);
            value = kind != KIND_TYPE && (job->active & PASS_UNIFY_CONSTANTS) ? twin : id;
        }
        if (value != id)
            inst_replace(m, id, value);
    }
}
