#include "passes/need_facts.h"

#include "ir/decorations.h"
#include "ir/types.h"

enum { IMAGE_DIM_ARG = 1, IMAGE_MS_ARG = 4, IMAGE_SAMPLED_ARG, IMAGE_FORMAT_ARG };

static uint32_t number_facts(const Inst *type)
{
    bool is_float = type->op == SpvOpTypeFloat;
    if (is_float && type->count > 1)
        return FACT_UNUSUAL | FACT_INT8 | FACT_FLOAT16; /* an encoding, of either size in memory */
    switch (type->args[0]) {
    case 8:
        return FACT_INT8;
    case 16:
        return is_float ? FACT_FLOAT16 : FACT_INT16;
    case 32:
        return 0;
    case 64:
        return is_float ? FACT_FLOAT64 : FACT_INT64;
    default:
        return FACT_UNUSUAL;
    }
}

static bool is_logical_pointer(const Module *m, Id type)
{
    return op_of(m, type) == SpvOpTypePointer &&
           type_storage(m, type) != SpvStorageClassPhysicalStorageBuffer;
}

static uint32_t type_facts(const Module *m, const Inst *type)
{
    uint32_t facts = 0;
    switch (type->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return number_facts(type);
    case SpvOpTypeVector:
        return type->args[1] > MAX_LANES ? FACT_UNUSUAL : 0;
    case SpvOpTypeImage:
        facts = FACT_STORAGE_IMAGES | (type->args[IMAGE_MS_ARG] ? FACT_MULTISAMPLED_STORAGE : 0);
        return FACT_IMAGES | (type->args[IMAGE_SAMPLED_ARG] == 1 ? 0 : facts);
    case SpvOpTypeAccelerationStructureKHR:
    case SpvOpTypeRayQueryKHR:
        return FACT_RAYS;
    case SpvOpTypePointer:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
        FOR_ID_ARGS (part, type)
            facts |= is_logical_pointer(m, *part) ? FACT_VARIABLE_POINTERS : 0;
        return facts;
    default:
        return type->op > SpvOpTypeForwardPointer ? FACT_UNUSUAL : 0;
    }
}

static uint32_t variable_facts(const Module *m, const Inst *variable)
{
    SpvOp held = op_of(m, type_pointee(m, variable->type));
    switch (variable->args[0]) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return held == SpvOpTypeArray || held == SpvOpTypeRuntimeArray ? FACT_DESCRIPTOR_ARRAYS : 0;
    case SpvStorageClassWorkgroup:
        return FACT_WORKGROUP_MEMORY;
    default:
        return 0;
    }
}

/* For an instruction whose result is a logical pointer. */
static uint32_t pointer_facts(const Module *m, const Inst *inst)
{
    SpvStorageClass storage = type_storage(m, inst->type);
    switch (inst->op) {
    case SpvOpVariable:
        return variable_facts(m, inst);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
        return 0;
    case SpvOpFunctionParameter:
        if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassWorkgroup)
            return 0;
        return FACT_VARIABLE_POINTERS;
    default:
        return FACT_VARIABLE_POINTERS;
    }
}

static uint32_t decoration_facts(Args decoration)
{
    bool is_built_in = decoration.words[0] == SpvDecorationBuiltIn && decoration.count > 1;
    return is_built_in && decoration.words[1] == SpvBuiltInPointSize ? FACT_POINT_SIZE : 0;
}

static bool lacks_format(const Module *m, Id image)
{
    const Inst *type = inst_at(m, type_of(m, resolve(m, image)));
    return type->op != SpvOpTypeImage || (type->args[IMAGE_FORMAT_ARG] == SpvImageFormatUnknown &&
                                          type->args[IMAGE_DIM_ARG] != SpvDimSubpassData);
}

static uint32_t operation_facts(const Module *m, const Inst *inst)
{
    if (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor)
        return FACT_ATOMICS;
    if (inst->op >= SpvOpSDot && inst->op <= SpvOpSUDotAccSat)
        return FACT_INTEGER_DOT;
    if (inst->op >= SpvOpPtrEqual && inst->op <= SpvOpPtrDiff)
        return FACT_VARIABLE_POINTERS;
    switch (inst->op) {
    case SpvOpCopyMemory: /* a second mask has no fixed place */
        return inst->count > 3 ? FACT_UNKNOWN : 0;
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
        return lacks_format(m, inst->args[0]) ? FACT_READS_WITHOUT_FORMAT : 0;
    case SpvOpImageWrite:
        return lacks_format(m, inst->args[0]) ? FACT_WRITES_WITHOUT_FORMAT : 0;
    case SpvOpExtInst:
        if (inst->args[0] == m->glsl_import && inst->args[1] >= GLSLstd450InterpolateAtCentroid &&
            inst->args[1] <= GLSLstd450InterpolateAtOffset)
            return FACT_INTERPOLATION;
        return 0;
    default:
        return 0;
    }
}

