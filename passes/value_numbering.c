/*
 * local-redundancy-elimination, and redundancy-elimination, which also looks in dominating blocks.
 *
 * Operands are resolved before an instruction is looked up, so an id is its own value number. Twins
 * share their operands, and most values have few users. So a search starts at a slot near those of
 * the newer of the first and last operand, which are still in the processor's cache. Only if that
 * and the next few are taken is a hash worked out.
 *
 * The walks of the default pipeline share one table. A settled value is in it and has no twin
 * anywhere, so they pass over it. Twins that are out of each other's reach stay unsettled.
 */
#include "passes/walk.h"

void value_table_start(Walk *w, Job *job)
{
    Module *m = w->m;
    const ValueTable *kept = &job->values;
    w->first_new = m->count;
    w->met = ARENA_ZEROED(m->temp, bool, m->count);
    w->skips_settled = m->count <= kept->id_limit && value_table_has_room(kept);
    if (w->skips_settled) {
        w->values = *kept;
        return;
    }
    Arena *arena = w->settles ? m->arena : m->temp;
    Id limit = m->count + m->count / 4;
    w->values =
        (ValueTable){.slots = arena_zeroed(arena, value_table_bytes(limit)), .id_limit = limit};
}

__attribute__((noinline)) static uint32_t hash_decorations(const Module *m, Id id)
{
    uint32_t hash = m->traits[id] & TRAITS_OWN;
    if (has_trait(m, id, TRAIT_OTHER | TRAIT_NO_WRAP))
        FOR_DECORATIONS (note, m, id)
            hash += hash_instruction(0, 0, args_from(inst_at(m, note), 1));
    return hash;
}

static inline bool is_twin(const Module *m, Id id, Id other)
{
    const Inst *inst = inst_at(m, id);
    const Inst *candidate = inst_at(m, other);
    if (inst->op != candidate->op || other == id)
        return false;
    module_spend(m, inst->count, "values with the same hash");
    bool same = inst_matches(candidate, inst->op, inst->type, args_from(inst, 0));
    if (!same && (grammar_ops[inst->op].flags & OP_COMMUTATIVE))
        same = inst_matches(candidate, inst->op, inst->type, ARGS(inst->args[1], inst->args[0]));
    return same &&
           (!(m->decorations[id] | m->decorations[other]) || decorations_equal(m, id, other));
}

static bool was_met(const Walk *w, Id id)
{
    return id >= w->first_new || w->met[id];
}

/* Derivatives depend on their neighbours' control flow, and handles belong to their block. */
static bool can_reuse(const Walk *w, Id id, Id twin)
{
    const Module *m = w->m;
    if (!was_met(w, twin))
        return false;
    bool same_block_only = !walk_runs(w, PASS_REDUNDANCY) || op_of(m, id) == SpvOpPhi ||
                           (info_of(m, id)->flags & OP_CONVERGENT) ||
                           has_trait(m, type_of(m, id), TRAIT_HANDLE);
    return is_available(w, twin, same_block_only);
}

/* A pointer to a fixed place in a block of constants reads no memory, so one at the start of the
 * function serves all its branches. The loads stay where they are. */
static bool hoist_pointer(const Walk *w, Id twin)
{
    Module *m = w->m;
    const Inst *inst = inst_at(m, twin);
    if (inst->op != SpvOpAccessChain || !was_met(w, twin) || !walk_runs(w, PASS_REDUNDANCY) ||
        function_around(m, twin) != w->function->id)
        return false;
    Id variable = inst->args[0];
    if (op_of(m, variable) != SpvOpVariable || variable_memory(m, variable) != MEMORY_CONSTANT ||
        op_of(m, type_pointee(m, type_of(m, variable))) != SpvOpTypeStruct)
        return false;
    for (uint32_t i = 1; i < inst->count; i++)
        if (!is_constant(m, inst->args[i]))
            return false;
    ring_unlink(m, twin);
    ring_insert_before(m, block_end(m, entry_label(w->function)), twin);
    if (has_debug_info(m))
        debug_hoist(m, twin, w->function->id);
    return true;
}

/* The first and last operand may change places, as those of a commutative instruction do. */
static inline uint32_t hash_value(const Module *m, Id id)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    const Inst *inst = inst_at(m, id);
    uint64_t mix = (uint64_t)inst->type << 32 | inst->op;
    if (inst->count)
        mix += (inst->args[0] + odd) * (inst->args[inst->count - 1] + odd);
    for (uint32_t i = 1; i + 1 < inst->count; i++)
        mix = (mix << 23 | mix >> 41) * odd + inst->args[i];
    uint32_t hash = (uint32_t)((mix ^ mix >> 29) * odd >> 32);
    return m->decorations[id] ? hash + hash_decorations(m, id) : hash;
}

/* An entry that is out of reach is overwritten, which stands in for starting afresh in each block.
 */
Id search_for_twin(Walk *w, Id id, uint32_t index, uint32_t tag)
{
    Module *m = w->m;
    ValueTable *table = &w->values;
    for (uint32_t steps = 0, random = 0; table->slots[index]; steps++) {
        Id other = table->slots[index] ^ tag;
        if (other < TAG_UNIT && is_twin(m, id, other)) {
            if (can_reuse(w, id, other) || hoist_pointer(w, other))
                return other;
            m->settled[id] = m->settled[other] = false;
            break;
        }
        if (steps < NEAR_STEPS) {
            index++;
            continue;
        }
        /* This sequence takes every value, and its high bits pick the slot. */
        random = steps == NEAR_STEPS ? hash_value(m, id) : random * 2891336453U + 1;
        index = (uint64_t)random * 2 * table->id_limit >> 32;
        module_spend(m, 1, "values with the same hash");
    }
    table->slots[index] = tag | id;
    return 0;
}
