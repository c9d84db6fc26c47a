/*
 * Edits of a module's words. They need no grammar, so they also work on what the optimizer refuses.
 * All but the first take a module that has passed words_prepare().
 */
#ifndef SPVCACHE_CLI_DROPIN_OPT_WORDS_H
#define SPVCACHE_CLI_DROPIN_OPT_WORDS_H

#include "spirv_names.h"
#include "tools/common/input.h"

#include <stdint.h>

/* Gives it this machine's byte order. False unless it is a header and whole instructions. */
bool words_prepare(Input *module);

uint32_t words_version(const Input *module);
uint32_t words_id_bound(const Input *module);

/* Whether the string at word `index` starts with these bytes. */
bool words_have_text(const uint32_t *instruction, uint32_t index, const char *text, size_t size);

/* May edit the instruction, but not its length. False removes it. */
typedef bool WordsFilter(void *context, uint32_t *instruction);
void words_filter(Input *module, WordsFilter *keeps, void *context);

static inline SpvOp words_op(const uint32_t *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t words_length(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static inline void words_set_op(uint32_t *instruction, SpvOp op)
{
    instruction[0] = words_length(instruction) << SpvWordCountShift | op;
}

/* 0 past the instruction's end. */
static inline uint32_t words_at(const uint32_t *instruction, uint32_t index)
{
    return index < words_length(instruction) ? instruction[index] : 0;
}

#endif
