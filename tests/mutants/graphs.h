/* Small modules whose control flow is random, and so mostly invalid. */
#ifndef SPVCACHE_TESTS_MUTANTS_GRAPHS_H
#define SPVCACHE_TESTS_MUTANTS_GRAPHS_H

#include "tests/support/rng.h"
#include "tests/support/support.h"

/* It lasts until the next call. */
TestBytes random_graph(Rng *rng);

#endif
