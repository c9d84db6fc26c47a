/* SPIR-V as it is being written. It starts out zeroed. */
#ifndef SPVCACHE_TOOLS_VERIFY_WORDS_H
#define SPVCACHE_TOOLS_VERIFY_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Words {
    uint32_t *words; /* the caller frees it */
    size_t count;
    size_t capacity;
    bool failed; /* memory ran out */
} Words;

void words_append(Words *code, const void *words, size_t count);

/* Appends an instruction, once it has added the length to the opcode in its first word. */
void words_emit(Words *code, uint32_t *instruction, size_t length);

/* EMIT(code, opcode, operands...) */
#define EMIT(code, ...)                                                                            \
    words_emit(code, (uint32_t[]){__VA_ARGS__},                                                    \
               sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

#endif
