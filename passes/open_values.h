/* What a module that is optimized before its specialization has to leave open. */
#ifndef SPVCACHE_PASSES_OPEN_VALUES_H
#define SPVCACHE_PASSES_OPEN_VALUES_H

#include "ir/cfg.h"

static inline bool is_specializable(const Module *m, Id id)
{
    return info_of(m, id)->kind == KIND_SPEC_CONSTANT;
}

static inline bool branches_on_a_constant(const Module *m, const Block *block)
{
    return block->succ_count > 1 &&
           is_specializable(m, operand(m, terminator_of(m, block->label), 0));
}

/* Has folding look again at each user of a value that a variant may know more about. */
void unsettle_open_values(Module *m, Function *function);

#endif
