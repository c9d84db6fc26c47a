/* How often each id is used. Nothing keeps the counts up to date. */
#ifndef SPVCACHE_IR_USE_COUNTS_H
#define SPVCACHE_IR_USE_COUNTS_H

#include "ir/module.h"

/* For each id, in temporary memory. Names, decorations and interface lists do not count. */
uint32_t *uses_count(Module *m);

#endif
