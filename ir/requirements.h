/* What each opcode and enumerant needs. The tables come from grammar/requirements.py. */
#ifndef SPVCACHE_IR_REQUIREMENTS_H
#define SPVCACHE_IR_REQUIREMENTS_H

#include <stdbool.h>
#include <stdint.h>

/* The kinds of enumerant after these have no names. */
enum {
    REQUIREMENT_OF_OPCODE,
    REQUIREMENT_OF_CAPABILITY,
    REQUIREMENT_OF_DECORATION,
    REQUIREMENT_OF_EXECUTION_MODE,
    REQUIREMENT_OF_BUILT_IN,
    REQUIREMENT_OF_GROUP_OPERATION,
    REQUIREMENT_OF_SOURCE_LANGUAGE,
};

enum { NEVER_CORE = 255 };

/* An operand of an opcode, or a parameter of an enumerant, that is an enumerant itself. */
typedef struct EnumOperand {
    uint8_t kind; /* 0 after the last */
    uint8_t position;
    bool is_mask;
    bool is_id; /* of a constant that holds the value */
} EnumOperand;

/* Its lists lie in tables of their own, since a short-lived process pays for each page it touches.
 */
typedef struct Requirement {
    uint32_t value;
    uint8_t kind;
    uint8_t parameters; /* the words that follow an enumerant, at least */
    bool may_have_more;
    uint8_t core_from; /* the minor version from which it needs no extension */
    uint8_t capability_count;
    uint8_t extension_count;
    uint16_t name; /* of an enumerant: an offset into requirement_names */
    uint16_t first_enabler;
    uint16_t first_operand;
} Requirement;

#pragma GCC visibility push(hidden)
/* Sorted by kind, then by value. */
extern const Requirement requirements[];
extern const uint32_t requirement_count;
extern const uint16_t requirement_enablers[];
extern const EnumOperand requirement_operands[];
extern const char requirement_extensions[][64];
extern const uint32_t requirement_extension_count;
extern const char requirement_names[];
extern const char requirement_kinds[][40];
#pragma GCC visibility pop

/* Any of these enables the row; a capability implies them instead. */
static inline uint32_t required_capability(const Requirement *row, uint32_t index)
{
    return requirement_enablers[row->first_enabler + index];
}

/* An index into requirement_extensions. */
static inline uint32_t required_extension(const Requirement *row, uint32_t index)
{
    return requirement_enablers[row->first_enabler + row->capability_count + index];
}

static inline const EnumOperand *enum_operands(const Requirement *row)
{
    return &requirement_operands[row->first_operand];
}

/* NULL if the grammar lacks it. */
const Requirement *requirement_of(uint32_t kind, uint32_t value);

/* requirement_extension_count if the grammar lacks it. */
uint32_t requirement_extension_index(const char *name);

#endif
