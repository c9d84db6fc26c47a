/*
 * loop-unroll: fully unrolls loops marked Unroll that have one exit and a known trip count.
 * Invalidates the CFG. Copies go in front, and the original stays as the last, partial trip, so
 * that whatever follows the loop can go on using its values. The scratch table maps ids to their
 * latest copies.
 */
#include "passes/control_flow.h"
#include "passes/fold/evaluate.h"

enum { MOST_TRIPS = 256, MOST_INSTRUCTIONS = 32768, DEEPEST_EXPRESSION = 5, EVALUATION_STEPS = 16 };

typedef struct Loop {
    Module *m;
    Function *function;
    const Cfg *cfg;
    uint32_t header;
    uint32_t end;  /* its merge block */
    uint32_t exit; /* the block that tests whether to leave */
    Id way_out;    /* where that goes if so */
    uint32_t latch;
    List phis;
    Id *entry_values;
    Id *back_values;
} Loop;

static Id label_of(const Loop *loop, uint32_t b)
{
    return loop->cfg->blocks[b].label;
}

/* Finds the one test that leaves the loop, either directly or as `if (...) break;`. */
static bool find_exit(Loop *loop)
{
    const Module *m = loop->m;
    const Block *blocks = loop->cfg->blocks;
    if (blocks[loop->end].pred_count != 1)
        return false;
    uint32_t last = blocks[loop->end].preds[0];
    uint32_t around = blocks[last].parent;
    bool breaks = around != NO_BLOCK && around > loop->header && blocks[last].pred_count == 1 &&
                  blocks[last].preds[0] == around && is_plain_exit(m, loop->cfg, around, last);
    loop->exit = breaks ? around : last;
    loop->way_out = label_of(loop, breaks ? last : loop->end);

    const Block *exit = &blocks[loop->exit];
    if (op_of(m, terminator_of(m, exit->label)) != SpvOpBranchConditional || exit->succ_count != 2)
        return false;
    if (loop->exit == loop->header)
        return true;
    if (exit->parent != loop->header || blocks[loop->header].succ_count != 1)
        return false;
    return breaks ? !is_loop_header(exit) && has_plain_exits(m, loop->cfg, around, exit->merge)
                  : exit->merge == NO_BLOCK;
}

/* Whether each trip runs straight through that test to the back edge. */
static bool has_simple_shape(Loop *loop)
{
    const Module *m = loop->m;
    const Block *blocks = loop->cfg->blocks;
    const Block *header = &blocks[loop->header];
    loop->latch = latch_of(loop->cfg, loop->header);
    if (header->pred_count != 2 || loop->latch == NO_BLOCK || !blocks[loop->latch].reachable ||
        !find_exit(loop))
        return false;
    if (loop->latch != loop->exit &&
        op_of(m, terminator_of(m, label_of(loop, loop->latch))) != SpvOpBranch)
        return false;
    const Block *target = &blocks[header->continue_target];
    return target == header ||
           (target->pred_count == 1 &&
            (target->preds[0] == loop->exit || target->preds[0] == loop->header ||
             is_plain_exit(m, loop->cfg, loop->header, target->preds[0])));
}

static void list_phis(Loop *loop)
{
    Module *m = loop->m;
    const Block *header = &loop->cfg->blocks[loop->header];
    FOR_PHIS (phi, m, header->label)
        list_push(m->temp, &loop->phis, phi);
    loop->entry_values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    loop->back_values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    for (uint32_t i = 0; i < loop->phis.count; i++) {
        Id phi = loop->phis.items[i];
        uint32_t back = operand(m, phi, 1) == label_of(loop, loop->latch) ? 0 : 2;
        loop->back_values[i] = operand(m, phi, back);
        loop->entry_values[i] = operand(m, phi, 2 - back);
    }
}

