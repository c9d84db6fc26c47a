#include "passes/fold/triggers.h"

/* What evaluation, the identities and the splats look for. */
enum { ARITHMETIC = FROM_GLOBAL | FROM_BUILDER };

// clang-format off
const Trigger fold_triggers[OP_SLOTS] = {
    [SpvOpCompositeExtract]      = {FORM_ONE_ID, FROM_GLOBAL | FROM_BUILDER, 0},
    [SpvOpConvertSToF]           = {FORM_ONE_ID, ARITHMETIC, 0},
    [SpvOpConvertUToF]           = {FORM_ONE_ID, ARITHMETIC, 0},
    [SpvOpFConvert]              = {FORM_ONE_ID, ARITHMETIC, 0},
    [SpvOpFAdd]                  = {FORM_TWO_IDS, ARITHMETIC | FROM_NEGATION, 0},
    [SpvOpFSub]                  = {FORM_TWO_IDS, ARITHMETIC | FROM_NEGATION, 0},
    [SpvOpIAdd]                  = {FORM_TWO_IDS, ARITHMETIC | FROM_NEGATION | FROM_SUM, FROM_SUM},
    [SpvOpISub]                  = {FORM_TWO_IDS, ARITHMETIC | FROM_NEGATION | FROM_SUM, FROM_SUM},
    [SpvOpFMul]                  = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpFDiv]                  = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpIMul]                  = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpUDiv]                  = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpULessThan]             = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpVectorTimesScalar]     = {FORM_TWO_IDS, ARITHMETIC, 0},
    [SpvOpDot]                   = {FORM_TWO_IDS, FROM_GLOBAL, 0},
    [SpvOpMatrixTimesVector]     = {FORM_TWO_IDS, FROM_GLOBAL, 0},
    [SpvOpVectorTimesMatrix]     = {FORM_TWO_IDS, FROM_GLOBAL, 0},
    [SpvOpMatrixTimesMatrix]     = {FORM_TWO_IDS, FROM_GLOBAL, 0},
    [SpvOpAccessChain]           = {.form = FORM_CHAIN},
    [SpvOpInBoundsAccessChain]   = {.form = FORM_CHAIN},
    [SpvOpLoad]                  = {.form = FORM_LOAD},
    [SpvOpStore]                 = {.form = FORM_STORE},
    [SpvOpBranch]                = {.form = FORM_LABELS},
    [SpvOpSelectionMerge]        = {.form = FORM_LABELS},
    [SpvOpLoopMerge]             = {.form = FORM_LABELS},

    [SpvOpUndef]                 = {.source = FROM_GLOBAL},
    [SpvOpConstantTrue]          = {.source = FROM_GLOBAL},
    [SpvOpConstantFalse]         = {.source = FROM_GLOBAL},
    [SpvOpConstant]              = {.source = FROM_GLOBAL},
    [SpvOpConstantComposite]     = {.source = FROM_GLOBAL},
    [SpvOpConstantNull]          = {.source = FROM_GLOBAL},
    [SpvOpSpecConstantComposite] = {.source = FROM_GLOBAL},
    [SpvOpCompositeConstruct]    = {.source = FROM_BUILDER},
    [SpvOpCompositeInsert]       = {.source = FROM_BUILDER},
    [SpvOpVectorShuffle]         = {.source = FROM_BUILDER},
    [SpvOpCopyLogical]           = {.source = FROM_BUILDER},
    [SpvOpFNegate]               = {.source = FROM_NEGATION},
    [SpvOpSNegate]               = {.source = FROM_NEGATION},
    [OP_SLOTS - 1]               = {.source = FROM_ANY},
};
// clang-format on
