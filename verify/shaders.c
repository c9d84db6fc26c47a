/* Writes the SPIR-V that it takes to run one graphics stage alone. */
#include "verify/shaders.h"

#include "verify/reason.h"
#include "verify/varyings.h"

#include <stdlib.h>
#include <string.h>

static void append(Words *code, const uint32_t *words, size_t count)
{
    if (count == 0 || code->failed)
        return;
    if (code->count + count > code->capacity) {
        size_t capacity = (code->count + count) * 2;
        uint32_t *grown = realloc(code->words, capacity * sizeof *grown);
        if (!grown) {
            code->failed = true;
            return;
        }
        code->words = grown;
        code->capacity = capacity;
    }
    memcpy(code->words + code->count, words, count * sizeof *words);
    code->count += count;
}

static void emit(Words *code, uint32_t *instruction, size_t length)
{
    instruction[0] |= (uint32_t)length << SpvWordCountShift;
    append(code, instruction, length);
}

/* EMIT(code, opcode, operands...) */
#define EMIT(code, ...)                                                                            \
    emit(code, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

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
    if (reflect_execution_mode(module, SpvExecutionModeXfb))
        return FAIL(reason, "a shader with its own transform feedback cannot be run");
    append(code, module->words, REFLECT_HEADER_WORDS);
    EMIT(code, SpvOpCapability, SpvCapabilityTransformFeedback);
    for (EACH_INSTRUCTION(at, module)) {
        SpvOp op = instruction_op(at);
        if (previous == SpvOpEntryPoint && op != SpvOpEntryPoint)
            EMIT(code, SpvOpExecutionMode, module->entry_function, SpvExecutionModeXfb);
        /* Outputs have a location or a built-in, so there is a decoration to put ours before. */
        if (!decorated && (op == SpvOpDecorate || op == SpvOpMemberDecorate)) {
            if (!varyings_visit(module, SpvStorageClassOutput, decorate_output, &capturing, reason))
                return false;
            decorated = true;
        }
        append(code, at, instruction_length(at));
        previous = op;
    }
    return capturing.found == plan->capture_count ||
           FAIL(reason, "it lacks an output that the original writes");
}

bool shaders_prepare(Words *code, const Reflection *module, const Plan *plan, char *reason)
{
    if (plan->capture_count == 0)
        append(code, module->words, module->word_count);
    else if (!copy_with_capture(code, module, plan, reason))
        return false;
    return !code->failed || FAIL(reason, "out of memory");
}

/* The feeder's ids: fixed ones, a run for each of three scalar types, a run for each attribute. */
enum { TYPE_SCALAR, TYPE_VECTOR, TYPE_INPUT, TYPE_OUTPUT, TYPE_IDS };
enum { ATTRIBUTE_INPUT, ATTRIBUTE_OUTPUT, ATTRIBUTE_VALUE, ATTRIBUTE_IDS };
enum {
    ID_MAIN = 1,
    ID_VOID,
    ID_SIGNATURE,
    ID_LABEL,
    ID_FLOAT,
    ID_INT = ID_FLOAT + TYPE_IDS,
    ID_UINT = ID_INT + TYPE_IDS,
    ID_ATTRIBUTES = ID_UINT + TYPE_IDS,
    MAX_ATTRIBUTES = PLAN_MAX_LOCATIONS + 1,
    ID_BOUND = ID_ATTRIBUTES + MAX_ATTRIBUTES * ATTRIBUTE_IDS,
};

typedef struct FeederAttribute {
    uint32_t location;
    uint32_t ids;
    uint32_t types;
} FeederAttribute;

static size_t list_attributes(const Plan *plan, FeederAttribute attributes[MAX_ATTRIBUTES])
{
    size_t count = 0;
    for (EACH_RESOURCE(resource, plan)) {
        if (resource->role != ROLE_ATTRIBUTE)
            continue;
        uint32_t types = resource->format == VK_FORMAT_R32G32B32A32_SINT ? ID_INT : ID_UINT;
        attributes[count++] = (FeederAttribute){
            .location = resource->binding,
            .ids = ID_ATTRIBUTES + resource->binding * ATTRIBUTE_IDS,
            .types = resource->format == VK_FORMAT_R32G32B32A32_SFLOAT ? ID_FLOAT : types,
        };
    }
    return count;
}

