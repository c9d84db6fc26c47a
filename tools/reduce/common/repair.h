/* Makes a module valid again after edits that left loose ends. */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_REPAIR_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_REPAIR_H

#include "ir/module.h"

/*
 * Each phi gets one value for each edge. An operand that was removed, or whose definition no longer
 * reaches it, becomes a null constant; where its type has none, the user goes too. So does a global
 * whose type or part is gone. Entry points forget removed variables, and names and decorations go
 * with their targets when the module is written.
 */
void repair_module(Module *m);

/* The same for the phis of one function. It builds the graph anew. */
void repair_phis_of(Module *m, Function *function);

/* Call for each global of a module just read, in order, so that no type need be walked later. */
void repair_note_global(Module *m, Id id);

/* Whether a value of this type can be a constant or undefined, and be used in any block. */
bool repair_type_is_plain(const Module *m, Id type);

#endif
