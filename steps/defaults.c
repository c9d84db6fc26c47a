/* Values are read as spirv-opt reads them, which is not quite as --spec does. */
#include "steps/defaults.h"

#include "ir/raw_edit.h"
#include "ir/spec_constants.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { VALUE_WORD = 3, HALF_SIGN = 0x8000 };

typedef struct Pair {
    uint32_t id;
    char value[LONGEST_LITERAL + 1];
} Pair;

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
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)*bits};
    return is_half && reading == SPEC_READ ? narrow_to_half(single.value, bits) : reading;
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

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

/* Takes the first pair off `*text`, which starts with no space. */
static bool read_pair(const char **text, Pair *pair, Message *error)
{
    char word[LONGEST_LITERAL + 1];
    size_t length = strcspn(*text, SPACES);
    snprintf(word, sizeof word, "%.*s", (int)length, *text);
    *text = skip_spaces(*text + length);
    char *colon = strchr(word, ':');
    if (!colon || colon[1] == '\0' || length > LONGEST_LITERAL)
        return message_set(error, DEFAULTS_FLAG ": needs ID:VALUE, not '%s'", word);
    *colon = '\0';
    uint64_t id = 0;
    if (read_literal(word, (SpecType){SPEC_UNSIGNED, 32}, &id) != SPEC_READ)
        return message_set(error, DEFAULTS_FLAG ": '%s' is not an id from 0 to %u", word,
                           UINT32_MAX);
    pair->id = (uint32_t)id;
    snprintf(pair->value, sizeof pair->value, "%s", colon + 1);
    return true;
}

bool defaults_check(const char *pairs, Message *error)
{
    const char *rest = skip_spaces(pairs);
    if (*rest == '\0')
        return message_set(error, DEFAULTS_FLAG ": needs \"ID:VALUE ...\"");
    while (*rest != '\0') {
        Pair pair = {0};
        Pair earlier = {0};
        const char *start = rest;
        if (!read_pair(&rest, &pair, error))
            return false;
        for (const char *at = skip_spaces(pairs); at < start && read_pair(&at, &earlier, error);)
            if (earlier.id == pair.id)
                return message_set(error, DEFAULTS_FLAG ": id %u is given twice", pair.id);
    }
    return true;
}

static bool has_room_for(RawInst constant, SpecType type)
{
    uint32_t value_words = type.kind == SPEC_BOOL ? 0 : (type.width + 31U) / 32;
    return type.kind != SPEC_NO_SCALAR && constant.length == VALUE_WORD + value_words;
}

static bool refuse_pair(Work *work, const Pair *pair, const char *cause)
{
    return work_fail(work, STEPS_INVALID, DEFAULTS_FLAG " %u:%s: %s", pair->id, pair->value, cause);
}

static bool assign(Work *work, const SpecConstant *constant, const Pair *pair)
{
    RawInst inst = raw_inst_at(work_module(work), constant->word);
    SpecType type = constant->type;
    if (!has_room_for(inst, type) || type.kind == SPEC_OTHER_FLOAT)
        return refuse_pair(work, pair, "the constant's type is not supported");
    uint64_t bits = 0;
    SpecReading reading = read_literal(pair->value, type, &bits);
    if (reading != SPEC_READ)
        return refuse_pair(work, pair,
                           type.kind == SPEC_BOOL ? "the constant is a bool; give true or false"
                                                  : spec_describe_misfit(type, reading).text);
    /* Only a signed integer fills the rest of its word with its sign. */
    if (type.kind == SPEC_SIGNED && type.width < 32 && bits >> (type.width - 1))
        bits |= UINT64_MAX << type.width;
    raw_set_default(work->code, inst, bits);
    return true;
}

/* Several constants may share the id. */
static bool apply_pair(Work *work, const SpecConstants *constants, const Pair *pair)
{
    bool found = false;
    for (size_t i = 0; i < constants->count; i++) {
        if (constants->items[i].id != pair->id)
            continue;
        found = true;
        if (!assign(work, &constants->items[i], pair))
            return false;
    }
    if (!found)
        work_warn(work, DEFAULTS_FLAG ": no specialization constant has id %u", pair->id);
    return true;
}

static bool apply_pairs(Work *work, const char *pairs)
{
    SpecConstants constants;
    bool good = spec_constants_find(work_module(work), &constants) ||
                work_fail(work, STEPS_FAILED, "out of memory");
    if (good && constants.is_malformed)
        good = work_fail(work, STEPS_INVALID, DEFAULTS_FLAG ": the module is malformed");
    Pair pair = {0};
    for (const char *rest = skip_spaces(pairs); good && *rest != '\0';)
        good = read_pair(&rest, &pair, &work->message) && apply_pair(work, &constants, &pair);
    spec_constants_release(&constants);
    return good;
}

static bool dead_code_goes_after(const Steps *steps, const Step *step)
{
    while (++step < steps->items + steps->count)
        if (step->kind->removes_dead_code)
            return true;
    return false;
}

/* A value that is not allowed does no harm in code that is about to be removed. */
static bool are_allowed(const Work *work, const Step *step, char error[OPTIMIZE_REASON_SIZE])
{
    if (optimize_defaults_allowed(work->optimizer, work->code, work->size, error))
        return true;
    return dead_code_goes_after(work->steps, step) &&
           work_job(work, (OptimizeOptions){.flags = OPTIMIZE_FREEZE}).status == OPTIMIZE_OPTIMIZED;
}

/* A module may come with a default that is only there to be replaced, so that is not our fault. */
bool defaults_set(Work *work, const Step *step)
{
    char error[OPTIMIZE_REASON_SIZE];
    bool were_allowed = are_allowed(work, step, error);
    if (!apply_pairs(work, step->value))
        return false;
    return !were_allowed || are_allowed(work, step, error) ||
           work_fail(work, STEPS_INVALID, DEFAULTS_FLAG ": %s", error);
}

bool defaults_freeze(Work *work, const Step *step)
{
    char error[OPTIMIZE_REASON_SIZE];
    if (!are_allowed(work, step, error))
        return work_fail(work, STEPS_INVALID, "%s: %s", step->kind->flag, error);
    work->size = raw_freeze(work->code, work->size);
    return true;
}
