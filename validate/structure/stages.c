/* Instructions, scopes and storage classes that only some stages may use. */
#include "validate/structure/structure.h"

enum {
    STAGES_TRACING = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS,
    STAGES_DERIVATIVE_GROUPS = STAGE_COMPUTE | STAGE_TASK | STAGE_MESH,
    ANY_STAGE = 2 * STAGE_OTHER - 1,
    /* Beside its stage, an entry point has these bits for the modes that it lacks. */
    LACKS_DERIVATIVE_GROUPS = 2 * STAGE_OTHER,
    LACKS_INTERLOCK = 4 * STAGE_OTHER,
};

uint32_t stage_with_lacks(const Structure *s, Id entry)
{
    uint32_t stage = stage_of(arg_of(s, entry, 0));
    if ((stage & STAGES_DERIVATIVE_GROUPS) &&
        !find_mode(s, entry, SpvExecutionModeDerivativeGroupQuadsKHR) &&
        !find_mode(s, entry, SpvExecutionModeDerivativeGroupLinearKHR))
        stage |= LACKS_DERIVATIVE_GROUPS;
    for (uint32_t mode = SpvExecutionModePixelInterlockOrderedEXT;
         mode <= SpvExecutionModeShadingRateInterlockUnorderedEXT; mode++)
        if (find_mode(s, entry, mode))
            return stage;
    return stage | LACKS_INTERLOCK;
}

static uint32_t stages_of_storage(const Structure *s, SpvStorageClass storage)
{
    switch (storage) {
    case SpvStorageClassOutput:
        return s->v->is_vulkan ? ANY_STAGE & ~(STAGE_COMPUTE | STAGES_RAY) : ANY_STAGE;
    case SpvStorageClassWorkgroup:
        return s->v->is_vulkan ? STAGES_WORKGROUP : ANY_STAGE;
    case SpvStorageClassTileImageEXT:
        return s->v->is_vulkan ? STAGE_FRAGMENT : ANY_STAGE;
    case SpvStorageClassCallableDataKHR:
        return STAGES_TRACING | STAGE_CALLABLE;
    case SpvStorageClassIncomingCallableDataKHR:
        return STAGE_CALLABLE;
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT:
        return STAGES_TRACING;
    case SpvStorageClassHitAttributeKHR:
        return STAGE_INTERSECTION | STAGE_ANY_HIT | STAGE_CLOSEST_HIT;
    case SpvStorageClassIncomingRayPayloadKHR:
        return STAGE_ANY_HIT | STAGE_CLOSEST_HIT | STAGE_MISS;
    case SpvStorageClassShaderRecordBufferKHR:
        return STAGES_RAY;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return STAGE_TASK | STAGE_MESH;
    default:
        return ANY_STAGE;
    }
}

static uint32_t stages_of_scope(const Structure *s, Id scope_id)
{
    uint32_t scope = 0;
    if (!s->v->is_vulkan || !constant_index(s->m, scope_id, &scope))
        return ANY_STAGE;
    if (scope == SpvScopeWorkgroup)
        return STAGES_WORKGROUP | STAGE_TESS_CONTROL;
    return scope == SpvScopeShaderCallKHR ? STAGES_RAY : ANY_STAGE;
}

static uint32_t stages_of_barrier(const Structure *s, const Inst *inst)
{
    uint32_t stages = stages_of_scope(s, inst->args[0]) & stages_of_scope(s, inst->args[1]);
    if (!version_at_least(s->m, 3))
        stages &= STAGE_TESS_CONTROL | STAGE_COMPUTE | STAGE_KERNEL | STAGE_TASK_NV | STAGE_MESH_NV;
    return stages;
}

static bool is_derivative(SpvOp op)
{
    return op >= SpvOpDPdx && op <= SpvOpFwidthCoarse;
}

static bool finds_level_itself(SpvOp op)
{
    return op == SpvOpImageSampleImplicitLod || op == SpvOpImageSampleDrefImplicitLod ||
           op == SpvOpImageSampleProjImplicitLod || op == SpvOpImageSampleProjDrefImplicitLod ||
           op == SpvOpImageSparseSampleImplicitLod || op == SpvOpImageSparseSampleDrefImplicitLod ||
           op == SpvOpImageQueryLod;
}

static SpvStorageClass accessed_storage(const Module *m, const Inst *inst)
{
    return type_storage(m, type_of(m, inst->args[0]));
}

