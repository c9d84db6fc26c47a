/* Asks spirv-val and our validator the same question. */
#ifndef SPVCACHE_TESTS_MUTANTS_JUDGES_H
#define SPVCACHE_TESTS_MUTANTS_JUDGES_H

#include "tests/support/support.h"
#include "validate/validate.h"

/* The first three are the target environments, and the rest add flags to Vulkan's. */
enum { PLAIN_SETTINGS = 3, SETTINGS = 7 };

/* As on spirv-val's command line. */
const char *setting_flags(int setting, TestBytes code);

Validation our_verdict(int setting, TestBytes code);

/* These give spirv-val's message, or NULL for a valid module. This one asks the linked library. */
const char *library_verdict(int setting, TestBytes code);
/* Debian 12's library lacks years of rules. If it is the one linked, the newer program decides. */
const char *final_verdict(int setting, TestBytes code, const char *of_library);

#endif
