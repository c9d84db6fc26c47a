/*
 * loop-unroll: fully unrolls loops with a known trip count that are marked Unroll, or whose body
 * runs at most once. Invalidates the CFG. Copies go in front, and the original stays as the last,
 * partial trip, so that whatever follows the loop can go on using its values. The scratch table
 * maps ids to their latest copies.
 *
 * A `continue` becomes a break from a one-way switch around its trip. For a `break`, all trips stay
 * in a loop that never repeats. dissolve-constructs makes an `if` of either where it can.
 */
#include "passes/counted_loop.h"
#include "passes/fold/evaluate.h"

enum {
    MOST_TRIPS = 256,
    FEW_TRIPS = 4, /* are counted sooner than the loop is measured */
    MOST_INSTRUCTIONS = 32768,
    MOST_LEVELS = 16,
    MOST_ADDED_WITH_CONTROL_FLOW = 48,
    LONGEST_TEST = 4, /* lasting instructions that may come out twice from a loop of one trip */
};

/* One pass over the loops of a function. */
typedef struct Round {
    Job *job;
    Id first_new;
    const uint32_t *last_uses; /* found when first needed */
} Round;

typedef struct Unrolling {
    const Loop *loop;
    List labels;   /* of a trip, in the loop's order, and last its switch if it has one */
    Id start;      /* of a trip */
    Id first_copy; /* of the latest trip */
    Id branch;     /* that leads to the next trip */
    List results;  /* the merge block's phis, if the loop has breaks */
    List *added;   /* for each of those, the args that it gains */
} Unrolling;

typedef struct Size {
    uint64_t instructions; /* decorations included */
    uint64_t operands;
    uint64_t lasting; /* instructions that are likely to be left once the copies are folded */
} Size;

static bool is_lasting(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpBranch || inst->op == SpvOpPhi || inst->op == SpvOpLoopMerge)
        return false;
    return info_of(m, id)->kind != KIND_PURE || !operands_are_constant(m, inst);
}

/* What a copy of the blocks from the header up to `end` adds. Stops once past `most_lasting`. */
static Size size_up_to(const Loop *loop, uint32_t end, uint32_t most_lasting)
{
    Size size = {0};
    for (uint32_t b = loop->header; b < end && size.lasting <= most_lasting; b++) {
        size.instructions++;
        FOR_RING (id, loop->m, label_of(loop, b)) {
            size.instructions++;
            size.operands += loop->m->insts[id].count;
            resolve_args(loop->m, inst_at(loop->m, id));
            size.lasting += is_lasting(loop->m, id);
            FOR_DECORATIONS (note, loop->m, id)
                size.instructions++;
        }
    }
    module_spend(loop->m, size.instructions, "nested loops");
    return size;
}

static Id latest_copy(const Unrolling *u, Id id)
{
    const Module *m = u->loop->m;
    id = resolve(m, id);
    bool is_header_phi = op_of(m, id) == SpvOpPhi && m->insts[id].owner == u->labels.items[0];
    return is_header_phi || m->scratch[id] >= u->first_copy ? m->scratch[id] : id;
}

static bool find_copied_value(const void *context, Id id, DebugValue *value)
{
    const Unrolling *u = context;
    value->id = latest_copy(u, id);
    return is_global(u->loop->m, id) || is_present(u->loop->m, id);
}

static void copy_debug_events_of_trip(const Unrolling *u)
{
    Module *m = u->loop->m;
    DebugMap map = {m, m, find_copied_value, u};
    for (uint32_t i = 0; i < u->labels.count; i++) {
        Id label = u->labels.items[i];
        Id copy = m->scratch[label];
        m->sites[copy].at = m->sites[label].at;
        debug_events_append(m, copy, debug_map_events(&map, m->sites[label].events));
        FOR_RING (id, m, label) {
            copy = op_of(m, id) == SpvOpPhi ? copy : m->scratch[id];
            debug_events_append(m, copy, debug_map_events(&map, m->sites[id].events));
        }
    }
}

