/* Text to bits and back. The program never sets a locale, so the decimal point is always a point.
 */
#include "tools/common/spec_value.h"

#include "tools/common/alloc.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00 };

static bool consists_of(const char *text, const char *characters)
{
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

static bool is_hexadecimal(const char *text)
{
    return strncasecmp(text, "0x", 2) == 0 && consists_of(text + 2, "0123456789abcdefABCDEF");
}

/* Hexadecimal without a sign gives the bits themselves, so 0xff is -1 in a signed byte. */
static SpecReading read_integer(const char *text, bool is_signed, unsigned width, uint64_t *bits)
{
    bool negative = *text == '-';
    const char *digits = text + (negative || *text == '+');
    bool hexadecimal = is_hexadecimal(digits);
    if (!hexadecimal && !consists_of(digits, "0123456789"))
        return SPEC_UNPARSABLE;
    errno = 0;
    uint64_t magnitude = strtoull(digits, NULL, hexadecimal ? 16 : 10);
    uint64_t mask = UINT64_MAX >> (64 - width);
    uint64_t most = negative ? 0 : mask;
    if (is_signed && !is_hexadecimal(text))
        most = mask / 2 + negative;
    *bits = (negative ? -magnitude : magnitude) & mask;
    return errno == ERANGE || magnitude > most ? SPEC_OUT_OF_RANGE : SPEC_READ;
}

static SpecReading read_bool(const char *text, uint64_t *bits)
{
    *bits = strcasecmp(text, "true") == 0;
    return *bits || strcasecmp(text, "false") == 0 ? SPEC_READ : read_integer(text, false, 1, bits);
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

static SpecReading read_float(const char *text, unsigned width, uint64_t *bits)
{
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
    if (type.kind == SPEC_UNSIGNED || type.kind == SPEC_SIGNED || is_hexadecimal(text))
        return read_integer(text, type.kind == SPEC_SIGNED, type.width, bits);
    return type.kind == SPEC_FLOAT ? read_float(text, type.width, bits) : SPEC_UNPARSABLE;
}

/* A suffix follows a digit or a point, and in hexadecimal an f is a digit. */
static size_t length_without_suffix(const char *text, SpecType type)
{
    static const char *const of_floats[] = {"f", "h", "hf", "lf", NULL};
    static const char *const of_integers[] = {"u", "l", "ul", "ll", "ull", "s", "us", NULL};
    bool is_float = type.kind == SPEC_FLOAT;
    size_t length = strlen(text);
    if (type.kind == SPEC_OTHER_FLOAT || (is_float && strpbrk(text, "xX") && !strpbrk(text, "pP")))
        return length;
    for (const char *const *suffix = is_float ? of_floats : of_integers; *suffix; suffix++) {
        size_t rest = length > strlen(*suffix) ? length - strlen(*suffix) : 0;
        if (rest > 0 && strcasecmp(text + rest, *suffix) == 0 &&
            (isxdigit((unsigned char)text[rest - 1]) || text[rest - 1] == '.'))
            return rest;
    }
    return length;
}

SpecReading spec_value_read_typed(const char *text, SpecType type, uint64_t *bits)
{
    char *number = alloc_text(text, length_without_suffix(text, type));
    SpecReading reading = spec_value_read(number, type, bits);
    free(number);
    bool lacks_digits =
        type.kind == SPEC_FLOAT && is_hexadecimal(text) && strlen(text + 2) < type.width / 4U;
    return reading == SPEC_READ && lacks_digits && *bits != 0 ? SPEC_AMBIGUOUS : reading;
}

bool spec_value_is_plausible(const char *text)
{
    uint64_t bits = 0;
    return spec_value_read_typed(text, (SpecType){SPEC_BOOL, 32}, &bits) != SPEC_UNPARSABLE ||
           spec_value_read_typed(text, (SpecType){SPEC_FLOAT, 64}, &bits) != SPEC_UNPARSABLE;
}

/* Infinities and NaNs of a half come out as large numbers, which do not read back as those bits. */
static double float_value(uint64_t bits, uint32_t width)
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

/* With the fewest digits that read back as these bits. False if none do. */
static bool format_float(Label *label, uint64_t bits, uint32_t width)
{
    double value = float_value(bits, width);
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(label->text, sizeof label->text, "%.*g", digits, value);
        bool needless_exponent = strstr(label->text, "e+") && value > -1e9 && value < 1e9;
        uint64_t read = 0;
        if (!needless_exponent &&
            spec_value_read(label->text, (SpecType){SPEC_FLOAT, width}, &read) == SPEC_READ &&
            read == bits)
            return true;
    }
    return false;
}

Label spec_value_format(SpecType type, uint64_t bits)
{
    if (type.kind == SPEC_BOOL)
        return bits ? (Label){"true"} : (Label){"false"};
    unsigned spare = type.kind == SPEC_NO_SCALAR ? 0 : 64 - type.width;
    bits &= UINT64_MAX >> spare;
    Label label;
    if (type.kind == SPEC_SIGNED)
        snprintf(label.text, sizeof label.text, "%" PRId64, (int64_t)(bits << spare) >> spare);
    else if (type.kind == SPEC_UNSIGNED)
        snprintf(label.text, sizeof label.text, "%" PRIu64, bits);
    else if (type.kind != SPEC_FLOAT || !format_float(&label, bits, type.width))
        snprintf(label.text, sizeof label.text, "0x%" PRIx64, bits);
    return label;
}
