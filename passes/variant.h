/* Makes a specialized variant as a new module, at a cost that depends on what is left alive. */
#ifndef SPVCACHE_PASSES_VARIANT_H
#define SPVCACHE_PASSES_VARIANT_H

#include "ir/copy.h"

/* Completes a copy that was just started and specialized. Its source must have current CFGs.
 * If it `prunes`, constants are folded first, and the blocks that they rule out are never copied.
 */
void variant_build(Copy *copy, bool prunes);

#endif