/* Gives the header's phis these values, all at once. */
static void bind_phis(const Loop *loop, const Id *values)
{
    for (uint32_t i = 0; i < loop->phis.count; i++)
        loop->m->scratch[loop->phis.items[i]] = values[i];
}

/* The constant that `id` is on the trip that the header's phis are bound to, or 0. */
static Id value_on_trip(const Loop *loop, Id id, int depth)
{
    Module *m = loop->m;
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpPhi && inst->owner == label_of(loop, loop->header))
        id = m->scratch[id];
    if (is_constant(m, id))
        return id;
    if (inst->op == SpvOpPhi || depth == DEEPEST_EXPRESSION || inst->count > 3 ||
        !can_evaluate(m, id))
        return 0;
    module_spend(m, EVALUATION_STEPS, "counting trips");
    uint32_t args[3];
    memcpy(args, inst->args, inst->count * sizeof *args);
    FOR_ID_ARGS (arg, inst) {
        Id value = resolve(m, *arg);
        if (value != m->glsl_import &&
            !(args[arg - inst->args] = value_on_trip(loop, value, depth + 1)))
            return 0;
    }
    return evaluate(m, inst->op, inst->type, (Args){args, inst->count});
}

/* How often the back edge is taken, found by running the test; more than MOST_TRIPS if unknown. */
static uint32_t count_trips(const Loop *loop)
{
    Module *m = loop->m;
    Id test = terminator_of(m, label_of(loop, loop->exit));
    Id *values = ARENA_ARRAY(m->temp, Id, loop->phis.count);
    bind_phis(loop, loop->entry_values);
    for (uint32_t trips = 0; trips <= MOST_TRIPS && growth_budget(m); trips++) {
        Id target = known_target(m, test, value_on_trip(loop, operand(m, test, 0), 0));
        if (!target)
            break;
        if (target == loop->way_out)
            return trips;
        module_spend(m, loop->phis.count, "counting trips");
        for (uint32_t i = 0; i < loop->phis.count; i++)
            values[i] = value_on_trip(loop, loop->back_values[i], 0);
        bind_phis(loop, values);
    }
    return MOST_TRIPS + 1;
}

typedef struct Size {
    uint64_t instructions; /* decorations included */
    uint64_t operands;
} Size;

/* What a copy adds. */
static Size loop_size(const Loop *loop)
{
    Size size = {0};
    for (uint32_t b = loop->header; b < loop->end; b++, size.instructions++) {
        FOR_RING (id, loop->m, label_of(loop, b)) {
            size.instructions++;
            size.operands += loop->m->insts[id].count;
            FOR_DECORATIONS (note, loop->m, id)
                size.instructions++;
        }
    }
    module_spend(loop->m, size.instructions, "nested loops");
    return size;
}

static Id latest_copy(const Module *m, Id id, Id first_copy, const List *labels)
{
    id = resolve(m, id);
    bool is_header_phi = op_of(m, id) == SpvOpPhi && m->insts[id].owner == labels->items[0];
    return is_header_phi || m->scratch[id] >= first_copy ? m->scratch[id] : id;
}

/* Copies one whole trip, and makes `branch` lead to it. Gives the copy of the back edge. */
static Id copy_trip(const Loop *loop, const List *labels, Id branch, Id *values)
{
    Module *m = loop->m;
    Id first_copy = m->count;
    bind_phis(loop, values);
    for (uint32_t i = 0; i < labels->count; i++) {
        Id label = m->scratch[labels->items[i]] = block_create(m, loop->function);
        FOR_RING (id, m, labels->items[i])
            if (i > 0 || op_of(m, id) != SpvOpPhi)
                ring_append(m, label, m->scratch[id] = inst_clone(m, id));
    }
    for (uint32_t i = 0; i < labels->count; i++)
        FOR_RING (id, m, m->scratch[labels->items[i]])
            FOR_ID_ARGS (arg, inst_at(m, id))
                *arg = latest_copy(m, *arg, first_copy, labels);
    for (uint32_t i = 0; i < loop->phis.count; i++)
        values[i] = latest_copy(m, loop->back_values[i], first_copy, labels);
    m->insts[branch].args[0] = m->scratch[labels->items[0]];
    return terminator_of(m, m->scratch[labels->items[loop->latch - loop->header]]);
}

