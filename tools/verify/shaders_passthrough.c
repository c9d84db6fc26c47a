/* Writes the vertex shader that feeds a fragment shader. */
#include "tools/verify/shaders.h"

#include <string.h>

/* Its ids: fixed ones, a run for each of three scalar types, a run for each attribute. */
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

typedef struct Attribute {
    uint32_t location;
    uint32_t ids;
    uint32_t types;
} Attribute;

static size_t list_attributes(const Plan *plan, Attribute attributes[MAX_ATTRIBUTES])
{
    size_t count = 0;
    for (EACH_RESOURCE(resource, plan)) {
        if (resource->role != ROLE_ATTRIBUTE)
            continue;
        uint32_t types = resource->format == VK_FORMAT_R32G32B32A32_SINT ? ID_INT : ID_UINT;
        attributes[count++] = (Attribute){
            .location = resource->binding,
            .ids = ID_ATTRIBUTES + resource->binding * ATTRIBUTE_IDS,
            .types = resource->format == VK_FORMAT_R32G32B32A32_SFLOAT ? ID_FLOAT : types,
        };
    }
    return count;
}

static void emit_interface(Words *code, const Attribute *attributes, size_t count)
{
    enum { FIXED_WORDS = 5, SPIRV_1_0 = 0x10000 };
    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, SPIRV_1_0, 0, ID_BOUND, 0};
    uint32_t entry[FIXED_WORDS + 2 * MAX_ATTRIBUTES] = {SpvOpEntryPoint, SpvExecutionModelVertex,
                                                        ID_MAIN};
    memcpy(entry + 3, "main", sizeof "main");
    for (size_t i = 0; i < count; i++) {
        entry[FIXED_WORDS + 2 * i] = attributes[i].ids + ATTRIBUTE_INPUT;
        entry[FIXED_WORDS + 2 * i + 1] = attributes[i].ids + ATTRIBUTE_OUTPUT;
    }
    words_append(code, header, HEADER_WORDS);
    EMIT(code, SpvOpCapability, SpvCapabilityShader);
    EMIT(code, SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450);
    words_emit(code, entry, FIXED_WORDS + 2 * count);
    for (const Attribute *at = attributes; at < attributes + count; at++) {
        uint32_t output = at->ids + ATTRIBUTE_OUTPUT;
        EMIT(code, SpvOpDecorate, at->ids + ATTRIBUTE_INPUT, SpvDecorationLocation, at->location);
        if (at->location == 0)
            EMIT(code, SpvOpDecorate, output, SpvDecorationBuiltIn, SpvBuiltInPosition);
        else
            EMIT(code, SpvOpDecorate, output, SpvDecorationLocation, at->location - 1);
    }
}

static void emit_types(Words *code)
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

VerifyModule shaders_passthrough(Arena *arena, const Plan *plan)
{
    Words *code = &(Words){.arena = arena};
    Attribute attributes[MAX_ATTRIBUTES];
    size_t count = list_attributes(plan, attributes);
    emit_interface(code, attributes, count);
    emit_types(code);
    for (const Attribute *at = attributes; at < attributes + count; at++) {
        EMIT(code, SpvOpVariable, at->types + TYPE_INPUT, at->ids + ATTRIBUTE_INPUT,
             SpvStorageClassInput);
        EMIT(code, SpvOpVariable, at->types + TYPE_OUTPUT, at->ids + ATTRIBUTE_OUTPUT,
             SpvStorageClassOutput);
    }
    EMIT(code, SpvOpFunction, ID_VOID, ID_MAIN, SpvFunctionControlMaskNone, ID_SIGNATURE);
    EMIT(code, SpvOpLabel, ID_LABEL);
    for (const Attribute *at = attributes; at < attributes + count; at++) {
        uint32_t value = at->ids + ATTRIBUTE_VALUE;
        EMIT(code, SpvOpLoad, at->types + TYPE_VECTOR, value, at->ids + ATTRIBUTE_INPUT);
        EMIT(code, SpvOpStore, at->ids + ATTRIBUTE_OUTPUT, value);
    }
    EMIT(code, SpvOpReturn);
    EMIT(code, SpvOpFunctionEnd);
    return words_module(code);
}
