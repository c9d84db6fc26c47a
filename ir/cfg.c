#include "ir/cfg.h"

/* What the build needs of a block. Its records lie far apart, so they are looked up only once. */
typedef struct Node {
    Id label;
    uint32_t block;
    uint32_t first_edge; /* to its targets, then to its continue target and merge block */
    uint32_t target_count;
    uint32_t declared_count; /* 1 for a merge block, 2 with a continue target */
    uint32_t edges_left;     /* for the search to follow */
    uint32_t pred_room;      /* edges that lead here, repeats included */
    uint32_t seen;           /* 1 by the search; then 2 more than its latest predecessor */
} Node;

typedef union Edge {
    Id *arg; /* until find_nodes() */
    Node *node;
} Edge;

/* The most of any block but a switch's. */
enum { USUAL_EDGES = 4 };

/* How many blocks ahead memory is asked for. */
enum { LOOKAHEAD = 8 };

typedef struct Graph {
    Node *nodes;
    Edge *edges;
    size_t edge_count;
    size_t edge_room; /* with USUAL_EDGES for each label */
} Graph;

__attribute__((noinline)) static Edge *add_switch_edges(Module *m, Graph *graph, size_t first,
                                                        size_t later_labels, Targets targets)
{
    size_t needed = first + targets.count + USUAL_EDGES * (later_labels + 1);
    if (needed > graph->edge_room) {
        graph->edge_room = 2 * needed;
        graph->edges = memcpy(ARENA_ARRAY(m->temp, Edge, graph->edge_room), graph->edges,
                              first * sizeof(Edge));
    }
    for (uint32_t t = 0; t < targets.count; t++)
        graph->edges[first + t].arg = &targets.labels[t];
    return graph->edges;
}

/* Drops removed labels. A label's position is then its node. Nothing here branches on the usual
 * terminators or reads their operands, so the processor can wait for many blocks at once. */
__attribute__((noinline)) static Graph gather_nodes(Module *m, List *labels)
{
    Graph graph = {.nodes = ARENA_ARRAY(m->temp, Node, labels->count),
                   .edge_room = USUAL_EDGES * (size_t)labels->count};
    Edge *edges = graph.edges = ARENA_ARRAY(m->temp, Edge, graph.edge_room);
    size_t first = 0;
    uint32_t kept = 0;
    for (const Id *at = labels->items, *end = at + labels->count; at != end; at++) {
        if (end - at > 2 * LOOKAHEAD) {
            __builtin_prefetch(inst_at(m, at[2 * LOOKAHEAD]));
            __builtin_prefetch(inst_at(m, terminator_of(m, at[LOOKAHEAD])));
            __builtin_prefetch(inst_at(m, terminator_of(m, at[LOOKAHEAD])) - 1);
        }
        Id label = *at;
        if (op_of(m, label) != SpvOpLabel)
            continue;
        const Inst *terminator = inst_at(m, terminator_of(m, label));
        const Inst *merge = inst_at(m, terminator->prev);
        Targets targets = targets_of(terminator);
        uint32_t declared = (merge->op == SpvOpSelectionMerge) + 2 * (merge->op == SpvOpLoopMerge);
        edges[first].arg = targets.labels;
        edges[first + 1].arg = targets.labels + 1;
        if (__builtin_expect(targets.count > 2, false))
            edges = add_switch_edges(m, &graph, first, end - at, targets);
        edges[first + targets.count].arg = merge->args + declared / 2;
        edges[first + targets.count + 1].arg = merge->args;
        m->position[label] = kept;
        labels->items[kept] = label;
        graph.nodes[kept++] = (Node){.label = label,
                                     .first_edge = first,
                                     .target_count = targets.count,
                                     .declared_count = declared,
                                     .edges_left = targets.count + declared};
        first += targets.count + declared;
    }
    labels->count = kept;
    graph.edge_count = first;
    return graph;
}

_Noreturn static void refuse_target(const Module *m, const List *labels, const Graph *graph,
                                    size_t edge, Id target)
{
    const Node *node = graph->nodes;
    while (edge >= node->first_edge + node->edges_left)
        node++;
    bool is_declared = edge >= node->first_edge + node->target_count;
    /* spirv-val accepts this in a block that nothing reaches, so it is not called invalid. */
    if (target == labels->items[0] && is_declared && node->label != target)
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "a merge instruction that names the first block is not supported");
    module_reject(m, is_declared ? merge_of(m, node->label) : terminator_of(m, node->label),
                  "a branch target is not a later block of its function");
}

/* Also brings replaced labels up to date. */
__attribute__((noinline)) static void find_nodes(const Module *m, const List *labels,
                                                 const Graph *graph)
{
    const uint32_t *position = m->position;
    Node *nodes = graph->nodes;
    uint32_t last = labels->count - 1;
    for (Edge *edge = graph->edges, *end = edge + graph->edge_count; edge != end; edge++) {
        if (end - edge > 2 * LOOKAHEAD)
            __builtin_prefetch(edge[2 * LOOKAHEAD].arg);
        Id *arg = edge->arg;
        while (position[*arg] - 1 >= last || nodes[position[*arg]].label != *arg) {
            if (!m->forward[*arg])
                refuse_target(m, labels, graph, edge - graph->edges, *arg);
            *arg = module_follow_forwarding(m, *arg);
        }
        edge->node = &nodes[position[*arg]];
        edge->node->pred_room++;
    }
}

/* Lists the nodes in reverse postorder, followed by those that the search never met. It follows
 * edges from last to first, since the order gets reversed. */
