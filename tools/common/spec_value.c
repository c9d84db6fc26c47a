/* Values as people type and read them. */
#include "tools/common/spec_value.h"

#include "tools/common/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
        type.kind == SPEC_FLOAT && spec_value_is_bits(text) && strlen(text + 2) < type.width / 4U;
    return reading == SPEC_READ && lacks_digits && *bits != 0 ? SPEC_AMBIGUOUS : reading;
}

bool spec_value_is_plausible(const char *text)
{
    uint64_t bits = 0;
    return spec_value_read_typed(text, (SpecType){SPEC_BOOL, 32}, &bits) != SPEC_UNPARSABLE ||
           spec_value_read_typed(text, (SpecType){SPEC_FLOAT, 64}, &bits) != SPEC_UNPARSABLE;
}

/* With the fewest digits that read back as these bits. False if none do. */
static bool format_float(Label *label, uint64_t bits, uint32_t width)
{
    double value = spec_float_value(bits, width);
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
