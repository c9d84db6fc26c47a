/* The walks that most finders share, over the functions that a search covers. */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_SEARCH_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_SEARCH_H

#include "tools/reduce/common/finder.h"

typedef void BlockVisitor(Search *search, const Cfg *cfg, uint32_t b);
typedef void InstructionVisitor(Search *search, Id id);

/* Lists the finder's opportunities. */
void search_list(Search *search);

/* In structured order, unreachable blocks too. */
void search_blocks(Search *search, BlockVisitor *visit);
void search_instructions(Search *search, InstructionVisitor *visit);

/* A finder's `apply` for plain removal. */
bool search_remove_subject(Module *m, Opportunity opportunity);

#endif
