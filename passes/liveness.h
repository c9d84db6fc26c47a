/*
 * Marks what the shader's effects depend on. Counting uses instead would keep a cycle of phis
 * that feed only each other.
 */
#ifndef SPVCACHE_PASSES_LIVENESS_H
#define SPVCACHE_PASSES_LIVENESS_H

#include "passes/pass.h"

/* From the entry points and the interface. A construct is live only if something in it is. */
void mark_live_module(Module *m, bool for_driver);

/* Within one function, taking all its control flow and all globals as live. */
void mark_live_values(Module *m, Function *function);

/* Both need a zeroed scratch table, and leave their marks in it. */
static inline bool is_live(const Module *m, Id id)
{
    return m->scratch[id] & 1;
}

#endif
