/* SPIR-V as it is being written. */
#ifndef SPVCACHE_TOOLS_VERIFY_WORDS_H
#define SPVCACHE_TOOLS_VERIFY_WORDS_H

#include "ir/list.h"
#include "spirv_names.h"
#include "tools/verify/types.h"

/* Zero it and set `arena`. */
typedef struct Words {
    Arena *arena;
    List list;
} Words;

static inline void words_append(Words *code, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_push(code->arena, &code->list, ((const uint32_t *)words)[i]);
}

/* Appends an instruction, once it has added the length to the opcode in its first word. */
static inline void words_emit(Words *code, uint32_t *instruction, size_t length)
{
    instruction[0] |= (uint32_t)length << SpvWordCountShift;
    words_append(code, instruction, length);
}

/* EMIT(code, opcode, operands...) */
#define EMIT(code, ...)                                                                            \
    words_emit(code, (uint32_t[]){__VA_ARGS__},                                                    \
               sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static inline VerifyModule words_module(const Words *code)
{
    return (VerifyModule){code->list.items, code->list.count * sizeof(uint32_t)};
}

#endif
