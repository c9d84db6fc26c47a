/* A second module with the same ids, made at about the speed of memcpy(). */
#ifndef SPVCACHE_IR_CLONE_H
#define SPVCACHE_IR_CLONE_H

#include "ir/module.h"

/* `source` came from the reader or is a clone, and has no interned globals. It is only read, and
 * must outlive the clone unless `arena` is for keeping. Passes do to the clone just what they would
 * do to `source`, but it has no NonSemantic debug information. */
void module_clone(Module *m, const Module *source, Arena *arena, Arena *temp);

/* Gives a fresh clone that too. What never changes is shared, so the `debug_arena` of `source`, and
 * of any module that it is a clone of, must outlive the clone. */
void module_clone_debug_info(Module *m, const Module *source);

#endif
