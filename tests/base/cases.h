#ifndef SPVCACHE_TESTS_BASE_CASES_H
#define SPVCACHE_TESTS_BASE_CASES_H

#include "tests/support/support.h"

TCase *child_case(void);
TCase *file_case(void);
TCase *text_file_case(void);

#endif
