#include "ir/use_counts.h"

static void count_operands(const Module *m, Id id, uint32_t first, uint32_t end, uint32_t *counts)
{
    const Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst)
        if (arg >= inst->args + first && arg - inst->args < end)
            counts[resolve(m, *arg)]++;
}

uint32_t *uses_count(Module *m)
{
    uint32_t *counts = ARENA_ZEROED(m->temp, uint32_t, m->count);
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        Id owner = m->insts[id].owner;
        if (!owner || !is_present(m, id) || owner == SECTION_DEBUG)
            continue;
        counts[type_of(m, id)]++;
        count_operands(m, id, owner == SECTION_ANNOTATIONS,
                       op_of(m, id) == SpvOpEntryPoint ? 2 : MAX_OPERANDS, counts);
    }
    return counts;
}
