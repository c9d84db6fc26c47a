/* Asks spirv-val and our validator the same question. */
#ifndef SPVCACHE_TESTS_MUTANTS_JUDGES_H
#define SPVCACHE_TESTS_MUTANTS_JUDGES_H

#include "tests/support/support.h"
#include "validate/validate.h"

enum {
    SETTING_UNIVERSAL,
    SETTING_OLDEST_VULKAN,
    SETTING_NEWEST_VULKAN,
    PLAIN_SETTINGS, /* the rest add a flag to the oldest Vulkan */
    SETTING_SCALAR_LAYOUT = PLAIN_SETTINGS,
    SETTING_STANDARD_LAYOUT,
    SETTING_ANY_LAYOUT,
    SETTING_BEFORE_LEGALIZATION,
    SETTINGS,
};

/* As on spirv-val's command line. */
const char *setting_flags(int setting, TestBytes code);

Validation our_verdict(int setting, TestBytes code);

/* These give spirv-val's message, or NULL for a valid module. This one asks the linked library. */
const char *library_verdict(int setting, TestBytes code);
/* Debian 12's library lacks years of rules. If it is the one linked, the newer program decides. */
const char *final_verdict(int setting, TestBytes code, const char *of_library);

#endif
