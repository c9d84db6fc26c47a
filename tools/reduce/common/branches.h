/*
 * Edits of control flow that several finders make.
 *
 * No graph is rebuilt within a chunk, which would be quadratic. An edit asks the graph as it was
 * before the chunk about constructs, and the instructions as they are now about edges.
 */
#ifndef SPVCACHE_TOOLS_REDUCE_COMMON_BRANCHES_H
#define SPVCACHE_TOOLS_REDUCE_COMMON_BRANCHES_H

#include "passes/control_flow.h"
#include "tools/reduce/common/search.h"

/* The args of an OpBranchConditional. */
enum { TRUE_EDGE = 1, FALSE_EDGE = 2 };

static inline const Block *block_at(const Module *m, Id label)
{
    return &cfg_around(m, label)->blocks[m->position[label]];
}

/* Where the block's OpBranchConditional goes if it does not take `edge`. */
static inline Id branches_other_target(const Module *m, Id label, uint32_t edge)
{
    return operand(m, terminator_of(m, label), TRUE_EDGE + FALSE_EDGE - edge);
}

/* Whether the block ends in an OpBranchConditional, and with two different targets. */
bool branches_two_ways(const Module *m, Id label);

/* SPIR-V 1.6 and maximal reconvergence forbid an OpBranchConditional with equal targets. */
bool branches_may_coincide(const Module *m);

/*
 * Lists (label, edge) for each edge of a two-way branch that could go: every false edge, and then
 * every true one, since the two of a branch exclude each other and should not share a chunk.
 */
void branches_find_edges(Search *search);

/* Whether the block has a selection merge that a nested exit on the way from `target` needs. */
bool branches_need_merge(Module *m, Id header, Id target);

/* As branches_find_edges, but only where the block could go straight to its other target. */
void branches_find_arms(Search *search);

/*
 * Makes a block go straight to one of its targets, and drops its selection merge. False, with no
 * edit, if that is needed. Finish with branches_prune.
 */
bool branches_go_straight(Module *m, Id label, Id target);

/* Notes that the function around `label` has lost an edge or a block. */
void branches_mark(Module *m, Id label);

/* Finishes the marked functions, leaving the blocks that nothing leads to any more. */
void branches_keep_strays(const Search *search);

/* Two ways to finish them without those blocks; the second also joins what blocks it can. */
void branches_prune(const Search *search);
void branches_prune_and_join(const Search *search);

#endif
