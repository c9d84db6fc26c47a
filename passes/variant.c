#include "passes/variant.h"

#include "passes/call_graph.h"
#include "passes/control_flow.h"
#include "passes/pipeline.h"

typedef enum BlockState { LEFT_OUT, STUB, COPIED } BlockState;

/* The copy's label that a copied block goes to, if it branches on a global constant; else 0. */
static Id taken_target(const Module *m, const Block *block, Id label)
{
    /* A continue construct may not hold the stubs that stand in for dead arms. */
    if (block->succ_count < 2 || block->in_continue || block->is_continue_target)
        return 0;
    Id terminator = terminator_of(m, label);
    uint64_t value = 0;
    return constant_bits(m, operand(m, terminator, 0), &value)
               ? target_for_value(m, terminator, value)
               : 0;
}

static void raise_state(uint8_t *states, uint32_t block, BlockState state)
{
    if (block != NO_BLOCK && states[block] < state)
        states[block] = state;
}

/* Branches stay as they are, for eliminate-dead-branches to fold; their dead arms become stubs. */
static void reach_successors(const Copy *copy, const Cfg *cfg, const Block *block, Id taken,
                             uint8_t *states)
{
    for (uint32_t s = 0; s < block->succ_count; s++) {
        const Block *succ = &cfg->blocks[block->succs[s]];
        bool is_dead = taken && copy->ids[succ->label] != taken && !succ->is_merge &&
                       !succ->is_continue_target;
        raise_state(states, block->succs[s], is_dead ? STUB : COPIED);
    }
    raise_state(states, block->merge, STUB);
    raise_state(states, block->continue_target, STUB);
}

static void copy_block(Copy *copy, Id source_label, Id label, List *calls)
{
    const Module *source = copy->source;
    FOR_RING (id, source, source_label) {
        copy_instruction(copy, id, label);
        if (names_a_function(source, id))
            list_push(copy->m->arena, calls, id);
    }
}

/* Adds to `calls` the source's instructions that name a function and were copied. */
static void copy_live_blocks(Copy *copy, const Function *source, bool prunes, List *calls)
{
    Module *m = copy->m;
    ArenaMark mark = m->temp->top;
    const Cfg *cfg = source->cfg;
    uint8_t *states = ARENA_ZEROED(m->temp, uint8_t, cfg->count);
    states[0] = COPIED;
    Function *function = copy_function(copy, source);
    bool is_whole = true;
    for (uint32_t i = 0; i < cfg->count; i++) {
        const Block *block = &cfg->blocks[i];
        is_whole &= states[i] == COPIED;
        if (states[i] == LEFT_OUT)
            continue;
        Id label = copy_label(copy, function, block->label);
        if (states[i] == STUB) {
            inst_emit(m, label, SpvOpUnreachable, 0, NO_ARGS);
            continue;
        }
        copy_block(copy, block->label, label, calls);
        reach_successors(copy, cfg, block, prunes ? taken_target(m, block, label) : 0, states);
    }
    if (has_debug_info(m))
        copy_debug_events(copy, source);
    if (!is_whole)
        settle_edges(m, function);
    arena_release(m->temp, mark);
}

/* The source's functions that the variant needs, each listed once. */
typedef struct Wanted {
    const Copy *copy;
    bool *is_listed; /* indexed like the source's functions */
    List functions;
} Wanted;

static void want(Wanted *wanted, Id id)
{
    const Module *source = wanted->copy->source;
    if (op_of(source, id) == SpvOpFunction && !wanted->is_listed[source->position[id]]) {
        wanted->is_listed[source->position[id]] = true;
        list_push(wanted->copy->m->arena, &wanted->functions, id);
    }
}

static Wanted want_entry_points(const Copy *copy)
{
    const Module *source = copy->source;
    Wanted wanted = {copy, ARENA_ZEROED(copy->m->arena, bool, source->function_count), {0}};
    FOR_RING (entry, source, SECTION_ENTRIES)
        if (op_of(copy->m, copy->ids[entry]) == SpvOpEntryPoint)
            want(&wanted, source->insts[entry].args[1]);
    return wanted;
}

