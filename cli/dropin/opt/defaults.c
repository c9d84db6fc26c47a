#include "cli/dropin/opt/defaults.h"

#include "base/alloc.h"
#include "base/text.h"
#include "cli/dropin/opt/literal.h"
#include "cli/dropin/opt/words.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { VALUE_WORD = 3 };

static bool read_pair(SpecSettings *settings, char *pair)
{
    char *colon = strchr(pair, ':');
    if (!colon || colon[1] == '\0')
        return text_complain(DEFAULTS_FLAG ": needs ID:VALUE, not '%s'", pair);
    *colon = '\0';
    uint64_t id = 0;
    if (literal_read(pair, (SpecType){SPEC_UNSIGNED, 32}, &id) != SPEC_READ)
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

typedef struct Setter {
    const SpecSettings *settings;
    uint32_t *words;
    const char *name;
    bool *found; /* for each setting */
    bool failed;
} Setter;

static bool has_room_for(const uint32_t *constant, SpecType type)
{
    uint32_t value_words = type.kind == SPEC_BOOL ? 0 : (type.width + 31U) / 32;
    return type.kind != SPEC_NO_SCALAR && words_length(constant) == VALUE_WORD + value_words;
}

static void assign(uint32_t *constant, SpecType type, uint64_t bits)
{
    if (type.kind == SPEC_BOOL) {
        words_set_op(constant, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return;
    }
    /* Only a signed integer fills the rest of its word with its sign. */
    if (type.kind == SPEC_SIGNED && type.width < 32 && bits >> (type.width - 1))
        bits |= UINT64_MAX << type.width;
    constant[VALUE_WORD] = (uint32_t)bits;
    if (type.width > 32)
        constant[VALUE_WORD + 1] = (uint32_t)(bits >> 32);
}

/* NULL, or why not, for the caller to free. */
static char *try_assign(uint32_t *constant, SpecType type, const char *text)
{
    if (!has_room_for(constant, type) || type.kind == SPEC_OTHER_FLOAT)
        return alloc_format("the constant's type is not supported");
    uint64_t bits = 0;
    SpecReading reading = literal_read(text, type, &bits);
    if (reading != SPEC_READ)
        return type.kind == SPEC_BOOL ? alloc_format("the constant is a bool; give true or false")
                                      : spec_describe_misfit(type, reading);
    assign(constant, type, bits);
    return NULL;
}

static void set_constant(void *context, size_t index, SpecType type, size_t word)
{
    Setter *setter = context;
    const SpecSetting *setting = &setter->settings->items[index];
    setter->found[index] = true;
    char *error = try_assign(setter->words + word, type, setting->text);
    if (error) {
        text_complain("%s: " DEFAULTS_FLAG " %u:%s: %s", setter->name, setting->id, setting->text,
                      error);
        setter->failed = true;
    }
    free(error);
}

bool defaults_set(const Defaults *defaults, Input *module, const char *name)
{
    const SpecSettings *settings = &defaults->settings;
    Setter setter = {.settings = settings,
                     .words = (uint32_t *)module->bytes,
                     .name = name,
                     .found = alloc_array(settings->count, sizeof *setter.found)};
    bool good = spec_visit(settings, module, set_constant, &setter) ||
                text_complain("%s: " DEFAULTS_FLAG ": the module is malformed", name);
    for (size_t i = 0; good && i < settings->count; i++)
        if (!setter.found[i])
            text_complain("%s: warning: " DEFAULTS_FLAG ": no specialization constant has id %u",
                          name, settings->items[i].id);
    free(setter.found);
    return good && !setter.failed;
}

static bool freeze_instruction(void *context, uint32_t *instruction)
{
    (void)context;
    SpvOp op = words_op(instruction);
    if (op >= SpvOpSpecConstantTrue && op <= SpvOpSpecConstant)
        words_set_op(instruction, op - SpvOpSpecConstantTrue + SpvOpConstantTrue);
    return op != SpvOpDecorate || words_at(instruction, 2) != SpvDecorationSpecId;
}

void defaults_freeze(Input *module)
{
    words_filter(module, freeze_instruction, NULL);
}
