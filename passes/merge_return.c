/*
 * merge-return, which the inliner needs too. Invalidates the CFG.
 *
 * What follows an `if` that returns moves into its other arm. Where that is not enough, a return
 * sets a flag, and what follows the construct runs only if it is clear. Inside a loop or switch a
 * return becomes a break, and the flag is tested after each in order to break again.
 *
 * Breaking out of a switch around the whole body would be simpler, but Mesa makes a loop of that
 * and often keeps it. This is the shape that it gives a function itself.
 */
#include "passes/merge_return.h"

#include "passes/control_flow.h"
#include "passes/variables.h"

enum { DEEPEST_CHAIN = 8 };

typedef struct Merger {
    Module *m;
    Function *function;
    const Cfg *cfg;
    List returns;     /* blocks */
    uint32_t *leaves; /* for each block: the header whose construct a return there breaks out of */
    bool *left_early; /* for each header: returns leave it through its merge block */
    bool *holds_left_early; /* for each header: so it is with a construct inside */
    Id *ends;    /* for each block outside loops and switches: where its arm leads in the end */
    List tested; /* headers whose merge blocks need to know whether the function has returned */
    uint32_t *horizon; /* for each block: where its values stop dominating */
    List spills;       /* pairs of a user and the index of an arg that is beyond its horizon */
    List spilled;      /* values, whose variables are in the scratch table */
    Id flag;
    Id result;
    Id exit; /* the label of the new last block */
} Merger;

static bool is_if(const Merger *g, uint32_t header)
{
    const Block *block = &g->cfg->blocks[header];
    return !is_loop_header(block) && op_of(g->m, terminator_of(g->m, block->label)) != SpvOpSwitch;
}

/* The next construct that a return in block `b` leaves. A break skips each `if` on its way. */
static uint32_t next_to_leave(const Merger *g, uint32_t b)
{
    return g->leaves[b] == NO_BLOCK ? g->cfg->blocks[b].parent : g->leaves[b];
}

/* From a switch one may break straight out of the loop around it, but not out of another switch. */
static void find_constructs_to_leave(Merger *g)
{
    const Block *blocks = g->cfg->blocks;
    for (uint32_t b = 0; b < g->cfg->count; b++) {
        uint32_t parent = blocks[b].parent;
        if (parent == NO_BLOCK)
            g->leaves[b] = NO_BLOCK;
        else if (blocks[parent].loop != NO_BLOCK)
            g->leaves[b] = blocks[parent].loop;
        else if (!is_if(g, parent))
            g->leaves[b] = parent;
        else
            g->leaves[b] = g->leaves[parent];
    }
    for (uint32_t i = 0; i < g->returns.count; i++) {
        uint32_t h = next_to_leave(g, g->returns.items[i]);
        while (h != NO_BLOCK && !g->left_early[h]) {
            g->left_early[h] = true;
            h = next_to_leave(g, h);
            if (h != NO_BLOCK)
                g->holds_left_early[h] = true;
        }
    }
}

static bool can_spill(const Module *m, Id value)
{
    return variable_can_hold(m, type_of(m, value)) &&
           !decoration_find(m, value, SpvDecorationFPRoundingMode);
}

/* A block that two paths share before their merge block cannot be nested in one of them. */
static bool joins_arms(const Merger *g, uint32_t b)
{
    const Block *block = &g->cfg->blocks[b];
    return block->parent != NO_BLOCK && g->holds_left_early[block->parent] &&
           g->leaves[b] == NO_BLOCK && !block->is_merge && block->pred_count > 1 &&
           block->preds[1] < b;
}

/* Each construct that is left early may put what follows it one level deeper. */
static bool can_nest(const Merger *g)
{
    uint32_t depth = g->cfg->depth + 1;
    for (uint32_t b = 0; b < g->cfg->count; b++) {
        depth += g->left_early[b];
        if (joins_arms(g, b))
            return false;
        if (g->left_early[b] && is_if(g, b))
            FOR_PHIS (phi, g->m, g->cfg->blocks[g->cfg->blocks[b].merge].label)
                if (!can_spill(g->m, phi))
                    return false;
    }
    return depth < MAX_NESTING;
}

static bool find_horizons(Merger *g)
{
    const Block *blocks = g->cfg->blocks;
    for (uint32_t b = 0; b < g->cfg->count; b++) {
        uint32_t parent = blocks[b].parent;
        g->horizon[b] = parent == NO_BLOCK      ? NO_BLOCK
                        : g->left_early[parent] ? blocks[parent].merge
                                                : g->horizon[parent];
        /* The test of the flag needs the start of the merge block to itself. */
        const Block *merge = g->left_early[b] ? &blocks[blocks[b].merge] : NULL;
        if (merge && (is_loop_header(merge) || merge->is_continue_target || merge->in_continue))
            return false;
    }
    return true;
}

