#include "ir/cfg.h"

/* What the build needs of a block. Its records lie far apart, so they are looked up only once. */
typedef struct Node {
    Id label;
    Id merge_inst;
    Id terminator;
    uint32_t block;
    Id *targets;
    uint32_t *edges; /* the nodes of its targets, then of its continue target and merge block */
    uint16_t target_count;
    bool is_loop;
    bool seen;
    uint32_t edges_left; /* for the search to follow */
    uint32_t pred_room;  /* edges that lead here, repeats included */
} Node;

/* How many nodes ahead memory is asked for. */
enum { LOOKAHEAD = 8 };

/* Drops removed labels, and counts edges. A label's position is then its node. Nothing here
 * branches on a terminator, so the processor can wait for many of them at once. */
static uint32_t gather_nodes(Module *m, Function *function, Node *nodes)
{
    List *labels = &function->labels;
    uint32_t kept = 0;
    uint32_t edges = 0;
    for (uint32_t i = 0; i < labels->count; i++) {
        Id label = labels->items[i];
        if (op_of(m, label) != SpvOpLabel)
            continue;
        m->position[label] = kept;
        labels->items[kept] = label;
        Targets targets = targets_of(inst_at(m, terminator_of(m, label)));
        edges += targets.count;
        nodes[kept++] = (Node){.label = label,
                               .merge_inst = merge_of(m, label),
                               .terminator = terminator_of(m, label),
                               .targets = targets.labels,
                               .target_count = targets.count};
    }
    labels->count = kept;
    return edges;
}

static inline bool is_later_label(const Module *m, const List *labels, Id id)
{
    return m->position[id] - 1 < labels->count - 1 && labels->items[m->position[id]] == id;
}

_Noreturn static void refuse_target(const Module *m, const List *labels, Id target, Id user)
{
    /* spirv-val accepts this in a block that nothing reaches, so it is not called invalid. */
    if (target == labels->items[0] && info_of(m, user)->kind != KIND_TERMINATOR &&
        m->insts[user].owner != target)
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "a merge instruction that names the first block is not supported");
    module_reject(m, user, "a branch target is not a later block of its function");
}

/* The node that an arg of `user` names. Also brings a replaced label up to date. */
static inline uint32_t target_node(const Module *m, const List *labels, Id *arg, Id user)
{
    if (!is_later_label(m, labels, *arg)) {
        *arg = resolve(m, *arg);
        if (!is_later_label(m, labels, *arg))
            refuse_target(m, labels, *arg, user);
    }
    return m->position[*arg];
}

static void find_edges(Module *m, const List *labels, Node *nodes, uint32_t edge_count)
{
    uint32_t *edge = ARENA_ARRAY(m->temp, uint32_t, edge_count + 2 * (size_t)labels->count);
    for (uint32_t n = 0; n < labels->count; n++) {
        if (n + LOOKAHEAD < labels->count) {
            __builtin_prefetch(nodes[n + LOOKAHEAD].targets);
            __builtin_prefetch(inst_at(m, nodes[n + LOOKAHEAD].merge_inst));
        }
        Node *node = &nodes[n];
        const Inst *merge = inst_at(m, node->merge_inst);
        node->is_loop = merge->op == SpvOpLoopMerge;
        node->edges = edge;
        node->edges_left = node->target_count + merge->id_end;
        edge += node->edges_left;
        for (uint32_t i = 0; i < merge->id_end; i++)
            node->edges[node->edges_left - 1 - i] =
                target_node(m, labels, &merge->args[i], node->merge_inst);
        for (uint32_t t = 0; t < node->target_count; t++) {
            node->edges[t] = target_node(m, labels, &node->targets[t], node->terminator);
            nodes[node->edges[t]].pred_room++;
        }
    }
}

/* Lists the nodes in reverse postorder, followed by those that the search never met. It follows
 * edges from last to first, since the order gets reversed. */
