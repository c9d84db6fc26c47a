/* What each storage class may hold. */
#include "ir/decorations.h"
#include "validate/instructions/checks.h"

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
    switch (o->args[0]) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        CHECK(o, !(holds & HOLDS_USER_BOOL) || decoration_find(o->m, o->id, SpvDecorationBuiltIn),
              "an input or output can hold a boolean only as a built-in");
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        REFUSE(o->v, o->id, "memory that the host sees cannot hold a boolean");
    default:
        break;
    }
}

/* The capability that lets `storage` hold numbers of 16 bits, or else 8. */
static SpvCapability small_storage_capability(SpvStorageClass storage, bool is_16)
{
    switch (storage) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return is_16 ? SpvCapabilityStorageBuffer16BitAccess : SpvCapabilityStorageBuffer8BitAccess;
    case SpvStorageClassUniform:
        return is_16 ? SpvCapabilityUniformAndStorageBuffer16BitAccess
                     : SpvCapabilityUniformAndStorageBuffer8BitAccess;
    case SpvStorageClassPushConstant:
        return is_16 ? SpvCapabilityStoragePushConstant16 : SpvCapabilityStoragePushConstant8;
    case SpvStorageClassWorkgroup:
        return is_16 ? SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR
                     : SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR;
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return is_16 ? SpvCapabilityStorageInputOutput16 : SpvCapabilityMax;
    default:
        return SpvCapabilityMax;
    }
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
    if (!held)
        return;
    if (o->count > (is_typed ? 1 : 2))
        check_initializer(o, held, o->args[o->count - 1]);
    uint32_t holds = facts(o, held)->holds;
    if (holds & HOLDS_BOOL)
        check_booleans(o, holds);
    if (holds & HOLDS_STORAGE_ONLY)
        check_small_numbers(o, held);
    CHECK(o, !(holds & HOLDS_FIXED_POINTER), "a variable can hold only variable pointers");
    if (storage != SpvStorageClassFunction && storage != SpvStorageClassPrivate)
        CHECK(o, !(holds & (HOLDS_LOGICAL_POINTER | HOLDS_COOPERATIVE)),
              "only Function and Private can hold logical pointers and cooperative matrices");
    if (o->v->is_vulkan)
        check_vulkan_variable(o, held);
}

void check_payload(const Operation *o)
{
    if (o->op == SpvOpEmitMeshTasksEXT && o->count < 4)
        return;
    const Inst *payload = inst_at(o->m, o->args[o->count - 1]);
    SpvStorageClass storage = payload->op == SpvOpVariable ? payload->args[0] : SpvStorageClassMax;
    if (o->op == SpvOpTraceRayKHR)
        CHECK(o,
              storage == SpvStorageClassRayPayloadKHR ||
                  storage == SpvStorageClassIncomingRayPayloadKHR,
              "its last operand must be a ray payload variable");
    else if (o->op == SpvOpExecuteCallableKHR)
        CHECK(o,
              storage == SpvStorageClassCallableDataKHR ||
                  storage == SpvStorageClassIncomingCallableDataKHR,
              "its last operand must be a callable data variable");
    else
        CHECK(o, storage == SpvStorageClassTaskPayloadWorkgroupEXT,
              "its last operand must be a task payload variable");
}
