/*
 * Lets a caller and its callee be simplified apart. Both work on variables of their own, which can
 * become values, and only copy them through a pointer right at the call. Once the call is inlined,
 * forwarding stores to loads removes those copies. The function still computes the same, provided
 * that no two of a call's pointers alias.
 */
#ifndef SPVCACHE_PASSES_BY_VALUE_H
#define SPVCACHE_PASSES_BY_VALUE_H

#include "passes/pass.h"

/* Whether the Function pointers that it passes may alias. Uses the scratch table. */
bool arguments_may_alias(Module *m, Id call);

/* The caller's half. */
void pass_by_value(Module *m, Id call);

/* The callee's half. False if a Function pointer is left that it uses as before. */
bool receive_by_value(Module *m, Function *function);

#endif
