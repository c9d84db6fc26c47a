/* Setting the default values of specialization constants. */
#ifndef SPVCACHE_CLI_DROPIN_OPT_DEFAULTS_H
#define SPVCACHE_CLI_DROPIN_OPT_DEFAULTS_H

#include "tools/common/spec.h"

#define DEFAULTS_FLAG "--set-spec-const-default-value"

typedef struct Defaults {
    char *text; /* which the settings point into */
    SpecSettings settings;
} Defaults;

/* Takes "ID:VALUE ID:VALUE ...", or NULL if that is missing. Complains and returns false. */
bool defaults_read(Defaults *defaults, const char *text);
void defaults_release(Defaults *defaults);

/* The constants can still be specialized. Complains, with the module's name, and returns false. */
bool defaults_set(const Defaults *defaults, Input *module, const char *name);

#endif
