#ifndef SPVCACHE_TESTS_MUTANTS_RULES_H
#define SPVCACHE_TESTS_MUTANTS_RULES_H

#include "tests/support/support.h"

TCase *rules_case(void);

#endif
