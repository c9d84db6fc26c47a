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

static bool is_float_arithmetic(const Reflection *module, const uint32_t *at)
{
    SpvOp op = instruction_op(at);
    return (op == SpvOpExtInst || (op >= SpvOpFNegate && op <= SpvOpDot)) &&
           holds_floats(module, instruction_word(at, 1));
}

static bool rules_contraction(const uint32_t *at)
{
    uint32_t kind = instruction_word(at, 2);
    return instruction_op(at) == SpvOpDecorate &&
           (kind == SpvDecorationNoContraction || kind == SpvDecorationFPFastMathMode);
}

/* `has_modes` is for FloatControls2, whose default modes rule NoContraction out. */
static void forbid_contraction(Words *code, const Reflection *module, bool has_modes)
{
    for (EACH_INSTRUCTION(at, module)) {
        if (!is_float_arithmetic(module, at))
            continue;
        uint32_t result = instruction_word(at, 2);
        if (has_modes)
            EMIT(code, SpvOpDecorate, result, SpvDecorationFPFastMathMode,
                 SpvFPFastMathModeMaskNone);
        else
            EMIT(code, SpvOpDecorate, result, SpvDecorationNoContraction);
    }
}

void shaders_set_contraction(Words *code, const Reflection *module, Contraction contraction)
{
    bool has_modes = false;
    bool pending = contraction == CONTRACTION_FORBIDDEN;
    words_append(code, module->words, REFLECT_HEADER_WORDS);
    for (EACH_INSTRUCTION(at, module)) {
        SpvOp op = instruction_op(at);
        if (op == SpvOpCapability && instruction_word(at, 1) == SpvCapabilityFloatControls2)
            has_modes = true;
        /* Whatever a shader writes to has a decoration, so there is one to put ours before. */
        if (pending && (op == SpvOpDecorate || op == SpvOpMemberDecorate)) {
            forbid_contraction(code, module, has_modes);
            pending = false;
        }
        if (!rules_contraction(at))
            words_append(code, at, instruction_length(at));
    }
}
