/*
 * The rules of structured control flow. Building the CFG has shown that constructs nest as ranges
 * of blocks. What is left is where each edge may lead, which those ranges tell in constant time.
 */
#include "validate/structure/structure.h"

/* What the rules know of a block beyond the CFG. */
typedef struct Place {
    uint32_t breakable;     /* the innermost loop or switch around it, which may be itself */
    uint32_t case_start;    /* directly in a switch: the first block of its case */
    uint32_t falls_to;      /* for such a first block: the case that it falls through to */
    uint32_t first_chooser; /* of the conditional branches and switches that lead here */
    uint32_t last_chooser;
    bool is_chosen;
    bool is_stray_merge; /* of a header that no construct reaches */
    uint32_t back_edges;
    uint32_t preds_left;
    bool is_fallen_into;
} Place;

typedef struct Flow {
    const Structure *s;
    const Cfg *cfg;
    const Block *blocks;
    Place *places;
} Flow;

static Id terminator(const Flow *f, uint32_t b)
{
    return terminator_of(f->s->m, f->blocks[b].label);
}

static bool is_switch(const Flow *f, uint32_t b)
{
    return op_of(f->s->m, terminator(f, b)) == SpvOpSwitch;
}

static void require_edge(const Flow *f, uint32_t from, uint32_t to, bool holds, const char *fault)
{
    REQUIRE(f->s->v, terminator(f, from), holds, "the branch to %%%u %s",
            source_id(f->s->v, f->blocks[to].label), fault);
}

static void check_back_edge(const Flow *f, uint32_t b, uint32_t header)
{
    const Block *block = &f->blocks[b];
    const Block *loop = &f->blocks[header];
    bool is_direct = b == header || (block->parent == header && block->merge == NO_BLOCK);
    require_edge(f, b, header,
                 is_direct && b >= loop->continue_target &&
                     (b == header || loop->continue_target != header),
                 "is a back edge, which must end its loop's continue construct");
    require_edge(f, b, header, f->places[header].back_edges++ == 0, "is a second back edge");
    for (uint32_t i = 0; i < block->succ_count; i++)
        require_edge(f, b, block->succs[i],
                     block->succs[i] == header || block->succs[i] == loop->merge,
                     "shares a block with a back edge, and so must leave the loop");
}

static void follow_case(const Flow *f, uint32_t b, uint32_t to)
{
    uint32_t own = f->places[b].case_start;
    Place *target = &f->places[to];
    if (target->case_start != to) {
        require_edge(f, b, to, !target->case_start || target->case_start == own,
                     "leads into the middle of another case");
        target->case_start = own;
    } else if (f->places[own].falls_to != to) {
        require_edge(f, b, to, !f->places[own].falls_to, "falls through to a second case");
        require_edge(f, b, to, !target->is_fallen_into, "is the second to fall through to it");
        f->places[own].falls_to = to;
        target->is_fallen_into = true;
    }
}

static void check_inner_edge(const Flow *f, uint32_t b, uint32_t to, uint32_t header)
{
    const Block *construct = &f->blocks[header];
    require_edge(f, b, to, !f->blocks[to].is_merge, "reaches a merge block past its header");
    if (is_loop_header(construct))
        require_edge(f, b, to, b >= construct->continue_target || to <= construct->continue_target,
                     "leads into the middle of a continue construct");
    else if (is_switch(f, header) && b == header)
        f->places[to].case_start = to;
    else if (is_switch(f, header))
        follow_case(f, b, to);
}

static bool branches_to(const Block *block, uint32_t to)
{
    return block->succ_count <= 2 &&
           (block->succs[0] == to || block->succs[block->succ_count - 1] == to);
}

static bool is_structured_exit(const Flow *f, uint32_t b, uint32_t to, uint32_t header)
{
    uint32_t l = f->blocks[b].loop;
    if (l != NO_BLOCK && to == f->blocks[l].merge && b >= f->blocks[l].continue_target)
        return branches_to(&f->blocks[b], l);
    if (header == NO_BLOCK || to == f->blocks[header].merge)
        return header != NO_BLOCK;
    if (is_switch(f, b))
        return false;
    uint32_t breakable = f->places[b].breakable;
    return (breakable != NO_BLOCK && to == f->blocks[breakable].merge) ||
           (l != NO_BLOCK && (to == f->blocks[l].merge || to == f->blocks[l].continue_target));
}

