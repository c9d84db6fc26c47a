#include "passes/variant.h"

#include "passes/control_flow.h"

typedef enum BlockState { LEFT_OUT, STUB, COPIED } BlockState;

typedef struct Builder {
    Copy *copy;
    bool prunes;
    bool *wanted; /* indexed like the source's functions */
    List work;
} Builder;

static void want_function(Builder *b, Id source_id)
{
    const Module *source = b->copy->source;
    uint32_t index = source->position[source_id];
    if (op_of(source, source_id) == SpvOpFunction && !b->wanted[index]) {
        b->wanted[index] = true;
        list_push(b->copy->m->arena, &b->work, index);
    }
}

/* The source's label that a branch on a global constant takes, or 0. */
static Id taken_target(const Builder *b, const Block *block)
{
    const Module *source = b->copy->source;
    Id terminator = terminator_of(source, block->label);
    /* A continue construct may not hold the stubs that stand in for dead arms. */
    if (!b->prunes || block->succ_count < 2 || block->in_continue || block->is_continue_target)
        return 0;
    Id selector = source->insts[terminator].args[0];
    uint64_t value = 0;
    if (!is_global(source, selector) ||
        !constant_bits(b->copy->m, resolve(b->copy->m, b->copy->ids[selector]), &value))
        return 0;
    return target_for_value(source, terminator, value);
}

static void raise_state(uint8_t *states, uint32_t block, BlockState state)
{
    if (block != NO_BLOCK && states[block] < state)
        states[block] = state;
}

/* Branches stay as they are, for eliminate-dead-branches to fold; their dead arms become stubs. */
static uint8_t *decide_states(const Builder *b, const Cfg *cfg)
{
    uint8_t *states = ARENA_ZEROED(b->copy->m->temp, uint8_t, cfg->count);
    states[0] = COPIED;
    for (uint32_t i = 0; i < cfg->count; i++) {
        if (states[i] != COPIED)
            continue;
        const Block *block = &cfg->blocks[i];
        Id taken = taken_target(b, block);
        for (uint32_t s = 0; s < block->succ_count; s++) {
            const Block *succ = &cfg->blocks[block->succs[s]];
            bool is_dead =
                taken && succ->label != taken && !succ->is_merge && !succ->is_continue_target;
            raise_state(states, block->succs[s], is_dead ? STUB : COPIED);
        }
        raise_state(states, block->merge, STUB);
        raise_state(states, block->continue_target, STUB);
    }
    return states;
}

static void copy_block(Builder *b, Id source_label, Id label)
{
    const Module *source = b->copy->source;
    FOR_RING (id, source, source_label) {
        copy_instruction(b->copy, id, label);
        if (op_of(source, id) == SpvOpFunctionCall ||
            (info_of(source, id)->flags & OP_TAKES_FUNCTION))
            FOR_ID_ARGS (arg, inst_at(source, id))
                want_function(b, *arg);
    }
}

static void copy_live_blocks(Builder *b, const Function *source)
{
    Module *m = b->copy->m;
    ArenaMark mark = m->temp->top;
    const Cfg *cfg = source->cfg;
    const uint8_t *states = decide_states(b, cfg);
    Function *function = copy_function(b->copy, source);
    bool is_whole = true;
    for (uint32_t i = 0; i < cfg->count; i++) {
        is_whole &= states[i] == COPIED;
        if (states[i] == LEFT_OUT)
            continue;
        Id label = copy_label(b->copy, function, cfg->blocks[i].label);
        if (states[i] == COPIED)
            copy_block(b, cfg->blocks[i].label, label);
        else
            inst_emit(m, label, SpvOpUnreachable, 0, NO_ARGS);
    }
    if (!is_whole)
        settle_edges(m, function);
    arena_release(m->temp, mark);
}

void variant_build(Copy *copy, bool prunes)
{
    Module *m = copy->m;
    const Module *source = copy->source;
    intern_globals(&(Job){.m = m, .active = prunes ? PASS_SET(PASS_FOLD_SPEC_CONSTANTS) : 0});

    Builder b = {copy, prunes, ARENA_ZEROED(m->arena, bool, source->function_count), {0}};
    FOR_RING (entry, source, SECTION_ENTRIES)
        if (op_of(m, copy->ids[entry]) == SpvOpEntryPoint)
            want_function(&b, source->insts[entry].args[1]);
    for (uint32_t i = 0; i < b.work.count; i++)
        copy_live_blocks(&b, &source->functions[b.work.items[i]]);
    copy_finish(copy);
}
