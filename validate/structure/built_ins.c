/* Vulkan's rules for built-ins: the type of each, and the stages that may read or write it. */
#include "validate/structure/structure.h"

typedef enum BuiltInFlag {
    ARRAY = 1 << 0,         /* of the type that the row names */
    PER_VERTEX = 1 << 1,    /* a variable may be an array of that */
    PER_PRIMITIVE = 1 << 2, /* the same; a mesh shader has one for each primitive */
    PATCH = 1 << 3,
    MATRIX = 1 << 4, /* of four columns */
} BuiltInFlag;

typedef struct BuiltInRule {
    SpvBuiltIn built_in;
    char name[32];
    SpvOp scalar;
    uint8_t lanes;
    uint8_t length; /* of an array; 0 for any */
    uint8_t flags;
    uint32_t readers;
    uint32_t writers;
} BuiltInRule;

enum {
    ANY_STAGE = INT32_MAX,
    VERTEX_READERS = STAGES_TESSELLATION | STAGE_GEOMETRY,
    VERTEX_WRITERS = STAGE_VERTEX | VERTEX_READERS | STAGES_MESH,
    HIT = STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
    OBJECT = HIT | STAGE_INTERSECTION,
    TRAVERSAL = OBJECT | STAGE_MISS,
};

#define ROW(name, scalar, lanes, ...)                                                              \
    {                                                                                              \
        SpvBuiltIn##name, #name, SpvOpType##scalar, lanes, __VA_ARGS__                             \
    }
#define INPUT(name, scalar, lanes, stages) ROW(name, scalar, lanes, 0, 0, stages, 0)

