/* Walks over instructions in the host's byte order. */
#include "bench/reduce/opcodes.h"

enum { HEADER_WORDS = 5 };

Span span_of_module(void *code, size_t size)
{
    uint32_t *words = code;
    size_t count = size / sizeof *words;
    return (Span){words + (count < HEADER_WORDS ? count : HEADER_WORDS), words + count};
}

/* Moves past the next instruction with this opcode, and returns it. NULL if there is none. */
static uint32_t *find(Span *span, uint32_t opcode)
{
    while (span->at < span->end) {
        uint32_t *instruction = span->at;
        ptrdiff_t length = *instruction >> SpvWordCountShift;
        if (length == 0 || length > span->end - instruction)
            break;
        span->at += length;
        if ((*instruction & SpvOpCodeMask) == opcode)
            return instruction;
    }
    return NULL;
}

size_t span_count(Span span, uint32_t opcode)
{
    size_t count = 0;
    while (find(&span, opcode))
        count++;
    return count;
}

void span_replace(Span span, uint32_t opcode, uint32_t replacement)
{
    for (uint32_t *instruction; (instruction = find(&span, opcode));)
        *instruction = (*instruction & ~SpvOpCodeMask) | replacement;
}

bool span_next_loop(Span *rest, Span *loop)
{
    const uint32_t *merge = find(rest, SpvOpLoopMerge);
    if (!merge)
        return false;
    Span after = *rest;
    uint32_t *label = find(&after, SpvOpLabel);
    while (label && label[1] != merge[1])
        label = find(&after, SpvOpLabel);
    *loop = (Span){rest->at, label ? label : rest->at};
    return true;
}
