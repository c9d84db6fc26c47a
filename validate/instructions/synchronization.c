/* Scopes and semantics, and the atomic and subgroup instructions that take them. */
#include "validate/instructions/checks.h"

enum {
    ACQUIRES = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask,
    RELEASES = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask,
    ORDERS = ACQUIRES | RELEASES | SpvMemorySemanticsSequentiallyConsistentMask,
    VULKAN_CLASSES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                     SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
    OF_VULKAN_MODEL = SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsMakeAvailableMask |
                      SpvMemorySemanticsMakeVisibleMask | SpvMemorySemanticsVolatileMask,
};

/* False if the value is not known, which only kernels and cooperative matrices allow. */
static bool read_constant(const Operation *o, const char *what, Id id, uint64_t *value)
{
    check_shape(o, what, type_of(o->m, id), SHAPE_INT32);
    if (known_integer(o->m, id, value))
        return true;
    CHECK(o,
          !can(o, SpvCapabilityShader) || op_of(o->m, id) == SpvOpConstantSizeOfEXT ||
              (can(o, SpvCapabilityCooperativeMatrixNV) && is_any_constant(o->m, id)),
          "%s must be an OpConstant", what);
    return false;
}

static bool read_scope(const Operation *o, Id id, uint64_t *scope)
{
    if (!read_constant(o, "a scope", id, scope))
        return false;
    CHECK(o, *scope <= SpvScopeShaderCallKHR || o->v->is_newer, "there is no scope %u",
          (uint32_t)*scope);
    return true;
}

void check_execution_scope(const Operation *o, Id id)
{
    uint64_t scope = 0;
    if (!read_scope(o, id, &scope) || scope == SpvScopeSubgroup)
        return;
    CHECK(o, o->op < SpvOpGroupNonUniformElect || o->op > SpvOpGroupNonUniformQuadSwap,
          "its scope must be Subgroup");
    CHECK(o, scope == SpvScopeWorkgroup || !o->v->is_vulkan,
          "in Vulkan the execution scope must be Workgroup or Subgroup");
}

void check_memory_scope(const Operation *o, Id id)
{
    uint64_t scope = 0;
    if (!read_scope(o, id, &scope))
        return;
    bool has_model = can(o, SpvCapabilityVulkanMemoryModel);
    CHECK(o, scope != SpvScopeQueueFamily || has_model,
          "the scope QueueFamily needs the capability VulkanMemoryModel");
    CHECK(o,
          scope != SpvScopeDevice || !has_model ||
              can(o, SpvCapabilityVulkanMemoryModelDeviceScope),
          "the scope Device needs the capability VulkanMemoryModelDeviceScope");
    if (scope == SpvScopeSubgroup && o->v->is_vulkan && o->v->options.vulkan_minor == 0)
        CHECK(o, can(o, SpvCapabilitySubgroupBallotKHR) || can(o, SpvCapabilitySubgroupVoteKHR),
              "in Vulkan 1.0 the scope Subgroup needs SubgroupBallotKHR or SubgroupVoteKHR");
    CHECK(o, scope != SpvScopeCrossDevice || !o->v->is_vulkan, "Vulkan has no scope CrossDevice");
}

void check_clock(const Operation *o)
{
    CHECK(o,
          is_shaped(o, o->type, SHAPE_SCALAR | SHAPE_64) ||
              is_shaped(o, o->type, SHAPE_VECTOR | SHAPE_32 | SHAPE_X2),
          "the result must be one 64-bit integer or two 32-bit ones");
    uint64_t scope = 0;
    if (read_scope(o, o->args[0], &scope) && o->v->is_vulkan)
        CHECK(o, scope == SpvScopeSubgroup || scope == SpvScopeDevice,
              "in Vulkan its scope must be Subgroup or Device");
}

/* `unequal` is the semantics for a comparison that fails. */
static void check_not_stronger(const Operation *o, uint64_t unequal)
{
    uint64_t equal = 0;
    if (!known_integer(o->m, o->args[2], &equal))
        return;
    uint64_t extra = unequal & ~equal;
    bool is_stronger = (extra & SpvMemorySemanticsSequentiallyConsistentMask) ||
                       ((unequal & ORDERS) && !(equal & ORDERS));
    if (o->v->is_vulkan)
        is_stronger |= (extra & (VULKAN_CLASSES | SpvMemorySemanticsMakeVisibleMask)) != 0;
    CHECK(o, !is_stronger, "the semantics for unequal cannot ask for more than those for equal");
    CHECK(o, !o->v->is_vulkan || !((equal ^ unequal) & SpvMemorySemanticsVolatileMask),
          "both of its semantics must be Volatile, or neither");
}

static void check_vulkan_semantics(const Operation *o, uint32_t index, uint64_t bits)
{
    CHECK(o, !(bits & SpvMemorySemanticsSequentiallyConsistentMask),
          "Vulkan has no SequentiallyConsistent");
    CHECK(o, (bits & ORDERS) || o->op != SpvOpMemoryBarrier, "in Vulkan it needs a memory order");
    CHECK(o, o->op != SpvOpControlBarrierArriveEXT || !(bits & ACQUIRES),
          "arriving cannot acquire");
    CHECK(o, o->op != SpvOpControlBarrierWaitEXT || !(bits & RELEASES), "waiting cannot release");
    CHECK(o, !(bits & ORDERS) == !(bits & VULKAN_CLASSES),
          "in Vulkan semantics have both a memory order and a storage class, or neither");
    uint64_t scope = 0;
    if ((bits & ORDERS) && index < 3 && known_integer(o->m, o->args[index - 1], &scope))
        CHECK(o, scope != SpvScopeInvocation, "the scope Invocation takes no memory order");
}

