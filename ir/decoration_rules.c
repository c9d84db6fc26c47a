#include "ir/decoration_rules.h"

#include "ir/constants.h"
#include "ir/types.h"

static const uint64_t for_members =
    NOTE(RowMajor) | NOTE(ColMajor) | NOTE(MatrixStride) | LATER_NOTE(OffsetIdEXT);
static const uint64_t for_structs =
    NOTE(Block) | NOTE(BufferBlock) | NOTE(GLSLShared) | NOTE(GLSLPacked) | NOTE(CPacked);
static const uint64_t for_variables = NOTE(Invariant) | NOTE(Constant) | NOTE(Location) |
                                      NOTE(Index) | NOTE(Binding) | NOTE(DescriptorSet) |
                                      NOTE(InputAttachmentIndex);
static const uint64_t for_memory_objects =
    INTERPOLATION | NOTE(Patch) | NOTE(Restrict) | NOTE(Aliased) | NOTE(Volatile) | NOTE(Coherent) |
    NOTE(NonWritable) | NOTE(NonReadable) | NOTE(XfbBuffer) | NOTE(XfbStride) | NOTE(Component) |
    NOTE(Stream) | LATER_NOTE(RestrictPointer) | LATER_NOTE(AliasedPointer) |
    LATER_NOTE(PerPrimitiveEXT);
static const uint64_t for_wrapping = LATER_NOTE(NoSignedWrap) | LATER_NOTE(NoUnsignedWrap);
static const uint64_t not_for_members =
    NOTE(SpecId) | NOTE(ArrayStride) | NOTE(Aliased) | NOTE(Constant) | NOTE(Uniform) |
    NOTE(UniformId) | NOTE(SaturatedConversion) | NOTE(Index) | NOTE(Binding) |
    NOTE(DescriptorSet) | NOTE(FuncParamAttr) | NOTE(FPRoundingMode) | NOTE(FPFastMathMode) |
    NOTE(LinkageAttributes) | NOTE(NoContraction) | NOTE(InputAttachmentIndex) | NOTE(Alignment) |
    NOTE(MaxByteOffset) | NOTE(AlignmentId) | NOTE(MaxByteOffsetId) | LATER_NOTE(NonUniform) |
    LATER_NOTE(RestrictPointer) | LATER_NOTE(AliasedPointer) | LATER_NOTE(CounterBuffer) |
    LATER_NOTE(ArrayStrideIdEXT);

static const struct {
    uint64_t pair;
    const char *names;
} exclusive[] = {
    {NOTE(Block) | NOTE(BufferBlock), "Block and BufferBlock"},
    {NOTE(Restrict) | NOTE(Aliased), "Restrict and Aliased"},
    {NOTE(RowMajor) | NOTE(ColMajor), "RowMajor and ColMajor"},
    {NOTE(Offset) | LATER_NOTE(OffsetIdEXT), "Offset and OffsetIdEXT"},
    {NOTE(NoContraction) | NOTE(FPFastMathMode), "NoContraction and FPFastMathMode"},
    {LATER_NOTE(RestrictPointer) | LATER_NOTE(AliasedPointer),
     "RestrictPointer and AliasedPointer"},
};

typedef struct Placement {
    const Module *m;
    Id target;
    uint64_t bit;
    uint32_t value;
    const char *broken; /* the first rule that is */
} Placement;

uint64_t decoration_bit(SpvDecoration kind)
{
#define LATER(name) [LATER_##name - LATER_FIRST] = SpvDecoration##name
    static const SpvDecoration later[] = {
        LATER(NoSignedWrap),   LATER(NoUnsignedWrap),  LATER(NonUniform),   LATER(RestrictPointer),
        LATER(AliasedPointer), LATER(PerPrimitiveEXT), LATER(PerVertexKHR), LATER(ArrayStrideIdEXT),
        LATER(OffsetIdEXT),    LATER(CounterBuffer)};
    if ((uint32_t)kind < LATER_FIRST)
        return (uint64_t)1 << kind;
    for (uint32_t i = 0; i < sizeof later / sizeof *later; i++)
        if (later[i] == kind)
            return (uint64_t)1 << (LATER_FIRST + i);
    return 0;
}

/* If it is one of `notes`, then `holds` must. */
static void expect(Placement *d, uint64_t notes, bool holds, const char *rule)
{
    if ((d->bit & notes) && !holds && !d->broken)
        d->broken = rule;
}

