/* How the walk tells that vector-dce and eliminate-dead-inserts have no work, as is usual. */
#ifndef SPVCACHE_PASSES_DEAD_MEMBERS_H
#define SPVCACHE_PASSES_DEAD_MEMBERS_H

#include "ir/module.h"

/* Marks the composites that it has searched in the scratch table, and never looks at them again.
 * So only the first yes of a walk can be relied on. */
bool takes_from_parts(Module *m, Id id);

/* Whether it uses only some members of a value that was put together. Its args must be resolved. */
static inline bool may_leave_part_unused(Module *m, Id id)
{
    SpvOp op = op_of(m, id);
    return (op == SpvOpCompositeExtract || op == SpvOpCompositeInsert ||
            op == SpvOpVectorShuffle) &&
           takes_from_parts(m, id);
}

#endif
