/*
 * A function's control flow: block order, edges, structured constructs and dominators.
 *
 * Blocks are numbered in structured order. A block comes after all its predecessors but for back
 * edges, and a construct is the range from its header up to its merge block, with a loop's
 * continue construct at the end of that range.
 */
#ifndef SPVCACHE_IR_CFG_H
#define SPVCACHE_IR_CFG_H

#include "ir/module.h"

#define NO_BLOCK UINT32_MAX

typedef struct Block {
    uint32_t *preds; /* distinct, in block order, unreachable ones included */
    uint32_t *succs; /* distinct */
    uint32_t pred_count;
    uint32_t succ_count;
    Id label;

    uint32_t merge;           /* if it is a header */
    uint32_t continue_target; /* if it is a loop header */
    uint32_t parent;          /* header of the innermost construct around it, itself aside */
    uint32_t loop;            /* header of the innermost loop, which may be itself */
    uint16_t depth;           /* constructs around it */
    bool reachable;
    bool is_merge;
    bool is_continue_target;
    bool in_continue; /* of any loop around it */

    /* For reachable blocks, after cfg_with_dominators(). */
    uint32_t idom;
    uint32_t dom_first; /* its place in the dominator tree's preorder */
    uint32_t dom_size;  /* of its subtree */
} Block;

struct Cfg {
    Block *blocks;
    uint32_t count;
    uint32_t structured_count; /* later blocks belong to no construct and are unreachable */
    uint32_t unreachable_count;
    uint32_t loop_count;
    uint32_t depth; /* of the deepest block */
    bool has_dominators;

    /* Storage, kept for when the graph is built again. */
    uint32_t block_capacity;
    uint32_t *edges;
    uint32_t edge_capacity;
};

void cfg_build(Module *m, Function *function);
void cfg_find_dominators(const Module *m, Cfg *cfg);

/* Builds the graph if it was invalidated, which also puts `function->labels` in its order. */
static inline Cfg *cfg_of(Module *m, Function *function)
{
    if (!function->cfg_current)
        cfg_build(m, function);
    return function->cfg;
}

static inline Cfg *cfg_with_dominators(Module *m, Function *function)
{
    Cfg *cfg = cfg_of(m, function);
    if (!cfg->has_dominators)
        cfg_find_dominators(m, cfg);
    return cfg;
}

/* Call after changing an edge or a merge instruction. The old graph stays readable until the
 * next cfg_of(). */
static inline void cfg_invalidate(Function *function)
{
    function->cfg_current = false;
}

/* In place of that, if the only change is that the blocks past `structured_count` were removed. */
void cfg_forget_strays(Function *function);

/* The graph of the function that holds block `label`, as it was last built. */
static inline const Cfg *cfg_around(const Module *m, Id label)
{
    return function_of(m, m->insts[label].owner)->cfg;
}

/* A block dominates itself. Unreachable blocks dominate nothing and are not dominated. */
static inline bool dominates(const Cfg *cfg, uint32_t a, uint32_t b)
{
    return cfg->blocks[b].dom_first - cfg->blocks[a].dom_first < cfg->blocks[a].dom_size;
}

static inline bool is_loop_header(const Block *block)
{
    return block->continue_target != NO_BLOCK;
}

/* The number of the block that holds instruction `id`. */
static inline uint32_t block_of(const Module *m, Id id)
{
    return m->position[m->insts[id].owner];
}

static inline bool is_in_block(const Module *m, Id id)
{
    return op_of(m, m->insts[id].owner) == SpvOpLabel;
}

/* The OpFunction around an instruction that is in a block. */
static inline Id function_around(const Module *m, Id id)
{
    return m->insts[m->insts[id].owner].owner;
}

static inline bool is_return(SpvOp op)
{
    return op == SpvOpReturn || op == SpvOpReturnValue;
}

static inline Id terminator_of(const Module *m, Id label)
{
    return m->insts[label].prev;
}

/* The block's OpSelectionMerge or OpLoopMerge, or 0. */
static inline Id merge_of(const Module *m, Id label)
{
    Id id = m->insts[terminator_of(m, label)].prev;
    return op_of(m, id) == SpvOpSelectionMerge || op_of(m, id) == SpvOpLoopMerge ? id : 0;
}

/* Where to add an instruction that is to run last in the block. */
static inline Id block_end(const Module *m, Id label)
{
    Id merge = merge_of(m, label);
    return merge ? merge : terminator_of(m, label);
}

/* Where to make an operand of `user`: nothing may come between a merge and its branch. */
static inline Id place_before(const Module *m, Id user)
{
    Id label = m->insts[user].owner;
    return user == terminator_of(m, label) ? block_end(m, label) : user;
}

/* The args of a terminator that are labels. */
typedef struct Targets {
    Id *labels;
    uint32_t count;
} Targets;

static inline Targets targets_of(const Inst *terminator)
{
    bool branches = terminator->op >= SpvOpBranch && terminator->op <= SpvOpSwitch;
    uint32_t first = branches & (terminator->op != SpvOpBranch);
    return (Targets){terminator->args + first, (terminator->id_end - first) & -(uint32_t)branches};
}

/* The value that `phi` takes from block `label`, or 0. */
Id phi_value_from(const Module *m, Id phi, Id label);

#endif