static bool can_wrap(SpvOp op)
{
    return op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul || op == SpvOpShiftLeftLogical ||
           op == SpvOpSNegate || op_is_extended(op);
}

static void check_target(Placement *d, bool is_shader)
{
    const Module *m = d->m;
    SpvOp op = op_of(m, d->target);
    OpKind kind = info_of(m, d->target)->kind;
    Id type = type_of(m, d->target);
    bool is_object = is_variable(m, d->target) || op == SpvOpFunctionParameter ||
                     op == SpvOpRawAccessChainNV || op == SpvOpBufferPointerEXT;
    expect(d, for_members, false, "needs a member of a struct");
    expect(d, for_structs, op == SpvOpTypeStruct, "needs a struct type");
    expect(d, for_variables, is_variable(m, d->target), "needs a variable");
    expect(d, for_memory_objects, is_object && type_is_pointer(m, type),
           "needs a variable or a pointer parameter");
    expect(d, for_wrapping, can_wrap(op), "needs integer arithmetic that can overflow");
    expect(d, NOTE(SpecId), op_is_scalar_spec_constant(op) || op == SpvOpSpecConstantDataKHR,
           "needs a scalar specialization constant");
    expect(d, NOTE(ArrayStride) | LATER_NOTE(ArrayStrideIdEXT),
           op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray || type_is_pointer(m, d->target),
           "needs an array or pointer type");
    expect(d, NOTE(RelaxedPrecision), kind != KIND_TYPE, "cannot be applied to a type");
    expect(d, NOTE(Uniform) | NOTE(UniformId), type && op_of(m, type) != SpvOpTypeVoid,
           "needs a value");
    expect(d, NOTE(FPRoundingMode), !is_shader || op == SpvOpFConvert, "needs an OpFConvert");
    if (is_shader && d->value == SpvBuiltInWorkgroupSize)
        expect(d, NOTE(BuiltIn), kind == KIND_CONSTANT || kind == KIND_SPEC_CONSTANT,
               "needs a constant for WorkgroupSize");
    else
        expect(d, NOTE(BuiltIn), is_variable(m, d->target), "needs a variable or a member");
}

static bool can_have_location(SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
    case SpvStorageClassTileImageEXT:
        return true;
    default:
        return false;
    }
}

static void check_storage_class(Placement *d, bool is_vulkan)
{
    SpvStorageClass storage = type_storage(d->m, type_of(d->m, d->target));
    bool is_varying = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    expect(d, NOTE(Component), is_varying || !is_variable(d->m, d->target),
           "needs an Input or Output variable");
    if (!is_vulkan)
        return;
    expect(d, NOTE(GLSLShared) | NOTE(GLSLPacked), false, "is not allowed in Vulkan");
    expect(d, NOTE(Location), can_have_location(storage), "does not suit its storage class");
    expect(d, INTERPOLATION, is_varying, "needs an Input or Output variable");
    expect(d, NOTE(Index), storage == SpvStorageClassOutput, "needs an Output variable");
    expect(d, LATER_NOTE(PerVertexKHR), storage == SpvStorageClassInput, "needs an Input variable");
    expect(d, NOTE(InputAttachmentIndex), storage == SpvStorageClassUniformConstant,
           "needs a UniformConstant variable");
    expect(d, NOTE(Binding) | NOTE(DescriptorSet),
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform ||
               storage == SpvStorageClassUniformConstant ||
               storage == SpvStorageClassTileAttachmentQCOM,
           "needs a StorageBuffer, Uniform or UniformConstant variable");
    expect(d, NOTE(FPRoundingMode), d->value <= SpvFPRoundingModeRTZ, "must be RTE or RTZ");
}

const char *decoration_misplaced(const Module *m, Id target, Args words, bool is_shader,
                                 bool is_vulkan)
{
    Placement d = {m, target, decoration_bit(words.words[0]), words.count > 1 ? words.words[1] : 0,
                   NULL};
    check_target(&d, is_shader);
    check_storage_class(&d, is_vulkan);
    return d.broken;
}

bool decoration_suits_members(SpvDecoration kind)
{
    return !(decoration_bit(kind) & (not_for_members | for_structs | for_wrapping));
}

const char *decorations_exclusive(uint64_t bits)
{
    for (size_t i = 0; i < sizeof exclusive / sizeof *exclusive; i++)
        if ((bits & exclusive[i].pair) == exclusive[i].pair)
            return exclusive[i].names;
    return NULL;
}
