#include "ir/cfg.h"

/* What the build needs of a block. Its records lie far apart, so they are looked up only once. */
typedef struct Node {
    Id label;
    Id merge_inst;
    const Id *targets;
    uint16_t target_count;
    uint16_t targets_left;  /* for the search to follow */
    uint16_t declared_left; /* likewise, of its merge block and continue target */
    bool seen;
} Node;

/* Also brings replaced labels up to date. */
static inline void check_targets(const Module *m, const Function *function, Id user,
                                 Targets targets)
{
    for (uint32_t t = 0; t < targets.count; t++) {
        Id label = targets.labels[t] = resolve(m, targets.labels[t]);
        if (op_of(m, label) != SpvOpLabel || m->insts[label].owner != function->id ||
            label == entry_label(function))
            module_reject(m, user, "a branch target is not a later block of its function");
    }
}

/* Drops removed labels, checks targets, and counts edges. A label's position is then its node. */
static uint32_t gather_nodes(Module *m, Function *function, Node *nodes)
{
    List *labels = &function->labels;
    uint32_t kept = 0;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        Id label = labels->items[i];
        if (op_of(m, label) != SpvOpLabel)
            continue;
        labels->items[kept] = label;
        m->position[label] = kept;

        Id merge = merge_of(m, label);
        uint32_t declared = m->insts[merge].id_end;
        check_targets(m, function, merge, (Targets){m->insts[merge].args, declared});
        Id terminator = terminator_of(m, label);
        Targets targets = targets_of(inst_at(m, terminator));
        check_targets(m, function, terminator, targets);
        edges += targets.count;
        nodes[kept++] = (Node){.label = label,
                               .merge_inst = merge,
                               .targets = targets.labels,
                               .target_count = targets.count,
                               .targets_left = targets.count,
                               .declared_left = declared};
    }
    labels->count = kept;
    return edges;
}

/* The merge block first and real targets last to first, since the order gets reversed. */
static Id next_successor(const Module *m, Node *node)
{
    if (node->declared_left) {
        const Inst *merge = inst_at(m, node->merge_inst);
        return merge->args[merge->id_end - node->declared_left--];
    }
    return node->targets_left ? node->targets[--node->targets_left] : 0;
}

/* Lists the nodes in reverse postorder, followed by those that the search never met. */
static Node **order_nodes(Module *m, Cfg *cfg, Node *nodes)
{
    /* The search's stack grows from the front of the list, and finished nodes from its end. */
    Node **order = ARENA_ARRAY(m->temp, Node *, cfg->count);
    uint32_t depth = 1;
    uint32_t first = cfg->count;
    order[0] = nodes;
    nodes[0].seen = true;
    while (depth) {
        Id label = next_successor(m, order[depth - 1]);
        if (!label) {
            order[--first] = order[--depth];
        } else if (!nodes[m->position[label]].seen) {
            order[depth] = &nodes[m->position[label]];
            order[depth++]->seen = true;
        }
    }
    cfg->structured_count = cfg->count - first;
    if (first)
        memmove(order, order + first, cfg->structured_count * sizeof(Node *));
    for (uint32_t n = 0, b = cfg->structured_count; b < cfg->count; n++)
        if (!nodes[n].seen)
            order[b++] = &nodes[n];
    return order;
}

static Cfg *reserve(Module *m, Function *function, uint32_t edges)
{
    if (!function->cfg)
        function->cfg = ARENA_ZEROED(m->arena, Cfg, 1);
    Cfg *cfg = function->cfg;
    cfg->count = function->labels.count;
    if (cfg->count > cfg->block_capacity) {
        cfg->block_capacity = cfg->count + cfg->count / 4;
        cfg->blocks = ARENA_ARRAY(m->arena, Block, cfg->block_capacity);
    }
    if (2 * edges >= cfg->edge_capacity) {
        cfg->edge_capacity = 2 * edges + edges / 2 + 1;
        cfg->edges = ARENA_ARRAY(m->arena, uint32_t, cfg->edge_capacity);
    }
    cfg->unreachable_count = cfg->loop_count = cfg->depth = 0;
    cfg->has_dominators = false;
    return cfg;
}

static void link_edges(const Module *m, Cfg *cfg, Node *const *order)
{
    uint32_t *last_pred =
        memset(ARENA_ARRAY(m->temp, uint32_t, cfg->count), 0xff, cfg->count * sizeof(uint32_t));
    uint32_t *free_edge = cfg->edges;
    for (uint32_t b = 0; b < cfg->count; b++) {
        Block *block = &cfg->blocks[b];
        block->succs = free_edge;
        for (uint32_t t = 0; t < order[b]->target_count; t++) {
            uint32_t succ = m->position[order[b]->targets[t]];
            if (last_pred[succ] != b) {
                last_pred[succ] = b;
                block->succs[block->succ_count++] = succ;
                cfg->blocks[succ].pred_count++;
            }
        }
        free_edge += block->succ_count;
    }
    for (uint32_t b = 0; b < cfg->count; b++) {
        cfg->blocks[b].preds = free_edge;
        free_edge += cfg->blocks[b].pred_count;
        cfg->blocks[b].pred_count = 0;
    }
    for (uint32_t b = 0; b < cfg->count; b++) {
        const Block *block = &cfg->blocks[b];
        for (uint32_t s = 0; s < block->succ_count; s++) {
            Block *succ = &cfg->blocks[block->succs[s]];
            succ->preds[succ->pred_count++] = b;
            succ->reachable |= block->reachable;
        }
        cfg->unreachable_count += !block->reachable;
    }
}

