/* Each decoration by itself: what it may be applied to, how often, and with which others. */
#include "ir/decorations.h"

#include "validate/structure/structure.h"

static const uint64_t takes_ids = NOTE(UniformId) | NOTE(AlignmentId) | NOTE(MaxByteOffsetId) |
                                  LATER_NOTE(CounterBuffer) | LATER_NOTE(ArrayStrideIdEXT) |
                                  LATER_NOTE(OffsetIdEXT);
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

typedef struct Decoration {
    const Structure *s;
    Id id;
    Id target;
    SpvDecoration kind;
    uint64_t bit; /* 0 if no rule here is about it */
    uint32_t value;
} Decoration;

static uint64_t bit_of(SpvDecoration kind)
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
static void expect(const Decoration *d, uint64_t notes, bool holds, const char *rule)
{
    if (!(d->bit & notes) || holds)
        return;
    REFUSE(d->s->v, d->id, "%s on %%%u %s", grammar_find(GRAMMAR_DECORATION, d->kind)->name,
           source_id(d->s->v, d->target), rule);
}

static bool can_wrap(SpvOp op)
{
    return op == SpvOpIAdd || op == SpvOpISub || op == SpvOpIMul || op == SpvOpShiftLeftLogical ||
           op == SpvOpSNegate || op_is_extended(op);
}