static bool find_value_past_loop(const void *context, Id id, DebugValue *value)
{
    const Loop *loop = context;
    const Module *m = loop->m;
    value->id = id;
    if (is_global(m, id) || !is_present(m, id))
        return is_global(m, id);
    uint32_t b = block_of(m, id);
    return !is_in_block(m, id) || b < loop->header || b >= loop->end;
}

/* After the loop its ids will be those of the last trip, which a break may never get to. */
static void forget_values_past_breaks(const Loop *loop)
{
    Module *m = loop->m;
    DebugMap map = {m, m, find_value_past_loop, loop};
    const List *labels = &loop->function->labels;
    for (uint32_t b = loop->end; b < labels->count; b++)
        debug_map_block(&map, labels->items[b]);
}

static void copy_blocks(Unrolling *u)
{
    Module *m = u->loop->m;
    u->first_copy = m->count;
    for (uint32_t i = 0; i < u->labels.count; i++) {
        Id label = m->scratch[u->labels.items[i]] = block_create(m, u->loop->function);
        FOR_RING (id, m, u->labels.items[i])
            if (i > 0 || op_of(m, id) != SpvOpPhi)
                ring_append(m, label, m->scratch[id] = inst_clone(m, id));
    }
    for (uint32_t i = 0; i < u->labels.count; i++)
        FOR_RING (id, m, m->scratch[u->labels.items[i]])
            FOR_ID_ARGS (arg, inst_at(m, id))
                *arg = latest_copy(u, *arg);
    if (has_debug_info(m))
        copy_debug_events_of_trip(u);
}

/* Copies one whole trip, and moves the loop's entry values on to the next. */
static void copy_trip(Unrolling *u)
{
    const Loop *loop = u->loop;
    Module *m = loop->m;
    bind_phis(loop, loop->entry_values);
    copy_blocks(u);
    for (uint32_t i = 0; i < loop->phis.count; i++) {
        /* A constant at once, since the trips of an inner loop may depend on it. */
        Id known = value_on_trip(loop, loop->back_values[i]);
        loop->entry_values[i] = known ? known : latest_copy(u, loop->back_values[i]);
    }
    for (uint32_t i = 0; i < u->results.count; i++) {
        const Inst *phi = inst_at(m, u->results.items[i]);
        module_spend(m, 2 * (uint64_t)phi->count, "loops with breaks");
        for (uint32_t a = 0; a < phi->count; a++)
            list_push(m->temp, &u->added[i], latest_copy(u, phi->args[a]));
    }
    m->insts[u->branch].args[0] = m->scratch[u->start];
    u->branch = terminator_of(m, m->scratch[u->labels.items[loop->latch - loop->header]]);
}

static void add_switch_for_continues(Unrolling *u)
{
    const Loop *loop = u->loop;
    Module *m = loop->m;
    Id merge = label_of(loop, loop->cfg->blocks[loop->header].continue_target);
    u->start = block_create(m, loop->function);
    end_in_one_way_switch(m, u->start, u->labels.items[0], merge);
    list_push(m->temp, &u->labels, u->start);
}

static void add_loop_for_breaks(Unrolling *u, Id way_in)
{
    const Loop *loop = u->loop;
    Module *m = loop->m;
    Id end = label_of(loop, loop->end);
    Id unreached = block_create(m, loop->function);
    inst_emit(m, unreached, SpvOpBranch, 0, ARGS(way_in));
    inst_emit(m, way_in, SpvOpLoopMerge, 0, ARGS(end, unreached, SpvLoopControlMaskNone));
    FOR_PHIS (phi, m, end)
        list_push(m->temp, &u->results, phi);
    u->added = ARENA_ZEROED(m->temp, List, u->results.count);
}

