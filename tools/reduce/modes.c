#include "tools/reduce/modes.h"

/* What in a module makes a mode compulsory. */
typedef struct Duties {
    bool depth;
    bool stencil;
    bool interlock;
    bool derivatives;
    bool early_tests;
    bool transform_feedback;
} Duties;

static void note_decoration(Duties *duties, Args decoration)
{
    duties->transform_feedback |= decoration.words[0] == SpvDecorationXfbBuffer;
    if (decoration.words[0] == SpvDecorationBuiltIn && decoration.count > 1) {
        duties->depth |= decoration.words[1] == SpvBuiltInFragDepth;
        duties->stencil |= decoration.words[1] == SpvBuiltInFragStencilRefEXT;
    }
}

static Duties find_duties(const Module *m)
{
    Duties duties = {0};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        const Inst *inst = inst_at(m, id);
        if (inst->owner == SECTION_ANNOTATIONS && is_present(m, id))
            note_decoration(&duties, decoration_words(inst));
        duties.interlock |= inst->op == SpvOpBeginInvocationInterlockEXT ||
                            inst->op == SpvOpEndInvocationInterlockEXT;
        duties.derivatives |= (info_of(m, id)->flags & OP_CONVERGENT) != 0;
        duties.early_tests |=
            inst->op == SpvOpExecutionMode && inst->args[1] == SpvExecutionModePostDepthCoverage;
    }
    return duties;
}

static bool mode_is_optional(uint32_t mode, const Duties *duties)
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
        return !duties->early_tests;
    case SpvExecutionModeXfb:
        return !duties->transform_feedback;
    case SpvExecutionModeDepthReplacing:
        return !duties->depth;
    case SpvExecutionModeStencilRefReplacingEXT:
        return !duties->stencil;
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT:
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT:
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT:
        return !duties->interlock;
    case SpvExecutionModeDerivativeGroupQuadsNV:
    case SpvExecutionModeDerivativeGroupLinearNV:
        return !duties->derivatives;
    default:
        return false;
    }
}

void modes_find_optional(Search *search)
{
    const Module *m = search->m;
    Duties duties = find_duties(m);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) != SpvOpEntryPoint && mode_is_optional(m->insts[id].args[1], &duties))
            search_add(search, id, 0, 0);
}
