#include "tools/verify/words.h"
#include "spirv_names.h"

#include <stdlib.h>
#include <string.h>

void words_append(Words *code, const void *words, size_t count)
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
    memcpy(code->words + code->count, words, count * sizeof *code->words);
    code->count += count;
}

void words_emit(Words *code, uint32_t *instruction, size_t length)
{
    instruction[0] |= (uint32_t)length << SpvWordCountShift;
    words_append(code, instruction, length);
}
