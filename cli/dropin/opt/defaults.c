#include "cli/dropin/opt/defaults.h"

#include "cli/dropin/opt/literal.h"
#include "ir/raw_edit.h"
#include "tools/common/alloc.h"
#include "tools/common/spec_constants.h"
#include "tools/common/text.h"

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
    SpecReading reading = literal_read(text, type, &bits);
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