static const BuiltInRule rules[] = {
    ROW(Position, Float, 4, 0, PER_VERTEX, VERTEX_READERS, VERTEX_WRITERS),
    ROW(PointSize, Float, 1, 0, PER_VERTEX, VERTEX_READERS | STAGES_MESH, VERTEX_WRITERS),
    ROW(ClipDistance, Float, 1, 0, ARRAY | PER_VERTEX, VERTEX_READERS | STAGE_FRAGMENT,
        VERTEX_WRITERS),
    ROW(CullDistance, Float, 1, 0, ARRAY | PER_VERTEX, VERTEX_READERS | STAGE_FRAGMENT,
        VERTEX_WRITERS),
    ROW(PrimitiveId, Int, 1, 0, PER_PRIMITIVE,
        VERTEX_READERS | STAGE_FRAGMENT | STAGES_MESH | OBJECT, STAGE_GEOMETRY | STAGES_MESH),
    ROW(Layer, Int, 1, 0, PER_PRIMITIVE, STAGE_FRAGMENT, VERTEX_WRITERS & ~STAGE_TESS_CONTROL),
    ROW(ViewportIndex, Int, 1, 0, PER_PRIMITIVE, STAGE_FRAGMENT,
        VERTEX_WRITERS & ~STAGE_TESS_CONTROL),
    ROW(PrimitiveShadingRateKHR, Int, 1, 0, PER_PRIMITIVE, 0,
        VERTEX_WRITERS & ~STAGES_TESSELLATION),
    ROW(CullPrimitiveEXT, Bool, 1, 0, PER_PRIMITIVE, 0, STAGE_MESH),
    ROW(PrimitivePointIndicesEXT, Int, 1, 0, ARRAY, 0, STAGE_MESH),
    ROW(PrimitiveLineIndicesEXT, Int, 2, 0, ARRAY, 0, STAGE_MESH),
    ROW(PrimitiveTriangleIndicesEXT, Int, 3, 0, ARRAY, 0, STAGE_MESH),
    ROW(TessLevelOuter, Float, 1, 4, ARRAY | PATCH, STAGE_TESS_EVALUATION, STAGE_TESS_CONTROL),
    ROW(TessLevelInner, Float, 1, 2, ARRAY | PATCH, STAGE_TESS_EVALUATION, STAGE_TESS_CONTROL),
    ROW(FragDepth, Float, 1, 0, 0, 0, STAGE_FRAGMENT),
    ROW(FragStencilRefEXT, Int, 1, 0, 0, 0, STAGE_FRAGMENT),
    ROW(SampleMask, Int, 1, 0, ARRAY, STAGE_FRAGMENT, STAGE_FRAGMENT),
    ROW(ObjectToWorldKHR, Float, 3, 0, MATRIX, OBJECT, 0),
    ROW(WorldToObjectKHR, Float, 3, 0, MATRIX, OBJECT, 0),
    ROW(HitTriangleVertexPositionsKHR, Float, 3, 3, ARRAY, HIT, 0),
    INPUT(VertexId, Int, 1, 0),
    INPUT(VertexIndex, Int, 1, STAGE_VERTEX),
    INPUT(InstanceIndex, Int, 1, STAGE_VERTEX),
    INPUT(BaseVertex, Int, 1, STAGE_VERTEX),
    INPUT(BaseInstance, Int, 1, STAGE_VERTEX),
    INPUT(DrawIndex, Int, 1, STAGE_VERTEX | (STAGES_WORKGROUP & ~STAGE_COMPUTE)),
    INPUT(ViewIndex, Int, 1, ANY_STAGE & ~STAGE_COMPUTE),
    INPUT(DeviceIndex, Int, 1, ANY_STAGE),
    INPUT(InvocationId, Int, 1, STAGE_TESS_CONTROL | STAGE_GEOMETRY),
    INPUT(PatchVertices, Int, 1, STAGES_TESSELLATION),
    INPUT(TessCoord, Float, 3, STAGE_TESS_EVALUATION),
    INPUT(FragCoord, Float, 4, STAGE_FRAGMENT),
    INPUT(PointCoord, Float, 2, STAGE_FRAGMENT),
    INPUT(FrontFacing, Bool, 1, STAGE_FRAGMENT),
    INPUT(HelperInvocation, Bool, 1, STAGE_FRAGMENT),
    INPUT(FullyCoveredEXT, Bool, 1, STAGE_FRAGMENT),
    INPUT(SampleId, Int, 1, STAGE_FRAGMENT),
    INPUT(SamplePosition, Float, 2, STAGE_FRAGMENT),
    INPUT(ShadingRateKHR, Int, 1, STAGE_FRAGMENT),
    INPUT(FragSizeEXT, Int, 2, STAGE_FRAGMENT),
    INPUT(FragInvocationCountEXT, Int, 1, STAGE_FRAGMENT),
    INPUT(BaryCoordKHR, Float, 3, STAGE_FRAGMENT),
    INPUT(BaryCoordNoPerspKHR, Float, 3, STAGE_FRAGMENT),
    INPUT(WorkgroupSize, Int, 3, STAGES_WORKGROUP),
    INPUT(NumWorkgroups, Int, 3, STAGES_WORKGROUP),
    INPUT(WorkgroupId, Int, 3, STAGES_WORKGROUP),
    INPUT(LocalInvocationId, Int, 3, STAGES_WORKGROUP),
    INPUT(GlobalInvocationId, Int, 3, STAGES_WORKGROUP),
    INPUT(LocalInvocationIndex, Int, 1, STAGES_WORKGROUP),
    INPUT(NumSubgroups, Int, 1, STAGES_WORKGROUP),
    INPUT(SubgroupId, Int, 1, STAGES_WORKGROUP),
    INPUT(SubgroupSize, Int, 1, ANY_STAGE),
    INPUT(SubgroupLocalInvocationId, Int, 1, ANY_STAGE),
    INPUT(SubgroupEqMask, Int, 4, ANY_STAGE),
    INPUT(SubgroupGeMask, Int, 4, ANY_STAGE),
    INPUT(SubgroupGtMask, Int, 4, ANY_STAGE),
    INPUT(SubgroupLeMask, Int, 4, ANY_STAGE),
    INPUT(SubgroupLtMask, Int, 4, ANY_STAGE),
    INPUT(WarpsPerSMNV, Int, 1, ANY_STAGE),
    INPUT(SMCountNV, Int, 1, ANY_STAGE),
    INPUT(WarpIDNV, Int, 1, ANY_STAGE),
    INPUT(SMIDNV, Int, 1, ANY_STAGE),
    INPUT(CoreIDARM, Int, 1, ANY_STAGE),
    INPUT(CoreCountARM, Int, 1, ANY_STAGE),
    INPUT(CoreMaxIDARM, Int, 1, ANY_STAGE),
    INPUT(WarpIDARM, Int, 1, ANY_STAGE),
    INPUT(WarpMaxIDARM, Int, 1, ANY_STAGE),
    INPUT(TileOffsetQCOM, Int, 2, STAGE_FRAGMENT | STAGE_COMPUTE),
    INPUT(TileDimensionQCOM, Int, 3, STAGE_FRAGMENT | STAGE_COMPUTE),
    INPUT(TileApronSizeQCOM, Int, 2, STAGE_FRAGMENT | STAGE_COMPUTE),
    INPUT(LaunchIdKHR, Int, 3, STAGES_RAY),
    INPUT(LaunchSizeKHR, Int, 3, STAGES_RAY),
    INPUT(WorldRayOriginKHR, Float, 3, TRAVERSAL),
    INPUT(WorldRayDirectionKHR, Float, 3, TRAVERSAL),
    INPUT(RayTminKHR, Float, 1, TRAVERSAL),
    INPUT(RayTmaxKHR, Float, 1, TRAVERSAL),
    INPUT(IncomingRayFlagsKHR, Int, 1, TRAVERSAL),
    INPUT(CullMaskKHR, Int, 1, TRAVERSAL),
    INPUT(ObjectRayOriginKHR, Float, 3, OBJECT),
    INPUT(ObjectRayDirectionKHR, Float, 3, OBJECT),
    INPUT(InstanceId, Int, 1, OBJECT),
    INPUT(InstanceCustomIndexKHR, Int, 1, OBJECT),
    INPUT(RayGeometryIndexKHR, Int, 1, OBJECT),
    INPUT(HitKindKHR, Int, 1, HIT),
    INPUT(HitTNV, Float, 1, HIT),
};

