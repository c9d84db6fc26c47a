/* Counts a module's instructions by opcode, and sorts opcodes into kinds. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_OPCODES_H
#define SPVCACHE_TOOLS_EXPLAIN_OPCODES_H

#include <stddef.h>
#include <stdint.h>

typedef struct OpcodeCounts {
    uint32_t total;
    uint32_t limit; /* above the highest opcode that occurs */
    uint32_t by_opcode[];
} OpcodeCounts;

static inline uint32_t opcodes_of(const OpcodeCounts *counts, uint32_t op)
{
    return op < counts->limit ? counts->by_opcode[op] : 0;
}

static inline uint32_t opcodes_limit(const OpcodeCounts *first, const OpcodeCounts *second)
{
    return first->limit > second->limit ? first->limit : second->limit;
}

/* Takes any bytes that are aligned for words, and counts as far as they make sense. */
__attribute__((returns_nonnull)) OpcodeCounts *opcodes_count(const void *code, size_t size);

typedef struct OpcodeName {
    char text[80];
} OpcodeName;

/* "OpLoad", or "Op1234" for one that the grammar lacks. */
OpcodeName opcodes_name(uint32_t op);

/* The names of the kinds, in the order in which they are shown, ending in NULL. */
extern const char *const opcodes_kinds[];

/* An index into opcodes_kinds. */
size_t opcodes_kind_of(uint32_t op);
uint32_t opcodes_of_kind(const OpcodeCounts *counts, size_t kind);

#endif
