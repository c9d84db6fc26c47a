/* The types of each instruction's result and operands. The tables come from signatures.txt. */
#ifndef SPVCACHE_VALIDATE_INSTRUCTIONS_SIGNATURES_H
#define SPVCACHE_VALIDATE_INSTRUCTIONS_SIGNATURES_H

#include "validate/instructions/checks.h"

typedef enum Relation {
    /* An operand's type against the result's. */
    IS_SAME = 1 << 0,
    IS_COMPONENT = 1 << 1,    /* it is the result's component type */
    IS_OF_COMPONENT = 1 << 2, /* it has that component type */
    IS_AS_WIDE = 1 << 3,
    IS_AS_LONG = 1 << 4,
    /* Against the first operand's. */
    IS_AS_FIRST = 1 << 5,
    IS_WIDE_AS_FIRST = 1 << 6,
    IS_LONG_AS_FIRST = 1 << 7,
    /* What else it must be. */
    IS_CONSTANT = 1 << 8,
    IS_TYPE = 1 << 9,
    IS_RAY_QUERY = 1 << 10, /* a pointer to one */
    IS_EXECUTION_SCOPE = 1 << 11,
    IS_MEMORY_SCOPE = 1 << 12,
    IS_SEMANTICS = 1 << 13,
    IS_IEEE = 1 << 14, /* for the result too: if it is of floats, they have no other encoding */
    /* For the result: the module may do more with its type than load, store and convert it. */
    IS_COMPUTABLE = 1 << 15,
} Relation;

typedef struct Term {
    uint32_t shape;
    uint32_t relations;
} Term;

#define NAME_CHECK(name) CHECK_##name,
typedef enum Check { CHECK_nothing, FOR_CHECKS(NAME_CHECK) } Check;
#undef NAME_CHECK

typedef struct Signature {
    uint8_t check;
    uint8_t count;  /* of operands that have a term */
    Term terms[11]; /* the result's comes first */
} Signature;

#pragma GCC visibility push(hidden)
extern const Signature signatures[];
/* For each opcode its index in `signatures`, or 0 if it has none. */
extern const uint8_t core_signatures[];
extern const uint8_t glsl_signatures[];
extern const uint32_t glsl_signature_count;
#pragma GCC visibility pop

void check_signature(const Operation *o, const Signature *signature);

#endif
