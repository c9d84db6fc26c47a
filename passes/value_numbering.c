#include "passes/value_numbering.h"

enum { TWIN_STEPS = 32 };

void value_table_start(Walk *w, Job *job)
{
    Module *m = w->m;
    const ValueTable *kept = &job->values;
    w->met = ARENA_ZEROED(m->temp, bool, m->count);
    /* A walk searches at most once for each id, so a tenth of the slots always stay empty. */
    w->skips_settled = m->count <= kept->id_limit && kept->searches <= kept->id_limit / 5 * 4;
    if (w->skips_settled) {
        w->values = *kept;
        return;
    }
    Arena *arena = w->settles ? m->arena : m->temp;
    Id limit = m->count + m->count / 4;
    w->values = (ValueTable){.slots = ARENA_ZEROED(arena, Id, 2 * (size_t)limit),
                             .hashes = ARENA_ARRAY(arena, uint32_t, limit),
                             .id_limit = limit};
}

uint32_t hash_decorations(const Module *m, Id id)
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
    if (inst->op != candidate->op)
        return false;
    bool same = inst_matches(candidate, inst->op, inst->type, args_from(inst, 0));
    if (!same && (grammar_ops[inst->op].flags & OP_COMMUTATIVE))
        same = inst_matches(candidate, inst->op, inst->type, ARGS(inst->args[1], inst->args[0]));
    return same &&
           (!(m->decorations[id] | m->decorations[other]) || decorations_equal(m, id, other));
}

/* Derivatives depend on their neighbours' control flow, and handles belong to their block. */
static bool can_reuse(const Walk *w, Id id, Id twin)
{
    const Module *m = w->m;
    if (!w->met[twin])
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
    if (inst->op != SpvOpAccessChain || !w->met[twin] || !walk_runs(w, PASS_REDUNDANCY) ||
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
    return true;
}

/* An entry that is out of reach is overwritten, which stands in for starting afresh in each block.
 */
Id search_for_twin(Walk *w, Id id, uint32_t index)
{
    ValueTable *table = &w->values;
    uint32_t hash = table->hashes[id];
    for (uint32_t random = hash; table->slots[index];) {
        Id other = table->slots[index];
        if (table->hashes[other] == hash && other != id) {
            if (is_twin(w->m, id, other)) {
                if (can_reuse(w, id, other) || hoist_pointer(w, other))
                    return other;
                w->m->settled[id] = w->m->settled[other] = false;
                break;
            }
            module_spend(w->m, TWIN_STEPS + w->m->insts[id].count, "values with the same hash");
        }
        /* This sequence takes every value, and its high bits pick the slot. */
        random = random * 2891336453U + 1;
        index = (uint64_t)random * 2 * table->id_limit >> 32;
        module_spend(w->m, 1, "values with the same hash");
    }
    table->slots[index] = id;
    return 0;
}
