#include "passes/sample_shading.h"

#include "passes/global_uses.h"

List sample_shading_find(Module *m)
{
    List uses = {0};
    if (!(m->features & FEATURE_PER_SAMPLE))
        return uses;
    /* A read counts even where it never runs, and the reader may have removed one. */
    if (m->features & FEATURE_EMPTIED_BLOCKS)
        failure_raise(m->arena->failure, REASON_INSTRUCTION,
                      "a use of another function's value is not supported with sample shading");
    FOR_RING (entry, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, entry);
        if (inst->op != SpvOpEntryPoint || inst->args[0] != SpvExecutionModelFragment)
            continue;
        mark_static_uses(m, inst->args[1]);
        for (uint32_t i = 2; i < inst->id_end; i++) {
            Id variable = inst->args[i];
            if (op_of(m, variable) == SpvOpVariable && has_trait(m, variable, TRAIT_PER_SAMPLE) &&
                variable_storage(m, variable) == SpvStorageClassInput && m->scratch[variable]) {
                list_push(m->arena, &uses, inst->args[1]);
                list_push(m->arena, &uses, variable);
            }
        }
    }
    return uses;
}

/* Loads the first scalar or vector: 16-bit inputs may not be loaded as a whole aggregate. */
static void add_load(Module *m, Id before, Id pointer)
{
    Id type = type_pointee(m, type_of(m, pointer));
    while (type_is_aggregate(m, type) && m->insts[type].count) {
        type = m->insts[type].args[0];
        Id zero = constant_of_index(m, 0);
        Id pointer_type = intern_pointer_type(m, SpvStorageClassInput, type);
        pointer = inst_emit(m, before, SpvOpAccessChain, pointer_type, ARGS(pointer, zero));
    }
    if (type)
        inst_emit(m, before, SpvOpLoad, type, ARGS(pointer));
}

void sample_shading_restore(Module *m, List uses)
{
    for (uint32_t i = 0; i < uses.count; i += 2) {
        Id function = uses.items[i];
        Id variable = uses.items[i + 1];
        if (!is_present(m, function))
            continue;
        if (i == 0 || function != uses.items[i - 2])
            mark_static_uses(m, function);
        if (!m->scratch[variable])
            add_load(m, block_end(m, entry_label(function_of(m, function))), variable);
    }
}
