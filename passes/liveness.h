/*
 * Marks what the shader's effects depend on. Counting uses instead would keep a cycle of phis
 * that feed only each other.
 */
#ifndef SPVCACHE_PASSES_LIVENESS_H
#define SPVCACHE_PASSES_LIVENESS_H

#include "passes/pass.h"

/*
 * Both need a zeroed scratch table, and leave their marks in it. They give a list, in temporary
 * memory, that has all the dead instructions of live functions and some live ones.
 */

/* From the entry points and the interface; the list has globals too. A construct is live only if
 * something in it is. */
List mark_live_module(Module *m, bool for_driver);

/* Within one function, taking all its control flow and all globals as live. */
List mark_live_values(Module *m, Function *function);

enum { LIVE = 1 << 0 };

static inline bool is_live(const Module *m, Id id)
{
    return m->scratch[id] & LIVE;
}

#endif