void check_semantics(const Operation *o, uint32_t index)
{
    uint64_t bits = 0;
    if (!read_constant(o, "the memory semantics", o->args[index], &bits))
        return;
    uint64_t order = bits & ORDERS;
    bool only_reads = o->op == SpvOpAtomicLoad || index == 3; /* a comparison that failed */
    CHECK(o, !(order & (order - 1)), "semantics can have only one memory order");
    CHECK(o, !only_reads || !(bits & RELEASES), "what only reads cannot release");
    CHECK(o, o->op != SpvOpAtomicStore || !(bits & ACQUIRES), "a store cannot acquire");
    CHECK(o, !(bits & OF_VULKAN_MODEL) || can(o, SpvCapabilityVulkanMemoryModel),
          "its semantics need the capability VulkanMemoryModel");
    CHECK(o, !(bits & SpvMemorySemanticsMakeAvailableMask) || (bits & RELEASES),
          "MakeAvailable needs Release or AcquireRelease");
    CHECK(o, !(bits & SpvMemorySemanticsMakeVisibleMask) || (bits & ACQUIRES),
          "MakeVisible needs Acquire or AcquireRelease");
    CHECK(o, !(bits & SpvMemorySemanticsVolatileMask) || type_is_pointer(o->m, arg_type(o, 0)),
          "only an atomic can be Volatile");
    if (index == 3)
        check_not_stronger(o, bits);
    if (o->v->is_vulkan || o->v->memory_model == SpvMemoryModelVulkan)
        check_vulkan_semantics(o, index, bits);
}

static bool allows_atomics(const Operation *o, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassImage:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassGeneric:
    case SpvStorageClassAtomicCounter:
        return true;
    default:
        return storage == SpvStorageClassFunction && !can(o, SpvCapabilityShader);
    }
}

/* Matrix, which every shader has, if it needs nothing. */
static SpvCapability atomic_capability(SpvOp op, const TypeFacts *type)
{
    static const uint16_t adding[] = {SpvCapabilityAtomicFloat16AddEXT,
                                      SpvCapabilityAtomicFloat32AddEXT,
                                      SpvCapabilityAtomicFloat64AddEXT};
    static const uint16_t limiting[] = {SpvCapabilityAtomicFloat16MinMaxEXT,
                                        SpvCapabilityAtomicFloat32MinMaxEXT,
                                        SpvCapabilityAtomicFloat64MinMaxEXT};
    if (type->shape & SHAPE_VECTOR)
        return SpvCapabilityAtomicFloat16VectorNV;
    if (shape_fits(type->shape, SHAPE_INT | SHAPE_64))
        return SpvCapabilityInt64Atomics;
    if (op < SpvOpAtomicFMinEXT || !(type->shape & SHAPE_WIDTHS))
        return SpvCapabilityMatrix;
    return (op == SpvOpAtomicFAddEXT ? adding : limiting)[type->width / 32];
}

void check_atomic(const Operation *o)
{
    Id type = o->op == SpvOpAtomicStore ? arg_type(o, 3) : o->type;
    Id pointee = type_pointee(o->m, arg_type(o, 0));
    if (pointee)
        check_type(o, "what the pointer points to", pointee, type);
    CHECK(o, allows_atomics(o, type_storage(o->m, arg_type(o, 0))),
          "the pointer's storage class has no atomics");
    CHECK(o, !(facts(o, type)->shape & SHAPE_X3), "it cannot take a vector of three");
    SpvCapability needed = atomic_capability(o->op, facts(o, type));
    CHECK(o,
          can(o, needed) || (!can(o, SpvCapabilityShader) && needed != SpvCapabilityInt64Atomics),
          "it needs the capability %s", grammar_find(GRAMMAR_CAPABILITY, needed)->name);
}

void check_subgroup_index(const Operation *o)
{
    CHECK(o, version_at_least(o->m, 5) || is_any_constant(o->m, o->args[2]),
          "before SPIR-V 1.5 the invocation must be a constant");
}

void check_subgroup_reduction(const Operation *o)
{
    bool is_partitioned = o->args[1] > SpvGroupOperationClusteredReduce;
    if (o->count < 4) {
        CHECK(o, o->args[1] < SpvGroupOperationClusteredReduce,
              "it needs a cluster size or ballot");
    } else if (is_partitioned) {
        check_shape(o, "the ballot", arg_type(o, 3), SHAPE_INT | SHAPE_VECTOR | SHAPE_X4);
    } else {
        check_shape(o, "the cluster size", arg_type(o, 3), SHAPE_UNSIGNED | SHAPE_SCALAR);
        CHECK(o, is_any_constant(o->m, o->args[3]), "the cluster size must be a constant");
    }
}
