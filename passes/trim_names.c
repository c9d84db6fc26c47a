/*
 * trim-names: removes the names that reflection does not report, and the list of the source's
 * extensions. A module with lines or other debug information is meant to be read, and keeps them.
 */
#include "passes/memory.h"

/* SPIRV-Reflect gives the name of any type, and from SPIR-V 1.4 on that of any global in use. */
static bool is_reflected(const Module *m, Id id)
{
    if (is_variable(m, id))
        return variable_storage(m, id) != SpvStorageClassFunction;
    OpKind kind = info_of(m, id)->kind;
    return kind == KIND_TYPE || kind == KIND_SPEC_CONSTANT;
}

void trim_names(Job *job)
{
    Module *m = job->m;
    if (m->lines || has_debug_info(m))
        return;
    FOR_RING (id, m, SECTION_DEBUG)
        if (op_of(m, id) == SpvOpSourceExtension ||
            (op_of(m, id) == SpvOpName && !is_reflected(m, m->insts[id].args[0])))
            inst_remove(m, id);
}