/* The new edges bypass definitions inside a construct; uses after it must go through memory. An
 * access chain cannot, so it is made again, down to `chain_depth` chains of chains. */
static bool find_spills(Merger *g, uint32_t b, Id user, int chain_depth)
{
    Module *m = g->m;
    const Inst *inst = inst_at(m, user);
    FOR_ID_ARGS (arg, inst) {
        Id value = resolve(m, *arg);
        if (!is_in_block(m, value))
            continue;
        uint32_t at = inst->op == SpvOpPhi ? m->position[resolve(m, arg[1])] : b;
        if (at < g->horizon[block_of(m, value)])
            continue;
        /* A removed value has no place in its block that a store could follow. */
        if (!is_present(m, value))
            module_reject(m, value, OUT_OF_REACH);
        if (is_access_chain(op_of(m, value)) && inst->op != SpvOpPhi && chain_depth > 0) {
            module_spend(m, WORK_PER_INSTRUCTION + m->insts[value].count, "access chains");
            *arg = inst_clone(m, value);
            ring_insert_before(m, place_before(m, user), *arg);
            if (!find_spills(g, b, *arg, chain_depth - 1))
                return false;
            continue;
        }
        /* A raw access chain may feed only loads and stores, even if its pointer is physical. */
        if (!variable_can_hold(m, type_of(m, value)) || op_of(m, value) == SpvOpRawAccessChainNV ||
            decoration_find(m, value, SpvDecorationFPRoundingMode))
            return false;
        list_push(m->temp, &g->spills, user);
        list_push(m->temp, &g->spills, arg - inst->args);
    }
    return true;
}

static bool plan(Merger *g)
{
    Module *m = g->m;
    uint32_t count = g->cfg->count;
    g->leaves = ARENA_ARRAY(m->temp, uint32_t, count);
    g->left_early = ARENA_ZEROED(m->temp, bool, count);
    g->holds_left_early = ARENA_ZEROED(m->temp, bool, count);
    g->ends = ARENA_ZEROED(m->temp, Id, count);
    g->horizon = ARENA_ARRAY(m->temp, uint32_t, count);
    find_constructs_to_leave(g);
    Id type = type_of(m, g->function->id);
    if (!find_horizons(g) || !can_nest(g) ||
        (op_of(m, type) != SpvOpTypeVoid && !variable_can_hold(m, type)))
        return false;
    bool any_left_early = memchr(g->left_early, true, count) != NULL;
    for (uint32_t b = 0; any_left_early && b < count; b++)
        FOR_RING (id, m, g->cfg->blocks[b].label)
            if (!find_spills(g, b, id, DEEPEST_CHAIN))
                return false;
    return true;
}

static void spill(Merger *g, Id user, uint32_t index)
{
    Module *m = g->m;
    Id value = operand(m, user, index);
    Id type = type_of(m, value);
    if (!m->scratch[value]) {
        m->scratch[value] = variable_create(m, g->function, type, 0);
        list_push(m->temp, &g->spilled, value);
        inst_emit(m, after_phis(m, m->insts[value].next), SpvOpStore, 0,
                  ARGS(m->scratch[value], value));
    }
    Id place = op_of(m, user) == SpvOpPhi ? block_end(m, operand(m, user, index + 1))
                                          : place_before(m, user);
    Id load = inst_emit(m, place, SpvOpLoad, type, ARGS(m->scratch[value]));
    decorations_copy(m, value, load, TRAIT_NON_UNIFORM);
    m->insts[user].args[index] = load;
}

/* Whether one arm of the `if` ends in a return, the other in its merge block, and that is all. */
static bool is_guard(const Merger *g, uint32_t header)
{
    const Block *merge = &g->cfg->blocks[g->cfg->blocks[header].merge];
    return is_if(g, header) && !g->holds_left_early[header] && merge->reachable &&
           merge->pred_count == 1 &&
           (merge->preds[0] == header || is_plain_exit(g->m, g->cfg, header, merge->preds[0]));
}

static Id enclosing_merge(const Merger *g, uint32_t b)
{
    const Block *blocks = g->cfg->blocks;
    return blocks[b].parent == NO_BLOCK ? 0 : blocks[blocks[blocks[b].parent].merge].label;
}

