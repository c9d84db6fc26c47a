/* Reads the VALUE of --spec ID=VALUE as a constant of a given type. */
#ifndef SPVCACHE_TOOLS_COMMON_SPEC_VALUE_H
#define SPVCACHE_TOOLS_COMMON_SPEC_VALUE_H

#include "tools/common/text.h"

typedef enum SpecKind {
    SPEC_NO_SCALAR,
    SPEC_BOOL,
    SPEC_UNSIGNED,
    SPEC_SIGNED,
    SPEC_FLOAT,
    SPEC_OTHER_FLOAT, /* not IEEE 754's encoding, so only its bits can be given */
} SpecKind;

typedef struct SpecType {
    uint8_t kind;  /* SpecKind */
    uint8_t width; /* 8, 16, 32 or 64; a bool has 32 */
} SpecType;

typedef enum SpecReading {
    SPEC_READ,
    SPEC_UNPARSABLE,
    SPEC_OUT_OF_RANGE,
    SPEC_AMBIGUOUS
} SpecReading;

/* The bits are zero-extended. */
SpecReading spec_value_read(const char *text, SpecType type, uint64_t *bits);

/*
 * The same for what a person typed: it may have a shading language's suffix, as in 1.5f or 16u, and
 * a float in hexadecimal needs all its digits, since 0x10 could be its bits or sixteen.
 */
SpecReading spec_value_read_typed(const char *text, SpecType type, uint64_t *bits);

/* False if no type could take the text. */
bool spec_value_is_plausible(const char *text);

/* The value as --spec would take it. */
Label spec_value_format(SpecType type, uint64_t bits);

#endif