static void note_choice(Place *place, uint32_t chooser)
{
    if (!place->is_chosen)
        place->first_chooser = chooser;
    place->is_chosen = true;
    place->last_chooser = chooser;
}

static void check_edges(const Flow *f, uint32_t b)
{
    const Block *block = &f->blocks[b];
    uint32_t header = block->merge != NO_BLOCK ? b : block->parent;
    REQUIRE(f->s->v, terminator(f, b), block->succ_count || !block->in_continue,
            "a continue construct must end in its loop's back edge");
    for (uint32_t i = 0; i < block->succ_count; i++) {
        uint32_t to = block->succs[i];
        if (op_of(f->s->m, terminator(f, b)) != SpvOpBranch)
            note_choice(&f->places[to], b);
        if (to <= b)
            check_back_edge(f, b, to);
        else if (f->blocks[to].parent != header)
            require_edge(f, b, to, is_structured_exit(f, b, to, header),
                         "neither stays in its construct nor is a break or a continue");
        else if (header != NO_BLOCK)
            check_inner_edge(f, b, to, header);
        else
            require_edge(f, b, to, !f->blocks[to].is_merge,
                         "reaches a merge block past its header");
    }
}

static void enter_block(const Flow *f, uint32_t b)
{
    const Block *block = &f->blocks[b];
    Place *place = &f->places[b];
    bool is_header = block->merge != NO_BLOCK;
    REQUIRE(f->s->v, terminator(f, b), is_header || !is_switch(f, b),
            "an OpSelectionMerge must come before it");
    if (is_loop_header(block) || is_switch(f, b))
        place->breakable = b;
    else
        place->breakable =
            block->parent == NO_BLOCK ? NO_BLOCK : f->places[block->parent].breakable;
    if (!is_header || block->parent == NO_BLOCK)
        return;
    Id merge = merge_of(f->s->m, block->label);
    uint32_t continuing = f->blocks[block->parent].continue_target;
    REQUIRE(f->s->v, merge, b >= continuing || block->merge < continuing,
            "the merge block must not be part of the continue construct");
    REQUIRE(f->s->v, merge, f->places[block->merge].case_start != block->merge,
            "the merge block must not start a case");
    f->places[block->merge].case_start = place->case_start;
}

/* A case must come just before the one it falls through to. The default may stand in between. */
static void check_case_order(const Flow *f, uint32_t b)
{
    const Module *m = f->s->m;
    Targets targets = targets_of(inst_at(m, terminator(f, b)));
    uint32_t default_case = m->position[targets.labels[0]];
    bool default_is_listed = false;
    for (uint32_t i = 1; i < targets.count; i++)
        default_is_listed |= targets.labels[i] == targets.labels[0];
    for (uint32_t i = 1; i < targets.count; i++) {
        uint32_t start = m->position[targets.labels[i]];
        uint32_t next = i + 1 < targets.count ? m->position[targets.labels[i + 1]] : 0;
        uint32_t to = start == f->blocks[b].merge ? 0 : f->places[start].falls_to;
        if (to == default_case && !default_is_listed)
            to = f->places[default_case].falls_to;
        require_edge(f, b, start, !to || next == to || next == start,
                     "must be listed just before the case that it falls through to");
    }
}

/* spirv-val also lets a branch go where another choice leads that may come before it. */
static bool is_declared_target(const Flow *f, uint32_t b, uint32_t to)
{
    const Place *place = &f->places[to];
    return f->blocks[to].is_merge || f->blocks[to].is_continue_target ||
           place->first_chooser != b ||
           (place->last_chooser != b && !dominates(f->cfg, b, place->last_chooser));
}

