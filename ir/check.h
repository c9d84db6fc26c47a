/* Checks of the module's own consistency. */
#ifndef SPVCACHE_IR_CHECK_H
#define SPVCACHE_IR_CHECK_H

#include "ir/cfg.h"

typedef struct Fault {
    const char *what; /* NULL if all is well */
    Id where;
} Fault;

/* Cheap enough for every job: blocks end, constructs nest, phis match their predecessors. */
Fault check_structure(Module *m);

/* That, and: rings are whole, kept CFGs are true, definitions dominate their uses, types agree. */
Fault check_everything(Module *m);

/* Whether a phi of `block` has one pair for each edge. `expected_by` is room for an id per block,
 * which starts zeroed and may serve every phi of the function. */
bool phi_matches_preds(const Module *m, const Block *block, Id phi, Id *expected_by);

#endif