static void unroll(const Loop *loop)
{
    Module *m = loop->m;
    /* Others name the header's label, so it stays behind as the way in. */
    Id way_in = label_of(loop, loop->header);
    inst_remove(m, merge_of(m, way_in));
    Unrolling u = {.loop = loop, .start = split_block(m, loop->function, m->insts[way_in].next)};
    list_push(m->temp, &u.labels, u.start);
    for (uint32_t b = loop->header + 1; b < loop->end; b++)
        list_push(m->temp, &u.labels, label_of(loop, b));
    if (loop->has_continues)
        add_switch_for_continues(&u);
    if (loop->has_breaks)
        add_loop_for_breaks(&u, way_in);

    Id exit = u.labels.items[loop->exit - loop->header];
    Id test = terminator_of(m, exit);
    replace_by_branch(m, exit, operand(m, test, operand(m, test, 1) == loop->way_out ? 2 : 1));
    u.branch = inst_emit(m, way_in, SpvOpBranch, 0, ARGS(way_in));
    for (uint32_t trip = 0; trip < loop->trips; trip++)
        copy_trip(&u);

    m->insts[u.branch].args[0] = tests_before_continuing(loop) ? u.labels.items[0] : u.start;
    replace_by_branch(m, exit, loop->way_out);
    for (uint32_t i = 0; i < u.results.count; i++) {
        Args old = args_from(inst_at(m, u.results.items[i]), 0);
        inst_rewrite(m, u.results.items[i], SpvOpPhi,
                     args_join(m, old, (Args){u.added[i].items, u.added[i].count}));
    }
    for (uint32_t i = 0; i < loop->phis.count; i++)
        inst_replace(m, loop->phis.items[i], loop->entry_values[i]);
}

static bool holds_a_loop(const Loop *loop)
{
    const Cfg *cfg = loop->cfg;
    for (uint32_t b = loop->header + 1; b < loop->end; b++)
        if (is_loop_header(&cfg->blocks[b]) && latch_of(cfg, b) != NO_BLOCK &&
            cfg->blocks[latch_of(cfg, b)].reachable)
            return true;
    return false;
}

/* Mesa unrolls no loop that still holds another. It picks the instruction for a shuffle before it
 * unrolls, and does worse with a known lane. It makes a loop of each switch. */
static bool is_left_to_the_driver(const Loop *loop)
{
    const Module *m = loop->m;
    if (loop->has_breaks || loop->has_continues)
        return true;
    if (!loop->trips)
        return false;
    if (holds_a_loop(loop))
        return true;
    for (uint32_t b = loop->header; b < loop->end; b++) {
        FOR_RING (id, m, label_of(loop, b))
            if (op_of(m, id) >= SpvOpGroupNonUniformElect &&
                op_of(m, id) <= SpvOpGroupNonUniformQuadSwap)
                return true;
    }
    return false;
}

/* Whether the constructs that stand in for the loop would keep the rules of structure. */
static bool can_keep_jumps(const Loop *loop)
{
    const Block *blocks = loop->cfg->blocks;
    const Block *end = &blocks[loop->end];
    uint32_t target = blocks[loop->header].continue_target;
    if (loop->has_breaks && (is_loop_header(end) || end->is_continue_target))
        return false;
    return !loop->has_continues ||
           (loop->cfg->depth + 1 < MAX_NESTING && !blocks[target].is_merge &&
            !is_loop_header(&blocks[target]) &&
            !is_reached_from_switch(loop->m, loop->cfg, loop->header, target));
}

/* Whether no code comes out twice, apart from a test that then folds. */
static bool runs_at_most_once(const Loop *loop)
{
    return loop->trips == 0 ||
           (loop->trips == 1 &&
            size_up_to(loop, loop->exit + 1, LONGEST_TEST).lasting <= LONGEST_TEST);
}

/* As many as the loop's own blocks, counter and test take. */
enum { MOST_ADDED_FOR_SIZE = 10 };

/* The lasting instructions that a build may gain. Copies of control flow hardly fold, so they would
 * only make the module larger; the mark still tells the driver. */
static uint32_t most_added(const Job *job, const Loop *loop)
{
    if (!job->in_default_pipeline || job->for_driver)
        return MOST_INSTRUCTIONS;
    if (job->for_size)
        return MOST_ADDED_FOR_SIZE;
    bool copies_control_flow = loop->has_breaks || loop->has_continues || holds_a_loop(loop);
    return copies_control_flow ? MOST_ADDED_WITH_CONTROL_FLOW : MOST_INSTRUCTIONS;
}

