/* Decodes a module, whose words are varints after its JSON or base64 inside it. */
#include "tools/fossilize/decoder.h"

#include "protocol/protocol.h"
#include "tools/common/alloc.h"

#include <stdlib.h>

/*
 * Unsigned LEB128. True if the words take up just those bytes. It does not branch on where a word
 * ends, which cannot be predicted.
 */
static bool decode_varints(const uint8_t *next, const uint8_t *end, uint32_t *words, size_t count)
{
    uint64_t word = 0;
    uint64_t shift = 0;
    size_t done = 0;
    for (; next < end && done < count; next++) {
        word |= (uint64_t)(*next & 0x7f) << shift;
        if (shift >= 32 || word > UINT32_MAX)
            return false;
        words[done] = (uint32_t)word;
        uint64_t more = *next >> 7;
        done += 1 - more;
        word &= -more;
        shift = (shift + 7) & -more;
    }
    return next == end && done == count;
}

static bool read_varints(FozDecoder *decoder, const cJSON *object, size_t word_count,
                         FozProblem *problem)
{
    uint32_t offset = 0;
    uint32_t size = 0;
    if (!foz_field_number(object, "varintOffset", &offset, problem) ||
        !foz_field_number(object, "varintSize", &size, problem))
        return false;
    if ((uint64_t)decoder->binary_start + offset + size > decoder->header.size)
        return foz_fail(problem, FOZ_DAMAGED, "its code lies outside its payload");
    if (word_count <= size) {
        decoder->result = alloc_checked(malloc(word_count * sizeof(uint32_t)));
        const uint8_t *start = decoder->payload + decoder->binary_start + offset;
        if (decode_varints(start, start + size, decoder->result, word_count))
            return true;
    }
    return foz_fail(problem, FOZ_DAMAGED, "its %u bytes of varints are not %zu words", size,
                    word_count);
}

bool foz_decode_module(FozDecoder *decoder, int fd, uint64_t offset, FozModule *module,
                       FozProblem *problem)
{
    cJSON *object = foz_load(decoder, fd, offset, 1 << FOZ_MODULE, problem);
    uint32_t size = 0;
    if (!object || !foz_field_number(object, "codeSize", &size, problem))
        return false;
    if (size > PROTOCOL_MAX_MODULE)
        return foz_fail(problem, FOZ_TOO_LARGE, "has %u bytes, past the module limit of %d MiB",
                        size, PROTOCOL_MAX_MODULE >> 20);
    if (size == 0 || size % sizeof(uint32_t) != 0)
        return foz_fail(problem, FOZ_DAMAGED, "a module cannot have %u bytes", size);

    *module = (FozModule){.size = size};
    if (!cJSON_HasObjectItem(object, "varintOffset"))
        module->code = foz_field_bytes(object, "code", size, problem);
    else if (read_varints(decoder, object, size / sizeof(uint32_t), problem))
        module->code = decoder->result;
    /* The caller may work on a large module for long. */
    free(decoder->payload);
    decoder->payload = NULL;
    return module->code != NULL;
}
