/*
 * The body is wrapped in a switch that runs once, and each return becomes a break out of it. A
 * break only leaves the innermost loop or switch, so a return inside one also sets a flag, which
 * is tested after that construct in order to break again.
 */
#include "passes/merge_return.h"

#include "passes/control_flow.h"
#include "passes/variables.h"

/* The wrapper, a test of the flag, and one to spare. */
enum { ADDED_NESTING = 3 };
enum { DEEPEST_CHAIN = 8 };

typedef struct Merger {
    Module *m;
    Function *function;
    const Cfg *cfg;
    List returns;      /* blocks */
    uint32_t *leaves;  /* for each block: the header whose construct a return there breaks out of */
    bool *left_early;  /* for each header: it gains such breaks */
    uint32_t *horizon; /* for each block: where its values stop dominating */
    List spills;       /* pairs of a user and the index of an arg that is beyond its horizon */
    Id flag;
    Id result;
    Id exit; /* the label of the new last block */
} Merger;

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
        else if (op_of(g->m, terminator_of(g->m, blocks[parent].label)) == SpvOpSwitch)
            g->leaves[b] = parent;
        else
            g->leaves[b] = g->leaves[parent];
    }
    for (uint32_t i = 0; i < g->returns.count; i++)
        for (uint32_t h = g->leaves[g->returns.items[i]]; h != NO_BLOCK && !g->left_early[h];
             h = g->leaves[h])
            g->left_early[h] = true;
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

/* The new breaks bypass definitions inside a construct; uses after it must go through memory. An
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
    g->horizon = ARENA_ARRAY(m->temp, uint32_t, count);
    find_constructs_to_leave(g);
    Id type = type_of(m, g->function->id);
    if (!find_horizons(g) || g->cfg->depth + ADDED_NESTING > MAX_NESTING ||
        (op_of(m, type) != SpvOpTypeVoid && !variable_can_hold(m, type)))
        return false;
    bool any_left_early = memchr(g->left_early, true, count) != NULL;
    for (uint32_t b = 0; any_left_early && b < count; b++)
        FOR_RING (id, m, g->cfg->blocks[b].label)
            if (!find_spills(g, b, id, DEEPEST_CHAIN))
                return false;
    return true;
}

static Id after_phis(const Module *m, Id id)
{
    for (; op_of(m, id) == SpvOpPhi; id = m->insts[id].next)
        module_spend(m, 1, "the phis before early returns");
    return id;
}

static void spill(Merger *g, Id user, uint32_t index)
{
    Module *m = g->m;
    Id value = operand(m, user, index);
    Id type = type_of(m, value);
    if (!m->scratch[value]) {
        m->scratch[value] = variable_create(m, g->function, type, 0);
        inst_emit(m, after_phis(m, m->insts[value].next), SpvOpStore, 0,
                  ARGS(m->scratch[value], value));
    }
    Id place = op_of(m, user) == SpvOpPhi ? block_end(m, operand(m, user, index + 1))
                                          : place_before(m, user);
    Id load = inst_emit(m, place, SpvOpLoad, type, ARGS(m->scratch[value]));
    decorations_copy(m, value, load, TRAIT_NON_UNIFORM);
    m->insts[user].args[index] = load;
}

static Id break_target(const Merger *g, uint32_t b)
{
    const Block *blocks = g->cfg->blocks;
    return g->leaves[b] == NO_BLOCK ? g->exit : blocks[blocks[g->leaves[b]].merge].label;
}

static void replace_return(Merger *g, uint32_t b)
{
    Module *m = g->m;
    Id terminator = terminator_of(m, g->cfg->blocks[b].label);
    if (g->result && op_of(m, terminator) == SpvOpReturnValue)
        inst_emit(m, terminator, SpvOpStore, 0, ARGS(g->result, operand(m, terminator, 0)));
    if (g->leaves[b] != NO_BLOCK) {
        Id unset = constant_bool(m, false);
        if (!g->flag)
            g->flag = variable_create(m, g->function, type_of(m, unset), unset);
        inst_emit(m, terminator, SpvOpStore, 0, ARGS(g->flag, constant_bool(m, true)));
    }
    inst_rewrite(m, terminator, SpvOpBranch, ARGS(break_target(g, b)));
}

static void test_flag_after(Merger *g, uint32_t header)
{
    Module *m = g->m;
    const Block *merge = &g->cfg->blocks[g->cfg->blocks[header].merge];
    Id label = merge->label;
    /* If only returns get here, there is nothing to test. */
    if (!merge->reachable) {
        replace_by_branch(m, label, break_target(g, header));
        return;
    }
    Id rest = split_block(m, g->function, after_phis(m, m->insts[label].next));
    Id set = inst_emit(m, label, SpvOpLoad, type_pointee(m, type_of(m, g->flag)), ARGS(g->flag));
    inst_emit(m, label, SpvOpSelectionMerge, 0, ARGS(rest, SpvSelectionControlMaskNone));
    inst_emit(m, label, SpvOpBranchConditional, 0, ARGS(set, break_target(g, header), rest));
}

static void wrap_body(Merger *g)
{
    Module *m = g->m;
    List *labels = &g->function->labels;
    Id body = labels->items[0];
    Id entry = block_create(m, g->function);
    labels->items[0] = entry;
    labels->items[labels->count - 1] = body;
    FOR_RING (id, m, body)
        if (op_of(m, id) == SpvOpVariable)
            variable_hoist(m, g->function, id);
    inst_emit(m, entry, SpvOpSelectionMerge, 0, ARGS(g->exit, SpvSelectionControlMaskNone));
    inst_emit(m, entry, SpvOpSwitch, 0, ARGS(constant_of_index(m, 0), body));

    if (g->result) {
        Id value = inst_emit(m, g->exit, SpvOpLoad, type_of(m, g->function->id), ARGS(g->result));
        inst_emit(m, g->exit, SpvOpReturnValue, 0, ARGS(value));
    } else {
        inst_emit(m, g->exit, SpvOpReturn, 0, NO_ARGS);
    }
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
    if (op_of(m, type_of(m, function->id)) != SpvOpTypeVoid)
        g.result = variable_create(m, function, type_of(m, function->id), 0);
    g.exit = block_create(m, function);
    for (uint32_t i = 0; i < g.returns.count; i++)
        replace_return(&g, g.returns.items[i]);
    for (uint32_t b = 0; b < cfg->count; b++)
        if (g.left_early[b])
            test_flag_after(&g, b);
    wrap_body(&g);
    settle_edges(m, function);
    return true;
}
