/*
 * copy-propagate-arrays: a local struct or array that is written once, whole, and then only read is
 * a copy. Reads go to the original instead: constant memory, or the first local that holds the same
 * constant. Keeps the CFG.
 */
#include "passes/variables.h"

typedef struct Copier {
    Module *m;
    Function *function;
    Users users;
    List uses;    /* of the variable at hand, at any depth */
    List holders; /* constants whose `position` names the variable that holds them */
} Copier;

/* False if there is more than one store, or one to a part. */
static bool find_only_store(const Copier *c, Id variable, Id *store)
{
    *store = 0;
    for (uint32_t i = 0; i < c->uses.count; i++) {
        Id user = c->uses.items[i];
        if (op_of(c->m, user) != SpvOpStore)
            continue;
        if (*store || operand(c->m, user, 0) != variable)
            return false;
        *store = user;
    }
    return true;
}

static void hold_constant(Copier *c, Id variable, Id constant)
{
    Module *m = c->m;
    Id holder = m->position[constant];
    if (holder && type_of(m, holder) == type_of(m, variable) &&
        decorations_equal(m, holder, variable)) {
        inst_replace(m, variable, holder);
        return;
    }
    inst_rewrite(m, variable, SpvOpVariable, ARGS(SpvStorageClassFunction, constant));
    m->position[constant] = variable;
    list_push(m->temp, &c->holders, constant);
}

/* Users were collected in block order, so the store has to be the oldest. */
static bool store_comes_first(Copier *c, Id variable, Id store)
{
    Module *m = c->m;
    const Cfg *cfg = cfg_with_dominators(m, c->function);
    Id oldest = 0;
    FOR_USERS (user, m, &c->users, variable) {
        if (!dominates(cfg, block_of(m, store), block_of(m, user)))
            return false;
        oldest = user;
    }
    return oldest == store;
}

static Id indexed_type(const Module *m, Id type, Id chain)
{
    for (uint32_t i = 1; type && i < m->insts[chain].count; i++) {
        uint32_t index = 0;
        if (op_of(m, type) == SpvOpTypeStruct && !constant_index(m, operand(m, chain, i), &index))
            return 0;
        type = type_member(m, type, index);
    }
    return type;
}

/* The original may have another layout, and so other types. Leaves in `position` what each pointer
 * would point to, and tells whether every load would keep its type. */
static bool types_allow(Copier *c, Id variable, Id source)
{
    Module *m = c->m;
    m->position[variable] = type_pointee(m, type_of(m, source));
    for (uint32_t i = 0; i < c->uses.count; i++) {
        Id user = c->uses.items[i];
        Id pointee = m->position[operand(m, user, 0)];
        if (op_of(m, user) == SpvOpLoad && type_of(m, user) != pointee)
            return false;
        if (is_access_chain(op_of(m, user)) &&
            !(m->position[user] = indexed_type(m, pointee, user)))
            return false;
    }
    return true;
}

static bool has_variable_index(const Copier *c)
{
    for (uint32_t i = 0; i < c->uses.count; i++) {
        Id user = c->uses.items[i];
        uint32_t count = is_access_chain(op_of(c->m, user)) ? c->m->insts[user].count : 0;
        for (uint32_t index = 1; index < count; index++)
            if (!is_constant(c->m, operand(c->m, user, index)))
                return true;
    }
    return false;
}

/* Each invocation may index a local as it likes, but not push constants or descriptor arrays. */
static bool needs_uniform_indices(const Module *m, Id source)
{
    Id type = type_of(m, source);
    if (type_storage(m, type) != SpvStorageClassUniform)
        return type_storage(m, type) == SpvStorageClassPushConstant;
    return op_of(m, type_pointee(m, type)) == SpvOpTypeArray &&
           type_pointee(m, type) == type_pointee(m, type_of(m, pointer_variable(m, source)));
}

static bool read_the_original(Copier *c, Id variable, Id store)
{
    Module *m = c->m;
    Id load = operand(m, store, 1);
    if (op_of(m, load) == SpvOpCopyLogical)
        load = operand(m, load, 0);
    if (op_of(m, load) != SpvOpLoad || access_of(m, load).memory != MEMORY_CONSTANT)
        return false;
    Id source = operand(m, load, 0);
    if (has_trait(m, source, TRAIT_NON_UNIFORM) || has_trait(m, load, TRAIT_NON_UNIFORM) ||
        (needs_uniform_indices(m, source) && has_variable_index(c)) ||
        !types_allow(c, variable, source))
        return false;
    SpvStorageClass storage = type_storage(m, type_of(m, source));
    for (uint32_t i = 0; i < c->uses.count; i++) {
        Id user = c->uses.items[i];
        if (is_access_chain(op_of(m, user)))
            m->insts[user].type = intern_pointer_type(m, storage, m->position[user]);
    }
    inst_replace(m, variable, source);
    return true;
}

static bool propagate(Copier *c, Id variable)
{
    Module *m = c->m;
    Id store = 0;
    if (!users_list_deep(m, &c->users, variable, &c->uses) || !find_only_store(c, variable, &store))
        return false;
    Id initializer = variable_initializer(m, variable);
    if (store && (initializer || !store_comes_first(c, variable, store)))
        return false;
    Id value = store ? operand(m, store, 1) : initializer;
    if (is_constant(m, value))
        hold_constant(c, variable, value);
    else if (!store || !read_the_original(c, variable, store))
        return false;
    if (store)
        inst_remove(m, store);
    return store || op_of(m, variable) == SpvOpNop;
}

void copy_propagate_arrays(Job *job, Function *function)
{
    Module *m = job->m;
    Copier c = {.m = m, .function = function};
    List variables = users_of_aggregates(m, &c.users, function);
    for (uint32_t i = 0; i < variables.count; i++)
        if (propagate(&c, variables.items[i]))
            job->changes |= CHANGE_RESHAPED;
    for (uint32_t i = 0; i < c.holders.count; i++)
        m->position[c.holders.items[i]] = 0;
}
