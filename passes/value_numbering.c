/*
 * local-redundancy-elimination, and redundancy-elimination, which also looks in dominating blocks.
 *
 * Operands are resolved before an instruction is looked up, so an id is its own value number. Twins
 * share their newest operand, and most values have few users; so an instruction is filed under that
 * operand, which is still in the processor's cache, and only goes to the hash table if the operand
 * has many users. An entry that is out of reach is overwritten, which stands in for starting afresh
 * in each block.
 */
#include "passes/walk.h"

enum { FIRST_SIZE = 128, MOST_FILED = 3, TWIN_STEPS = 32 };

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

static uint32_t hash_value(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    bool swapped = (grammar_ops[inst->op].flags & OP_COMMUTATIVE) && inst->args[0] > inst->args[1];
    uint32_t hash = hash_instruction(
        inst->op, inst->type, swapped ? ARGS(inst->args[1], inst->args[0]) : args_from(inst, 0));
    FOR_DECORATIONS (note, m, id)
        hash += hash_instruction(0, 0, args_from(inst_at(m, note), 1));
    return hash;
}

static inline bool is_twin(const Module *m, Id id, Id other)
{
    const Inst *inst = inst_at(m, id);
    const Inst *candidate = inst_at(m, other);
    if (inst->op != candidate->op)
        return false;
    bool same = inst_matches(candidate, inst->op, inst->type, args_from(inst, 0));
    if (!same && (grammar_ops[inst->op].flags & OP_COMMUTATIVE))
        same = inst_matches(candidate, inst->op, inst->type, ARGS(inst->args[1], inst->args[0]));
    return same && decorations_equal(m, id, other);
}

/* Derivatives depend on their neighbours' control flow, and handles belong to their block. */
static bool can_reuse(const Walk *w, Id id, Id twin)
{
    const Module *m = w->m;
    bool same_block_only = !walk_runs(w, PASS_REDUNDANCY) || op_of(m, id) == SpvOpPhi ||
                           (info_of(m, id)->flags & OP_CONVERGENT) ||
                           has_trait(m, type_of(m, id), TRAIT_HANDLE);
    return is_available(w, twin, same_block_only);
}

static Id find_in_hash_table(Walk *w, Id id)
{
    ValueTable *table = &w->values;
    if (table->count * 2 >= table->mask)
        grow(w->m, table);
    uint32_t hash = hash_value(w->m, id);
    ValueSlot *slot = &table->slots[hash & table->mask];
    while (slot->id && (slot->hash != hash || !is_twin(w->m, id, slot->id))) {
        uint32_t compared = slot->hash == hash ? TWIN_STEPS + w->m->insts[id].count : 1;
        module_spend(w->m, compared, "values with the same hash");
        slot = &table->slots[(slot - table->slots + 1) & table->mask];
    }
    if (slot->id && can_reuse(w, id, slot->id))
        return slot->id;
    table->count += !slot->id;
    *slot = (ValueSlot){hash, id};
    return 0;
}

Id find_twin(Walk *w, Id id)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, id);
    if (grammar_ops[inst->op].kind == KIND_TEXTURE && (m->features & FEATURE_IMAGE_WRITES))
        return 0;
    /* Constants that the walk made come after all else, and have no place in its tables. */
    Id newest = 0;
    FOR_ID_ARGS (arg, inst)
        newest = *arg > newest && *arg < w->first_new ? *arg : newest;

    Filing *filings = w->values.filings;
    Id *link = &filings[newest].first_user;
    for (int filed = 0; *link; link = &filings[*link].next_user) {
        Id other = *link;
        if (is_twin(m, id, other)) {
            if (can_reuse(w, id, other))
                return other;
            filings[id].next_user = filings[other].next_user;
            break;
        }
        if (++filed == MOST_FILED)
            return find_in_hash_table(w, id);
    }
    *link = id;
    return 0;
}
