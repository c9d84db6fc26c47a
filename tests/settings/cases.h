/* The settings suite's cases. */
#ifndef SPVCACHE_TESTS_SETTINGS_CASES_H
#define SPVCACHE_TESTS_SETTINGS_CASES_H

#include "tests/support/shell/shell.h"

TCase *units_case(void);
TCase *loading_case(void);
TCase *programs_case(void);
TCase *manners_case(void);

#endif