static void open_construct(const Module *m, Cfg *cfg, uint32_t b, Id merge_inst)
{
    Block *block = &cfg->blocks[b];
    const Inst *inst = inst_at(m, merge_inst);
    block->merge = m->position[inst->args[0]];
    uint32_t outer_end = block->parent == NO_BLOCK ? cfg->count : cfg->blocks[block->parent].merge;
    if (block->merge <= b || block->merge >= outer_end || cfg->blocks[block->merge].is_merge)
        module_reject(m, merge_inst, "control flow constructs are not properly nested");
    if (block->depth >= MAX_NESTING)
        module_reject(m, merge_inst, "control flow nesting is past the limit of 1,023");
    cfg->blocks[block->merge].is_merge = true;
    if (inst->op != SpvOpLoopMerge)
        return;
    block->loop = b;
    block->continue_target = m->position[inst->args[1]];
    if (block->continue_target < b || block->continue_target >= block->merge)
        module_reject(m, merge_inst, "a continue target lies outside its loop");
    cfg->blocks[block->continue_target].is_continue_target = true;
    cfg->loop_count++;
}

/* Dominators, and all that rests on them, assume that a loop is entered at its header. */
static void check_way_in(const Module *m, const Cfg *cfg, const Block *block)
{
    if (block->loop == NO_BLOCK)
        return;
    for (uint32_t i = 0; i < block->pred_count && block->preds[i] < block->loop; i++)
        if (cfg->blocks[block->preds[i]].reachable)
            module_reject(m, terminator_of(m, cfg->blocks[block->preds[i]].label),
                          "a branch leads into the middle of a loop");
}

static void find_constructs(const Module *m, Cfg *cfg, Node *const *order)
{
    uint32_t open = NO_BLOCK;
    for (uint32_t b = 0; b < cfg->structured_count; b++) {
        Block *block = &cfg->blocks[b];
        if (open != NO_BLOCK && cfg->blocks[open].merge == b)
            open = cfg->blocks[open].parent;
        block->parent = open;
        if (open != NO_BLOCK) {
            const Block *parent = &cfg->blocks[open];
            block->loop = parent->loop;
            block->depth = parent->depth + 1;
            block->in_continue = parent->in_continue || b >= parent->continue_target;
            cfg->depth = block->depth > cfg->depth ? block->depth : cfg->depth;
            check_way_in(m, cfg, block);
        }
        Id merge = order[b]->merge_inst;
        if (merge) {
            open_construct(m, cfg, b, merge);
            open = b;
        }
        for (uint32_t s = 0; s < block->succ_count; s++)
            if (block->succs[s] <= b && block->succs[s] != block->loop)
                module_reject(m, terminator_of(m, block->label),
                              "a branch goes back to a block that is not its loop's header");
    }
}

void cfg_build(Module *m, Function *function)
{
    ArenaMark mark = m->temp->top;
    Node *nodes = ARENA_ARRAY(m->temp, Node, function->labels.count);
    Cfg *cfg = reserve(m, function, gather_nodes(m, function, nodes));
    Node **order = order_nodes(m, cfg, nodes);
    for (uint32_t b = 0; b < cfg->count; b++) {
        Id label = function->labels.items[b] = order[b]->label;
        m->position[label] = b;
        cfg->blocks[b] = (Block){.label = label,
                                 .merge = NO_BLOCK,
                                 .continue_target = NO_BLOCK,
                                 .parent = NO_BLOCK,
                                 .loop = NO_BLOCK,
                                 .reachable = b == 0,
                                 .idom = NO_BLOCK,
                                 .dom_first = NO_BLOCK};
    }
    link_edges(m, cfg, order);
    find_constructs(m, cfg, order);
    function->cfg_current = true;
    arena_release(m->temp, mark);
}

void cfg_forget_strays(Function *function)
{
    Cfg *cfg = function->cfg;
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++)
        for (uint32_t s = 0; s < cfg->blocks[b].succ_count; s++)
            cfg->blocks[cfg->blocks[b].succs[s]].pred_count--; /* they are its last */
    cfg->unreachable_count -= cfg->count - cfg->structured_count;
    function->labels.count = cfg->count = cfg->structured_count;
}

Id phi_value_from(const Module *m, Id phi, Id label)
{
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        if (operand(m, phi, i + 1) == label)
            return operand(m, phi, i);
    return 0;
}
