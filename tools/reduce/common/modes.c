#include "tools/reduce/common/modes.h"

/* What in a module makes a mode compulsory. */
typedef struct Demands {
    bool depth;
    bool stencil;
    bool interlock;
    bool derivatives;
    bool early_tests;
    bool transform_feedback;
} Demands;

static void note_decoration(Demands *demands, Args decoration)
{
    demands->transform_feedback |= decoration.words[0] == SpvDecorationXfbBuffer;
    if (decoration.words[0] == SpvDecorationBuiltIn && decoration.count > 1) {
        demands->depth |= decoration.words[1] == SpvBuiltInFragDepth;
        demands->stencil |= decoration.words[1] == SpvBuiltInFragStencilRefEXT;
    }
}

static Demands find_demands(const Module *m)
{
    Demands demands = {0};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        const Inst *inst = inst_at(m, id);
        if (inst->owner == SECTION_ANNOTATIONS && is_present(m, id))
            note_decoration(&demands, decoration_words(inst));
        demands.interlock |= inst->op == SpvOpBeginInvocationInterlockEXT ||
                             inst->op == SpvOpEndInvocationInterlockEXT;
        demands.derivatives |= (info_of(m, id)->flags & OP_CONVERGENT) != 0;
        demands.early_tests |=
            inst->op == SpvOpExecutionMode && inst->args[1] == SpvExecutionModePostDepthCoverage;
    }
    return demands;
}

static bool mode_is_optional(uint32_t mode, const Demands *demands)
{
    switch (mode) {
    case SpvExecutionModeInvocations:
    case SpvExecutionModeSpacingEqual:
    case SpvExecutionModeSpacingFractionalEven:
    case SpvExecutionModeSpacingFractionalOdd:
    case SpvExecutionModeVertexOrderCw:
    case SpvExecutionModeVertexOrderCcw:
    case SpvExecutionModePointMode:
    case SpvExecutionModeDepthGreater:
    case SpvExecutionModeDepthLess:
    case SpvExecutionModeDepthUnchanged:
    case SpvExecutionModePostDepthCoverage:
    case SpvExecutionModeDenormPreserve:
    case SpvExecutionModeDenormFlushToZero:
    case SpvExecutionModeSignedZeroInfNanPreserve:
    case SpvExecutionModeRoundingModeRTE:
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeSubgroupUniformControlFlowKHR:
    case SpvExecutionModeQuadDerivativesKHR:
    case SpvExecutionModeRequireFullQuadsKHR:
    case SpvExecutionModeMaximallyReconvergesKHR:
    case SpvExecutionModeFPFastMathDefault:
        return true;
    case SpvExecutionModeEarlyFragmentTests:
        return !demands->early_tests;
    case SpvExecutionModeXfb:
        return !demands->transform_feedback;
    case SpvExecutionModeDepthReplacing:
        return !demands->depth;
    case SpvExecutionModeStencilRefReplacingEXT:
        return !demands->stencil;
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT:
        return !demands->interlock;
    case SpvExecutionModeDerivativeGroupQuadsNV:
    case SpvExecutionModeDerivativeGroupLinearNV:
        return !demands->derivatives;
    default:
        return false;
    }
}

void modes_find_optional(Search *search)
{
    const Module *m = search->m;
    Demands demands = find_demands(m);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) != SpvOpEntryPoint && mode_is_optional(m->insts[id].args[1], &demands))
            search_add(search, id, 0);
}
