/* Mends what correct passes can make invalid in code that never runs. */
#ifndef SPVCACHE_PASSES_LEGALIZE_H
#define SPVCACHE_PASSES_LEGALIZE_H

#include "ir/module.h"

void legalize(Module *m);

#endif
