#include "tools/reduce/common/branches.h"

#include "tools/reduce/common/repair.h"

bool branches_two_ways(const Module *m, Id label)
{
    const Inst *branch = inst_at(m, terminator_of(m, label));
    return branch->op == SpvOpBranchConditional &&
           branch->args[TRUE_EDGE] != branch->args[FALSE_EDGE];
}

/* By position, which also holds for a loop that nothing leads to, and so is in no construct. A loop
 * header counts as inside its own loop. */
static bool branches_back(const Module *m, Id label, Id target)
{
    return op_of(m, merge_of(m, target)) == SpvOpLoopMerge &&
           m->position[target] <= m->position[label];
}

bool branches_may_coincide(const Module *m)
{
    return !(m->features & FEATURE_RECONVERGES) && !version_at_least(m, 6);
}

static void find_edge(Search *search, Id label, uint32_t edge)
{
    const Module *m = search->m;
    if (branches_two_ways(m, label) &&
        !branches_back(m, label, operand(m, terminator_of(m, label), edge)))
        search_add(search, label, edge);
}

static void find_false_edge(Search *search, const Cfg *cfg, uint32_t b)
{
    find_edge(search, cfg->blocks[b].label, FALSE_EDGE);
}

static void find_true_edge(Search *search, const Cfg *cfg, uint32_t b)
{
    find_edge(search, cfg->blocks[b].label, TRUE_EDGE);
}

void branches_find_edges(Search *search)
{
    search_blocks(search, find_false_edge);
    search_blocks(search, find_true_edge);
}

static bool goes_to(const Module *m, Id label, Id target)
{
    Targets targets = targets_of(inst_at(m, terminator_of(m, label)));
    for (uint32_t t = 0; t < targets.count; t++)
        if (targets.labels[t] == target)
            return true;
    return false;
}

/* Marks the blocks before `end` that can be reached from `first`. */
static bool *blocks_from(Module *m, const Cfg *cfg, uint32_t first, uint32_t end)
{
    bool *reached = ARENA_ZEROED(m->temp, bool, end - first + 1);
    reached[0] = true;
    for (uint32_t b = first; b < end; b++) {
        if (!reached[b - first])
            continue;
        Targets targets = targets_of(inst_at(m, terminator_of(m, cfg->blocks[b].label)));
        for (uint32_t t = 0; t < targets.count; t++)
            if (m->position[targets.labels[t]] > b && m->position[targets.labels[t]] < end)
                reached[m->position[targets.labels[t]] - first] = true;
    }
    return reached;
}

bool branches_need_merge(Module *m, Id header, Id target)
{
    if (op_of(m, merge_of(m, header)) != SpvOpSelectionMerge)
        return false;
    const Cfg *cfg = cfg_around(m, header);
    uint32_t h = m->position[header];
    uint32_t first = m->position[target];
    uint32_t end = m->position[operand(m, merge_of(m, header), 0)];
    if (first <= h || first >= end)
        return false;
    ArenaMark mark = m->temp->top;
    const bool *reached = blocks_from(m, cfg, first, end);
    const Block *merge = &cfg->blocks[end];
    bool needed = false;
    for (uint32_t i = 0; i < merge->pred_count && !needed; i++) {
        uint32_t pred = merge->preds[i];
        needed = pred >= first && pred < end && reached[pred - first] &&
                 goes_to(m, cfg->blocks[pred].label, merge->label) &&
                 !is_plain_exit(m, cfg, h, pred);
    }
    arena_release(m->temp, mark);
    return needed;
}

void branches_find_arms(Search *search)
{
    Search edges = {.m = search->m, .only_function = search->only_function};
    branches_find_edges(&edges);
    for (uint32_t i = 0; i < edges.found.count; i += 2) {
        Id label = edges.found.items[i];
        uint32_t edge = edges.found.items[i + 1];
        if (!branches_need_merge(search->m, label, branches_other_target(search->m, label, edge)))
            search_add(search, label, edge);
    }
}

bool branches_go_straight(Module *m, Id label, Id target)
{
    if (branches_need_merge(m, label, target))
        return false;
    if (op_of(m, merge_of(m, label)) == SpvOpSelectionMerge)
        inst_remove(m, merge_of(m, label));
    inst_rewrite(m, terminator_of(m, label), SpvOpBranch, ARGS(target));
    branches_mark(m, label);
    return true;
}

void branches_mark(Module *m, Id label)
{
    m->scratch[m->insts[label].owner] = true;
}

static void drop_merge(Module *m, Id label)
{
    if (merge_of(m, label))
        inst_remove(m, merge_of(m, label));
}

/*
 * A stray block is in no loop, so it may not continue one. And where nothing leads to a loop's
 * header, a validator may start from the middle and take another edge for the back edge.
 */
static bool cut_bad_stray_edges(Module *m, Function *function)
{
    cfg_invalidate(function);
    const Cfg *cfg = cfg_of(m, function);
    bool cut = false;
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        for (uint32_t s = 0; s < block->succ_count; s++) {
            const Block *target = &cfg->blocks[block->succs[s]];
            if (branches_back(m, block->label, target->label) && target->preds[0] == b &&
                block->succs[s] >= cfg->structured_count)
                drop_merge(m, target->label);
            else if (!target->is_continue_target)
                continue;
            drop_merge(m, block->label);
            inst_rewrite(m, terminator_of(m, block->label), SpvOpUnreachable, NO_ARGS);
            cut = true;
        }
    }
    return cut;
}

void branches_keep_strays(const Search *search)
{
    FOR_FUNCTIONS (function, search->m)
        while (search->m->scratch[function->id] && cut_bad_stray_edges(search->m, function))
            continue;
}

void branches_prune(const Search *search)
{
    Module *m = search->m;
    FOR_FUNCTIONS (function, m) {
        if (m->scratch[function->id]) {
            repair_phis_of(m, function);
            remove_unreachable_blocks(m, function);
        }
    }
}

void branches_prune_and_join(const Search *search)
{
    Module *m = search->m;
    branches_prune(search);
    FOR_FUNCTIONS (function, m)
        if (m->scratch[function->id])
            merge_blocks(&(Job){.m = m}, function);
}
