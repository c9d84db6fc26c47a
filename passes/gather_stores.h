/* Part of copy-propagate-arrays: stores that fill a variable member by member become one. */
#ifndef SPVCACHE_PASSES_GATHER_STORES_H
#define SPVCACHE_PASSES_GATHER_STORES_H

#include "passes/pass.h"

/* `accesses` are all the loads and stores of `variable`, in order, and are kept so. True if some
 * were gathered. */
bool gather_stores(Module *m, Id variable, List *accesses);

#endif
