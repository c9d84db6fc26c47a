/* Makes modules that differ from a valid one by one edit. */
#ifndef SPVCACHE_TESTS_MUTANTS_MUTATE_H
#define SPVCACHE_TESTS_MUTANTS_MUTATE_H

#include "tests/support/rng.h"
#include "tests/support/support.h"

enum { EDIT_KINDS = 11 };

typedef struct Original Original;

Original *original_parse(TestBytes code);
const char *edit_name(int kind);

/* Its size is 0 if the module offers no such edit. It lasts until the next call. */
TestBytes mutate(Original *original, int kind, Rng *rng);

#endif
