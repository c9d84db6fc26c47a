/*
 * Edits of values, which all take effect in one walk when the chunk is finished. Until then they
 * are noted in the scratch table.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_USES_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_USES_H

#include "ir/use_counts.h"
#include "tools/reduce/common/search.h"

/* Whether an instruction in a block has no effect, so that it can go once it has no use. */
bool uses_is_inert(const Module *m, Id id);

/* Visits once each value that some operand names which could as well be another value. Its
 * type is plain (see repair.h), or that of an image or sampler. */
void uses_search_operands(Search *search, InstructionVisitor *visit);

/* Removes the subject, and what thereby loses its last use. False if it is gone already. */
bool uses_remove(Module *m, Opportunity opportunity);

/* Changes each such operand, and removes the same. False if `value` has a replacement already. */
bool uses_replace(Module *m, Id value, Id replacement);

/* The end of a chunk of each. */
void uses_finish_removing(const Search *search);
void uses_finish_replacing(const Search *search);

#endif
