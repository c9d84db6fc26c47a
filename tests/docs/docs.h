#ifndef SPVCACHE_TESTS_DOCS_DOCS_H
#define SPVCACHE_TESTS_DOCS_DOCS_H

#include "tests/support/support.h"

/* Moves into a new folder that holds the files which the manual's examples name. */
void desk_set_up(void);
void desk_tear_down(void);

TCase *pages_case(void);
TCase *house_case(void);

#endif