/* Whether block `b` does nothing but end its arm or the function. */
static bool is_bare_end(const Merger *g, uint32_t b)
{
    const Module *m = g->m;
    Id first = m->insts[g->cfg->blocks[b].label].next;
    return !g->cfg->blocks[b].reachable || op_of(m, first) == SpvOpReturn ||
           (op_of(m, first) == SpvOpBranch && operand(m, first, 0) == enclosing_merge(g, b));
}

static Id block_before(Merger *g, Id target)
{
    Id label = block_create(g->m, g->function);
    inst_emit(g->m, label, SpvOpBranch, 0, ARGS(target));
    return label;
}

/* Decides what the code after a construct with returns is nested in. Gives the next block. */
static uint32_t nest_after(Merger *g, uint32_t header)
{
    const Block *block = &g->cfg->blocks[header];
    bool guards = is_guard(g, header);
    bool tests = !guards && !is_bare_end(g, block->merge);
    g->ends[block->merge] = guards || tests ? block_before(g, g->ends[header]) : g->ends[header];
    if (guards) {
        g->m->insts[merge_of(g->m, block->label)].args[0] = g->ends[block->merge];
        for (uint32_t b = header + 1; b < block->merge; b++)
            g->ends[b] = g->ends[block->merge];
        return block->merge;
    }
    /* With no test, those that have returned pass through the block as well. */
    if (has_debug_info(g->m) && !guards && !tests)
        debug_bypass_block(g->m, g->cfg->blocks[block->merge].label,
                           g->cfg->blocks[block->merge].label);
    if (tests || !g->cfg->blocks[block->merge].reachable)
        list_push(g->m->temp, &g->tested, header);
    if (!is_if(g, header))
        return block->merge;
    for (uint32_t s = 0; s < block->succ_count; s++)
        if (block->succs[s] != block->merge)
            g->ends[block->succs[s]] = g->cfg->blocks[block->merge].label;
    return header + 1;
}

static void pass_end_on(Merger *g, uint32_t b)
{
    Module *m = g->m;
    Targets targets = targets_of(inst_at(m, terminator_of(m, g->cfg->blocks[b].label)));
    for (uint32_t t = 0; t < targets.count; t++) {
        Id target = resolve(m, targets.labels[t]);
        if (target == enclosing_merge(g, b))
            targets.labels[t] = g->ends[b];
        else
            g->ends[m->position[target]] = g->ends[b];
    }
}

/* Goes through the blocks that lie in no loop or switch. */
static void find_ends(Merger *g)
{
    g->ends[0] = g->exit;
    for (uint32_t b = 0; b < g->cfg->structured_count;) {
        uint32_t merge = g->cfg->blocks[b].merge;
        if (merge == NO_BLOCK) {
            pass_end_on(g, b++);
        } else if (g->left_early[b]) {
            b = nest_after(g, b);
        } else {
            g->ends[merge] = g->ends[b];
            b = merge;
        }
    }
}

/* Where block `b` goes once the function has returned. */
static Id way_out(const Merger *g, uint32_t b)
{
    const Block *blocks = g->cfg->blocks;
    return g->leaves[b] == NO_BLOCK ? g->ends[b] : blocks[blocks[g->leaves[b]].merge].label;
}

static void replace_return(Merger *g, uint32_t b)
{
    Module *m = g->m;
    Id terminator = terminator_of(m, g->cfg->blocks[b].label);
    if (g->result && op_of(m, terminator) == SpvOpReturnValue)
        inst_emit(m, terminator, SpvOpStore, 0, ARGS(g->result, operand(m, terminator, 0)));
    if (g->flag)
        inst_emit(m, terminator, SpvOpStore, 0, ARGS(g->flag, constant_bool(m, true)));
    inst_rewrite(m, terminator, SpvOpBranch, ARGS(way_out(g, b)));
}

static void test_flag_after(Merger *g, uint32_t header)
{
    Module *m = g->m;
    uint32_t b = g->cfg->blocks[header].merge;
    Id label = g->cfg->blocks[b].label;
    /* If only returns get here, there is nothing to test. */
    if (!g->cfg->blocks[b].reachable) {
        replace_by_branch(m, label, way_out(g, b));
        return;
    }
    Id rest = split_block(m, g->function, after_phis(m, m->insts[label].next));
    Id set = inst_emit(m, label, SpvOpLoad, type_pointee(m, type_of(m, g->flag)), ARGS(g->flag));
    Id merge = g->leaves[b] == NO_BLOCK ? g->ends[b] : rest;
    inst_emit(m, label, SpvOpSelectionMerge, 0, ARGS(merge, SpvSelectionControlMaskNone));
    inst_emit(m, label, SpvOpBranchConditional, 0, ARGS(set, way_out(g, b), rest));
}