static void emit_feeder_interface(Words *code, const FeederAttribute *attributes, size_t count)
{
    enum { FIXED_WORDS = 5, SPIRV_1_0 = 0x10000 };
    const uint32_t header[REFLECT_HEADER_WORDS] = {SpvMagicNumber, SPIRV_1_0, 0, ID_BOUND, 0};
    uint32_t entry[FIXED_WORDS + 2 * MAX_ATTRIBUTES] = {SpvOpEntryPoint, SpvExecutionModelVertex,
                                                        ID_MAIN};
    memcpy(entry + 3, "main", sizeof "main");
    for (size_t i = 0; i < count; i++) {
        entry[FIXED_WORDS + 2 * i] = attributes[i].ids + ATTRIBUTE_INPUT;
        entry[FIXED_WORDS + 2 * i + 1] = attributes[i].ids + ATTRIBUTE_OUTPUT;
    }
    append(code, header, REFLECT_HEADER_WORDS);
    EMIT(code, SpvOpCapability, SpvCapabilityShader);
    EMIT(code, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    emit(code, entry, FIXED_WORDS + 2 * count);
    for (const FeederAttribute *at = attributes; at < attributes + count; at++) {
        uint32_t output = at->ids + ATTRIBUTE_OUTPUT;
        EMIT(code, SpvOpDecorate, at->ids + ATTRIBUTE_INPUT, SpvDecorationLocation, at->location);
        if (at->location == 0)
            EMIT(code, SpvOpDecorate, output, SpvDecorationBuiltIn, SpvBuiltInPosition);
        else
            EMIT(code, SpvOpDecorate, output, SpvDecorationLocation, at->location - 1);
    }
}

static void emit_feeder_types(Words *code)
{
    EMIT(code, SpvOpTypeVoid, ID_VOID);
    EMIT(code, SpvOpTypeFunction, ID_SIGNATURE, ID_VOID);
    EMIT(code, SpvOpTypeFloat, ID_FLOAT, 32);
    EMIT(code, SpvOpTypeInt, ID_INT, 32, 1);
    EMIT(code, SpvOpTypeInt, ID_UINT, 32, 0);
    for (uint32_t types = ID_FLOAT; types < ID_ATTRIBUTES; types += TYPE_IDS) {
        uint32_t vector = types + TYPE_VECTOR;
        EMIT(code, SpvOpTypeVector, vector, types + TYPE_SCALAR, 4);
        EMIT(code, SpvOpTypePointer, types + TYPE_INPUT, SpvStorageClassInput, vector);
        EMIT(code, SpvOpTypePointer, types + TYPE_OUTPUT, SpvStorageClassOutput, vector);
    }
}

bool shaders_feeder(Words *code, const Plan *plan, char *reason)
{
    FeederAttribute attributes[MAX_ATTRIBUTES];
    size_t count = list_attributes(plan, attributes);
    emit_feeder_interface(code, attributes, count);
    emit_feeder_types(code);
    for (const FeederAttribute *at = attributes; at < attributes + count; at++) {
        EMIT(code, SpvOpVariable, at->types + TYPE_INPUT, at->ids + ATTRIBUTE_INPUT,
             SpvStorageClassInput);
        EMIT(code, SpvOpVariable, at->types + TYPE_OUTPUT, at->ids + ATTRIBUTE_OUTPUT,
             SpvStorageClassOutput);
    }
    EMIT(code, SpvOpFunction, ID_VOID, ID_MAIN, SpvFunctionControlMaskNone, ID_SIGNATURE);
    EMIT(code, SpvOpLabel, ID_LABEL);
    for (const FeederAttribute *at = attributes; at < attributes + count; at++) {
        uint32_t value = at->ids + ATTRIBUTE_VALUE;
        EMIT(code, SpvOpLoad, at->types + TYPE_VECTOR, value, at->ids + ATTRIBUTE_INPUT);
        EMIT(code, SpvOpStore, at->ids + ATTRIBUTE_OUTPUT, value);
    }
    EMIT(code, SpvOpReturn);
    EMIT(code, SpvOpFunctionEnd);
    return !code->failed || FAIL(reason, "out of memory");
}
