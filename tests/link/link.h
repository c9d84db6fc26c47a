#ifndef SPVCACHE_TESTS_LINK_LINK_H
#define SPVCACHE_TESTS_LINK_LINK_H

#include "tests/support/support.h"

TCase *pipelines_case(void);
TCase *pairs_case(void);

#endif
