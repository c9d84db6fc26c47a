/* The tests of the soak itself. */
#ifndef SPVCACHE_TESTS_RANDOM_CASES_H
#define SPVCACHE_TESTS_RANDOM_CASES_H

#include <check.h>

#ifdef SPVCACHE_CHECKED
enum { SANITIZED = 1 };
#else
enum { SANITIZED = 0 };
#endif

TCase *injected_case(void);
TCase *reduced_case(void);
TCase *well_defined_case(void);

#endif
