#include "ir/cfg.h"

/* Values of Module.position while blocks are being ordered. */
enum { UNSEEN = 0, SEEN = 1 };

typedef struct Visit {
    Id label;
    Id merge_inst;
    uint32_t declared; /* merge and continue targets not yet followed */
    Targets targets;   /* not yet followed */
} Visit;

static void check_label(const Module *m, const Function *function, Id user, Id label)
{
    if (op_of(m, label) != SpvOpLabel || m->insts[label].owner != function->id ||
        label == entry_label(function))
        module_reject(m, user, "a branch target is not a later block of its function");
}

/* Drops removed labels, checks targets, and counts edges. */
static uint32_t prepare_labels(Module *m, Function *function)
{
    List *labels = &function->labels;
    uint32_t kept = 0;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        Id label = labels->items[i];
        if (op_of(m, label) != SpvOpLabel)
            continue;
        labels->items[kept++] = label;
        m->position[label] = UNSEEN;

        Id merge = merge_of(m, label);
        FOR_ID_ARGS (arg, inst_at(m, merge))
            check_label(m, function, merge, *arg = resolve(m, *arg));
        Id terminator = terminator_of(m, label);
        Targets targets = targets_of(inst_at(m, terminator));
        for (uint32_t t = 0; t < targets.count; t++)
            check_label(m, function, terminator, targets.labels[t] = resolve(m, targets.labels[t]));
        edges += targets.count;
    }
    labels->count = kept;
    return edges;
}

static Visit start_visit(Module *m, Id label)
{
    m->position[label] = SEEN;
    Id merge = merge_of(m, label);
    return (Visit){label, merge, m->insts[merge].id_end,
                   targets_of(inst_at(m, terminator_of(m, label)))};
}

/* The merge block first and real targets last to first, since the order gets reversed. */
static Id next_successor(const Module *m, Visit *visit)
{
    const Inst *merge = inst_at(m, visit->merge_inst);
    if (visit->declared)
        return merge->args[merge->id_end - visit->declared--];
    return visit->targets.count ? visit->targets.labels[--visit->targets.count] : 0;
}

/* Sorts the labels into reverse postorder, followed by those that the search never met. */
static uint32_t order_labels(Module *m, List *labels)
{
    Visit *stack = ARENA_ARRAY(m->temp, Visit, labels->count);
    Id *postorder = ARENA_ARRAY(m->temp, Id, labels->count);
    uint32_t depth = 0;
    uint32_t found = 0;
    stack[depth++] = start_visit(m, labels->items[0]);
    while (depth) {
        Id next = next_successor(m, &stack[depth - 1]);
        if (!next)
            postorder[found++] = stack[--depth].label;
        else if (m->position[next] == UNSEEN)
            stack[depth++] = start_visit(m, next);
    }
    for (uint32_t from = labels->count, to = labels->count; to > found;)
        if (m->position[labels->items[--from]] == UNSEEN)
            labels->items[--to] = labels->items[from];
    for (uint32_t i = 0; i < found; i++)
        labels->items[i] = postorder[found - 1 - i];
    return found;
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

static void link_edges(const Module *m, Cfg *cfg)
{
    uint32_t *last_pred =
        memset(ARENA_ARRAY(m->temp, uint32_t, cfg->count), 0xff, cfg->count * sizeof(uint32_t));
    uint32_t *free_edge = cfg->edges;
    for (uint32_t b = 0; b < cfg->count; b++) {
        Block *block = &cfg->blocks[b];
        Targets targets = targets_of(inst_at(m, terminator_of(m, block->label)));
        block->succs = free_edge;
        for (uint32_t t = 0; t < targets.count; t++) {
            uint32_t succ = m->position[targets.labels[t]];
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

static void find_constructs(const Module *m, Cfg *cfg)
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
        Id merge = merge_of(m, block->label);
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
    Cfg *cfg = reserve(m, function, prepare_labels(m, function));
    cfg->structured_count = cfg->count > 1 ? order_labels(m, &function->labels) : 1;
    for (uint32_t b = 0; b < cfg->count; b++) {
        Id label = function->labels.items[b];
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
    link_edges(m, cfg);
    find_constructs(m, cfg);
    function->cfg_current = true;
    arena_release(m->temp, mark);
}

Id phi_value_from(const Module *m, Id phi, Id label)
{
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        if (operand(m, phi, i + 1) == label)
            return operand(m, phi, i);
    return 0;
}
