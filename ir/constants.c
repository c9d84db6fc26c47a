#include "ir/constants.h"

#include "ir/traits.h"

bool constant_bits(const Module *m, Id id, uint64_t *bits)
{
    const Inst *inst = inst_at(m, id);
    if (grammar_ops[inst->op].kind != KIND_CONSTANT)
        return false;
    uint32_t width = type_width(m, inst->type);
    *bits = inst->op == SpvOpConstantTrue;
    if (inst->op == SpvOpConstant) {
        uint64_t high = inst->count > 1 ? inst->args[1] : 0;
        *bits = (high << 32 | inst->args[0]) & width_mask(width);
    }
    return width != 0;
}

bool constant_index(const Module *m, Id id, uint32_t *index)
{
    uint64_t bits = 0;
    if (!constant_bits(m, id, &bits) || op_of(m, type_of(m, id)) != SpvOpTypeInt)
        return false;
    int64_t value = sign_extend(bits, type_width(m, type_of(m, id)));
    *index = (uint32_t)value;
    return value >= 0 && value <= INT32_MAX;
}

uint32_t type_member_count(const Module *m, Id type)
{
    const Inst *inst = inst_at(m, type);
    uint32_t length = 0;
    switch (inst->op) {
    case SpvOpTypeStruct:
        return inst->count;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return inst->args[1];
    case SpvOpTypeArray:
        return constant_index(m, operand(m, type, 1), &length) ? length : 0;
    default:
        return 0;
    }
}

Id type_member(const Module *m, Id type, uint32_t index)
{
    if (index >= type_member_count(m, type))
        return 0;
    return m->insts[type].args[op_of(m, type) == SpvOpTypeStruct ? index : 0];
}

Id constant_member(Module *m, Id id, uint32_t index)
{
    const Inst *inst = inst_at(m, id);
    Id type = type_member(m, inst->type, index);
    if (!type || has_trait(m, type, TRAIT_UNCOPYABLE) || type_is_pointer(m, type))
        return 0;
    switch (inst->op) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return index < inst->count ? operand(m, id, index) : 0;
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        return operand(m, id, 0);
    case SpvOpConstantNull:
        return type_width(m, type) ? constant_scalar(m, type, 0)
                                   : intern(m, SpvOpConstantNull, type, NO_ARGS);
    case SpvOpUndef:
        return intern_undef(m, type);
    default:
        return 0;
    }
}

typedef struct Literal {
    SpvOp op;
    uint32_t words[2];
    uint32_t count;
} Literal;

static Literal encode(const Module *m, Id type, uint64_t bits)
{
    const Inst *inst = inst_at(m, type);
    if (inst->op == SpvOpTypeBool)
        return (Literal){.op = bits ? SpvOpConstantTrue : SpvOpConstantFalse};
    uint32_t width = type_declared_width(m, type);
    /* Only a signed integer fills the rest of its word with its sign. */
    bool is_signed = inst->op == SpvOpTypeInt && inst->args[1];
    bits = is_signed ? (uint64_t)sign_extend(bits, width) : bits & width_mask(width);
    return (Literal){SpvOpConstant, {(uint32_t)bits, (uint32_t)(bits >> 32)}, width > 32 ? 2 : 1};
}

void constant_assign(Module *m, Id id, uint64_t bits)
{
    Literal literal = encode(m, type_of(m, id), bits);
    inst_rewrite(m, id, literal.op, (Args){literal.words, literal.count});
}

Id constant_scalar(Module *m, Id type, uint64_t bits)
{
    Literal literal = encode(m, type, bits);
    return intern(m, literal.op, type, (Args){literal.words, literal.count});
}

Id constant_bool(Module *m, bool value)
{
    return constant_scalar(m, intern(m, SpvOpTypeBool, 0, NO_ARGS), value);
}

Id constant_of_index(Module *m, uint32_t index)
{
    Id signed_type = intern_find(m, SpvOpTypeInt, 0, ARGS(32, 1));
    Id unsigned_type = intern_find(m, SpvOpTypeInt, 0, ARGS(32, 0));
    bool has_signed = signed_type && intern_find(m, SpvOpConstant, signed_type, ARGS(index));
    bool has_unsigned = unsigned_type && intern_find(m, SpvOpConstant, unsigned_type, ARGS(index));
    if (has_signed || (signed_type && !has_unsigned))
        return constant_scalar(m, signed_type, index);
    return constant_scalar(m, intern(m, SpvOpTypeInt, 0, ARGS(32, 0)), index);
}
