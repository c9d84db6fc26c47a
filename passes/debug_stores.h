/* Tells the debug information what became of variables and stores. Only if has_debug_info(). */
#ifndef SPVCACHE_PASSES_DEBUG_STORES_H
#define SPVCACHE_PASSES_DEBUG_STORES_H

#include "ir/debug.h"
#include "ir/edit.h"

/* In place of memory, the part of `variable` at `path` has this value right after `where`, which is
 * an instruction or a label. */
void debug_assign(Module *m, Id where, Id variable, Args path, DebugValue value);

/* The phi holds all of `variable`. */
void debug_note_phi(Module *m, Id phi, Id variable);

/* `member` is now the memory of that member of `variable`. */
void debug_split_variable(Module *m, Id variable, uint32_t index, Id member);

/* The store is about to be removed, and its memory is out of date until `later` has run. */
void debug_delay_store(Module *m, Id store, Id later);

#endif
