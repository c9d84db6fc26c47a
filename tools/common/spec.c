/* Reads --spec, and matches its settings to the constants of a module. */
#include "tools/common/spec.h"

#include "ir/spec_constants.h"
#include "tools/common/alloc.h"
#include "tools/common/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *copy_trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return alloc_text(start, (size_t)(end - start));
}

static bool is_name(const char *key)
{
    return isalpha((unsigned char)*key) || *key == '_';
}

static bool add_pair(SpecSettings *settings, const char *argument, const char *pair, size_t length)
{
    const char *equals = memchr(pair, '=', length);
    if (!equals)
        return text_complain("--spec needs ID=VALUE or NAME=VALUE%s, not '%s'",
                             strchr(argument, ',') ? " on each side of a comma" : "", argument);
    settings->items = alloc_room(settings->items, settings->count, sizeof *settings->items);
    SpecSetting *setting = &settings->items[settings->count++];
    *setting = (SpecSetting){.key = copy_trimmed(pair, equals),
                             .text = copy_trimmed(equals + 1, pair + length)};
    uint64_t id = 0;
    if (!is_name(setting->key) &&
        spec_value_read(setting->key, (SpecType){SPEC_UNSIGNED, 32}, &id) != SPEC_READ)
        return text_complain("--spec %s: the id must be a number from 0 to %u, or a name", argument,
                             UINT32_MAX);
    setting->id = (uint32_t)id;
    return spec_value_is_plausible(setting->text) ||
           text_complain("--spec %s: the value must be a number, true or false", argument);
}

bool spec_add_settings(SpecSettings *settings, const char *argument)
{
    for (const char *pair = argument;;) {
        size_t length = strcspn(pair, ",");
        if (!add_pair(settings, argument, pair, length))
            return false;
        if (pair[length] == '\0')
            return true;
        pair += length + 1;
    }
}

/* Frees `cause`. */
static char *describe_refusal(const SpecSetting *setting, char *cause)
{
    char *refusal = alloc_format("--spec %s=%s: %s", setting->key, setting->text, cause);
    free(cause);
    return refusal;
}

/* Finds the first constant that the setting means, or NULL. Returns NULL or a message. */
static char *match(const SpecSetting *setting, const SpecConstants *constants,
                   const SpecConstant **found)
{
    bool by_name = is_name(setting->key);
    *found = NULL;
    for (size_t i = 0; i < constants->count; i++) {
        const SpecConstant *constant = &constants->items[i];
        if (constant->type.kind == SPEC_NO_SCALAR ||
            (by_name ? strcmp(constant->name, setting->key) != 0 : constant->id != setting->id))
            continue;
        if (!*found)
            *found = constant;
        else if ((*found)->id != constant->id)
            return describe_refusal(
                setting, alloc_format("constants %u and %u both have that name; give an id",
                                      (*found)->id, constant->id));
    }
    /* The constant may be there, with its name stripped or spelled another way. */
    if (by_name && !*found && constants->count > 0)
        return describe_refusal(
            setting,
            alloc_format("no constant of the module has that name; 'spvcache explain' lists them"));
    return NULL;
}

static void warn_of(SpecValues *values, const char *key)
{
    char *before = values->warning;
    values->warning = before
                          ? alloc_format("%s, %s", before, key)
                          : alloc_format("ignored --spec for ids that the module lacks: %s", key);
    free(before);
}

static char *add_value(SpecValues *values, const SpecSetting *setting, const SpecConstant *constant)
{
    SpecValue *value = &values->items[values->count++];
    *value = (SpecValue){.id = constant->id, .size = constant->type.width / 8U};
    SpecReading reading = spec_value_read_typed(setting->text, constant->type, &value->bits);
    return reading == SPEC_READ
               ? NULL
               : describe_refusal(
                     setting,
                     alloc_format("%s", spec_describe_misfit(constant->type, reading).text));
}

static bool is_replaced(const SpecConstant *const *matches, size_t index, size_t count)
{
    for (size_t later = index + 1; later < count; later++)
        if (matches[later] && matches[later]->id == matches[index]->id)
            return true;
    return false;
}

char *spec_resolve(const SpecSettings *settings, const Input *module, SpecValues *values)
{
    *values = (SpecValues){0};
    if (settings->count == 0)
        return NULL;
    values->items = alloc_array(settings->count, sizeof *values->items);
    const SpecConstant **matches = alloc_array(settings->count, sizeof(SpecConstant *));
    SpecConstants constants;
    bool fits = spec_constants_find(raw_module(module->bytes, module->size), &constants);
    size_t count = constants.is_malformed ? 0 : settings->count;
    char *error = fits ? NULL : alloc_format("out of memory");
    for (size_t i = 0; i < count && !error; i++)
        error = match(&settings->items[i], &constants, &matches[i]);
    for (size_t i = 0; i < count && !error; i++) {
        if (!matches[i])
            warn_of(values, settings->items[i].key);
        else if (!is_replaced(matches, i, count))
            error = add_value(values, &settings->items[i], matches[i]);
    }
    spec_constants_release(&constants);
    free(matches);
    return error;
}

void spec_release(SpecValues *values)
{
    free(values->items);
    free(values->warning);
    *values = (SpecValues){0};
}
