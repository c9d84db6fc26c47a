/* Finds the types of a module's specialization constants. Reads no further than its globals. */
#include "clients/cli/options/spec.h"

#include "clients/cli/common/alloc.h"
#include "clients/cli/common/text.h"
#include "spirv_names.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, LARGEST_BOUND = 4194303 };

typedef struct IdFacts {
    uint32_t setting; /* one more than the index of the setting for its SpecId; 0 for none */
    SpecType type;    /* if the id is a scalar type */
} IdFacts;

typedef struct Scan {
    const SpecSettings *settings;
    const uint32_t *words;
    size_t word_count;
    bool swapped;
    uint32_t bound;
    IdFacts *ids; /* with a spare one at `bound`, for ids out of range */
    SpecVisitor *visit;
    void *context;
} Scan;

static size_t find_setting(const SpecSettings *settings, uint32_t id)
{
    size_t index = 0;
    while (index < settings->count && settings->items[index].id != id)
        index++;
    return index;
}

bool spec_add_setting(SpecSettings *settings, const char *argument)
{
    const char *equals = strchr(argument, '=');
    if (!equals)
        return text_complain("--spec needs ID=VALUE, not '%s'", argument);
    char *id_text = alloc_format("%.*s", (int)(equals - argument), argument);
    uint64_t id = 0;
    SpecReading reading = spec_value_read(id_text, (SpecType){SPEC_UNSIGNED, 32}, &id);
    free(id_text);
    if (reading != SPEC_READ)
        return text_complain("--spec %s: the id must be a number from 0 to %u", argument,
                             UINT32_MAX);
    if (!spec_value_is_plausible(equals + 1))
        return text_complain("--spec %s: the value must be a number, true or false", argument);

    size_t index = find_setting(settings, (uint32_t)id);
    if (index == settings->count)
        settings->items = alloc_checked(
            reallocarray(settings->items, ++settings->count, sizeof *settings->items));
    settings->items[index] = (SpecSetting){(uint32_t)id, equals + 1};
    return true;
}

static uint32_t word_at(const Scan *scan, size_t index)
{
    uint32_t word = index < scan->word_count ? scan->words[index] : 0;
    return scan->swapped ? __builtin_bswap32(word) : word;
}

static IdFacts *id_at(const Scan *scan, size_t index)
{
    uint32_t id = word_at(scan, index);
    return &scan->ids[id < scan->bound ? id : scan->bound];
}

static SpecType number_type(SpecKind kind, uint32_t width)
{
    bool usual = width == 8 || width == 16 || width == 32 || width == 64;
    return usual ? (SpecType){kind, (uint8_t)width} : (SpecType){0};
}

static void note_instruction(const Scan *scan, SpvOp op, size_t at, uint32_t length)
{
    IdFacts *first = id_at(scan, at + 1);
    uint32_t second = word_at(scan, at + 2);
    uint32_t third = word_at(scan, at + 3);
    if (op == SpvOpDecorate && second == SpvDecorationSpecId) {
        size_t index = find_setting(scan->settings, third);
        first->setting = index < scan->settings->count ? (uint32_t)index + 1 : 0;
    } else if (op == SpvOpGroupDecorate && first->setting) {
        for (uint32_t i = 2; i < length; i++)
            id_at(scan, at + i)->setting = first->setting;
    } else if (op == SpvOpTypeBool) {
        first->type = (SpecType){SPEC_BOOL, 32};
    } else if (op == SpvOpTypeInt) {
        first->type = number_type(third ? SPEC_SIGNED : SPEC_UNSIGNED, second);
    } else if (op == SpvOpTypeFloat) {
        first->type =
            number_type(length > 3 || second < 16 ? SPEC_OTHER_FLOAT : SPEC_FLOAT, second);
    } else if (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant) {
        uint32_t setting = id_at(scan, at + 2)->setting;
        if (setting)
            scan->visit(scan->context, setting - 1, first->type, at);
    }
}

