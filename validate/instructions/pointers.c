/* Access chains, and the other instructions that take a pointer but touch no memory. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

/* The type that `index` picks from `type`, or 0 if that is of an extension that we do not know. */
static Id step_into(const Operation *o, Id type, Id index)
{
    const TypeFacts *number = facts(o, type_of(o->m, index));
    check_shape(o, "an index", type_of(o->m, index), SHAPE_INT | SHAPE_SCALAR);
    uint64_t value = 0;
    bool is_known = known_integer(o->m, index, &value);
    if (is_known && (number->shape & SHAPE_SIGNED) && sign_extend(value, number->width) < 0)
        CHECK(o, !(facts(o, o->type)->holds & HOLDS_LOGICAL_POINTER),
              "an index cannot be negative");
    const Inst *inst = inst_at(o->m, type);
    if (inst->op == SpvOpTypeStruct) {
        CHECK(o, is_known, "an index into a struct must be a constant");
        CHECK(o, value < inst->count, "index %u is past the %u members of struct %%%u",
              (uint32_t)value, inst->count, source_id(o->v, type));
        return inst->args[value];
    }
    if (inst->op == SpvOpTypeNodePayloadArrayAMDX)
        return 0;
    CHECK(o, is_shaped(o, type, SHAPE_VECTOR | SHAPE_MATRIX | SHAPE_COOPERATIVE | SHAPE_ARRAY),
          "it has an index into type %%%u, which has no parts", source_id(o->v, type));
    return inst->args[0];
}

static void check_element(const Operation *o, Chain chain)
{
    Id base = type_of(o->m, chain.base);
    SpvStorageClass storage = type_storage(o->m, base);
    if (can(o, SpvCapabilityShader) && is_host_visible(storage) &&
        storage != SpvStorageClassShaderRecordBufferKHR)
        CHECK(o, has_trait(o->m, base, TRAIT_OTHER), "the base's type must have an ArrayStride");
    uint64_t element = 0;
    if (known_integer(o->m, o->args[chain.first_index - 1], &element) && element)
        CHECK(o, !facts(o, chain.type)->is_block && !facts(o, chain.type)->is_buffer_block,
              "for a block the element must be 0");
}

/* An array of blocks is one of descriptors, which cannot be seen as anything else. */
static void check_untyped_base(const Operation *o, Chain chain)
{
    const Inst *base = inst_at(o->m, chain.base);
    for (; base->op == SpvOpCopyObject; base = inst_at(o->m, base->args[0]))
        module_spend(o->m, 1, "access chains");
    CHECK(o, !type_is_pointer(o->m, chain.type), "its base type cannot be a pointer");
    Id held = base->op == SpvOpUntypedVariableKHR && base->count > 1 ? base->args[1] : 0;
    held = base->op == SpvOpVariable ? type_pointee(o->m, base->type) : held;
    const Id types[] = {held, chain.type};
    for (int i = 0; i < 2 && held; i++)
        if (op_of(o->m, types[i]) == SpvOpTypeArray && (facts(o, types[i])->holds & HOLDS_BLOCK))
            check_type(o, "the base, being or seen as an array of blocks,", held, chain.type);
}

void check_access_chain(const Operation *o)
{
    Chain chain = chain_of(o);
    CHECK(o, chain.type && chain.is_typed == (op_of(o->m, o->type) == SpvOpTypePointer),
          "its pointers must be %s", chain.is_typed ? "typed" : "untyped");
    CHECK(o, type_storage(o->m, type_of(o->m, chain.base)) == type_storage(o->m, o->type),
          "the result must have the base's storage class");
    if (chain.has_element && o->op != SpvOpInBoundsPtrAccessChain)
        check_element(o, chain);
    if (!chain.is_typed)
        check_untyped_base(o, chain);
    CHECK(o, o->count - chain.first_index <= MAX_INDICES + (uint32_t)!chain.is_typed,
          "it has over 255 indices");
    Id type = chain.type;
    for (uint32_t i = chain.first_index; i < o->count && type; i++)
        type = step_into(o, type, o->args[i]);
    if (chain.is_typed && type)
        check_type(o, "what the result points to", type_pointee(o->m, o->type), type);
}

void check_raw_access_chain(const Operation *o)
{
    SpvStorageClass storage = type_storage(o->m, o->type);
    SpvOp pointee = op_of(o->m, type_pointee(o->m, o->type));
    bool is_physical = storage == SpvStorageClassPhysicalStorageBuffer;
    if (!is_physical)
        check_buffer_storage(o, storage);
    CHECK(o, pointee != SpvOpTypeArray && pointee != SpvOpTypeMatrix && pointee != SpvOpTypeStruct,
          "the result cannot point to an array, matrix or struct");
    uint32_t robustness = o->count > 4 ? o->args[4] : 0;
    CHECK(o, !(robustness & (robustness - 1)) && !(robustness && is_physical),
          "it can have one kind of robustness, and none in PhysicalStorageBuffer");
}

void check_array_length(const Operation *o)
{
    const Inst *block =
        inst_at(o->m, o->op == SpvOpArrayLength ? type_pointee(o->m, arg_type(o, 0)) : o->args[0]);
    uint32_t member = o->args[o->count - 1];
    CHECK(o,
          block->op == SpvOpTypeStruct && block->count && member == block->count - 1U &&
              op_of(o->m, block->args[member]) == SpvOpTypeRuntimeArray,
          "it must name a runtime array that is the last member of a struct");
    CHECK(o, o->op == SpvOpArrayLength || !type_pointee(o->m, arg_type(o, 1)),
          "its pointer must be untyped");
}

void check_pointer_comparison(const Operation *o)
{
    CHECK(o, arg_storage(o, 0) == arg_storage(o, 1), "its pointers must have one storage class");
    if (type_pointee(o->m, arg_type(o, 0)) && type_pointee(o->m, arg_type(o, 1)))
        check_type(o, "the second pointer", arg_type(o, 1), arg_type(o, 0));
    CHECK(o, arg_storage(o, 0) != SpvStorageClassPhysicalStorageBuffer,
          "it cannot take pointers to PhysicalStorageBuffer");
}
