/* Counts a module's instructions by opcode, and sorts opcodes into kinds. */
#ifndef SPVCACHE_TOOLS_EXPLAIN_CENSUS_H
#define SPVCACHE_TOOLS_EXPLAIN_CENSUS_H

#include <stddef.h>
#include <stdint.h>

enum { CENSUS_OPCODES = 1 << 16 };

typedef struct Census {
    uint32_t total;
    uint32_t by_opcode[CENSUS_OPCODES];
} Census;

/* Takes any bytes that are aligned for words, and counts as far as they make sense. */
__attribute__((returns_nonnull)) Census *census_take(const void *code, size_t size);

typedef struct OpcodeName {
    char text[80];
} OpcodeName;

/* "OpLoad", or "Op1234" for one that the grammar lacks. */
OpcodeName census_opcode_name(uint32_t op);

/* The names of the kinds, in the order in which they are shown, ending in NULL. */
extern const char *const census_kinds[];

/* An index into census_kinds. */
size_t census_kind_of(uint32_t op);
uint32_t census_of_kind(const Census *census, size_t kind);

#endif