/* A variable that is a built-in, or one member of its block. */
typedef struct BuiltIn {
    const Structure *s;
    const BuiltInRule *rule;
    Id variable;
    Id holder; /* the variable or the block */
    Id type;
    Id entry; /* for a use: the entry point that reaches it, and the instruction */
    Id user;
} BuiltIn;

static const BuiltInRule *rule_of(const Notes *notes)
{
    for (size_t i = 0; (notes->own & NOTE(BuiltIn)) && i < sizeof rules / sizeof *rules; i++)
        if (rules[i].built_in == notes->built_in)
            return &rules[i];
    return NULL;
}

static bool fits(const Structure *s, const BuiltInRule *rule, Id type)
{
    const Module *m = s->m;
    if (rule->flags & ARRAY) {
        uint32_t length = fixed_length(s, type);
        if (op_of(m, type) != SpvOpTypeArray || (rule->length && length && length != rule->length))
            return false;
        type = arg_of(s, type, 0);
    } else if (rule->flags & MATRIX) {
        if (op_of(m, type) != SpvOpTypeMatrix || arg_of(s, type, 1) != 4)
            return false;
        type = arg_of(s, type, 0);
    }
    if (op_of(m, type) == SpvOpTypeVectorIdEXT)
        return true;
    Id scalar = type_scalar(m, type);
    bool has_any_width =
        rule->scalar == SpvOpTypeBool || rule->built_in == SpvBuiltInFragStencilRefEXT;
    return op_of(m, scalar) == rule->scalar &&
           (scalar == type ? 1 : type_lanes(m, type)) == rule->lanes &&
           (has_any_width || type_declared_width(m, scalar) == 32);
}

static void check_type(const BuiltIn *b, bool may_be_arrayed)
{
    const Structure *s = b->s;
    REQUIRE(s->v, b->holder,
            fits(s, b->rule, b->type) ||
                (may_be_arrayed && fits(s, b->rule, without_array(s, b->type))),
            "%%%u is not the type of the built-in %s", source_id(s->v, b->type), b->rule->name);
}

static void check_declaration(const BuiltIn *b)
{
    const Structure *s = b->s;
    const BuiltInRule *rule = b->rule;
    SpvStorageClass storage = arg_of(s, b->variable, 0);
    REQUIRE(s->v, b->variable,
            storage == SpvStorageClassInput ? rule->readers
                                            : storage == SpvStorageClassOutput && rule->writers,
            "Vulkan has no built-in %s in this storage class", rule->name);
    if (!(rule->flags & (PER_VERTEX | PER_PRIMITIVE))) /* the stage decides for those */
        check_type(b, false);
    REQUIRE(s->v, b->holder, !(rule->flags & PATCH) || has_note(s, b->holder, NOTE(Patch)),
            "%s must be decorated with Patch", rule->name);
}

