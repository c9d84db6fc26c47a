/* Which stages decide the depth of what is drawn. */
#ifndef SPVCACHE_PASSES_POSITION_H
#define SPVCACHE_PASSES_POSITION_H

#include "ir/module.h"

/* Whether any entry point has a part in placing vertices, or replaces a fragment's depth. */
bool computes_position(const Module *m);

#endif
