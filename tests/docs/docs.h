#ifndef SPVCACHE_TESTS_DOCS_DOCS_H
#define SPVCACHE_TESTS_DOCS_DOCS_H

#include "tests/support/support.h"

/* Moves into a new folder that holds the files which the manual's examples name. */
void example_folder_enter(void);
void example_folder_leave(void);

TCase *pages_case(void);

#endif