bool spec_visit(const SpecSettings *settings, const Input *module, SpecVisitor *visit,
                void *context)
{
    Scan scan = {.settings = settings,
                 .words = (const uint32_t *)module->bytes,
                 .word_count = module->size / sizeof(uint32_t),
                 .visit = visit,
                 .context = context};
    scan.swapped = word_at(&scan, 0) != SpvMagicNumber;
    scan.bound = word_at(&scan, BOUND_WORD);
    if (word_at(&scan, 0) != SpvMagicNumber || scan.bound > LARGEST_BOUND)
        return false;
    scan.ids = alloc_array((size_t)scan.bound + 1, sizeof *scan.ids);
    size_t at = HEADER_WORDS;
    for (uint32_t length = 1; length > 0 && at < scan.word_count; at += length) {
        SpvOp op = (SpvOp)(word_at(&scan, at) & SpvOpCodeMask);
        length = op == SpvOpFunction ? 0 : word_at(&scan, at) >> SpvWordCountShift;
        note_instruction(&scan, op, at, length);
    }
    free(scan.ids);
    return at == scan.word_count || (word_at(&scan, at) & SpvOpCodeMask) == SpvOpFunction;
}

char *spec_describe_misfit(SpecType type, SpecReading reading)
{
    static const char *const kinds[] = {
        [SPEC_UNSIGNED] = "unsigned integer",
        [SPEC_SIGNED] = "signed integer",
        [SPEC_FLOAT] = "float",
        [SPEC_OTHER_FLOAT] = "float of another encoding; give its bits as 0x...",
    };
    if (type.kind == SPEC_BOOL)
        return alloc_format("the constant is a bool; give true, false, 1 or 0");
    return alloc_format("%s %s %u-bit %s",
                        reading == SPEC_OUT_OF_RANGE ? "out of range for" : "not",
                        type.width == 8 ? "an" : "a", type.width, kinds[type.kind]);
}

static char *describe_refusal(const SpecSetting *setting, SpecType type, SpecReading reading)
{
    char *misfit = spec_describe_misfit(type, reading);
    char *refusal = alloc_format("--spec %u=%s: %s", setting->id, setting->text, misfit);
    free(misfit);
    return refusal;
}

/* Each setting takes the type of the first constant that has its id. */
static void note_type(void *context, size_t setting, SpecType type, size_t word)
{
    (void)word;
    SpecType *types = context;
    if (types[setting].kind == SPEC_NO_SCALAR)
        types[setting] = type;
}

static void warn_of(SpecValues *values, uint32_t id)
{
    char *before = values->warning;
    values->warning = before ? alloc_format("%s, %u", before, id)
                             : alloc_format("ignored --spec for ids that the module lacks: %u", id);
    free(before);
}

char *spec_resolve(const SpecSettings *settings, const Input *module, SpecValues *values)
{
    *values = (SpecValues){0};
    if (settings->count == 0)
        return NULL;
    values->items = alloc_array(settings->count, sizeof *values->items);
    SpecType *types = alloc_array(settings->count, sizeof *types);
    size_t count = spec_visit(settings, module, note_type, types) ? settings->count : 0;
    char *error = NULL;
    for (size_t i = 0; i < count && !error; i++) {
        const SpecSetting *setting = &settings->items[i];
        if (types[i].kind == SPEC_NO_SCALAR) {
            warn_of(values, setting->id);
            continue;
        }
        SpecValue *value = &values->items[values->count++];
        *value = (SpecValue){.id = setting->id, .size = types[i].width / 8U};
        SpecReading reading = spec_value_read(setting->text, types[i], &value->bits);
        if (reading != SPEC_READ)
            error = describe_refusal(setting, types[i], reading);
    }
    free(types);
    return error;
}

void spec_release(SpecValues *values)
{
    free(values->items);
    free(values->warning);
    *values = (SpecValues){0};
}