/* What can only be told once every edge has been seen. */
static void check_whole_construct(const Flow *f, uint32_t b)
{
    const Block *block = &f->blocks[b];
    if (is_loop_header(block))
        REQUIRE(f->s->v, merge_of(f->s->m, block->label), f->places[b].back_edges,
                "the loop has no back edge");
    if (is_switch(f, b))
        check_case_order(f, b);
    else if (block->succ_count == 2 && (block->merge == NO_BLOCK || is_loop_header(block)))
        REQUIRE(f->s->v, terminator(f, b),
                is_declared_target(f, b, block->succs[0]) ||
                    is_declared_target(f, b, block->succs[1]),
                "it needs an OpSelectionMerge, since it is neither a break nor a continue");
}

/* Few rules hold for a block that no construct reaches. */
static void check_stray(const Flow *f, uint32_t b)
{
    const Module *m = f->s->m;
    const Block *block = &f->blocks[b];
    Id merge = merge_of(m, block->label);
    if (!merge)
        return;
    uint32_t end = m->position[arg_of(f->s, merge, 0)];
    REQUIRE(f->s->v, merge, !f->blocks[end].is_merge && !f->places[end].is_stray_merge,
            "another header has the same merge block");
    f->places[end].is_stray_merge = true;
}

/* Strays are taken away once nothing leads to them, loop headers first. A cycle stays behind. */
static void check_stray_cycles(const Flow *f)
{
    const Cfg *cfg = f->cfg;
    Module *m = f->s->m;
    List ready = {0};
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++) {
        bool is_loop = op_of(m, merge_of(m, f->blocks[b].label)) == SpvOpLoopMerge;
        f->places[b].preds_left = is_loop ? 0 : f->blocks[b].pred_count;
        if (!f->places[b].preds_left)
            list_push(m->temp, &ready, b);
    }
    while (ready.count) {
        const Block *block = &f->blocks[list_pop(&ready)];
        for (uint32_t i = 0; i < block->succ_count; i++) {
            Place *place = &f->places[block->succs[i]];
            if (place->preds_left && --place->preds_left == 0)
                list_push(m->temp, &ready, block->succs[i]);
        }
    }
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++)
        REQUIRE(f->s->v, f->blocks[b].label, !f->places[b].preds_left,
                "it is in or after a cycle that has no loop header");
}

void check_control_flow(const Structure *s, const Cfg *cfg)
{
    Flow f = {s, cfg, cfg->blocks, ARENA_ZEROED(s->m->temp, Place, cfg->count)};
    for (uint32_t b = 0; b < cfg->structured_count; b++) {
        const Block *block = &cfg->blocks[b];
        if (block->idom != NO_BLOCK)
            REQUIRE(s->v, block->label, cfg->blocks[block->idom].label < block->label,
                    "the block comes before its dominator %%%u",
                    source_id(s->v, cfg->blocks[block->idom].label));
        enter_block(&f, b);
        check_edges(&f, b);
    }
    for (uint32_t b = 0; b < cfg->structured_count; b++)
        check_whole_construct(&f, b);
    for (uint32_t b = cfg->structured_count; b < cfg->count; b++)
        check_stray(&f, b);
    check_stray_cycles(&f);
}

static bool is_switched_to(const Structure *s, const Cfg *cfg, const Block *block)
{
    for (uint32_t i = 0; i < block->pred_count; i++)
        if (op_of(s->m, terminator_of(s->m, cfg->blocks[block->preds[i]].label)) == SpvOpSwitch)
            return true;
    return false;
}

void check_reconvergence(const Structure *s, const Cfg *cfg)
{
    module_spend(s->m, cfg->edge_capacity, "entry points");
    for (const Block *block = cfg->blocks; block < cfg->blocks + cfg->structured_count; block++) {
        Id last = terminator_of(s->m, block->label);
        REQUIRE(s->v, last, op_of(s->m, last) != SpvOpBranchConditional || block->succ_count == 2,
                "the two targets must differ under MaximallyReconvergesKHR");
        REQUIRE(s->v, block->label,
                block->pred_count < 2 || block->is_merge || block->is_continue_target ||
                    is_loop_header(block) || is_switched_to(s, cfg, block),
                "under MaximallyReconvergesKHR, paths may only meet where a construct says so");
    }
}
