/* What each storage class may hold. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"
#include "validate/instructions/image.h"

static void check_initializer(const Operation *o, Id held, Id value)
{
    SpvStorageClass storage = o->args[0];
    CHECK(o, is_any_constant(o->m, value) || (is_variable(o->m, value) && is_global(o->m, value)),
          "its initializer must be a constant or a global variable");
    check_type(o, "its initializer", type_of(o->m, value), held);
    CHECK(o, storage != SpvStorageClassInput && storage != SpvStorageClassTaskPayloadWorkgroupEXT,
          "this storage class takes no initializer");
    if (o->v->is_vulkan && storage == SpvStorageClassWorkgroup)
        CHECK(o, op_of(o->m, value) == SpvOpConstantNull,
              "in Vulkan only OpConstantNull can initialize Workgroup memory");
    else if (o->v->is_vulkan)
        CHECK(o,
              storage == SpvStorageClassOutput || storage == SpvStorageClassPrivate ||
                  storage == SpvStorageClassFunction,
              "in Vulkan this storage class takes no initializer");
}

static void check_booleans(const Operation *o, uint32_t holds)
{
    SpvStorageClass storage = o->args[0];
    CHECK(o, !is_host_visible(storage), "memory that the host sees cannot hold a boolean");
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        CHECK(o, !(holds & HOLDS_USER_BOOL) || decoration_find(o->m, o->id, SpvDecorationBuiltIn),
              "an input or output can hold a boolean only as a built-in");
}

static void check_small_numbers(const Operation *o, Id held)
{
    if (type_is_pointer(o->m, held))
        return;
    SpvStorageClass storage = o->args[0];
    if (storage == SpvStorageClassUniform && facts(o, without_array(o, held))->is_buffer_block)
        storage = SpvStorageClassStorageBuffer;
    uint32_t holds = facts(o, held)->holds;
    CHECK(o, !(holds & HOLDS_STORAGE_ONLY_16) || can(o, small_storage_capability(storage, true)),
          "no capability lets this storage class hold 16-bit numbers");
    CHECK(o, !(holds & HOLDS_STORAGE_ONLY_8) || can(o, small_storage_capability(storage, false)),
          "no capability lets this storage class hold 8-bit numbers");
}

static void check_vulkan_vectors(const Operation *o, Id held)
{
    SpvStorageClass storage = o->args[0];
    uint32_t holds = facts(o, held)->holds;
    if (!can(o, SpvCapabilityLongVectorEXT))
        CHECK(o, !(holds & HOLDS_VECTOR_ID), "only Function and Private hold cooperative vectors");
    else if (is_host_visible(storage) ||
             (storage == SpvStorageClassWorkgroup && facts(o, held)->is_block))
        CHECK(o, !(holds & HOLDS_OPEN_VECTOR), "a vector in a block must have a fixed length");
    else if (storage != SpvStorageClassWorkgroup)
        CHECK(o, !(holds & HOLDS_LONG_VECTOR), "this storage class cannot hold a long vector");
}

/* For all but Function and Private. */
static void check_shared_variable(const Operation *o, Id held)
{
    uint32_t holds = facts(o, held)->holds;
    CHECK(o, !(holds & (HOLDS_LOGICAL_POINTER | HOLDS_COOPERATIVE)),
          "only Function and Private can hold logical pointers and cooperative matrices");
    CHECK(o, !(holds & HOLDS_TINY_FLOAT) || !can(o, SpvCapabilityShader),
          "only Function and Private can hold floats of less than a byte");
    if (o->v->is_vulkan)
        check_vulkan_vectors(o, held);
    if (o->args[0] != SpvStorageClassTileAttachmentQCOM)
        return;
    CHECK(o,
          decoration_find(o->m, o->id, SpvDecorationDescriptorSet) &&
              decoration_find(o->m, o->id, SpvDecorationBinding),
          "it must be decorated with DescriptorSet and Binding");
    if (is_shaped(o, held, SHAPE_IMAGE))
        CHECK(o,
              image_of(o->m, held).dim == SpvDim2D && image_of(o->m, held).use != IMAGE_EITHER_USE,
              "a tile attachment must be 2D, with Sampled 1 or 2");
}

static void check_vulkan_variable(const Operation *o, Id held)
{
    SpvStorageClass storage = o->args[0];
    const Inst *type = inst_at(o->m, held);
    Id element = without_array(o, held);
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    if (storage == SpvStorageClassPushConstant)
        check_shape(o, "in Vulkan a push constant", held, SHAPE_STRUCT);
    else if (is_buffer)
        check_shape(o, "in Vulkan a buffer", element, SHAPE_STRUCT);
    else if (storage == SpvStorageClassUniformConstant &&
             op_of(o->m, element) != SpvOpTypeTensorARM)
        check_shape(o, "in Vulkan a UniformConstant", element,
                    SHAPE_IMAGE | SHAPE_SAMPLER | SHAPE_SAMPLED_IMAGE | SHAPE_ACCELERATION);
    if (type->op == SpvOpTypeRuntimeArray)
        CHECK(o,
              can(o, SpvCapabilityRuntimeDescriptorArray) &&
                  (is_buffer || storage == SpvStorageClassUniformConstant),
              "a runtime array must be of descriptors, and needs RuntimeDescriptorArray");
    if (type->op == SpvOpTypeStruct && type->count &&
        op_of(o->m, type->args[type->count - 1]) == SpvOpTypeRuntimeArray)
        CHECK(o, is_buffer, "in Vulkan only a buffer can end in a runtime array");
    if (storage != SpvStorageClassInput && storage != SpvStorageClassOutput)
        CHECK(o, !decoration_find(o->m, o->id, SpvDecorationInvariant),
              "only an input or output can be Invariant");
}

void check_variable(const Operation *o)
{
    bool is_typed = o->op == SpvOpVariable;
    SpvStorageClass storage = o->args[0];
    CHECK(o, is_typed == (op_of(o->m, o->type) == SpvOpTypePointer), "its pointer type must be %s",
          is_typed ? "typed" : "untyped");
    CHECK(o, type_storage(o->m, o->type) == storage, "its storage class must be that of its type");
    CHECK(o, storage != SpvStorageClassGeneric && storage != SpvStorageClassPhysicalStorageBuffer,
          "this storage class has no variables");
    CHECK(o, is_global(o->m, o->id) == (storage != SpvStorageClassFunction),
          "a variable of the Function class belongs in a function");
    Id held = is_typed ? type_pointee(o->m, o->type) : o->count > 1 ? o->args[1] : 0;
    if (!held) {
        check_typeless_variable(o);
        return;
    }
    if (o->count > (is_typed ? 1 : 2))
        check_initializer(o, held, o->args[o->count - 1]);
    uint32_t holds = facts(o, held)->holds;
    if (holds & HOLDS_BOOL)
        check_booleans(o, holds);
    if (holds & HOLDS_STORAGE_ONLY)
        check_small_numbers(o, held);
    CHECK(o, !(holds & HOLDS_FIXED_POINTER), "a variable can hold only variable pointers");
    if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate)
        check_shared_variable(o, held);
    if (o->v->is_vulkan)
        check_vulkan_variable(o, held);
}
