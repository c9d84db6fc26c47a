#ifndef SPVCACHE_TESTS_VALIDATE_EXTENSIONS_H
#define SPVCACHE_TESTS_VALIDATE_EXTENSIONS_H

#include "tests/support/support.h"

TCase *extensions_case(void);

#endif
