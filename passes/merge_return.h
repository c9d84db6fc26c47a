/* Gives a function a single return, in its last block and outside all constructs. */
#ifndef SPVCACHE_PASSES_MERGE_RETURN_H
#define SPVCACHE_PASSES_MERGE_RETURN_H

#include "passes/pass.h"

/* False if it cannot be done; the function then computes what it did. It must have no unreachable
 * blocks but stubs. A function that never returns is left as it is. */
bool merge_returns(Module *m, Function *function);

#endif