uint32_t facts_of(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    const OpInfo *info = info_of(m, id);
    /* An untyped pointer hides what its variables are, and so may a type that is not reviewed. */
    if (inst->op == SpvOpTypeUntypedPointerKHR ||
        (info->kind == KIND_TYPE && !(info->flags & OP_REVIEWED)))
        return FACT_UNUSUAL | FACT_VARIABLE_POINTERS | FACT_DESCRIPTOR_ARRAYS |
               FACT_WORKGROUP_MEMORY;
    if (info->kind == KIND_TYPE)
        return type_facts(m, inst);
    if (info->kind == KIND_ANNOTATION)
        return decoration_facts(decoration_words(inst));
    return is_logical_pointer(m, inst->type) ? pointer_facts(m, inst) : operation_facts(m, inst);
}

typedef struct Rule {
    SpvCapability first;
    SpvCapability last;
    uint32_t facts;
} Rule;

#define ONE(name, facts)                                                                           \
    {                                                                                              \
        SpvCapability##name, SpvCapability##name, facts                                            \
    }
#define RUN(first, last, facts)                                                                    \
    {                                                                                              \
        SpvCapability##first, SpvCapability##last, facts                                           \
    }

static const Rule rules[] = {
    ONE(Int8, FACT_INT8),
    ONE(Int16, FACT_INT16),
    ONE(Int64, FACT_INT64),
    ONE(Float16, FACT_FLOAT16),
    ONE(Float64, FACT_FLOAT64),
    ONE(Int64Atomics, FACT_ATOMICS),
    ONE(Int64ImageEXT, FACT_INT64),
    RUN(StorageBuffer8BitAccess, StoragePushConstant8, FACT_INT8),
    RUN(StorageBuffer16BitAccess, StorageInputOutput16, FACTS_16_BIT),
    RUN(WorkgroupMemoryExplicitLayoutKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR,
        FACT_WORKGROUP_MEMORY | FACT_INT8 | FACTS_16_BIT),
    ONE(SampledCubeArray, FACT_IMAGES),
    ONE(Float16ImageAMD, FACT_IMAGES | FACT_FLOAT16),
    ONE(ImageGatherBiasLodAMD, FACT_IMAGES),
    ONE(ImageReadWriteLodAMD, FACT_STORAGE_IMAGES),
    ONE(StorageImageMultisample, FACT_STORAGE_IMAGES),
    ONE(ImageCubeArray, FACT_STORAGE_IMAGES),
    ONE(ImageRect, FACT_STORAGE_IMAGES),
    ONE(Image1D, FACT_STORAGE_IMAGES),
    ONE(ImageBuffer, FACT_STORAGE_IMAGES),
    ONE(ImageMSArray, FACT_MULTISAMPLED_STORAGE),
    ONE(StorageImageReadWithoutFormat, FACT_READS_WITHOUT_FORMAT),
    ONE(StorageImageWriteWithoutFormat, FACT_WRITES_WITHOUT_FORMAT),
    RUN(UniformBufferArrayDynamicIndexing, StorageImageArrayDynamicIndexing,
        FACT_DESCRIPTOR_ARRAYS),
    RUN(RuntimeDescriptorArray, StorageTexelBufferArrayNonUniformIndexing, FACT_DESCRIPTOR_ARRAYS),
    RUN(VariablePointersStorageBuffer, VariablePointers, FACT_VARIABLE_POINTERS),
    RUN(DotProductInputAll, DotProductInput4x8BitPacked, FACT_INTEGER_DOT),
    RUN(TessellationPointSize, GeometryPointSize, FACT_POINT_SIZE),
    ONE(InterpolationFunction, FACT_INTERPOLATION),
    ONE(RayTraversalPrimitiveCullingKHR, FACT_RAYS),
    ONE(RayTracingOpacityMicromapEXT, FACT_RAYS),
    RUN(BFloat16DotProductKHR, BFloat16CooperativeMatrixKHR, FACT_UNUSUAL),
    ONE(Float8CooperativeMatrixEXT, FACT_UNUSUAL),
    ONE(CooperativeMatrixConversionsNV, FACT_UNUSUAL),
    ONE(CooperativeMatrixBlockLoadsNV, FACT_UNUSUAL),
    ONE(CooperativeMatrixDecodeVectorNV, FACT_UNUSUAL),
    ONE(VulkanMemoryModel, FACT_UNUSUAL | FACT_UNKNOWN),
    ONE(PhysicalStorageBufferAddresses, FACT_UNKNOWN),
};

uint32_t facts_that_need(uint32_t capability)
{
    for (const Rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
        if (capability >= rule->first && capability <= rule->last)
            return rule->facts;
    /* Its rules are not known here, so it stays for all but the most ordinary of types. */
    const GrammarName *name = grammar_find(GRAMMAR_CAPABILITY, capability);
    return name && name->reviewed ? 0 : UINT32_MAX;
}
