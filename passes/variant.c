#include "passes/variant.h"

#include "passes/call_graph.h"
#include "passes/control_flow.h"
#include "passes/wanted.h"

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
