#include "cli/dropin/opt/words.h"

#include <string.h>

enum { VERSION_WORD = 1, BOUND_WORD = 3, HEADER_WORDS = 5 };

static uint32_t *words_of(const Input *module)
{
    return (uint32_t *)module->bytes;
}

bool words_prepare(Input *module)
{
    if (!input_is_module(module))
        return false;
    uint32_t *words = words_of(module);
    size_t count = module->size / sizeof *words;
    if (words[0] != SpvMagicNumber)
        for (size_t i = 0; i < count; i++)
            words[i] = __builtin_bswap32(words[i]);
    size_t at = HEADER_WORDS;
    while (at < count && words_length(words + at) > 0)
        at += words_length(words + at);
    return at == count;
}

uint32_t words_version(const Input *module)
{
    return words_of(module)[VERSION_WORD];
}

uint32_t words_id_bound(const Input *module)
{
    return words_of(module)[BOUND_WORD];
}

bool words_have_text(const uint32_t *instruction, uint32_t index, const char *text, size_t size)
{
    for (uint32_t i = 0; i < size; i++)
        if ((char)(words_at(instruction, index + i / 4) >> i % 4 * 8) != text[i])
            return false;
    return true;
}

void words_filter(Input *module, WordsFilter *keeps, void *context)
{
    uint32_t *words = words_of(module);
    size_t kept = HEADER_WORDS;
    for (size_t at = HEADER_WORDS; at < module->size / sizeof *words;) {
        uint32_t length = words_length(words + at);
        if (keeps(context, words + at)) {
            memmove(words + kept, words + at, length * sizeof *words);
            kept += length;
        }
        at += length;
    }
    module->size = kept * sizeof *words;
}
