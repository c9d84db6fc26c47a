/* Loads, stores and copies. */
#include "validate/instructions/checks.h"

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
    if (!pointee && o->v->is_vulkan && (type->holds & HOLDS_DESCRIPTOR))
        check_descriptor_load(o);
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

/* One set of memory operands is for both pointers. Of two, the first is the target's. */
static void check_copy_access(const Operation *o)
{
    uint32_t first = grammar_ops[o->op].required;
    uint32_t with_operand = SpvMemoryAccessAlignedMask | MAKES_VISIBLE | MAKES_AVAILABLE |
                            SpvMemoryAccessAliasScopeINTELMaskMask |
                            SpvMemoryAccessNoAliasINTELMaskMask;
    uint32_t second =
        first + 1 + (first < o->count ? __builtin_popcount(o->args[first] & with_operand) : 0);
    bool has_two = second < o->count;
    CHECK(o, !has_two || version_at_least(o->m, 4), "two sets of memory operands need SPIR-V 1.4");
    for (uint32_t pointer = 0; pointer < 2; pointer++) {
        check_access(o, pointer, first, MAKES_AVAILABLE | (has_two ? 0 : MAKES_VISIBLE));
        if (has_two)
            check_access(o, pointer, second, MAKES_VISIBLE);
    }
}

/* In bytes: the least that a shader can copy to or from that storage. */
static uint32_t copy_unit(const Operation *o, SpvStorageClass storage)
{
    if (can(o, SpvCapabilityInt8) || can(o, small_storage_capability(storage, false)))
        return 1;
    return can(o, SpvCapabilityInt16) || can(o, small_storage_capability(storage, true)) ? 2 : 4;
}

static void check_copy_size(const Operation *o)
{
    uint64_t size = 0;
    if (!known_integer(o->m, o->args[2], &size))
        return;
    const TypeFacts *type = arg_facts(o, 2);
    CHECK(o, size && !((type->shape & SHAPE_SIGNED) && sign_extend(size, type->width) < 0),
          "the size must be above 0");
    for (uint32_t i = 0; i < 2 && type->width == 32 && can(o, SpvCapabilityShader); i++)
        CHECK(o, size % copy_unit(o, arg_storage(o, i)) == 0,
              "with these capabilities the size must be a multiple of %u",
              copy_unit(o, arg_storage(o, i)));
}

void check_copy_memory(const Operation *o)
{
    check_copy_access(o);
    if (o->op == SpvOpCopyMemorySized) {
        check_copy_size(o);
        return;
    }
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
    uint64_t layout = 0;
    if (o->count < at && known_integer(o->m, o->args[at - 2], &layout))
        CHECK(o, layout > SpvCooperativeMatrixLayoutColumnMajorKHR, "this layout needs a stride");
    if (at < o->count)
        check_access(o, 0, at, o->type ? MAKES_VISIBLE : MAKES_AVAILABLE);
}
