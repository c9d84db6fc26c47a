#include "passes/path.h"

bool path_of_pointer(const Module *m, Id pointer, Path *path)
{
    Id chains[LONGEST_PATH];
    uint32_t count = 0;
    for (; count < LONGEST_PATH && is_access_chain(op_of(m, pointer));
         pointer = operand(m, pointer, 0))
        chains[count++] = pointer;
    *path = (Path){.variable = pointer};
    while (count--) {
        for (uint32_t i = 1; i < m->insts[chains[count]].count; i++) {
            Id index = operand(m, chains[count], i);
            uint32_t number = 0;
            if (!path_push(path,
                           constant_index(m, index, &number) ? number : index | COMPUTED_INDEX))
                return false;
        }
    }
    return op_of(m, pointer) == SpvOpVariable;
}

bool paths_equal(const Path *a, const Path *b)
{
    return a->variable == b->variable && a->count == b->count &&
           memcmp(a->indices, b->indices, a->count * sizeof *a->indices) == 0;
}

Id path_type(const Module *m, const Path *path)
{
    Id type = type_pointee(m, type_of(m, path->variable));
    for (uint32_t i = 0; type && i < path->count; i++) {
        SpvOp op = op_of(m, type);
        uint32_t index = path->indices[i];
        if (op == SpvOpTypeRuntimeArray || (op == SpvOpTypeArray && !type_member_count(m, type)))
            type = m->insts[type].args[0];
        else
            type =
                type_member(m, type, op != SpvOpTypeStruct && index & COMPUTED_INDEX ? 0 : index);
    }
    return type;
}

bool path_needs_uniform_index(const Module *m, const Path *path, uint32_t first)
{
    SpvStorageClass storage = variable_storage(m, path->variable);
    bool is_descriptor_array =
        (storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer) &&
        op_of(m, type_pointee(m, type_of(m, path->variable))) != SpvOpTypeStruct;
    for (uint32_t i = first; i < path->count; i++)
        if ((path->indices[i] & COMPUTED_INDEX) &&
            (storage == SpvStorageClassPushConstant || (is_descriptor_array && i == 0)))
            return true;
    return false;
}

Id path_emit(Module *m, Id before, const Path *path)
{
    if (!path->count)
        return path->variable;
    uint32_t args[1 + LONGEST_PATH] = {path->variable};
    for (uint32_t i = 0; i < path->count; i++) {
        uint32_t index = path->indices[i];
        args[1 + i] =
            index & COMPUTED_INDEX ? index & ~COMPUTED_INDEX : constant_of_index(m, index);
    }
    Id type = intern_pointer_type(m, variable_storage(m, path->variable), path_type(m, path));
    return inst_emit(m, before, SpvOpAccessChain, type, (Args){args, 1 + path->count});
}
