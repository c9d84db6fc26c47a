/* The cases of the suite of man pages and completions. */
#ifndef SPVCACHE_TESTS_MANUAL_MANUAL_H
#define SPVCACHE_TESTS_MANUAL_MANUAL_H

#include "tests/support/support.h"

TCase *pages_case(void);
TCase *completions_case(void);

#endif
