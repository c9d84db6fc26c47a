/* Copies a module for the driver, and decorates a vertex shader's outputs for capture. */
#include "tools/verify/reason.h"
#include "tools/verify/shaders.h"
#include "tools/verify/varyings.h"

typedef struct Capturing {
    Words *code;
    const Plan *plan;
    uint32_t last_variable;
    uint32_t found;
} Capturing;

static bool decorate_output(void *context, const Varying *varying)
{
    Capturing *capturing = context;
    const Plan *plan = capturing->plan;
    Words *code = capturing->code;
    for (const Capture *at = plan->captures; at < plan->captures + plan->capture_count; at++) {
        if (at->builtin != varying->builtin || at->location != varying->location ||
            at->component != varying->component || at->size != varying->size)
            continue;
        if (capturing->last_variable != varying->variable) {
            EMIT(code, SpvOpDecorate, varying->variable, SpvDecorationXfbBuffer, 0);
            EMIT(code, SpvOpDecorate, varying->variable, SpvDecorationXfbStride,
                 plan->capture_stride);
        }
        if (varying->block)
            EMIT(code, SpvOpMemberDecorate, varying->block, varying->member, SpvDecorationOffset,
                 at->offset);
        else
            EMIT(code, SpvOpDecorate, varying->variable, SpvDecorationOffset, at->offset);
        capturing->last_variable = varying->variable;
        capturing->found++;
    }
    return true;
}

static bool copy_with_capture(Words *code, const Reflection *module, const Plan *plan, char *reason)
{
    Capturing capturing = {.code = code, .plan = plan};
    bool decorated = false;
    SpvOp previous = SpvOpNop;
    if (reflect_execution_mode(module, SpvExecutionModeXfb).length)
        return FAIL(reason, "a shader with its own transform feedback cannot be run");
    words_append(code, module->words, HEADER_WORDS);
    EMIT(code, SpvOpCapability, SpvCapabilityTransformFeedback);
    FOR_RAW_INSTS (at, module->raw) {
        SpvOp op = at.op;
        if (previous == SpvOpEntryPoint && op != SpvOpEntryPoint)
            EMIT(code, SpvOpExecutionMode, module->entry_function, SpvExecutionModeXfb);
        /* Outputs have a location or a built-in, so there is a decoration to put ours before. */
        if (!decorated && (op == SpvOpDecorate || op == SpvOpMemberDecorate)) {
            if (!varyings_visit(module, SpvStorageClassOutput, decorate_output, &capturing, reason))
                return false;
            decorated = true;
        }
        words_append(code, at.bytes, at.length);
        previous = op;
    }
    return capturing.found == plan->capture_count ||
           FAIL(reason, "it lacks an output that the original writes");
}

bool shaders_prepare(Words *code, const Reflection *module, const Plan *plan, char *reason)
{
    if (plan->capture_count == 0)
        words_append(code, module->words, module->raw.word_count);
    else if (!copy_with_capture(code, module, plan, reason))
        return false;
    return !code->failed || FAIL(reason, "out of memory");
}
