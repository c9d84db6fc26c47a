/* Walks the words of a valid module, with none of the optimizer's code. */
#ifndef SPVCACHE_TESTS_RANDOM_WORDS_H
#define SPVCACHE_TESTS_RANDOM_WORDS_H

#include "spirv_names.h"
#include "tests/support/support.h"

#include <stdint.h>

enum { BOUND_WORD = 3, HEADER_WORDS = 5 };

/* In an OpVectorShuffle: the word of the first lane, and the value for an undefined one. */
enum { FIRST_LANE = 5 };
#define NO_LANE UINT32_MAX

#define FOR_INSTRUCTIONS(at, code)                                                                 \
    for (const uint32_t *at = (const uint32_t *)(code).data + HEADER_WORDS;                        \
         (const char *)(at) < (code).data + (code).size; (at) += length_of(at))

static inline uint32_t length_of(const uint32_t *at)
{
    return *at >> SpvWordCountShift;
}

static inline SpvOp opcode_of(const uint32_t *at)
{
    return *at & SpvOpCodeMask;
}

static inline uint32_t bound_of(TestBytes code)
{
    return ((const uint32_t *)code.data)[BOUND_WORD];
}

static inline bool decorates(const uint32_t *at, SpvDecoration decoration, uint32_t value)
{
    return opcode_of(at) == SpvOpDecorate && at[2] == decoration && at[3] == value;
}

#endif
