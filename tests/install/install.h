#ifndef SPVCACHE_TESTS_INSTALL_INSTALL_H
#define SPVCACHE_TESTS_INSTALL_INSTALL_H

#include "tests/support/support.h"

/*
 * Runs a bash script that must succeed, in the test's own folder, and returns all that it printed.
 * $SOURCE is the checkout, and `built_make` is make there, taking the build as it is.
 */
const char *script(const char *text);

TCase *script_case(const char *name);
TCase *tree_case(void);
TCase *source_case(void);
TCase *recipes_case(void);
TCase *setup_case(void);

#endif