static Node **order_nodes(Module *m, Cfg *cfg, Node *nodes)
{
    /* The search's stack grows from the front of the list, and finished nodes from its end. */
    Node **order = ARENA_ARRAY(m->temp, Node *, cfg->count);
    uint32_t depth = 1;
    uint32_t first = cfg->count;
    order[0] = nodes;
    nodes[0].seen = true;
    while (depth) {
        Node *node = order[depth - 1];
        if (!node->edges_left) {
            order[--first] = order[--depth];
            continue;
        }
        Node *next = &nodes[node->edges[--node->edges_left]];
        if (!next->seen) {
            next->seen = true;
            order[depth++] = next;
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

static void start_blocks(Module *m, Function *function, Node *const *order)
{
    Cfg *cfg = function->cfg;
    uint32_t *free_edge = cfg->edges;
    for (uint32_t b = 0; b < cfg->count; b++) {
        Node *node = order[b];
        function->labels.items[b] = node->label;
        m->position[node->label] = node->block = b;
        cfg->blocks[b] = (Block){.label = node->label,
                                 .preds = free_edge,
                                 .succs = free_edge + node->pred_room,
                                 .merge = NO_BLOCK,
                                 .continue_target = NO_BLOCK,
                                 .parent = NO_BLOCK,
                                 .loop = NO_BLOCK,
                                 .idom = NO_BLOCK,
                                 .dom_first = NO_BLOCK};
        free_edge += node->pred_room + node->target_count;
    }
    cfg->blocks[0].reachable = true;
}

static inline void link_successors(Cfg *cfg, uint32_t b, const Node *node, const Node *nodes)
{
    Block *block = &cfg->blocks[b];
    for (uint32_t t = 0; t < node->target_count; t++) {
        uint32_t s = nodes[node->edges[t]].block;
        Block *succ = &cfg->blocks[s];
        if (succ->pred_count && succ->preds[succ->pred_count - 1] == b)
            continue;
        block->succs[block->succ_count++] = s;
        succ->preds[succ->pred_count++] = b;
        succ->reachable |= block->reachable;
    }
    cfg->unreachable_count += !block->reachable;
}

static void open_construct(const Module *m, Cfg *cfg, uint32_t b, const Node *node,
                           const Node *nodes)
{
    Block *block = &cfg->blocks[b];
    Id merge_inst = node->merge_inst;
    const uint32_t *declared = node->edges + node->target_count;
    block->merge = nodes[declared[node->is_loop]].block;
    uint32_t outer_end = block->parent == NO_BLOCK ? cfg->count : cfg->blocks[block->parent].merge;
    if (block->merge <= b || block->merge >= outer_end || cfg->blocks[block->merge].is_merge)
        module_reject(m, merge_inst, "control flow constructs are not properly nested");
    if (block->depth >= MAX_NESTING)
        module_reject(m, merge_inst, "control flow nesting is past the limit of 1,023");
    cfg->blocks[block->merge].is_merge = true;
    if (!node->is_loop)
        return;
    block->loop = b;
    block->continue_target = nodes[declared[0]].block;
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

_Noreturn static void refuse_back_edge(const Module *m, const Cfg *cfg, uint32_t from, uint32_t to)
{
    /* spirv-val accepts this shape, so it is not called invalid. */
    const Block *loop = &cfg->blocks[to];
    bool repeats = loop->succ_count == 2 && (loop->succs[0] == to || loop->succs[1] == to);
    if (loop->continue_target == to && loop->merge <= from && !repeats &&
        cfg->blocks[from].succ_count == 1)
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "a back edge that follows its loop's merge block is not supported");
    module_reject(m, terminator_of(m, cfg->blocks[from].label),
                  "a branch goes back to a block that is not its loop's header");
}

static void link_blocks(const Module *m, Cfg *cfg, Node *const *order, const Node *nodes)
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
        if (order[b]->merge_inst) {
            open_construct(m, cfg, b, order[b], nodes);
            open = b;
        }
        link_successors(cfg, b, order[b], nodes);
        for (uint32_t s = 0; s < block->succ_count; s++)
            if (block->succs[s] <= b && block->succs[s] != block->loop)
                refuse_back_edge(m, cfg, b, block->succs[s]);
    }
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++)
        link_successors(cfg, b, order[b], nodes);
}

void cfg_build(Module *m, Function *function)
{
    ArenaMark mark = m->temp->top;
    Node *nodes = ARENA_ARRAY(m->temp, Node, function->labels.count);
    uint32_t edge_count = gather_nodes(m, function, nodes);
    find_edges(m, &function->labels, nodes, edge_count);
    Cfg *cfg = reserve(m, function, edge_count);
    Node **order = order_nodes(m, cfg, nodes);
    start_blocks(m, function, order);
    link_blocks(m, cfg, order, nodes);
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
