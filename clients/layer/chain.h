/* The pNext chains of devices, pipelines, stages and modules. */
#ifndef SPVCACHE_LAYER_CHAIN_H
#define SPVCACHE_LAYER_CHAIN_H

#include "clients/layer/scratch.h"
#include "clients/layer/trace.h"
#include "recording/chain.h"

#include <stdbool.h>

/*
 * A structure that we do not know cannot be copied, and may say something about the code. This is
 * false for a chain that has one, and logs it.
 */
bool chain_is_known(const Trace *trace, const void *chain);

/*
 * Makes `*chain` a copy as far as its structure of this type, and returns that one for writing. The
 * rest is shared. NULL, with `*chain` as it was, without memory or if it cannot get that far.
 */
void *chain_edit(Scratch *scratch, const void **chain, uint32_t type);

/* Makes `*chain` a copy without its structure of this type, if it has one. False as above. */
bool chain_remove(Scratch *scratch, const void **chain, uint32_t type);

#endif
