/* canonicalize-ids: numbers that depend on what an id stands for, and not on what came before it.
 */
#ifndef SPVCACHE_PASSES_CANONICAL_IDS_H
#define SPVCACHE_PASSES_CANONICAL_IDS_H

#include "ir/write.h"

/* As module_write(). */
Binary write_with_canonical_ids(Module *m);

#endif