static void unroll(const Loop *loop, uint32_t trips)
{
    Module *m = loop->m;
    /* Others name the header's label, so it stays behind as the way in. */
    Id way_in = label_of(loop, loop->header);
    inst_remove(m, merge_of(m, way_in));
    List labels = {0};
    list_push(m->temp, &labels, split_block(m, loop->function, m->insts[way_in].next));
    for (uint32_t b = loop->header + 1; b < loop->end; b++)
        list_push(m->temp, &labels, label_of(loop, b));

    Id exit = labels.items[loop->exit - loop->header];
    Id test = terminator_of(m, exit);
    replace_by_branch(m, exit, operand(m, test, operand(m, test, 1) == loop->way_out ? 2 : 1));
    Id branch = inst_emit(m, way_in, SpvOpBranch, 0, ARGS(way_in));
    for (uint32_t trip = 0; trip < trips; trip++)
        branch = copy_trip(loop, &labels, branch, loop->entry_values);

    m->insts[branch].args[0] = labels.items[0];
    replace_by_branch(m, exit, loop->way_out);
    for (uint32_t i = 0; i < loop->phis.count; i++)
        inst_replace(m, loop->phis.items[i], loop->entry_values[i]);
}

/* Mesa unrolls no loop that still holds another. It picks the instruction for a shuffle before it
 * unrolls, and does worse with a known lane. */
static bool is_left_to_the_driver(const Loop *loop)
{
    const Module *m = loop->m;
    for (uint32_t b = loop->header; b < loop->end; b++) {
        if (b > loop->header && is_loop_header(&loop->cfg->blocks[b]))
            return true;
        FOR_RING (id, m, label_of(loop, b))
            if (op_of(m, id) >= SpvOpGroupNonUniformElect &&
                op_of(m, id) <= SpvOpGroupNonUniformQuadSwap)
                return true;
    }
    return false;
}

static bool try_unroll(Job *job, Loop *loop)
{
    Module *m = loop->m;
    uint32_t control = m->insts[merge_of(m, label_of(loop, loop->header))].args[2];
    if (!(control & SpvLoopControlUnrollMask) || !has_simple_shape(loop))
        return false;
    list_phis(loop);
    uint32_t trips = count_trips(loop);
    if (trips > MOST_TRIPS)
        return false;
    Size size = loop_size(loop);
    uint64_t growth = trips * size.instructions;
    if (growth > MOST_INSTRUCTIONS || growth > growth_budget(m) || growth > job->unroll_budget ||
        (job->for_driver && is_left_to_the_driver(loop)))
        return false;
    job->unroll_budget -= growth;
    module_spend(m, trips * size.operands, "long instructions");
    unroll(loop, trips);
    return true;
}

void unroll_loops(Job *job, Function *function)
{
    Module *m = job->m;
    if (!cfg_of(m, function)->loop_count)
        return;
    remove_unreachable_blocks(m, function);
    const Cfg *cfg = cfg_of(m, function);
    /* Last first, so inner before outer. A loop around one that changed waits for the next run. */
    uint32_t changed = NO_BLOCK;
    for (uint32_t h = cfg->count; h-- > 0;) {
        const Block *block = &cfg->blocks[h];
        if (!is_loop_header(block) || !block->reachable || changed < block->merge)
            continue;
        Loop loop = {.m = m, .function = function, .cfg = cfg, .header = h, .end = block->merge};
        if (try_unroll(job, &loop))
            changed = h;
    }
    if (changed != NO_BLOCK) {
        settle_edges(m, function);
        localize_handles(m, function);
        job->changes |= CHANGE_UNROLLED;
    }
}
