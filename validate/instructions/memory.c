/* Loads, stores and the pointers that they take. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

static SpvStorageClass arg_storage(const Operation *o, uint32_t index)
{
    return type_storage(o->m, arg_type(o, index));
}

static bool is_shared(SpvStorageClass storage)
{
    return storage == SpvStorageClassUniform || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassCrossWorkgroup || storage == SpvStorageClassGeneric ||
           storage == SpvStorageClassImage || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer;
}

enum {
    MAKES_VISIBLE = SpvMemoryAccessMakePointerVisibleMask,
    MAKES_AVAILABLE = SpvMemoryAccessMakePointerAvailableMask,
};

/*
 * The memory operands from arg `at` on, for the pointer in arg `pointer`. `allowed` has those of
 * the two bits above that fit the access.
 */
static void check_access(const Operation *o, uint32_t pointer, uint32_t at, uint32_t allowed)
{
    uint32_t mask = at < o->count ? o->args[at++] : 0;
    SpvStorageClass storage = arg_storage(o, pointer);
    bool is_physical = storage == SpvStorageClassPhysicalStorageBuffer;
    if (mask & SpvMemoryAccessAlignedMask) {
        uint32_t alignment = o->args[at++];
        uint32_t least = facts(o, type_pointee(o->m, arg_type(o, pointer)))->largest_scalar;
        CHECK(o, alignment && !(alignment & (alignment - 1)), "Aligned must be a power of two");
        CHECK(o, !is_physical || alignment >= least,
              "Aligned must be at least %u, the size of the largest scalar", least);
    } else {
        CHECK(o, !is_physical, "an access to PhysicalStorageBuffer must be Aligned");
    }
    uint32_t scoped = mask & (MAKES_VISIBLE | MAKES_AVAILABLE);
    CHECK(o, !(scoped & ~allowed), "only a load makes visible, and only a store available");
    for (; scoped; scoped &= scoped - 1) {
        CHECK(o, mask & SpvMemoryAccessNonPrivatePointerMask, "it needs NonPrivatePointer as well");
        check_memory_scope(o, o->args[at++]);
    }
    CHECK(o, !(mask & SpvMemoryAccessNonPrivatePointerMask) || is_shared(storage),
          "NonPrivatePointer is for memory that invocations share");
}

static void check_pointer_origin(const Operation *o)
{
    if (o->v->addressing_model != SpvAddressingModelLogical)
        return;
    SpvOp op = op_of(o->m, o->args[0]);
    bool varies = op == SpvOpSelect || op == SpvOpPhi || op == SpvOpFunctionCall ||
                  op == SpvOpPtrAccessChain || op == SpvOpLoad || op == SpvOpConstantNull;
    CHECK(o, op != SpvOpUndef && (!varies || can(o, SpvCapabilityVariablePointersStorageBuffer)),
          "in logical addressing its pointer cannot come from %s", grammar_op_name(op));
}

void check_load(const Operation *o)
{
    check_pointer_origin(o);
    Id pointee = type_pointee(o->m, arg_type(o, 0));
    if (pointee)
        check_type(o, "the result", o->type, pointee);
    const TypeFacts *type = facts(o, o->type);
    CHECK(o, !(type->holds & HOLDS_RUNTIME_ARRAY) || o->v->options.before_hlsl_legalization,
          "a runtime array cannot be loaded");
    CHECK(o, !(type->holds & HOLDS_STORAGE_ONLY) || !(type->shape & (SHAPE_STRUCT | SHAPE_ARRAY)),
          "without Int8, Int16 or Float16, such numbers cannot be loaded in a struct or array");
    check_access(o, 0, 1, MAKES_VISIBLE);
}

/* Whether it points into a uniform buffer, as opposed to a BufferBlock. */
static bool points_into_uniform_block(const Operation *o, Id pointer)
{
    for (SpvOp op = op_of(o->m, pointer);
         op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain || op == SpvOpCopyObject;
         op = op_of(o->m, pointer)) {
        module_spend(o->m, 1, "access chains");
        pointer = o->m->insts[pointer].args[0];
    }
    return op_of(o->m, pointer) == SpvOpVariable &&
           facts(o, without_array(o, type_pointee(o->m, type_of(o->m, pointer))))->is_block;
}

