/* What the grammar asks for each opcode and enumerant. The tables come from requirements.py. */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_REQUIREMENTS_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_REQUIREMENTS_H

#include <stdbool.h>
#include <stdint.h>

/* The kinds of enumerant after these two have no names. */
enum { REQUIREMENT_OF_OPCODE, REQUIREMENT_OF_CAPABILITY };

enum { NEVER_CORE = 255 };

/* An operand of an opcode, or a parameter of an enumerant, that is an enumerant itself. */
typedef struct EnumOperand {
    uint8_t kind; /* 0 after the last */
    uint8_t position;
    bool is_mask;
    bool is_id; /* of a constant that holds the value */
} EnumOperand;

typedef struct Requirement {
    uint32_t kind;
    uint32_t value;
    uint8_t core_from; /* the minor version from which it needs no extension */
    uint8_t capability_count;
    uint8_t extension_count;
    uint16_t capabilities[12]; /* any of these enables it; a capability implies them instead */
    uint16_t extensions[6];    /* indices into requirement_extensions */
    EnumOperand operands[8];
} Requirement;

#pragma GCC visibility push(hidden)
/* Sorted by kind, then by value. */
extern const Requirement requirements[];
extern const uint32_t requirement_count;
extern const char requirement_extensions[][64];
extern const uint32_t requirement_extension_count;
#pragma GCC visibility pop

#endif