static void check_target(const Decoration *d)
{
    const Module *m = d->s->m;
    SpvOp op = op_of(m, d->target);
    OpKind kind = info_of(m, d->target)->kind;
    Id type = type_of(m, d->target);
    bool is_shader = has_capability(d->s->v, SpvCapabilityShader);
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
           is_any_array(d->s, d->target) || type_is_pointer(m, d->target),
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

static void check_storage_class(const Decoration *d)
{
    SpvStorageClass storage = type_storage(d->s->m, type_of(d->s->m, d->target));
    bool is_varying = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    expect(d, NOTE(Component), is_varying || !is_variable(d->s->m, d->target),
           "needs an Input or Output variable");
    if (!d->s->v->is_vulkan)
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

static void check_component(const Decoration *d, Id type)
{
    const Module *m = d->s->m;
    type = without_arrays(d->s, type);
    if (op_of(m, type) == SpvOpTypeVectorIdEXT)
        return;
    uint32_t width = type_declared_width(m, type_scalar(m, type));
    uint32_t lanes = type_lanes(m, type) ? type_lanes(m, type) : 1;
    uint32_t step = width == 64 ? 2 : 1;
    expect(d, d->bit, width > 1, "needs a scalar or a vector of numbers");
    expect(d, d->bit,
           d->value < 4 && d->value % step == 0 && (width < 16 || d->value + lanes * step <= 4),
           "does not fit the four components of a location");
}

static void check_fast_math(const Decoration *d)
{
    uint32_t needed = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
    expect(d, NOTE(FPFastMathMode),
           !(d->value & SpvFPFastMathModeAllowTransformMask) || (d->value & needed) == needed,
           "needs AllowContract and AllowReassoc with AllowTransform");
    bool is_older =
        d->kind == SpvDecorationNoContraction ||
        (d->kind == SpvDecorationFPFastMathMode && (d->value & SpvFPFastMathModeFastMask));
    if (is_older && is_in_block(d->s->m, d->target))
        facts_of(d->s, function_around(d->s->m, d->target))->older_math = d->id;
}

static uint32_t value_of_id(const Decoration *d)
{
    uint64_t value = 0;
    return d->s->m->insts[d->id].id_end > 1 && constant_bits(d->s->m, d->value, &value)
               ? (uint32_t)value
               : UNKNOWN_BYTES;
}

/* For a decoration whose operand is an id. */
static void check_id_operand(const Decoration *d)
{
    const Module *m = d->s->m;
    const Validator *v = d->s->v;
    uint64_t layouts = LATER_NOTE(ArrayStrideIdEXT) | LATER_NOTE(OffsetIdEXT);
    expect(d, layouts, shape_fits(type_facts(v, type_of(m, d->value))->shape, SHAPE_INT32),
           "needs a 32-bit integer");
    expect(d, layouts, type_facts(v, d->target)->holds & HOLDS_DESCRIPTOR,
           "needs a type that holds a descriptor");
    expect(d, layouts, d->value < d->target, "needs a value that is defined before its target");
    expect(d, LATER_NOTE(ArrayStrideIdEXT), value_of_id(d), "must be above 0");
}

static void store_value(Notes *notes, const Decoration *d)
{
    switch (d->kind) {
    case SpvDecorationLocation:
        notes->location = d->value;
        break;
    case SpvDecorationComponent:
        notes->component = d->value;
        break;
    case SpvDecorationIndex:
        notes->index = d->value;
        break;
    case SpvDecorationStream:
        notes->stream = d->value;
        break;
    case SpvDecorationBuiltIn:
        notes->built_in = d->value;
        break;
    case SpvDecorationOffset:
        notes->offset = d->value;
        break;
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
        notes->stride = d->value;
        break;
    case SpvDecorationOffsetIdEXT:
        notes->offset = value_of_id(d);
        break;
    case SpvDecorationArrayStrideIdEXT:
        notes->stride = value_of_id(d);
        break;
    default:
        break;
    }
}

/* Groups may repeat a decoration. Their copies are the ids past `read_count`, and come last. */
static void record(Notes *notes, const Decoration *d)
{
    bool is_direct = d->id < d->s->m->read_count;
    expect(d, notes->own & ~(NOTE(FuncParamAttr) | (takes_ids & ~for_members)), !is_direct,
           "is given twice");
    notes->own |= d->bit;
    store_value(notes, d);
    for (size_t i = 0; is_direct && i < sizeof exclusive / sizeof *exclusive; i++)
        REQUIRE(d->s->v, d->id, (notes->own & exclusive[i].pair) != exclusive[i].pair,
                "%%%u has both %s", source_id(d->s->v, d->target), exclusive[i].names);
}

static Notes *notes_for(Structure *s, Id target)
{
    const Inst *inst = inst_at(s->m, target);
    if (!s->notes[target])
        s->notes[target] =
            ARENA_ZEROED(s->m->arena, Notes, inst->op == SpvOpTypeStruct ? inst->count + 1 : 1);
    return s->notes[target];
}

static void add_to_member(Structure *s, const Decoration *d)
{
    const Inst *type = inst_at(s->m, d->target);
    uint32_t member = arg_of(s, d->id, 1);
    REQUIRE(s->v, d->id, type->op == SpvOpTypeStruct && member < type->count,
            "%%%u is not a struct with a member %u", source_id(s->v, d->target), member);
    expect(d, not_for_members | for_structs | for_wrapping, d->id >= s->m->read_count,
           "cannot be applied to a member");
    expect(d, ~LATER_NOTE(OffsetIdEXT), op_of(s->m, d->id) != SpvOpMemberDecorateIdEXT,
           "takes no ids, so it needs OpMemberDecorate");
    if (d->value == SpvBuiltInResourceHeapEXT || d->value == SpvBuiltInSamplerHeapEXT)
        expect(d, NOTE(BuiltIn), !s->v->is_vulkan, "cannot make a member a descriptor heap");
    if (d->kind == SpvDecorationComponent && s->v->is_vulkan)
        check_component(d, type->args[member]);
    Notes *notes = notes_for(s, d->target);
    notes->of_members |= d->bit;
    record(&notes[member + 1], d);
}

static void add_to_id(Structure *s, const Decoration *d)
{
    SpvOp op = op_of(s->m, d->id);
    if (d->id < s->m->read_count) {
        expect(d, ~takes_ids, op == SpvOpDecorate, "takes no ids, so it needs OpDecorate");
        expect(d, takes_ids, op == SpvOpDecorateId, "takes ids, so it needs OpDecorateId");
        check_target(d);
        check_storage_class(d);
        check_fast_math(d);
    }
    if (d->kind == SpvDecorationComponent && s->v->is_vulkan)
        check_component(d, type_pointee(s->m, type_of(s->m, d->target)));
    if (d->kind == SpvDecorationBuiltIn && d->value == SpvBuiltInWorkgroupSize)
        s->workgroup_size = d->target;
    record(notes_for(s, d->target), d);
}

void check_decorations(Structure *s)
{
    const Module *m = s->m;
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        const Inst *inst = inst_at(m, id);
        Args words = decoration_words(inst);
        Decoration d = {s,
                        id,
                        inst->args[0],
                        words.words[0],
                        bit_of(words.words[0]),
                        words.count > 1 ? words.words[1] : 0};
        bool is_text = inst->op == SpvOpDecorateString || inst->op == SpvOpMemberDecorateString;
        if (is_text || op_of(m, d.target) == SpvOpNop) /* a group that has been dissolved */
            continue;
        expect(&d, NOTE(Coherent) | NOTE(Volatile), s->v->memory_model != SpvMemoryModelVulkan,
               "is not allowed with the Vulkan memory model");
        if (is_member_decoration(inst))
            add_to_member(s, &d);
        else
            add_to_id(s, &d);
        if (inst->id_end > 1)
            check_id_operand(&d);
    }
}