static void check_mesh_output(const BuiltIn *b, Id entry)
{
    const Structure *s = b->s;
    const BuiltInRule *rule = b->rule;
    static const SpvExecutionMode by_lanes[] = {SpvExecutionModeOutputPoints,
                                                SpvExecutionModeOutputLinesEXT,
                                                SpvExecutionModeOutputTrianglesEXT};
    if (rule->flags & PER_PRIMITIVE)
        REQUIRE(s->v, b->holder, has_note(s, b->holder, LATER_NOTE(PerPrimitiveEXT)),
                "%s must be decorated with PerPrimitiveEXT", rule->name);
    else
        REQUIRE(s->v, entry, find_mode(s, entry, by_lanes[rule->lanes - 1]),
                "%s does not suit its output primitive", rule->name);
    uint32_t length = fixed_length(s, variable_data_type(s, b->variable));
    Id count = find_mode(s, entry, SpvExecutionModeOutputPrimitivesEXT);
    REQUIRE(s->v, b->variable, !length || length == arg_of(s, count, 2),
            "%s must have as many elements as OutputPrimitivesEXT says", rule->name);
}

static bool has_stage_capability(const Validator *v, SpvBuiltIn built_in, uint32_t stage)
{
    if (built_in == SpvBuiltInPrimitiveId && stage == STAGE_FRAGMENT)
        return has_capability(v, SpvCapabilityGeometry) ||
               has_capability(v, SpvCapabilityTessellation) ||
               has_capability(v, SpvCapabilityMeshShadingEXT) ||
               has_capability(v, SpvCapabilityMeshShadingNV);
    if ((built_in != SpvBuiltInLayer && built_in != SpvBuiltInViewportIndex) ||
        !(stage & (STAGE_VERTEX | STAGE_TESS_EVALUATION)))
        return true;
    return has_capability(v, SpvCapabilityShaderViewportIndexLayerEXT) ||
           has_capability(v, built_in == SpvBuiltInLayer ? SpvCapabilityShaderLayer
                                                         : SpvCapabilityShaderViewportIndex);
}

static void check_use(const BuiltIn *b)
{
    Id entry = b->entry, user = b->user;
    const Structure *s = b->s;
    const BuiltInRule *rule = b->rule;
    uint32_t stage = stage_of(arg_of(s, entry, 0));
    bool is_input = arg_of(s, b->variable, 0) == SpvStorageClassInput;
    REQUIRE(s->v, user, stage & (is_input ? rule->readers : rule->writers),
            "this stage has no %s %s", is_input ? "input" : "output", rule->name);
    REQUIRE(s->v, user, has_stage_capability(s->v, rule->built_in, stage),
            "%s needs a further capability in this stage", rule->name);
    bool is_per_vertex = (rule->flags & PER_VERTEX) && !(stage & (STAGE_VERTEX | STAGE_FRAGMENT));
    check_type(b, (rule->flags & PER_PRIMITIVE) || (is_per_vertex && b->holder == b->variable));
    if (rule->built_in == SpvBuiltInFragDepth)
        REQUIRE(s->v, entry, find_mode(s, entry, SpvExecutionModeDepthReplacing),
                "using FragDepth needs the execution mode DepthReplacing");
    if (stage == STAGE_MESH && ((rule->flags & PER_PRIMITIVE) || rule->writers == STAGE_MESH))
        check_mesh_output(b, entry);
}

static void for_built_ins(BuiltIn b, void (*check)(const BuiltIn *b))
{
    const Structure *s = b.s;
    b.rule = rule_of(notes_of(s, b.variable));
    b.holder = b.variable;
    b.type = variable_data_type(s, b.variable);
    if (b.rule && b.type)
        check(&b);
    b.holder = without_arrays(s, b.type);
    for (uint32_t i = 0; has_note(s, b.holder, NOTE(BuiltIn)) && i < s->m->insts[b.holder].count;
         i++) {
        module_spend(s->m, sizeof rules / sizeof *rules, "built-ins");
        b.rule = rule_of(member_notes(s, b.holder, i));
        b.type = arg_of(s, b.holder, i);
        if (b.rule)
            check(&b);
    }
}

void check_built_in_use(const Structure *s, Id entry, Id variable, Id user)
{
    for_built_ins((BuiltIn){s, .variable = variable, .entry = entry, .user = user}, check_use);
}

void check_built_ins(const Structure *s)
{
    FOR_RING (id, s->m, SECTION_GLOBALS)
        if (is_variable(s->m, id))
            for_built_ins((BuiltIn){s, .variable = id}, check_declaration);
    Id size = s->workgroup_size;
    const BuiltInRule *rule = rule_of(notes_of(s, size));
    if (rule)
        check_type(&(BuiltIn){s, rule, .holder = size, .type = type_of(s->m, size)}, false);
}
