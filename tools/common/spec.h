/* The --spec options, and what they come to in one module. */
#ifndef SPVCACHE_TOOLS_COMMON_SPEC_H
#define SPVCACHE_TOOLS_COMMON_SPEC_H

#include "passes/optimize.h"
#include "tools/common/input.h"
#include "tools/common/spec_value.h"

typedef struct SpecSetting {
    uint32_t id; /* unless the key is a name */
    char *key;   /* the id or the name, as it was typed */
    char *text;
} SpecSetting;

/* Of several for one constant, the last counts. */
typedef struct SpecSettings {
    SpecSetting *items;
    size_t count;
} SpecSettings;

typedef struct SpecValues {
    SpecValue *items; /* for the ids that the module has */
    size_t count;
    char *warning; /* names the others; NULL if there are none */
} SpecValues;

/* Takes "ID=VALUE" or "NAME=VALUE", or several with commas. Complains and returns false. */
bool spec_add_settings(SpecSettings *settings, const char *argument);

/*
 * Reads each value by the type of its constant. Returns NULL, or a message for the caller to free.
 * A malformed module gets no values and no message: the optimizer says what is wrong with it.
 */
char *spec_resolve(const SpecSettings *settings, const Input *module, SpecValues *values);

/* Needed whether or not spec_resolve succeeded. */
void spec_release(SpecValues *values);

#endif