/* Counting is slow, so it stops where the copies could not be afforded anyway. */
static uint32_t most_trips(const Job *job, const Loop *loop)
{
    uint32_t added = most_added(job, loop);
    added = added < job->unroll_budget ? added : job->unroll_budget;
    uint64_t lasting = size_up_to(loop, loop->end, added).lasting;
    return lasting && added / lasting < MOST_TRIPS ? 1 + added / lasting : MOST_TRIPS;
}

/* The OpLoopMerge of a loop without a mark is settled once that is known to repeat. */
static bool has_few_trips(const Job *job, Loop *loop)
{
    Module *m = loop->m;
    Id merge = merge_of(m, label_of(loop, loop->header));
    if (m->settled[merge] || !find_counted_test(loop))
        return false;
    bool is_marked = m->insts[merge].args[2] & SpvLoopControlUnrollMask;
    if (count_trips(loop, 1))
        return is_marked || runs_at_most_once(loop);
    if (is_marked)
        return count_trips(loop, FEW_TRIPS) ||
               (loop->next_target && count_trips(loop, most_trips(job, loop)));
    m->settled[merge] = loop->next_target && loop->trips && !loop->has_breaks;
    return false;
}

static bool try_unroll(Round *round, Loop *loop)
{
    Job *job = round->job;
    Module *m = loop->m;
    if (!has_few_trips(job, loop) || (job->for_driver && is_left_to_the_driver(loop)))
        return false;
    uint32_t repeats = loop->trips ? loop->trips - 1 : 0;
    uint32_t most_lasting = repeats ? most_added(job, loop) / repeats : UINT32_MAX;
    Size size = size_up_to(loop, loop->end, most_lasting);
    uint64_t growth = loop->trips * size.instructions;
    /* A driver has to read what a build would fold away. */
    uint64_t cost = job->for_driver ? growth : repeats * size.lasting;
    if (size.lasting > most_lasting || growth > MOST_INSTRUCTIONS || growth > growth_budget(m) ||
        cost > job->unroll_budget || !can_keep_jumps(loop))
        return false;
    if (loop->has_breaks && loop->trips) {
        if (!round->last_uses)
            round->last_uses = find_last_uses(m, loop->function, round->first_new);
        if (!pass_results_through_phis(loop, round->last_uses))
            return false;
        if (has_debug_info(m))
            forget_values_past_breaks(loop);
    }
    job->unroll_budget -= cost;
    module_spend(m, loop->trips * size.operands, "long instructions");
    unroll(loop);
    return true;
}

/* Last first, so inner before outer. Gives whether that may have left work: a loop around one that
 * changed has to wait for the new graph, and so do the copies of a loop inside it. */
static bool unroll_one_level(Job *job, Function *function)
{
    Module *m = job->m;
    const Cfg *cfg = cfg_of(m, function);
    Round round = {.job = job, .first_new = m->count};
    uint32_t changed = NO_BLOCK, later = NO_BLOCK;
    bool is_nested = false;
    for (uint32_t h = cfg->count; h-- > 0;) {
        const Block *block = &cfg->blocks[h];
        if (!is_loop_header(block) || !block->reachable)
            continue;
        Loop loop = {.m = m, .function = function, .cfg = cfg, .header = h, .end = block->merge};
        if (changed >= block->merge && try_unroll(&round, &loop))
            changed = h;
        is_nested |= changed < block->merge && later < block->merge;
        later = h;
    }
    if (changed == NO_BLOCK)
        return false;
    settle_edges(m, function);
    job->changes |= CHANGE_UNROLLED;
    return is_nested;
}

void unroll_loops(Job *job, Function *function)
{
    if (!cfg_of(job->m, function)->loop_count)
        return;
    remove_unreachable_blocks(job->m, function);
    /* A driver's list of steps says how many levels it wants. */
    int levels = job->for_driver ? 1 : MOST_LEVELS;
    while (levels-- && unroll_one_level(job, function))
        ;
}
