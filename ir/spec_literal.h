/* Reads text as the value of a specialization constant of a given type. */
#ifndef SPVCACHE_IR_SPEC_LITERAL_H
#define SPVCACHE_IR_SPEC_LITERAL_H

#include <stdbool.h>
#include <stdint.h>

/* Enough for every digit of any double. */
enum { LONGEST_LITERAL = 1100 };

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

/* Whether it is 0x and digits, which give the bits themselves. */
bool spec_value_is_bits(const char *text);

/* Infinities and NaNs of a half come out as large numbers, which do not read back as those bits. */
double spec_float_value(uint64_t bits, uint32_t width);

typedef struct SpecMisfit {
    char text[120];
} SpecMisfit;

/* Why a constant of that type does not take a value. */
SpecMisfit spec_describe_misfit(SpecType type, SpecReading reading);

#endif
