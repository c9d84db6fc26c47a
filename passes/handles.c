/* Keeps the making of each image or sampler value in the block that uses it. */
#include "passes/control_flow.h"

enum { DEEPEST_HANDLE = 8 };

static bool can_be_redone(const Module *m, Id id)
{
    switch (op_of(m, id)) {
    case SpvOpLoad:
        return has_trait(m, type_of(m, id), TRAIT_HANDLE) &&
               type_storage(m, type_of(m, operand(m, id, 0))) == SpvStorageClassUniformConstant;
    case SpvOpSampledImage:
    case SpvOpImage:
    case SpvOpCopyObject:
        return has_trait(m, type_of(m, id), TRAIT_HANDLE);
    default:
        return false;
    }
}

static void localize_operands(Module *m, Id user, int depth)
{
    Inst *inst = inst_at(m, user);
    FOR_ID_ARGS (arg, inst) {
        Id value = resolve(m, *arg);
        if (m->insts[value].owner == inst->owner || !can_be_redone(m, value))
            continue;
        module_spend(m, WORK_PER_INSTRUCTION + m->insts[value].count, "copies of handles");
        *arg = inst_clone(m, value);
        ring_insert_before(m, place_before(m, user), *arg);
        if (depth < DEEPEST_HANDLE)
            localize_operands(m, *arg, depth + 1);
    }
}

void localize_handles(Module *m, Function *function)
{
    if (!(m->features & FEATURE_HANDLES))
        return;
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 1; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            /* Whatever is not opaque and takes a handle takes it first. */
            const Inst *inst = inst_at(m, id);
            if (grammar_ops[inst->op].kind == KIND_OPAQUE ||
                (inst->id_end && inst->op != SpvOpPhi && !(inst->holes & 1) &&
                 has_trait(m, type_of(m, operand(m, id, 0)), TRAIT_HANDLE)))
                localize_operands(m, id, 0);
        }
    }
}
