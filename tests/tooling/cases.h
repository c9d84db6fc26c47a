#ifndef SPVCACHE_TESTS_TOOLING_CASES_H
#define SPVCACHE_TESTS_TOOLING_CASES_H

#include "tests/support/support.h"

TCase *lint_scripts_case(void);
TCase *test_scripts_case(void);

#endif
