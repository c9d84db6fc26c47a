/* The name and the operands of each opcode and enumerant. The tables come from spellings.py. */
#ifndef SPVCACHE_STEPS_SPELLINGS_H
#define SPVCACHE_STEPS_SPELLINGS_H

#include <stdbool.h>
#include <stdint.h>

/* A kind of operand. The kinds of enumerant and the instruction sets follow OPERAND_OPCODE. */
typedef enum Operand {
    OPERAND_ID = 1,
    OPERAND_RESULT_TYPE,
    OPERAND_RESULT,
    OPERAND_INTEGER,
    OPERAND_STRING,
    OPERAND_FLOAT,
    OPERAND_NUMBER, /* of the result's type */
    OPERAND_EXTENDED_OP,
    OPERAND_SPEC_CONSTANT_OP,
    OPERAND_MEMBER, /* a struct and an index */
    OPERAND_CASE,   /* a number and a label */
    OPERAND_OPCODE,
    OPERAND_REPEATS = 0x80, /* added to one that goes on to the instruction's end */
} Operand;

/* It holds no pointer, which would have to be relocated at every start. */
typedef struct Spelling {
    uint32_t kind;
    uint32_t value;
    uint32_t text; /* in spelling_texts: the name, then a string with a byte for each Operand */
} Spelling;

typedef struct SpellingKind {
    char name[47];
    bool is_mask;
} SpellingKind;

#pragma GCC visibility push(hidden)
extern const Spelling spellings[]; /* sorted by kind, then by value */
extern const uint32_t spelling_count;
extern const char spelling_texts[];
extern const SpellingKind spelling_kinds[]; /* indexed by Operand */
extern const uint32_t spelling_kind_count;
#pragma GCC visibility pop

#endif
