/* Looks at a module's opcodes with no help from the code that is measured. */
#ifndef SPVCACHE_BENCH_REDUCE_OPCODES_H
#define SPVCACHE_BENCH_REDUCE_OPCODES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "spirv_names.h"

/* The instructions from `at` up to `end`. */
typedef struct Span {
    uint32_t *at;
    uint32_t *end;
} Span;

Span span_of_module(void *code, size_t size);
size_t span_count(Span span, uint32_t opcode);
void span_replace(Span span, uint32_t opcode, uint32_t replacement);

/* Moves `rest` past its next OpLoopMerge. The loop is the text from there to its merge block. */
bool span_next_loop(Span *rest, Span *loop);

#endif
