/* Values are read as spirv-opt reads them, which is not quite as --spec does. */
#include "cli/dropin/opt/defaults.h"

#include "ir/raw_edit.h"
#include "tools/common/alloc.h"
#include "tools/common/spec_constants.h"
#include "tools/common/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { VALUE_WORD = 3, HALF_SIGN = 0x8000 };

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

/* Gives the bits that spirv-opt would, and refuses the text that it would pass over. */
static SpecReading read_literal(const char *text, SpecType type, uint64_t *bits)
{
    if (type.kind == SPEC_FLOAT)
        return read_float(text, type, bits);
    if (type.kind != SPEC_BOOL)
        return read_integer(text, type, bits);
    *bits = strcmp(text, "true") == 0;
    return *bits || strcmp(text, "false") == 0 ? SPEC_READ : SPEC_UNPARSABLE;
}

static bool read_pair(SpecSettings *settings, char *pair)
{
    char *colon = strchr(pair, ':');
    if (!colon || colon[1] == '\0')
        return text_complain(DEFAULTS_FLAG ": needs ID:VALUE, not '%s'", pair);
    *colon = '\0';
    uint64_t id = 0;
    if (read_literal(pair, (SpecType){SPEC_UNSIGNED, 32}, &id) != SPEC_READ)
        return text_complain(DEFAULTS_FLAG ": '%s' is not an id from 0 to %u", pair, UINT32_MAX);
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].id == id)
            return text_complain(DEFAULTS_FLAG ": id %s is given twice", pair);
    settings->items = alloc_room(settings->items, settings->count, sizeof *settings->items);
    settings->items[settings->count++] = (SpecSetting){(uint32_t)id, pair, colon + 1};
    return true;
}

bool defaults_read(Defaults *defaults, const char *text)
{
    if (!text || text[strspn(text, SPACES)] == '\0')
        return text_complain(DEFAULTS_FLAG ": needs \"ID:VALUE ...\"");
    *defaults = (Defaults){.text = alloc_format("%s", text)};
    char *rest = NULL;
    for (char *pair = strtok_r(defaults->text, SPACES, &rest); pair;
         pair = strtok_r(NULL, SPACES, &rest))
        if (!read_pair(&defaults->settings, pair))
            return false;
    return true;
}

void defaults_release(Defaults *defaults)
{
    free(defaults->text);
    free(defaults->settings.items);
}

static bool has_room_for(RawInst constant, SpecType type)
{
    uint32_t value_words = type.kind == SPEC_BOOL ? 0 : (type.width + 31U) / 32;
    return type.kind != SPEC_NO_SCALAR && constant.length == VALUE_WORD + value_words;
}

/* NULL, or why not, for the caller to free. */
static char *try_assign(Input *module, const SpecConstant *constant, const char *text)
{
    RawInst inst = raw_inst_at(raw_module(module->bytes, module->size), constant->word);
    SpecType type = constant->type;
    if (!has_room_for(inst, type) || type.kind == SPEC_OTHER_FLOAT)
        return alloc_format("the constant's type is not supported");
    uint64_t bits = 0;
    SpecReading reading = read_literal(text, type, &bits);
    if (reading != SPEC_READ)
        return type.kind == SPEC_BOOL ? alloc_format("the constant is a bool; give true or false")
                                      : spec_describe_misfit(type, reading);
    /* Only a signed integer fills the rest of its word with its sign. */
    if (type.kind == SPEC_SIGNED && type.width < 32 && bits >> (type.width - 1))
        bits |= UINT64_MAX << type.width;
    raw_set_default(module->bytes, inst, bits);
    return NULL;
}

/* Several constants may share the id. */
static bool apply_setting(const SpecSetting *setting, const SpecConstants *constants, Input *module,
                          const char *name)
{
    bool found = false;
    bool good = true;
    for (size_t i = 0; i < constants->count; i++) {
        if (constants->items[i].id != setting->id)
            continue;
        found = true;
        char *error = try_assign(module, &constants->items[i], setting->text);
        if (error)
            good = text_complain("%s: " DEFAULTS_FLAG " %u:%s: %s", name, setting->id,
                                 setting->text, error);
        free(error);
    }
    if (!found)
        text_complain("%s: warning: " DEFAULTS_FLAG ": no specialization constant has id %u", name,
                      setting->id);
    return good;
}

bool defaults_set(const Defaults *defaults, Input *module, const char *name)
{
    SpecConstants constants;
    bool is_sound = spec_constants_find(module, &constants) ||
                    text_complain("%s: " DEFAULTS_FLAG ": the module is malformed", name);
    bool good = is_sound;
    for (size_t i = 0; is_sound && i < defaults->settings.count; i++)
        good &= apply_setting(&defaults->settings.items[i], &constants, module, name);
    spec_constants_release(&constants);
    return good;
}
