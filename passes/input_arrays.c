/*
 * eliminate-dead-input-components: cuts the unused end off a vertex shader's input arrays. In other
 * stages the type has to match that of the stage before. Keeps the CFG.
 */
#include "passes/global_uses.h"

/* The scratch table holds how many elements each variable needs. */
#define ALL_ELEMENTS UINT32_MAX

static void note_uses(Module *m, Id user)
{
    const Inst *inst = inst_at(m, user);
    uint32_t index = 0;
    bool picks_one = is_access_chain(inst->op) && inst->count > 1 &&
                     constant_index(m, operand(m, user, 1), &index);
    FOR_ID_ARGS (arg, inst) {
        uint32_t *needed = &m->scratch[resolve(m, *arg)];
        if (!picks_one || arg != inst->args)
            *needed = ALL_ELEMENTS;
        else if (*needed <= index)
            *needed = index + 1;
    }
}

static void shorten(Module *m, Id variable, Id array, uint32_t count)
{
    Id length =
        global_before(m, variable, SpvOpConstant, type_of(m, operand(m, array, 1)), ARGS(count));
    constant_assign(m, length, count);
    if (has_debug_info(m))
        debug_spoil(m, variable);
    Id shorter = global_before(m, variable, SpvOpTypeArray, 0, ARGS(operand(m, array, 0), length));
    m->insts[variable].type =
        global_before(m, variable, SpvOpTypePointer, 0, ARGS(SpvStorageClassInput, shorter));
}

void eliminate_dead_input_components(Job *job)
{
    Module *m = job->m;
    if (job->preserved & OPTIMIZE_PRESERVE_INTERFACE)
        return;
    List code = list_code(m);
    for (uint32_t i = 0; i < code.count; i++)
        note_uses(m, code.items[i]);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint && m->insts[id].args[0] != SpvExecutionModelVertex)
            note_uses(m, id);
    FOR_RING (id, m, SECTION_GLOBALS)
        note_uses(m, id);
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (op_of(m, id) != SpvOpVariable || variable_storage(m, id) != SpvStorageClassInput ||
            !decoration_find(m, id, SpvDecorationLocation))
            continue;
        Id type = type_pointee(m, type_of(m, id));
        uint32_t needed = m->scratch[id] ? m->scratch[id] : 1;
        if (op_of(m, type) == SpvOpTypeArray && needed < type_member_count(m, type))
            shorten(m, id, type, needed);
    }
}
