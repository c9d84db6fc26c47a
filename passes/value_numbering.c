/*
 * local-redundancy-elimination and redundancy-elimination, which also looks in dominating blocks.
 * Operands are resolved before an instruction is looked up, so an id is its own
 * value number. An entry that is out of reach is overwritten, which stands in for clearing the
 * table at each block.
 */
#include "passes/walk.h"

enum { FIRST_SIZE = 256 };

static void grow(Module *m, ValueTable *table)
{
    ValueTable old = *table;
    uint32_t size = old.slots ? (old.mask + 1) * 4 : FIRST_SIZE;
    table->slots = ARENA_ZEROED(m->temp, ValueSlot, size);
    table->mask = size - 1;
    for (uint32_t i = 0; old.slots && i <= old.mask; i++) {
        if (!old.slots[i].id)
            continue;
        uint32_t index = old.slots[i].hash & table->mask;
        while (table->slots[index].id)
            index = (index + 1) & table->mask;
        table->slots[index] = old.slots[i];
    }
}

/* The operands in an order that does not depend on how a commutative instruction lists them. */
static Args canonical_args(const Inst *inst, uint32_t swapped[2])
{
    if (!(grammar_ops[inst->op].flags & OP_COMMUTATIVE) || inst->args[0] <= inst->args[1])
        return args_from(inst, 0);
    swapped[0] = inst->args[1];
    swapped[1] = inst->args[0];
    return (Args){swapped, 2};
}

static bool is_twin(const Module *m, Id id, Id other)
{
    const Inst *inst = inst_at(m, id);
    const Inst *candidate = inst_at(m, other);
    bool same = inst_matches(candidate, inst->op, inst->type, args_from(inst, 0));
    if (!same && (grammar_ops[inst->op].flags & OP_COMMUTATIVE))
        same = inst_matches(candidate, inst->op, inst->type, ARGS(inst->args[1], inst->args[0]));
    return same && decorations_equal(m, id, other);
}

/* Derivatives depend on their neighbours' control flow, and handles belong to their block. */
static bool is_tied_to_block(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpPhi || (info_of(m, id)->flags & OP_CONVERGENT) ||
           has_trait(m, type_of(m, id), TRAIT_HANDLE);
}

Id find_twin(Walk *w, Id id)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    if (grammar_ops[inst->op].kind == KIND_TEXTURE && (m->features & FEATURE_IMAGE_WRITES))
        return 0;
    ValueTable *table = &w->values;
    if (table->count * 2 >= table->mask)
        grow(m, table);

    uint32_t swapped[2];
    uint32_t hash = hash_instruction(inst->op, inst->type, canonical_args(inst, swapped));
    FOR_DECORATIONS (note, m, id)
        hash += hash_instruction(0, 0, args_from(inst_at(m, note), 1));
    ValueSlot *slot = &table->slots[hash & table->mask];
    while (slot->id && (slot->hash != hash || !is_twin(m, id, slot->id)))
        slot = &table->slots[(slot - table->slots + 1) & table->mask];
    if (slot->id &&
        is_available(w, slot->id, !(w->passes & PASS_REDUNDANCY) || is_tied_to_block(m, id)))
        return slot->id;
    table->count += !slot->id;
    *slot = (ValueSlot){hash, id};
    return 0;
}
