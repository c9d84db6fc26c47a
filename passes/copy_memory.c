/* split-copy-memory: an OpCopyMemory to or from an invocation's own variable becomes a load and a
 * store, which the other passes understand. Keeps the CFG. */
#include "passes/memory.h"

static bool is_own_pointer_type(const Module *m, Id type)
{
    SpvStorageClass storage = type_storage(m, type);
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static void split(Module *m, Id copy)
{
    Id target = operand(m, copy, 0);
    Id source = operand(m, copy, 1);
    Id type = type_pointee(m, type_of(m, target));
    if (m->insts[copy].count > 2 || !type || type != type_pointee(m, type_of(m, source)) ||
        has_trait(m, type, TRAIT_UNCOPYABLE) ||
        !(is_own_pointer_type(m, type_of(m, target)) || is_own_pointer_type(m, type_of(m, source))))
        return;
    Id value = inst_emit(m, copy, SpvOpLoad, type, ARGS(source));
    inst_rewrite(m, copy, SpvOpStore, ARGS(target, value));
}

void split_copy_memory(Job *job, Function *function)
{
    Module *m = job->m;
    if (!module_may_have(m, SpvOpCopyMemory))
        return;
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            if (op_of(m, id) == SpvOpCopyMemory)
                split(m, id);
}