void check_store(const Operation *o)
{
    const ValidateOptions *options = &o->v->options;
    check_pointer_origin(o);
    SpvStorageClass storage = arg_storage(o, 0);
    CHECK(o,
          storage != SpvStorageClassUniformConstant && storage != SpvStorageClassInput &&
              storage != SpvStorageClassPushConstant &&
              storage != SpvStorageClassShaderRecordBufferKHR &&
              !(storage == SpvStorageClassUniform && o->v->is_vulkan &&
                points_into_uniform_block(o, o->args[0])),
          "%%%u points to read-only memory", source_id(o->v, o->args[0]));
    Id pointee = type_pointee(o->m, arg_type(o, 0));
    Id object = arg_type(o, 1);
    CHECK(o, op_of(o->m, object) != SpvOpTypeVoid, "the object cannot be void");
    bool may_differ = options->relax_struct_store && op_of(o->m, pointee) == SpvOpTypeStruct &&
                      op_of(o->m, object) == SpvOpTypeStruct &&
                      o->m->insts[pointee].count == o->m->insts[object].count;
    /* DXC's local copy of an image lacks the format that the original was given. */
    may_differ |= options->before_hlsl_legalization && op_of(o->m, pointee) == SpvOpTypeImage &&
                  op_of(o->m, object) == SpvOpTypeImage;
    if (pointee && !may_differ)
        check_type(o, "the object", object, pointee);
    if (o->v->is_vulkan && !options->before_hlsl_legalization)
        CHECK(o, !(facts(o, object)->holds & (HOLDS_IMAGE_OR_SAMPLER | HOLDS_ACCELERATION)),
              "in Vulkan an image, sampler or acceleration structure cannot be stored; HLSL must "
              "be legalized first");
    check_access(o, 0, 2, MAKES_AVAILABLE);
}

void check_copy_memory(const Operation *o)
{
    for (uint32_t pointer = 0; pointer < 2; pointer++)
        check_access(o, pointer, grammar_ops[o->op].required, MAKES_VISIBLE | MAKES_AVAILABLE);
    if (o->op == SpvOpCopyMemorySized)
        return;
    Id target = type_pointee(o->m, arg_type(o, 0));
    Id source = type_pointee(o->m, arg_type(o, 1));
    CHECK(o, target || source, "one of its pointers must be typed");
    if (target && source)
        check_type(o, "what it reads", source, target);
    CHECK(o, type_is_pointer(o->m, target) || !(facts(o, target)->holds & HOLDS_STORAGE_ONLY),
          "without Int8, Int16 or Float16, such numbers cannot be copied");
}

void check_matrix_access(const Operation *o)
{
    check_pointer_origin(o);
    Id pointee = type_pointee(o->m, arg_type(o, 0));
    if (pointee)
        check_shape(o, "what the pointer points to", pointee, SHAPE_NUMBER | SHAPE_LANES);
    uint32_t at = o->type ? 3 : 4;
    if (at < o->count)
        check_access(o, 0, at, o->type ? MAKES_VISIBLE : MAKES_AVAILABLE);
}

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

static void check_element_stride(const Operation *o, Id base)
{
    SpvStorageClass storage = type_storage(o->m, base);
    if (can(o, SpvCapabilityShader) &&
        (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
         storage == SpvStorageClassPhysicalStorageBuffer || storage == SpvStorageClassPushConstant))
        CHECK(o, has_trait(o->m, base, TRAIT_OTHER), "the base's type must have an ArrayStride");
}

void check_access_chain(const Operation *o)
{
    bool is_typed = o->op <= SpvOpInBoundsPtrAccessChain;
    bool has_element = o->op == SpvOpPtrAccessChain || o->op == SpvOpInBoundsPtrAccessChain ||
                       o->op == SpvOpUntypedPtrAccessChainKHR ||
                       o->op == SpvOpUntypedInBoundsPtrAccessChainKHR;
    Id base = arg_type(o, !is_typed);
    Id type = is_typed ? type_pointee(o->m, base) : o->args[0];
    CHECK(o, type && is_typed == (op_of(o->m, o->type) == SpvOpTypePointer),
          "its pointers must be %s", is_typed ? "typed" : "untyped");
    CHECK(o, type_storage(o->m, base) == type_storage(o->m, o->type),
          "the result must have the base's storage class");
    if (has_element && o->op != SpvOpInBoundsPtrAccessChain)
        check_element_stride(o, base);
    uint32_t first = 1 + !is_typed + has_element;
    CHECK(o, o->count - first <= MAX_INDICES + (uint32_t)!is_typed, "it has over 255 indices");
    for (uint32_t i = first; i < o->count && type; i++)
        type = step_into(o, type, o->args[i]);
    if (is_typed && type)
        check_type(o, "what the result points to", type_pointee(o->m, o->type), type);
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
}

void check_pointer_comparison(const Operation *o)
{
    CHECK(o, arg_storage(o, 0) == arg_storage(o, 1), "its pointers must have one storage class");
    if (type_pointee(o->m, arg_type(o, 0)) && type_pointee(o->m, arg_type(o, 1)))
        check_type(o, "the second pointer", arg_type(o, 1), arg_type(o, 0));
    CHECK(o, arg_storage(o, 0) != SpvStorageClassPhysicalStorageBuffer,
          "it cannot take pointers to PhysicalStorageBuffer");
}