static uint32_t stages_by_operands(const Structure *s, const Inst *inst)
{
    const Module *m = s->m;
    switch (inst->op) {
    case SpvOpLoad:
        return ANY_STAGE & ~(accessed_storage(m, inst) == SpvStorageClassOutput ? STAGE_MESH : 0);
    case SpvOpStore:
        return accessed_storage(m, inst) == SpvStorageClassHitAttributeKHR ? STAGE_INTERSECTION
                                                                           : ANY_STAGE;
    case SpvOpExtInst:
        return inst->args[0] == m->glsl_import &&
                       inst->args[1] >= GLSLstd450InterpolateAtCentroid &&
                       inst->args[1] <= GLSLstd450InterpolateAtOffset
                   ? STAGE_FRAGMENT
                   : ANY_STAGE;
    case SpvOpImageRead:
        return arg_of(s, type_of(m, inst->args[0]), 1) == SpvDimSubpassData ? STAGE_FRAGMENT
                                                                            : ANY_STAGE;
    case SpvOpControlBarrier:
        return stages_of_barrier(s, inst);
    case SpvOpMemoryBarrier:
        return stages_of_scope(s, inst->args[0]);
    default:
        if (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicXor)
            return stages_of_scope(s, inst->args[1]);
        if (is_derivative(inst->op) || finds_level_itself(inst->op))
            return STAGE_FRAGMENT | STAGES_DERIVATIVE_GROUPS;
        return ANY_STAGE;
    }
}

static uint32_t stages_of_instruction(const Structure *s, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
    case SpvOpColorAttachmentReadEXT:
    case SpvOpDepthAttachmentReadEXT:
    case SpvOpStencilAttachmentReadEXT:
        return STAGE_FRAGMENT;
    case SpvOpEmitVertex:
    case SpvOpEndPrimitive:
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive:
        return STAGE_GEOMETRY;
    case SpvOpEmitMeshTasksEXT:
        return STAGE_TASK;
    case SpvOpSetMeshOutputsEXT:
        return STAGE_MESH;
    case SpvOpTraceRayKHR:
        return STAGES_TRACING;
    case SpvOpExecuteCallableKHR:
        return STAGES_TRACING | STAGE_CALLABLE;
    case SpvOpReportIntersectionKHR:
        return STAGE_INTERSECTION;
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
        return STAGE_ANY_HIT;
    default:
        return stages_by_operands(s, inst);
    }
}

static void require_stage(const Structure *s, Id id, const char *what, uint32_t reached,
                          uint32_t allowed)
{
    static const char names[][24] = {"vertex",
                                     "tessellation control",
                                     "tessellation evaluation",
                                     "geometry",
                                     "fragment",
                                     "compute",
                                     "kernel",
                                     "task",
                                     "mesh",
                                     "task",
                                     "mesh",
                                     "ray generation",
                                     "intersection",
                                     "any-hit",
                                     "closest-hit",
                                     "miss",
                                     "callable"};
    uint32_t wrong = reached & ~allowed & (STAGE_OTHER - 1);
    REQUIRE(s->v, id, !wrong, "%s cannot be used in the %s stage", what,
            names[__builtin_ctz(wrong)]);
}

static void check_needed_modes(const Structure *s, Id id, uint32_t reached)
{
    SpvOp op = op_of(s->m, id);
    if ((reached & LACKS_DERIVATIVE_GROUPS) && (finds_level_itself(op) || is_derivative(op)))
        REQUIRE(s->v, id,
                is_derivative(op) && !has_extension(s->v, "SPV_KHR_compute_shader_derivatives"),
                "outside a fragment shader it needs a DerivativeGroup execution mode");
    if (op == SpvOpBeginInvocationInterlockEXT || op == SpvOpEndInvocationInterlockEXT)
        REQUIRE(s->v, id, !(reached & LACKS_INTERLOCK), "it needs an interlock execution mode");
}

void check_stages(const Structure *s)
{
    const Module *m = s->m;
    FOR_FUNCTIONS (function, m) {
        const FunctionFacts *facts = facts_of(s, function->id);
        uint32_t reached = facts->reached_from;
        for (uint32_t i = 0; i < facts->global_uses.count; i += 2)
            require_stage(s, facts->global_uses.items[i + 1], "its variable's storage class",
                          reached, stages_of_storage(s, arg_of(s, facts->global_uses.items[i], 0)));
        for (Id id = function->id; reached && id < function->end; id++) {
            uint32_t allowed = stages_of_instruction(s, inst_at(m, id));
            if (allowed == ANY_STAGE)
                continue;
            require_stage(s, id, "it", reached, allowed);
            check_needed_modes(s, id, reached);
        }
    }
}
