#include "passes/variables.h"

#include "ir/operands.h"

static bool holds_physical_pointers(const Module *m, Id type)
{
    return has_trait(m, type, TRAIT_POINTER_ARRAY) ||
           type_storage(m, type) == SpvStorageClassPhysicalStorageBuffer;
}

bool variable_can_hold(const Module *m, Id type)
{
    uint32_t barred = TRAIT_UNCOPYABLE | (version_at_least(m, 5) ? TRAIT_LAID_OUT : 0);
    return type && !has_trait(m, type, barred);
}

Id variable_create(Module *m, const Function *function, Id type, Id initializer)
{
    const uint32_t args[] = {SpvStorageClassFunction, initializer};
    Id pointer_type = intern_pointer_type(m, SpvStorageClassFunction, type);
    Id variable = inst_create(m, SpvOpVariable, pointer_type, (Args){args, initializer ? 2 : 1});
    variable_hoist(m, function, variable);
    /* Such a variable must say whether its pointers alias, and "they may" is always true. */
    if (holds_physical_pointers(m, type))
        decoration_add(m, variable, SpvDecorationAliasedPointer);
    return variable;
}

void variable_hoist(Module *m, const Function *function, Id variable)
{
    Id entry = entry_label(function);
    ring_unlink(m, variable);
    ring_link(m, entry, m->insts[entry].next, variable);
}

__attribute__((noinline)) static void note_user(Module *m, Users *users, Id id)
{
    Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        if (!m->scratch[resolve_arg(m, inst, arg)])
            continue;
        users_add(m, users, *arg, id);
        if (is_access_chain(inst->op))
            users_track(m, id);
    }
}

void users_collect(Module *m, Users *users, Function *function)
{
    const Cfg *cfg = cfg_of(m, function);
    for (uint32_t b = 0; b < cfg->count; b++)
        FOR_RING (id, m, cfg->blocks[b].label)
            if (may_use_marked(m, inst_at(m, id)))
                note_user(m, users, id);
}

List users_of_aggregates(Module *m, Users *users, Function *function)
{
    List variables = {0};
    FOR_VARIABLES (id, m, function) {
        Id type = type_pointee(m, type_of(m, id));
        if (type_is_aggregate(m, type) && !has_trait(m, type, TRAIT_UNCOPYABLE) &&
            variable_memory(m, id) == MEMORY_OWN) {
            users_track(m, id);
            list_push(m->temp, &variables, id);
        }
    }
    if (variables.count)
        users_collect(m, users, function);
    return variables;
}

bool is_simple_use(const Module *m, Id user, Id pointer)
{
    const Inst *inst = inst_at(m, user);
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore) {
        Id type = inst->op == SpvOpLoad ? inst->type : type_of(m, operand(m, user, 1));
        return is_plain_access(inst) && operand(m, user, 0) == pointer &&
               type == type_pointee(m, type_of(m, pointer));
    }
    FOR_ID_ARGS (arg, inst)
        if ((resolve(m, *arg) == pointer) != (arg == inst->args))
            return false;
    return is_access_chain(inst->op) && type_pointee(m, inst->type);
}

static bool list_users(Module *m, const Users *users, Id pointer, List *list)
{
    FOR_USERS (user, m, users, pointer) {
        if (!is_simple_use(m, user, pointer))
            return false;
        list_push(m->temp, list, user);
    }
    return true;
}

bool users_list_deep(Module *m, const Users *users, Id variable, List *list)
{
    list->count = 0;
    if (!list_users(m, users, variable, list))
        return false;
    for (uint32_t i = 0; i < list->count; i++)
        if (is_access_chain(op_of(m, list->items[i])) &&
            !list_users(m, users, list->items[i], list))
            return false;
    return true;
}

void phi_to_load(Module *m, Id phi, Id variable)
{
    for (uint32_t i = 0; i < m->insts[phi].count; i += 2)
        inst_emit(m, block_end(m, operand(m, phi, i + 1)), SpvOpStore, 0,
                  ARGS(variable, operand(m, phi, i)));
    inst_rewrite(m, phi, SpvOpLoad, ARGS(variable));
}
