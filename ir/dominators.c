/* Dominators in one sweep: structured control flow is reducible, so back edges do not matter. */
#include "ir/cfg.h"

static uint32_t common_dominator(const Module *m, const Cfg *cfg, uint32_t a, uint32_t b)
{
    uint32_t steps = 0;
    for (; a != b; steps++) {
        if (a > b)
            a = cfg->blocks[a].idom;
        else
            b = cfg->blocks[b].idom;
    }
    module_spend(m, steps, "tangled branches");
    return a;
}

static uint32_t immediate_dominator(const Module *m, const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    uint32_t idom = NO_BLOCK;
    /* Latest first: the answer then climbs the tree once, however many breaks lead here. */
    for (uint32_t i = block->pred_count; i-- > 0;) {
        uint32_t pred = block->preds[i];
        if (pred < b && cfg->blocks[pred].reachable)
            idom = idom == NO_BLOCK ? pred : common_dominator(m, cfg, idom, pred);
    }
    return idom;
}

void cfg_find_dominators(const Module *m, Cfg *cfg)
{
    Block *blocks = cfg->blocks;
    for (uint32_t b = 1; b < cfg->structured_count; b++)
        blocks[b].idom = immediate_dominator(m, cfg, b);

    /* Backwards, each block learns its subtree's size and its offset from its dominator's end. */
    for (uint32_t b = cfg->structured_count; b-- > 1;) {
        if (blocks[b].idom == NO_BLOCK)
            continue;
        blocks[b].dom_size++;
        blocks[b].dom_first = blocks[blocks[b].idom].dom_size += blocks[b].dom_size;
    }
    blocks[0].dom_size++;
    blocks[0].dom_first = 0;
    for (uint32_t b = 1; b < cfg->structured_count; b++) {
        if (blocks[b].idom == NO_BLOCK)
            continue;
        const Block *idom = &blocks[blocks[b].idom];
        blocks[b].dom_first = idom->dom_first + idom->dom_size - blocks[b].dom_first;
    }
    cfg->has_dominators = true;
}
