/* Lends an optimizer to each call, so that threads can share a context. */
#ifndef SPVCACHE_EMBED_CONTEXT_H
#define SPVCACHE_EMBED_CONTEXT_H

#include "clients/embed/spvcache_opt.h"
#include "passes/optimize.h"

/* NULL without memory. In both calls `context` may be NULL, and then keeps nothing. */
Optimizer *context_borrow(SpvcacheOptContext *context);
void context_give_back(SpvcacheOptContext *context, Optimizer *optimizer);

#endif