static void create_flag(Merger *g)
{
    const Block *blocks = g->cfg->blocks;
    for (uint32_t i = 0; i < g->tested.count && !g->flag; i++) {
        if (blocks[blocks[g->tested.items[i]].merge].reachable) {
            Id unset = constant_bool(g->m, false);
            g->flag = variable_create(g->m, g->function, type_of(g->m, unset), unset);
        }
    }
}

static void create_exit(Merger *g)
{
    Module *m = g->m;
    Id type = type_of(m, g->function->id);
    g->exit = block_create(m, g->function);
    if (op_of(m, type) == SpvOpTypeVoid) {
        inst_emit(m, g->exit, SpvOpReturn, 0, NO_ARGS);
        return;
    }
    g->result = variable_create(m, g->function, type, 0);
    Id value = inst_emit(m, g->exit, SpvOpLoad, type, ARGS(g->result));
    inst_emit(m, g->exit, SpvOpReturnValue, 0, ARGS(value));
}

bool merge_returns(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    Merger g = {.m = m, .function = function, .cfg = cfg};
    for (uint32_t b = 0; b < cfg->count; b++)
        if (is_return(op_of(m, terminator_of(m, cfg->blocks[b].label))))
            list_push(m->temp, &g.returns, b);
    if (!g.returns.count || g.returns.items[0] == cfg->count - 1)
        return true;
    if (!plan(&g))
        return false;

    for (uint32_t i = 0; i < g.spills.count; i += 2)
        spill(&g, g.spills.items[i], g.spills.items[i + 1]);
    while (g.spilled.count)
        m->scratch[list_pop(&g.spilled)] = 0;
    for (uint32_t b = 0; b < cfg->count; b++) {
        /* The edges into its merge block change. */
        if (g.left_early[b] && is_if(&g, b))
            FOR_PHIS (phi, m, cfg->blocks[cfg->blocks[b].merge].label)
                phi_to_load(m, phi, variable_create(m, function, type_of(m, phi), 0));
        if (g.left_early[b] && g.leaves[b] != NO_BLOCK)
            list_push(m->temp, &g.tested, b);
    }
    create_exit(&g);
    find_ends(&g);
    create_flag(&g);
    for (uint32_t i = 0; i < g.returns.count; i++)
        replace_return(&g, g.returns.items[i]);
    for (uint32_t i = 0; i < g.tested.count; i++)
        test_flag_after(&g, g.tested.items[i]);
    settle_edges(m, function);
    return true;
}

/* What a phi of a loop's header takes from outside now comes through a phi of block `before`. */
static void split_header_phi(Module *m, Id phi, Id before, Id latch)
{
    List entries = {0};
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2) {
        if (operand(m, phi, i + 1) != latch) {
            list_push(m->temp, &entries, operand(m, phi, i));
            list_push(m->temp, &entries, operand(m, phi, i + 1));
        }
    }
    Id entry =
        inst_emit(m, before, SpvOpPhi, type_of(m, phi), (Args){entries.items, entries.count});
    decorations_copy(m, phi, entry, TRAIT_RELAXED | TRAIT_NON_UNIFORM);
    inst_rewrite(m, phi, SpvOpPhi, ARGS(entry, before, phi_value_from(m, phi, latch), latch));
}

/* Moves a loop's header to a new block, and leaves the old one as the way in. */
static void add_block_before_loop(Module *m, Function *function, Id old, Id latch)
{
    Id header = split_block(m, function, m->insts[old].next);
    latch = latch == old ? header : latch;
    Targets targets = targets_of(inst_at(m, terminator_of(m, latch)));
    for (uint32_t t = 0; t < targets.count; t++)
        if (resolve(m, targets.labels[t]) == old)
            targets.labels[t] = header;
    if (latch == header)
        m->insts[merge_of(m, header)].args[1] = header;
    FOR_PHIS (phi, m, header)
        split_header_phi(m, phi, old, latch);
    inst_emit(m, old, SpvOpBranch, 0, ARGS(header));
}

/* No compiler ends a construct in a loop's header, but merge-blocks does. */
static void separate_merges_from_loops(Module *m, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        if (block->is_merge && is_loop_header(block) && latch_of(cfg, b) != NO_BLOCK &&
            (block->continue_target != b || latch_of(cfg, b) == b))
            add_block_before_loop(m, function, block->label, cfg->blocks[latch_of(cfg, b)].label);
    }
}

void merge_return(Job *job, Function *function)
{
    Module *m = job->m;
    remove_unreachable_blocks(m, function);
    if (!merge_returns(m, function)) {
        separate_merges_from_loops(m, function);
        merge_returns(m, function);
    }
    localize_handles(m, function);
}
