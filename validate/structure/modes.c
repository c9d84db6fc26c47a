/* Execution modes: the stages that each suits, and those of which a stage needs one. */
#include "validate/structure/structure.h"

/* An entry point may have one mode of each. */
typedef enum Choice {
    CHOICE_NONE,
    CHOICE_ORIGIN,
    CHOICE_DEPTH,
    CHOICE_INTERLOCK,
    CHOICE_FRONT_STENCIL,
    CHOICE_BACK_STENCIL,
    CHOICE_SPACING,
    CHOICE_WINDING,
    CHOICE_INPUT,
    CHOICE_OUTPUT,
    CHOICE_VERTICES,
    CHOICE_PRIMITIVES,
    CHOICE_COUNT,
} Choice;

typedef struct ModeRule {
    SpvExecutionMode mode;
    uint32_t stages;
    Choice choice;
} ModeRule;

#define MODE(name, stages, choice)                                                                 \
    {                                                                                              \
        SpvExecutionMode##name, stages, CHOICE_##choice                                            \
    }
static const ModeRule rules[] = {
    MODE(LocalSize, STAGES_WORKGROUP | STAGE_KERNEL, NONE),
    MODE(LocalSizeId, STAGES_WORKGROUP | STAGE_KERNEL, NONE),
    MODE(OriginUpperLeft, STAGE_FRAGMENT, ORIGIN),
    MODE(OriginLowerLeft, STAGE_FRAGMENT, ORIGIN),
    MODE(PixelCenterInteger, STAGE_FRAGMENT, NONE),
    MODE(EarlyFragmentTests, STAGE_FRAGMENT, NONE),
    MODE(EarlyAndLateFragmentTestsAMD, STAGE_FRAGMENT, NONE),
    MODE(PostDepthCoverage, STAGE_FRAGMENT, NONE),
    MODE(RequireFullQuadsKHR, STAGE_FRAGMENT, NONE),
    MODE(QuadDerivativesKHR, STAGE_FRAGMENT | STAGE_COMPUTE, NONE),
    MODE(DepthReplacing, STAGE_FRAGMENT, NONE),
    MODE(DepthGreater, STAGE_FRAGMENT, DEPTH),
    MODE(DepthLess, STAGE_FRAGMENT, DEPTH),
    MODE(DepthUnchanged, STAGE_FRAGMENT, DEPTH),
    MODE(StencilRefReplacingEXT, STAGE_FRAGMENT, NONE),
    MODE(StencilRefUnchangedFrontAMD, STAGE_FRAGMENT, FRONT_STENCIL),
    MODE(StencilRefGreaterFrontAMD, STAGE_FRAGMENT, FRONT_STENCIL),
    MODE(StencilRefLessFrontAMD, STAGE_FRAGMENT, FRONT_STENCIL),
    MODE(StencilRefUnchangedBackAMD, STAGE_FRAGMENT, BACK_STENCIL),
    MODE(StencilRefGreaterBackAMD, STAGE_FRAGMENT, BACK_STENCIL),
    MODE(StencilRefLessBackAMD, STAGE_FRAGMENT, BACK_STENCIL),
    MODE(NonCoherentColorAttachmentReadEXT, STAGE_FRAGMENT, NONE),
    MODE(NonCoherentDepthAttachmentReadEXT, STAGE_FRAGMENT, NONE),
    MODE(NonCoherentStencilAttachmentReadEXT, STAGE_FRAGMENT, NONE),
    MODE(PixelInterlockOrderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(PixelInterlockUnorderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(SampleInterlockOrderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(SampleInterlockUnorderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(ShadingRateInterlockOrderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(ShadingRateInterlockUnorderedEXT, STAGE_FRAGMENT, INTERLOCK),
    MODE(SpacingEqual, STAGES_TESSELLATION, SPACING),
    MODE(SpacingFractionalEven, STAGES_TESSELLATION, SPACING),
    MODE(SpacingFractionalOdd, STAGES_TESSELLATION, SPACING),
    MODE(VertexOrderCw, STAGES_TESSELLATION, WINDING),
    MODE(VertexOrderCcw, STAGES_TESSELLATION, WINDING),
    MODE(PointMode, STAGES_TESSELLATION, NONE),
    MODE(Quads, STAGES_TESSELLATION, INPUT),
    MODE(Isolines, STAGES_TESSELLATION, INPUT),
    MODE(Triangles, STAGES_TESSELLATION | STAGE_GEOMETRY, INPUT),
    MODE(Invocations, STAGE_GEOMETRY, NONE),
    MODE(InputPoints, STAGE_GEOMETRY, INPUT),
    MODE(InputLines, STAGE_GEOMETRY, INPUT),
    MODE(InputLinesAdjacency, STAGE_GEOMETRY, INPUT),
    MODE(InputTrianglesAdjacency, STAGE_GEOMETRY, INPUT),
    MODE(OutputLineStrip, STAGE_GEOMETRY, OUTPUT),
    MODE(OutputTriangleStrip, STAGE_GEOMETRY, OUTPUT),
    MODE(OutputPoints, STAGE_GEOMETRY | STAGES_MESH, OUTPUT),
    MODE(OutputLinesEXT, STAGES_MESH, OUTPUT),
    MODE(OutputTrianglesEXT, STAGES_MESH, OUTPUT),
    MODE(OutputPrimitivesEXT, STAGES_MESH, PRIMITIVES),
    MODE(OutputVertices, STAGES_TESSELLATION | STAGE_GEOMETRY | STAGES_MESH, VERTICES),
    MODE(LocalSizeHint, STAGE_KERNEL, NONE),
    MODE(LocalSizeHintId, STAGE_KERNEL, NONE),
    MODE(VecTypeHint, STAGE_KERNEL, NONE),
    MODE(ContractionOff, STAGE_KERNEL, NONE),
};

static const struct {
    uint32_t stages;
    const char *what;
} required[CHOICE_COUNT] = {
    [CHOICE_ORIGIN] = {STAGE_FRAGMENT, "OriginUpperLeft or OriginLowerLeft"},
    [CHOICE_INPUT] = {STAGE_GEOMETRY, "that names its input primitive"},
    [CHOICE_OUTPUT] = {STAGE_GEOMETRY | STAGE_MESH, "that names its output primitive"},
    [CHOICE_VERTICES] = {STAGE_MESH, "OutputVertices"},
    [CHOICE_PRIMITIVES] = {STAGE_MESH, "OutputPrimitivesEXT"},
};

static ModeRule rule_of(SpvExecutionMode mode)
{
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].mode == mode)
            return rules[i];
    return (ModeRule){mode, UINT32_MAX, CHOICE_NONE};
}

static const char *mode_name(const Structure *s, Id id)
{
    const GrammarName *name = grammar_find(GRAMMAR_EXECUTION_MODE, arg_of(s, id, 1));
    return name ? name->name : "the mode";
}

Id find_mode(const Structure *s, Id entry, SpvExecutionMode mode)
{
    const List *modes = &facts_of(s, arg_of(s, entry, 1))->modes;
    module_spend(s->m, modes->count, "execution modes");
    for (uint32_t i = 0; i < modes->count; i++)
        if (arg_of(s, modes->items[i], 1) == mode)
            return modes->items[i];
    return 0;
}

/* These are given once for each width or type. */
static bool is_per_operand(SpvExecutionMode mode)
{
    return (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ) ||
           (mode >= SpvExecutionModeRoundingModeRTPINTEL &&
            mode <= SpvExecutionModeFloatingPointModeIEEEINTEL) ||
           mode == SpvExecutionModeFPFastMathDefault;
}

static void check_fast_math_default(const Structure *s, Id id)
{
    uint64_t mask = 0;
    uint32_t needed = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
    REQUIRE(s->v, id, op_of(s->m, arg_of(s, id, 2)) == SpvOpTypeFloat,
            "FPFastMathDefault needs a float type");
    REQUIRE(s->v, id,
            constant_bits(s->m, arg_of(s, id, 3), &mask) &&
                mask < 2 * (uint64_t)SpvFPFastMathModeAllowTransformMask &&
                !(mask & SpvFPFastMathModeFastMask) &&
                (!(mask & SpvFPFastMathModeAllowTransformMask) || (mask & needed) == needed),
            "FPFastMathDefault needs a constant with a valid set of flags");
}

static void check_operands(const Structure *s, Id id)
{
    const Validator *v = s->v;
    const Inst *inst = inst_at(s->m, id);
    SpvExecutionMode mode = inst->args[1];
    bool takes_ids =
        mode == SpvExecutionModeLocalSizeId || mode == SpvExecutionModeLocalSizeHintId ||
        mode == SpvExecutionModeSubgroupsPerWorkgroupId ||
        mode == SpvExecutionModeOpacityMicromapIdKHR || mode == SpvExecutionModeFPFastMathDefault;
    if (takes_ids || mode <= SpvExecutionModeRoundingModeRTZ || rule_of(mode).stages != UINT32_MAX)
        REQUIRE(v, id, takes_ids == (inst->op == SpvOpExecutionModeId), "%s needs %s",
                mode_name(s, id), takes_ids ? "OpExecutionModeId" : "OpExecutionMode");
    if (mode == SpvExecutionModeFPFastMathDefault) {
        check_fast_math_default(s, id);
        return;
    }
    for (uint32_t i = 2; takes_ids && i < inst->count; i++)
        REQUIRE(v, id,
                is_constant(s->m, inst->args[i]) ||
                    info_of(s->m, inst->args[i])->kind == KIND_SPEC_CONSTANT,
                "the operands must be constants");
    if (mode == SpvExecutionModeOpacityMicromapIdKHR)
        REQUIRE(v, id, op_of(s->m, type_of(s->m, inst->args[2])) == SpvOpTypeBool,
                "the operand must be a boolean");
    if (!v->is_vulkan)
        return;
    REQUIRE(v, id,
            mode != SpvExecutionModeOriginLowerLeft && mode != SpvExecutionModePixelCenterInteger,
            "%s is not allowed in Vulkan", mode_name(s, id));
    if (mode == SpvExecutionModeLocalSizeId)
        REQUIRE(v, id, v->options.vulkan_minor >= 3 || v->options.allow_localsizeid,
                "LocalSizeId needs Vulkan 1.3 or maintenance4");
    if (mode == SpvExecutionModeOutputVertices || mode == SpvExecutionModeOutputPrimitivesEXT)
        REQUIRE(v, id, arg_of(s, id, 2) || !has_capability(v, SpvCapabilityMeshShadingEXT),
                "%s must not be 0", mode_name(s, id));
}

static void add_mode(Structure *s, Id id)
{
    FunctionFacts *facts = facts_of(s, arg_of(s, id, 0));
    SpvExecutionMode mode = arg_of(s, id, 1);
    REQUIRE(s->v, id, facts->stages, "its function is not an entry point");
    REQUIRE(s->v, id, !(facts->stages & ~rule_of(mode).stages), "%s does not suit this stage",
            mode_name(s, id));
    check_operands(s, id);
    module_spend(s->m, facts->modes.count, "execution modes");
    for (uint32_t i = 0; i < facts->modes.count; i++) {
        Id other = facts->modes.items[i];
        REQUIRE(s->v, id,
                arg_of(s, other, 1) != mode ||
                    (is_per_operand(mode) && arg_of(s, other, 2) != arg_of(s, id, 2)),
                "%s is given twice", mode_name(s, id));
    }
    s->has_size_ids |= mode == SpvExecutionModeLocalSizeId;
    list_push(s->m->arena, &facts->modes, id);
}

static void check_choices(const Structure *s, Id entry, uint32_t stage)
{
    const List *modes = &facts_of(s, arg_of(s, entry, 1))->modes;
    module_spend(s->m, modes->count * (sizeof rules / sizeof *rules), "execution modes");
    Id chosen[CHOICE_COUNT] = {0};
    for (uint32_t i = 0; i < modes->count; i++) {
        Id id = modes->items[i];
        Choice choice = rule_of(arg_of(s, id, 1)).choice;
        REQUIRE(s->v, id, !choice || !chosen[choice] || stage == STAGE_MESH_NV,
                "%s cannot go with %s", mode_name(s, id), mode_name(s, chosen[choice]));
        chosen[choice] = id;
    }
    for (int choice = 0; choice < CHOICE_COUNT; choice++)
        REQUIRE(s->v, entry, chosen[choice] || !(required[choice].stages & stage),
                "this stage needs the execution mode %s", required[choice].what);
}

/* Gives the instruction that fixes the size, or 0 if it is open or missing. */
static Id fixed_workgroup_size(const Structure *s, Id entry, uint64_t *size)
{
    Id literal = s->workgroup_size ? 0 : find_mode(s, entry, SpvExecutionModeLocalSize);
    Id source = literal ? literal : find_mode(s, entry, SpvExecutionModeLocalSizeId);
    if (s->workgroup_size)
        source = op_of(s->m, s->workgroup_size) == SpvOpConstantComposite ? s->workgroup_size : 0;
    for (uint32_t i = 0; source && i < 3; i++) {
        size[i] = arg_of(s, source, s->workgroup_size ? i : i + 2);
        if (!literal && !constant_bits(s->m, size[i], &size[i]))
            return 0;
    }
    return source;
}

static void check_workgroup_size(const Structure *s, Id entry, uint32_t stage)
{
    if (s->v->is_vulkan && (stage & STAGES_WORKGROUP))
        REQUIRE(s->v, entry,
                s->workgroup_size || s->has_size_ids ||
                    find_mode(s, entry, SpvExecutionModeLocalSize) ||
                    find_mode(s, entry, SpvExecutionModeTileShadingRateQCOM),
                "this stage needs LocalSize, LocalSizeId or the built-in WorkgroupSize");
    uint64_t size[3];
    Id source = fixed_workgroup_size(s, entry, size);
    if (!source)
        return;
    REQUIRE(s->v, source, size[0] && size[1] && size[2], "the workgroup must not be empty");
    if (find_mode(s, entry, SpvExecutionModeDerivativeGroupQuadsKHR))
        REQUIRE(s->v, source, size[0] % 2 == 0 && size[1] % 2 == 0,
                "DerivativeGroupQuadsKHR needs an even width and height");
    if (find_mode(s, entry, SpvExecutionModeDerivativeGroupLinearKHR))
        REQUIRE(s->v, source, size[0] * size[1] * size[2] % 4 == 0,
                "DerivativeGroupLinearKHR needs a multiple of four invocations");
}

void check_modes(Structure *s)
{
    const Module *m = s->m;
    FOR_ENTRY_POINTS(entry, m)
    {
        s->stages |= stage_of(arg_of(s, entry, 0));
        REQUIRE(s->v, entry,
                !(s->stages & (STAGE_TASK | STAGE_MESH)) ||
                    !(s->stages & (STAGE_TASK_NV | STAGE_MESH_NV)),
                "a module cannot have both NV's and EXT's task or mesh stages");
    }
    FOR_RING (id, m, SECTION_ENTRIES) {
        if (op_of(m, id) == SpvOpEntryPoint)
            facts_of(s, arg_of(s, id, 1))->stages |= stage_of(arg_of(s, id, 0));
        else if (op_of(m, id) == SpvOpExecutionMode || op_of(m, id) == SpvOpExecutionModeId)
            add_mode(s, id);
    }
    FOR_ENTRY_POINTS(entry, m)
    {
        check_choices(s, entry, stage_of(arg_of(s, entry, 0)));
        check_workgroup_size(s, entry, stage_of(arg_of(s, entry, 0)));
        Id fast_math = find_mode(s, entry, SpvExecutionModeFPFastMathDefault);
        REQUIRE(s->v, fast_math,
                !fast_math || !find_mode(s, entry, SpvExecutionModeSignedZeroInfNanPreserve),
                "FPFastMathDefault cannot go with SignedZeroInfNanPreserve");
    }
}