void variant_build(Copy *copy, bool prunes)
{
    const Module *source = copy->source;
    intern_globals(&(Job){.m = copy->m, .active = prunes ? PASS_SET(PASS_FOLD_SPEC_CONSTANTS) : 0});
    Wanted wanted = want_entry_points(copy);
    List calls = {0};
    for (uint32_t i = 0; i < wanted.functions.count; i++) {
        copy_live_blocks(copy, function_of(source, wanted.functions.items[i]), prunes, &calls);
        for (uint32_t c = 0; c < calls.count; c++)
            FOR_ID_ARGS (arg, inst_at(source, calls.items[c]))
                want(&wanted, *arg);
        calls.count = 0;
    }
    copy_finish(copy);
}

static const PreparedFunction *find_or_prepare(const Linker *linker, Preparer *preparer,
                                               Arena *arena, Id function)
{
    FunctionCache *cache = linker->cache;
    uint32_t index = preparer->source->position[function];
    const PreparedFunction *found = cache ? function_cache_find(cache, index) : NULL;
    if (found)
        return found;
    if (!preparer->ids)
        preparer->ids = ARENA_ZEROED(arena, Id, preparer->source->count);
    /* The one before has been copied by now. */
    arena_reset(linker->home);
    found = prepare_function(preparer, function, linker->home);
    if (cache)
        function_cache_offer(cache, index, found, linker->home);
    return found;
}

/* Finds the variant's id for each global and function that `part` will meet. */
static void import(Copy *copy, Copy *part, const List *imports)
{
    Module *m = copy->m;
    const Module *source = part->source;
    for (uint32_t i = 0; i < imports->count; i++) {
        Id id = imports->items[i];
        part->ids[id] = resolve(m, copy_id(copy, source->source_ids[id]));
    }
    FOR_RING (id, source, SECTION_GLOBALS) {
        const Inst *inst = inst_at(source, id);
        uint32_t *args = ARENA_ARRAY(m->temp, uint32_t, inst->count);
        memcpy(args, inst->args, inst->count * sizeof *args);
        FOR_ID_ARGS (arg, inst)
            args[arg - inst->args] = part->ids[*arg];
        part->ids[id] = intern(m, inst->op, part->ids[inst->type], (Args){args, inst->count});
    }
}

static void link_function(Copy *copy, const PreparedFunction *prepared, Wanted *wanted)
{
    Module *m = copy->m;
    const Module *source = &prepared->m;
    ArenaMark mark = m->temp->top;
    Copy part = {.m = m, .source = source, .ids = ARENA_ZEROED(m->temp, Id, source->count)};
    import(copy, &part, &prepared->imports);
    List calls = {0};
    copy_live_blocks(&part, source->functions, true, &calls);
    for (uint32_t c = 0; c < calls.count; c++)
        FOR_ID_ARGS (arg, inst_at(source, calls.items[c]))
            want(wanted, source->source_ids[*arg]);
    /* What is inlined loses its names and numbers anyway. */
    if (m->function_count == 1 ||
        (source->insts[source->functions->id].args[0] & SpvFunctionControlDontInlineMask))
        copy_adopt(copy, &part);
    arena_release(m->temp, mark);
}

void variant_link(Linker *linker, Copy *copy, Plan *plan)
{
    Module *m = copy->m;
    Plan part_plan = *plan;
    part_plan.skipped = ~pipeline_trace_step(plan, FUNCTION_PASSES);
    part_plan.strips_debug = false;
    part_plan.trace = NULL;
    if (FUNCTION_PASSES & part_plan.skipped)
        linker->cache = NULL;
    Preparer preparer = {copy->source, &part_plan, linker->draft, m->temp, NULL, linker->running};

    plan->done = PASS_SET(PASS_FOLD_SPEC_CONSTANTS) | PASS_SET(PASS_UNIFY_CONSTANTS);
    intern_globals(&(Job){.m = m, .active = plan->done & ~plan->skipped});
    Wanted wanted = want_entry_points(copy);
    PassSet done = PROMOTING;
    plan->unroll_budget = ARENA_ZEROED(m->arena, uint32_t, 1);
    for (uint32_t i = 0; i < wanted.functions.count; i++) {
        const PreparedFunction *prepared =
            find_or_prepare(linker, &preparer, m->arena, wanted.functions.items[i]);
        module_spend(m, prepared->work, "preparing functions");
        link_function(copy, prepared, &wanted);
        done &= prepared->done;
        *plan->unroll_budget += prepared->unroll_budget;
    }
    copy_finish(copy);
    plan->done |= done;
}
