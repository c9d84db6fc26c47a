/* Decorates a vertex shader's outputs for capture. */
#include "tools/verify/shaders.h"
#include "tools/verify/varyings.h"

static bool is_captured_as(const Varying *output, const Capture *capture)
{
    return capture->builtin == output->builtin && capture->location == output->location &&
           capture->component == output->component && capture->size == output->size;
}

/* Returns how many of the plan's captures it found. */
static uint32_t decorate_outputs(Words *code, const Reflection *module, const Plan *plan)
{
    uint32_t found = 0;
    uint32_t last_variable = 0;
    Varyings outputs = varyings_list(module, SpvStorageClassOutput);
    for (const Varying *output = outputs.begin; output < outputs.end; output++) {
        for (const Capture *at = plan->captures; at < plan->captures + plan->capture_count; at++) {
            if (!is_captured_as(output, at))
                continue;
            if (last_variable != output->variable) {
                EMIT(code, SpvOpDecorate, output->variable, SpvDecorationXfbBuffer, 0);
                EMIT(code, SpvOpDecorate, output->variable, SpvDecorationXfbStride,
                     plan->capture_stride);
            }
            if (output->block)
                EMIT(code, SpvOpMemberDecorate, output->block, output->member, SpvDecorationOffset,
                     at->offset);
            else
                EMIT(code, SpvOpDecorate, output->variable, SpvDecorationOffset, at->offset);
            last_variable = output->variable;
            found++;
        }
    }
    return found;
}

VerifyModule shaders_prepare(const Reflection *module, const Plan *plan)
{
    if (plan->capture_count == 0)
        return (VerifyModule){module->words, module->raw.word_count * sizeof *module->words};
    if (reflect_execution_mode(module, SpvExecutionModeXfb).length)
        FAIL(module->arena, "a shader with its own transform feedback cannot be run");
    Words code = {.arena = module->arena};
    uint32_t found = 0;
    SpvOp previous = SpvOpNop;
    words_append(&code, module->words, HEADER_WORDS);
    EMIT(&code, SpvOpCapability, SpvCapabilityTransformFeedback);
    FOR_RAW_INSTS (at, module->raw) {
        if (previous == SpvOpEntryPoint && at.op != SpvOpEntryPoint)
            EMIT(&code, SpvOpExecutionMode, module->entry_function, SpvExecutionModeXfb);
        /* Outputs have a location or a built-in, so there is a decoration to put ours before. */
        if (found == 0 && (at.op == SpvOpDecorate || at.op == SpvOpMemberDecorate)) {
            found = decorate_outputs(&code, module, plan);
            if (found == 0)
                break;
        }
        words_append(&code, at.bytes, at.length);
        previous = at.op;
    }
    if (found != plan->capture_count)
        FAIL(module->arena, "it lacks an output that the original writes");
    return words_module(&code);
}
