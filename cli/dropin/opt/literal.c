#include "cli/dropin/opt/literal.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_SIGN = 0x8000 };

/* A leading zero means octal. */
static SpecReading read_integer(const char *text, SpecType type, uint64_t *bits)
{
    int sign_length = *text == '-' || *text == '+';
    const char *digits = text + sign_length;
    if (digits[0] != '0' || digits[1] < '0' || digits[1] > '9')
        return spec_value_read(text, type, bits);
    char *end = NULL;
    errno = 0;
    unsigned long long magnitude = strtoull(digits, &end, 8);
    if (*end != '\0' || errno == ERANGE)
        return *end != '\0' ? SPEC_UNPARSABLE : SPEC_OUT_OF_RANGE;
    char decimal[32];
    snprintf(decimal, sizeof decimal, "%.*s%llu", sign_length, text, magnitude);
    return spec_value_read(decimal, type, bits);
}

/* A half is read as a float, and then rounded toward zero. */
static SpecReading narrow_to_half(float value, uint64_t *bits)
{
    double magnitude = signbit(value) ? -value : value;
    if (magnitude >= 0x1p16)
        return SPEC_OUT_OF_RANGE;
    uint64_t units = (uint64_t)(magnitude * 0x1p24); /* of the last place of a denormal */
    uint64_t exponent = 0;
    for (; units >= 2048; units /= 2)
        exponent++;
    *bits = (signbit(value) ? HALF_SIGN : 0) | ((exponent << 10) + units);
    return SPEC_READ;
}

/* Hexadecimal needs an exponent, and never means the bits. There is no infinity or NaN. */
static SpecReading read_float(const char *text, SpecType type, uint64_t *bits)
{
    if (strpbrk(text, "nN") || (strpbrk(text, "xX") && !strpbrk(text, "pP")))
        return SPEC_UNPARSABLE;
    bool is_half = type.width == 16;
    SpecReading reading = spec_value_read(text, is_half ? (SpecType){SPEC_FLOAT, 32} : type, bits);
    return is_half && reading == SPEC_READ ? narrow_to_half(strtof(text, NULL), bits) : reading;
}

SpecReading literal_read(const char *text, SpecType type, uint64_t *bits)
{
    if (type.kind == SPEC_FLOAT)
        return read_float(text, type, bits);
    if (type.kind != SPEC_BOOL)
        return read_integer(text, type, bits);
    *bits = strcmp(text, "true") == 0;
    return *bits || strcmp(text, "false") == 0 ? SPEC_READ : SPEC_UNPARSABLE;
}