static Node **order_nodes(Module *m, Cfg *cfg, const Graph *graph)
{
    /* The search's stack grows from the front of the list, and finished nodes from its end. */
    Node **order = ARENA_ARRAY(m->temp, Node *, cfg->count);
    Node **top = order;
    Node **finished = order + cfg->count;
    const Edge *edges = graph->edges;
    Node *node = graph->nodes;
    node->seen = true;
    for (;;) {
        while (node->edges_left) {
            Node *next = edges[node->first_edge + --node->edges_left].node;
            if (!next->seen) {
                next->seen = true;
                *top++ = node;
                node = next;
            }
        }
        *--finished = node;
        if (top == order)
            break;
        node = *--top;
    }
    cfg->structured_count = order + cfg->count - finished;
    if (finished != order)
        memmove(order, finished, cfg->structured_count * sizeof(Node *));
    node = graph->nodes;
    for (uint32_t b = cfg->structured_count; b < cfg->count; node++)
        if (!node->seen)
            order[b++] = node;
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
        cfg->edge_capacity = 2 * edges + edges / 4 + 1;
        cfg->edges = ARENA_ARRAY(m->arena, uint32_t, cfg->edge_capacity);
    }
    cfg->loop_count = cfg->depth = 0;
    cfg->has_dominators = false;
    return cfg;
}

static void start_blocks(Module *m, Function *function, Node *const *order)
{
    Cfg *cfg = function->cfg;
    uint32_t *free_edge = cfg->edges;
    for (size_t b = 0, count = cfg->count; b < count; b++) {
        Node *node = order[b];
        Id label = function->labels.items[b] = node->label;
        m->position[label] = node->block = b;
        cfg->blocks[b] = (Block){.label = label,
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

/* Gives the first of the successors in block order, or NO_BLOCK. */
static inline uint32_t link_successors(Block *blocks, uint32_t b, const Edge *edges, uint32_t count)
{
    Block *block = &blocks[b];
    uint32_t *succs = block->succs;
    uint32_t first = NO_BLOCK;
    for (const Edge *edge = edges; edge != edges + count; edge++) {
        uint32_t s = edge->node->block;
        Block *succ = &blocks[s];
        if (edge->node->seen == b + 2)
            continue;
        edge->node->seen = b + 2;
        *succs++ = s;
        succ->preds[succ->pred_count++] = b;
        succ->reachable |= block->reachable;
        first = s < first ? s : first;
    }
    block->succ_count = succs - block->succs;
    return first;
}

static void open_construct(const Module *m, Cfg *cfg, uint32_t b, const Edge *declared,
                           bool is_loop)
{
    Block *block = &cfg->blocks[b];
    block->merge = declared[is_loop].node->block;
    uint32_t outer_end = block->parent == NO_BLOCK ? cfg->count : cfg->blocks[block->parent].merge;
    if (block->merge <= b || block->merge >= outer_end || cfg->blocks[block->merge].is_merge)
        module_reject(m, merge_of(m, block->label),
                      "control flow constructs are not properly nested");
    if (block->depth >= MAX_NESTING)
        module_reject(m, merge_of(m, block->label),
                      "control flow nesting is past the limit of 1,023");
    cfg->blocks[block->merge].is_merge = true;
    cfg->depth =
        block->depth >= cfg->depth && block->merge > b + 1 ? block->depth + 1U : cfg->depth;
    if (!is_loop)
        return;
    block->loop = b;
    block->continue_target = declared[0].node->block;
    if (block->continue_target < b || block->continue_target >= block->merge)
        module_reject(m, merge_of(m, block->label), "a continue target lies outside its loop");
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

static void check_ways_back(const Module *m, const Cfg *cfg, uint32_t b)
{
    const Block *block = &cfg->blocks[b];
    for (uint32_t s = 0; s < block->succ_count; s++)
        if (block->succs[s] <= b && block->succs[s] != block->loop)
            refuse_back_edge(m, cfg, b, block->succs[s]);
}

__attribute__((noinline)) static void link_blocks(const Module *m, Cfg *cfg, Node *const *order,
                                                  const Edge *edges)
{
    Block *blocks = cfg->blocks;
    uint32_t open = NO_BLOCK;
    uint32_t reachable_count = 0;
    for (size_t b = 0, count = cfg->structured_count; b < count; b++) {
        Block *block = &blocks[b];
        if (block->is_merge) /* constructs nest, so it is the innermost that ends */
            open = blocks[open].parent;
        if (open != NO_BLOCK) {
            const Block *parent = &blocks[open];
            block->parent = open;
            block->loop = parent->loop;
            block->depth = parent->depth + 1;
            block->in_continue = parent->in_continue | (b >= parent->continue_target);
            check_way_in(m, cfg, block);
        }
        const Node *node = order[b];
        const Edge *targets = edges + node->first_edge;
        if (node->declared_count) {
            open_construct(m, cfg, b, targets + node->target_count, node->declared_count == 2);
            open = b;
        }
        if (link_successors(blocks, b, targets, node->target_count) <= b)
            check_ways_back(m, cfg, b);
        reachable_count += block->reachable;
    }
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++)
        link_successors(blocks, b, edges + order[b]->first_edge, order[b]->target_count);
    cfg->unreachable_count = cfg->count - reachable_count;
}

void cfg_build(Module *m, Function *function)
{
    ArenaMark mark = m->temp->top;
    Graph graph = gather_nodes(m, &function->labels);
    find_nodes(m, &function->labels, &graph);
    Cfg *cfg = reserve(m, function, graph.edge_count);
    Node **order = order_nodes(m, cfg, &graph);
    start_blocks(m, function, order);
    link_blocks(m, cfg, order, graph.edges);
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
