/* private-to-local: a Private variable that only the bodies of entry points use becomes a local of
 * each. Any other function may run twice and would forget the value. Keeps the CFG. */
#include "passes/variables.h"

/* Indexed like Module.functions. */
static const bool *find_entry_points(Module *m)
{
    bool *is_entry = ARENA_ZEROED(m->temp, bool, m->function_count);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            is_entry[m->position[operand(m, id, 1)]] = true;
    return is_entry;
}

static void retype(Module *m, Id pointer)
{
    Inst *inst = inst_at(m, pointer);
    inst->type = intern_pointer_type(m, SpvStorageClassFunction, type_pointee(m, inst->type));
}

/* Each entry point has its own instance of the variable. One keeps the name. */
static void give_to_each_function(Module *m, Id variable, const List *uses)
{
    Id function = 0;
    Id local = 0;
    /* Its own users lead the list, function by function. */
    for (uint32_t i = 0; i < uses->count && operand(m, uses->items[i], 0) == variable; i++) {
        Id user = uses->items[i];
        if (function_around(m, user) != function) {
            function = function_around(m, user);
            local = local ? inst_clone(m, variable) : variable;
            variable_hoist(m, function_of(m, function), local);
        }
        m->insts[user].args[0] = local;
    }
}

static bool can_be_local(const Job *job, const List *uses, const bool *is_entry)
{
    const Module *m = job->m;
    for (uint32_t i = 0; i < uses->count; i++) {
        Id function = function_around(m, uses->items[i]);
        if (!is_entry[m->position[function]] ||
            (job->for_driver && function != function_around(m, uses->items[0])))
            return false;
    }
    return uses->count > 0;
}

static void make_local(Module *m, Id variable, const List *uses)
{
    m->insts[variable].args[0] = SpvStorageClassFunction;
    retype(m, variable);
    give_to_each_function(m, variable, uses);
    for (uint32_t i = 0; i < uses->count; i++)
        if (is_access_chain(op_of(m, uses->items[i])))
            retype(m, uses->items[i]);
}

/* Through another global, any function can get at the variable. */
static void untrack_operands(Module *m, Id global)
{
    FOR_ID_ARGS (arg, inst_at(m, global))
        users_untrack(m, resolve(m, *arg));
}

void private_to_local(Job *job)
{
    Module *m = job->m;
    List variables = {0};
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (variables.count)
            untrack_operands(m, id);
        if (op_of(m, id) == SpvOpVariable && variable_storage(m, id) == SpvStorageClassPrivate &&
            type_pointee(m, type_of(m, id))) {
            users_track(m, id);
            list_push(m->temp, &variables, id);
        }
    }
    if (!variables.count)
        return;
    Users users = {0};
    FOR_FUNCTIONS (function, m)
        users_collect(m, &users, function);
    const bool *is_entry = find_entry_points(m);
    List uses = {0};
    for (uint32_t i = 0; i < variables.count; i++)
        if (users_list_deep(m, &users, variables.items[i], &uses) &&
            can_be_local(job, &uses, is_entry))
            make_local(m, variables.items[i], &uses);
    interface_drop_non_globals(m);
}
