/* Rewrites what a module lets the driver do to its float arithmetic. */
#include "tools/verify/shaders.h"

static bool holds_floats(const Reflection *module, uint32_t type)
{
    if (reflect_op(module, type) == SpvOpTypeMatrix)
        type = reflect_word(module, type, 2);
    if (reflect_op(module, type) == SpvOpTypeVector)
        type = reflect_word(module, type, 2);
    return reflect_op(module, type) == SpvOpTypeFloat;
}

static bool is_float_arithmetic(const Reflection *module, RawInst at)
{
    SpvOp op = at.op;
    return (op == SpvOpExtInst || (op >= SpvOpFNegate && op <= SpvOpDot)) &&
           holds_floats(module, raw_word(at, 1));
}

static bool rules_contraction(RawInst at)
{
    uint32_t kind = raw_word(at, 2);
    return at.op == SpvOpDecorate &&
           (kind == SpvDecorationNoContraction || kind == SpvDecorationFPFastMathMode);
}

/* `has_modes` is for FloatControls2, whose default modes rule NoContraction out. */
static void forbid_contraction(Words *code, const Reflection *module, bool has_modes)
{
    FOR_RAW_INSTS (at, module->raw) {
        if (!is_float_arithmetic(module, at))
            continue;
        uint32_t result = raw_word(at, 2);
        if (has_modes)
            EMIT(code, SpvOpDecorate, result, SpvDecorationFPFastMathMode,
                 SpvFPFastMathModeMaskNone);
        else
            EMIT(code, SpvOpDecorate, result, SpvDecorationNoContraction);
    }
}

VerifyModule shaders_set_contraction(const Reflection *module, Contraction contraction)
{
    Words *code = &(Words){.arena = module->arena};
    bool has_modes = false;
    bool pending = contraction == CONTRACTION_FORBIDDEN;
    words_append(code, module->words, HEADER_WORDS);
    FOR_RAW_INSTS (at, module->raw) {
        SpvOp op = at.op;
        if (op == SpvOpCapability && raw_word(at, 1) == SpvCapabilityFloatControls2)
            has_modes = true;
        /* Whatever a shader writes to has a decoration, so there is one to put ours before. */
        if (pending && (op == SpvOpDecorate || op == SpvOpMemberDecorate)) {
            forbid_contraction(code, module, has_modes);
            pending = false;
        }
        if (contraction == CONTRACTION_AS_WRITTEN || !rules_contraction(at))
            words_append(code, at.bytes, at.length);
    }
    return words_module(code);
}
