/* A second module with the same ids, made at about the speed of memcpy(). */
#ifndef SPVCACHE_IR_CLONE_H
#define SPVCACHE_IR_CLONE_H

#include "ir/module.h"

/* `source` came from the reader, or is a clone, and is only read. The clone shares no memory with
 * it, and passes do to it just what they would do to `source`. It has no NonSemantic debug
 * information.
 */
void module_clone(Module *m, const Module *source, Arena *arena, Arena *temp);

#endif
