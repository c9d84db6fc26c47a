/* What an instruction does, where its opcode alone does not tell. */
#ifndef SPVCACHE_PASSES_EFFECTS_H
#define SPVCACHE_PASSES_EFFECTS_H

#include "passes/pass.h"

OpKind effect_by_operands(const Module *m, Id id);

/* Like the opcode's kind, but also sorts OpExtInst and volatile image reads. */
static inline OpKind effect_of(const Module *m, Id id)
{
    OpKind kind = info_of(m, id)->kind;
    bool may_differ = kind == KIND_TEXTURE || kind == KIND_READ || op_of(m, id) == SpvOpExtInst;
    return may_differ ? effect_by_operands(m, id) : kind;
}

/* Whether lane n of its result depends on lane n of its vector operands alone. */
bool is_lanewise(const Module *m, Id id);

/* The GLSL.std.450 number of an instruction, or 0. */
static inline uint32_t glsl_op_of(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    return inst->op == SpvOpExtInst && inst->args[0] == m->glsl_import ? inst->args[1] : 0;
}

#endif
