/* Finds out from the start of a module whether its stages can differ. */
#include "clients/lib/stage.h"

#include <string.h>

enum {
    HEADER_WORDS = 5,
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

void stage_ask_for_variant(SpvcacheRequest *request, const char *entry, uint32_t stage,
                           const void *specialization)
{
    request->flags |= SPVCACHE_FREEZE;
    request->entry = entry;
    request->stage = stage;
    request->specialization = specialization;
}
