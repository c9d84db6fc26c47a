#include "ir/spec_literal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static bool consists_of(const char *text, const char *characters)
{
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

bool spec_value_is_bits(const char *text)
{
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X') &&
           consists_of(text + 2, "0123456789abcdefABCDEF");
}

/* Hexadecimal without a sign gives the bits themselves, so 0xff is -1 in a signed byte. */
static SpecReading read_integer(const char *text, bool is_signed, unsigned width, uint64_t *bits)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    bool hexadecimal = spec_value_is_bits(digits);
    if (!hexadecimal && !consists_of(digits, "0123456789"))
        return SPEC_UNPARSABLE;
    errno = 0;
    uint64_t magnitude = strtoull(digits, NULL, hexadecimal ? 16 : 10);
    uint64_t mask = UINT64_MAX >> (64 - width);
    uint64_t most = negative ? 0 : mask;
    if (is_signed && !spec_value_is_bits(text))
        most = mask / 2 + negative;
    *bits = (negative ? -magnitude : magnitude) & mask;
    return errno == ERANGE || magnitude > most ? SPEC_OUT_OF_RANGE : SPEC_READ;
}

static bool is_in_any_case(const char *text, const char *word)
{
    for (; *word != '\0'; text++, word++)
        if ((*text | 0x20) != *word)
            return false;
    return *text == '\0';
}

static SpecReading read_bool(const char *text, uint64_t *bits)
{
    *bits = is_in_any_case(text, "true");
    return *bits || is_in_any_case(text, "false") ? SPEC_READ : read_integer(text, false, 1, bits);
}

/* Rounds to nearest, ties to even. */
static uint64_t half_bits(double value)
{
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    double magnitude = sign ? -value : value;
    if (isnan(value) || magnitude >= 0x1p16)
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    /* In units of the last place, which is the same for denormals and the lowest exponent. */
    double units = magnitude * 0x1p24;
    uint64_t exponent = 0;
    for (; units >= 2048; exponent++)
        units /= 2;
    uint64_t whole = (uint64_t)units;
    double rest = units - (double)whole;
    whole += rest > 0.5 || (rest == 0.5 && whole % 2 == 1);
    return sign | ((exponent << 10) + whole);
}

/* strtod() wants the decimal point of the locale, which a library's caller may have set. */
static bool spell_for_locale(const char *text, char *spelling, size_t size)
{
    char half[16];
    int point_length = snprintf(half, sizeof half, "%.1f", 0.5) - 2;
    size_t whole = strcspn(text, ".");
    bool has_point = text[whole] == '.';
    snprintf(spelling, size, "%.*s%.*s%s", (int)whole, text, has_point ? point_length : 0, half + 1,
             text + whole + has_point);
    return strlen(text) <= LONGEST_LITERAL && !strchr(text, ',');
}

static SpecReading read_float(const char *literal, unsigned width, uint64_t *bits)
{
    char text[LONGEST_LITERAL + 16];
    if (!spell_for_locale(literal, text, sizeof text))
        return SPEC_UNPARSABLE;
    char *end = NULL;
    errno = 0;
    double value = strtod(text, &end);
    bool is_ordinary = errno == ERANGE || (isfinite(value) && value != 0);
    if (end == text || *end != '\0' || isspace((unsigned char)*text))
        return SPEC_UNPARSABLE;

    uint64_t infinity = HALF_INFINITY;
    if (width == 64) {
        memcpy(bits, &value, sizeof value);
        infinity = 0x7ff0000000000000;
    } else if (width == 32) {
        float single = strtof(text, NULL); /* not from `value`, which would round twice */
        uint32_t word = 0;
        memcpy(&word, &single, sizeof word);
        *bits = word;
        infinity = 0x7f800000;
    } else {
        *bits = half_bits(value);
    }
    uint64_t magnitude = *bits & (UINT64_MAX >> (65 - width));
    return is_ordinary && (magnitude == 0 || magnitude == infinity) ? SPEC_OUT_OF_RANGE : SPEC_READ;
}

SpecReading spec_value_read(const char *text, SpecType type, uint64_t *bits)
{
    if (type.kind == SPEC_BOOL)
        return read_bool(text, bits);
    if (type.kind == SPEC_UNSIGNED || type.kind == SPEC_SIGNED || spec_value_is_bits(text))
        return read_integer(text, type.kind == SPEC_SIGNED, type.width, bits);
    return type.kind == SPEC_FLOAT ? read_float(text, type.width, bits) : SPEC_UNPARSABLE;
}

double spec_float_value(uint64_t bits, uint32_t width)
{
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    union {
        uint32_t bits;
        float value;
    } single = {width == 16 ? (bits & 0x8000) << 16 | (bits & 0x7fff) << 13 : (uint32_t)bits};
    return width == 64 ? wide.value : single.value * (width == 16 ? 0x1p112 : 1);
}

SpecMisfit spec_describe_misfit(SpecType type, SpecReading reading)
{
    static const char *const kinds[] = {
        [SPEC_UNSIGNED] = "unsigned integer",
        [SPEC_SIGNED] = "signed integer",
        [SPEC_FLOAT] = "float",
        [SPEC_OTHER_FLOAT] = "float of another encoding; give its bits as 0x...",
    };
    SpecMisfit misfit = {"the constant is a bool; give true, false, 1 or 0"};
    if (reading == SPEC_AMBIGUOUS)
        snprintf(misfit.text, sizeof misfit.text,
                 "ambiguous for a %u-bit float; give its value in decimal, or its bits "
                 "with all %u hexadecimal digits",
                 type.width, type.width / 4U);
    else if (type.kind != SPEC_BOOL)
        snprintf(misfit.text, sizeof misfit.text, "%s %s %u-bit %s",
                 reading == SPEC_OUT_OF_RANGE ? "out of range for" : "not",
                 type.width == 8 ? "an" : "a", type.width, kinds[type.kind]);
    return misfit;
}
