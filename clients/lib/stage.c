/* Finds out from the start of a module whether its stages can differ. */
#include "clients/lib/stage.h"

#include <string.h>

enum {
    HEADER_WORDS = 5,
    OP_LINE = 8,
    OP_EXT_INST_IMPORT = 11,
    OP_ENTRY_POINT = 15,
    OP_FUNCTION = 54,
    OP_DECORATE = 71,
    DECORATION_SPEC_ID = 1,
};

static uint32_t word_at(const void *code, size_t index)
{
    uint32_t word = 0;
    memcpy(&word, (const char *)code + index * sizeof word, sizeof word);
    return word;
}

enum { LEAST_FUNCTION_WORDS = 1000 };

static bool imports_debug_information(const void *code, size_t at, size_t length)
{
    static const char name[] = "NonSemantic.Shader.DebugInfo";
    return length * sizeof(uint32_t) >= 2 * sizeof(uint32_t) + sizeof name &&
           memcmp((const char *)code + (at + 2) * sizeof(uint32_t), name, sizeof name - 1) == 0;
}

bool stage_can_gain(const void *code, size_t size)
{
    size_t count = size / sizeof(uint32_t);
    size_t function_words = 0;
    for (size_t at = HEADER_WORDS, length = 0; at < count; at += length) {
        uint32_t opcode = word_at(code, at) & 0xffff;
        length = word_at(code, at) >> 16;
        if (length == 0 || length > count - at || opcode == OP_LINE ||
            (opcode == OP_EXT_INST_IMPORT && imports_debug_information(code, at, length)))
            return false;
        if (function_words || opcode == OP_FUNCTION)
            function_words += length;
        if (function_words >= LEAST_FUNCTION_WORDS)
            return true;
    }
    return false;
}

bool stage_has_variants(const void *code, size_t size)
{
    size_t count = size / sizeof(uint32_t);
    unsigned entry_points = 0;
    for (size_t at = HEADER_WORDS, length = 0; at < count; at += length) {
        uint32_t opcode = word_at(code, at) & 0xffff;
        length = word_at(code, at) >> 16;
        if (length == 0 || length > count - at || opcode == OP_FUNCTION)
            break;
        if (opcode == OP_ENTRY_POINT && ++entry_points > 1)
            return true;
        if (opcode == OP_DECORATE && length > 2 && word_at(code, at + 2) == DECORATION_SPEC_ID)
            return true;
    }
    return false;
}

SpvcacheRequest stage_request(const void *code, size_t size, const char *entry, uint32_t stage,
                              const void *specialization)
{
    SpvcacheRequest request = {sizeof request, code, size, .flags = SPVCACHE_FOR_DRIVER};
    if (stage_has_variants(code, size))
        stage_ask_for_variant(&request, entry, stage, specialization);
    return request;
}

void stage_ask_for_variant(SpvcacheRequest *request, const char *entry, uint32_t stage,
                           const void *specialization)
{
    request->flags |= SPVCACHE_FREEZE;
    request->entry = entry;
    request->stage = stage;
    request->specialization = specialization;
}
